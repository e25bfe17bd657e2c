"""Rules from a language model: JSON that is validated, and never code."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from storyc.guards import Question
from storyc.learn.profile.drafts import Draft
from storyc.learn.profile.odds import rounded, stated_chances
from storyc.learn.profile.questions import with_clause
from storyc.learn.profile.sentences import ProfileSentence, Subject, unquoted
from storyc.llm import Chat, render
from storyc.nlp.language import is_function_word
from storyc.progress import Progress
from storyc.story.readers.tidy import one_line

# Each question costs a check at every turn.
MOST_QUESTIONS = 3
MOST_CHOICES = 8
LONGEST_TEXT = 400
# More sentences than this in one request, and a small model loses count.
MOST_SENTENCES = 6
_TOKENS_A_SENTENCE = 120
# Enough of a word to match "lies" with "lie".
_STEM = 3
_YES_OR_NO = re.compile(
    r"(?:Is|Are|Was|Were|Has|Have|Had|Do|Does|Did|Can|Could|Will|Would) [^?]+\?"
)


def record_schema(**fields: object) -> dict[str, Any]:
    """Return the JSON schema of an object with just these fields."""
    return {
        "type": "object",
        "properties": fields,
        "required": list(fields),
        "additionalProperties": False,
    }


def rules_schema(**more: object) -> dict[str, Any]:
    """Return the JSON schema of a reply that lists rules."""
    check = record_schema(question={"type": "string"}, answer={"type": "boolean"})
    rule = record_schema(
        **more,
        when={"type": "array", "items": check},
        chance={"type": "number"},
        one_of={"type": "array", "items": {"type": "string"}},
    )
    return record_schema(rules={"type": "array", "items": rule})


def listed_rules(reply: dict[str, Any]) -> list[dict[str, Any]]:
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
    groups: Sequence[Sequence[ProfileSentence]],
    name: str,
    progress: Progress,
) -> dict[ProfileSentence, list[Draft] | None]:
    """Return each sentence's rules: none if left out, and None if none was valid."""
    batches = [
        group[start : start + MOST_SENTENCES]
        for group in groups
        for start in range(0, len(group), MOST_SENTENCES)
    ]
    prompts = [
        render(
            "codify_profile",
            rules_schema(sentence={"type": "integer"}),
            _TOKENS_A_SENTENCE * (len(batch) + 1),
            name=name,
            heading=batch[0].heading,
            sentences=[each.text for each in batch],
            most=MOST_QUESTIONS,
        )
        for batch in batches
    ]
    found: dict[ProfileSentence, list[Draft] | None] = {}
    replies = chat.ask_each(prompts, listed_rules, progress)
    for batch, rules in zip(batches, replies, strict=True):
        for number, sentence in enumerate(batch, start=1):
            own = [rule for rule in rules or () if rule.get("sentence") == number]
            found[sentence] = None if rules is None else _faithful(own, sentence, name)
    return found


def _faithful(
    rules: list[dict[str, Any]], sentence: ProfileSentence, name: str
) -> list[Draft] | None:
    """Refuse rules that are unsound, miss a stated chance or say something else."""
    try:
        drafts = list(
            dict.fromkeys(draft_from(rule, sentence.subject) for rule in rules)
        )
    except ValueError:
        return None
    stated = [chance for chance, _, _ in stated_chances(unquoted(sentence.text))]
    kept = all(any(abs(d.chance - p) <= p / 50 for d in drafts) for p in stated)
    words = stems_of(sentence.text) - stems_of(name)
    texts = (text for draft in drafts for text in draft.statements)
    grounded = all(words & stems_of(text) for text in texts)
    return drafts if not drafts or (kept and grounded) else None


def stems_of(text: str) -> set[str]:
    """Return the start of each word that is more than grammar."""
    words = re.findall(r"\w+", text.casefold())
    return {word[:_STEM] for word in words if not is_function_word(word)}


def _check(check: object, subject: Subject) -> tuple[Question, bool]:
    match check:
        case {"question": question, "answer": bool(answer)}:
            if _YES_OR_NO.fullmatch(text := _text(question)):
                # A checker sees no profile, so "Is she cornered?" needs the name.
                verb, _, rest = text.partition(" ")
                named = f"{verb} {subject.named_in(rest)}"
                return with_clause(named, subject.name), answer
    raise ValueError('"when" held something other than a yes-or-no question and answer')


def _text(value: object) -> str:
    if not isinstance(value, str) or not 0 < len(one_line(value)) <= LONGEST_TEXT:
        raise ValueError(f"a text was empty, or over {LONGEST_TEXT} characters")
    return one_line(value)
