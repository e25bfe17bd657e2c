"""Rules from a language model: JSON that is validated, and never code."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from storyc.guards import Question
from storyc.learn.profile.drafts import Draft
from storyc.learn.profile.odds import rounded, stated_chances
from storyc.learn.profile.questions import with_clause
from storyc.learn.profile.sentences import ProfileSentence, Subject, unquoted
from storyc.llm import Chat, render
from storyc.llm.schemas import FLAG, NUMBER, fields, listed, words
from storyc.nlp.language import is_function_word
from storyc.progress import Progress
from storyc.story.readers.tidy import one_line

# Each question costs a check at every turn.
MOST_QUESTIONS = 3
MOST_CHOICES = 8
LONGEST_TEXT = 400
# Most profiles fit one request, in which each sentence is read beside the others.
MOST_SENTENCES = 30
_TOKENS_A_SENTENCE = 160
# Enough of a word to match "lies" with "lie".
_STEM = 3
# Rules that hold less of a sentence's words than this have dropped a part of it.
_LEAST_KEPT = 0.5
_YES_OR_NO = re.compile(
    r"(?:Is|Are|Was|Were|Has|Have|Had|Do|Does|Did|Can|Could|Will|Would) [^?]+\?"
)
_NUMBER = re.compile(
    r"(?i)\d|\b(?:half|thirds?|quarters?|(?:fif|ten)ths?|two|three|four|five|six|seven"
    r"|eight|nine|ten|dozen|twenty|fifty|hundred|every other|coin)\b"
)
TEXT = words(LONGEST_TEXT)
WHEN = listed(fields(question=TEXT, clause=TEXT, answer=FLAG), MOST_QUESTIONS)
_RULE = fields(
    sentence=NUMBER,
    when=WHEN,
    chance={"type": "number"},
    one_of=listed(TEXT, MOST_CHOICES),
)
_RULES = fields(rules=listed(_RULE, 1000))


def _listed_rules(reply: dict[str, Any]) -> list[dict[str, Any]]:
    """Return a reply's rules, still unchecked. Raise ValueError."""
    rules = reply.get("rules")
    if not isinstance(rules, list) or not all(isinstance(r, dict) for r in rules):
        raise ValueError('"rules" was not a list of objects')
    return rules


def draft_from(rule: dict[str, Any], subject: Subject) -> Draft:
    """Return one rule of a reply, or raise ValueError with what is wrong."""
    when, chance, choices = (rule.get(key) for key in ("when", "chance", "one_of"))
    if not isinstance(when, list) or len(when) > MOST_QUESTIONS:
        raise ValueError(f'"when" was not a list of at most {MOST_QUESTIONS} questions')
    if isinstance(chance, bool) or not isinstance(chance, int | float):
        raise ValueError('"chance" was not a number')
    if not 0 < chance <= 1:
        raise ValueError('"chance" was not above 0 and at most 1')
    if not isinstance(choices, list) or not 0 < len(choices) <= MOST_CHOICES:
        raise ValueError(f'"one_of" was not a list of 1 to {MOST_CHOICES} statements')
    checks = tuple(_check(each, subject) for each in when)
    if len({question for question, _ in checks}) < len(checks):
        raise ValueError("a rule asked the same question twice")
    statements = tuple(dict.fromkeys(map(_text, choices)))
    if any(len(each.split()) < 2 or each.endswith("?") for each in statements):
        raise ValueError("a statement was not a sentence")
    return Draft(statements, checks, rounded(chance))


def codified(
    chat: Chat,
    sentences: Sequence[ProfileSentence],
    name: str,
    progress: Progress,
) -> dict[ProfileSentence, list[Draft] | None]:
    """Return each sentence's rules: none if left out, and None if none was valid."""
    # Half of a short context is left for the instructions and the sentences.
    fit = (chat.server.context or 10**6) // (2 * _TOKENS_A_SENTENCE)
    most = max(1, min(MOST_SENTENCES, fit - 2))
    batches = [sentences[at : at + most] for at in range(0, len(sentences), most)]
    prompts = [
        render(
            "codify_profile",
            _RULES,
            _TOKENS_A_SENTENCE * (len(batch) + 1),
            name=name,
            sentences=batch,
            most=MOST_QUESTIONS,
        )
        for batch in batches
    ]
    found: dict[ProfileSentence, list[Draft] | None] = {}
    replies = chat.ask_each(prompts, _listed_rules, progress)
    for batch, rules in zip(batches, replies, strict=True):
        for number, sentence in enumerate(batch, start=1):
            own = [rule for rule in rules or () if rule.get("sentence") == number]
            found[sentence] = None if rules is None else _faithful(own, sentence, name)
    return found


def _faithful(
    rules: list[dict[str, Any]], sentence: ProfileSentence, name: str
) -> list[Draft] | None:
    """Refuse rules that are unsound, change the odds, or drop or invent words."""
    try:
        drafts = list(
            dict.fromkeys(draft_from(rule, sentence.subject) for rule in rules)
        )
    except ValueError:
        return None
    text = unquoted(sentence.text)
    stated = [*stated_chances(text)]
    kept = all(any(abs(d.chance - p) <= p / 50 for d in drafts) for p, _, _ in stated)
    invented = any(d.chance < 1 for d in drafts) and not (
        stated or _NUMBER.search(text)
    )
    odds = " ".join(text[start:end] for _, start, end in stated)
    own = _stems(sentence.text) - _stems(f"{name} {odds} otherwise")
    texts = [text for draft in drafts for text in draft.statements]
    asked = [question.text for draft in drafts for question, _ in draft.when]
    whole = len(own & _stems(" ".join(texts + asked))) >= _LEAST_KEPT * len(own)
    grounded = all(own & _stems(text) for text in texts)
    sound = kept and whole and grounded and not invented
    return drafts if sound or not drafts else None


def _stems(text: str) -> set[str]:
    """Return the start of each word that is more than grammar."""
    found = re.findall(r"\w+", text.casefold())
    return {word[:_STEM] for word in found if not is_function_word(word)}


def _check(check: object, subject: Subject) -> tuple[Question, bool]:
    match check:
        case {"question": question, "clause": clause, "answer": bool(answer)}:
            if _YES_OR_NO.fullmatch(text := _text(question)):
                # A checker sees no profile, so "Is she cornered?" needs the name.
                verb, _, rest = text.partition(" ")
                asked = with_clause(f"{verb} {subject.named_in(rest)}", subject.name)
                if asked.text in asked.clause:
                    # It could only be quoted: "If the answer to “…” is yes".
                    said = re.sub(r"(?i)^if |[.,?]$", "", _text(clause))
                    asked = replace(asked, clause=subject.named_in(said))
                return asked, answer
    raise ValueError('"when" held something other than a yes-or-no question and answer')


def _text(value: object) -> str:
    if not isinstance(value, str) or not 0 < len(one_line(value)) <= LONGEST_TEXT:
        raise ValueError(f"a text was empty, or over {LONGEST_TEXT} characters")
    return one_line(value)
