"""Rules from plain conditional sentences, with no model. In doubt, a trait."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from storyc.learn.profile.drafts import Draft, When
from storyc.learn.profile.odds import stated_chances
from storyc.learn.profile.questions import asked_of, asked_of_state
from storyc.learn.profile.sentences import ProfileSentence, Subject, unquoted
from storyc.nlp.language import is_function_word

# Nobody writes a plain rule this long.
_LONGEST = 400
_MARKER = r"whenever|when|if|unless|while|as long as"
_LEADING = re.compile(rf"(?i)(?:but |and )?({_MARKER}) ")
_TRAILING = re.compile(rf"(?i),? ({_MARKER}) ")
OTHERWISE = re.compile(
    r"(?i)(?:^|[;,] (?:but |and )?)"
    r"(?:otherwise|if not|the rest of the time|at other times),? "
)
# After these, "when" and "if" start no condition: "she asks if", "even when".
_NO_CONDITION = re.compile(
    r"(?i)\b(?:even|as|except|especially|particularly|only|than|mostly|usually|of|for"
    r"|about|and|or|but|is|a|(?:ask|know|wonder|remember|recall|tell|see|notice|check"
    r"|decide|care|mind|sense|love|hate|like|doubt|forget|choose|say)s?"
    r"(?: (?:him|her|them|people|others))?)$"
)
# "She is kind, and lies when cornered": how much the condition covers is unclear.
_TWO_CLAUSES = re.compile(r"[,;:—]|\b(?:and|but|who|that|which|because|so)\b")
_PAST = re.compile(
    r"\w+[^e\W]ed|was|were|had|did|could|went|took|ran|left|lost|made|became|stole|said"
    r"|told|saw|felt|got|gave|kept|came|fell|found|thought|knew|began|wrote|swore|lied"
)
_ADVERB = re.compile(r"\w+ly|always|never|often|sometimes|still|just|also|then|seldom")
_HELPER = re.compile(r"is|will|won['’]t|can|cannot|can['’]t|may|might|must|doesn['’]t")


def drafts_of(sentences: Sequence[ProfileSentence]) -> list[list[Draft]]:
    """Return the rules of each sentence of a paragraph. Each has at least one."""
    found: list[list[Draft]] = []
    for place, sentence in enumerate(sentences):
        before = found[-1] if found else []
        drafts = _read(sentence.text, sentence.subject, before)
        if not drafts and any(each.guarded for each in before):
            # "Otherwise she naps." means nothing without the sentence before it.
            alone = not OTHERWISE.match(sentence.text)
            whole = f"{sentences[place - 1].text} {sentence.text}"
            drafts = [] if alone else [as_trait(replace(sentence, text=whole))]
        found.append(drafts or [as_trait(sentence)])
    return found


def as_trait(sentence: ProfileSentence) -> Draft:
    """Return the sentence as a rule that always applies."""
    return Draft((sentence.subject.named_in(sentence.text),))


def is_past(text: str) -> bool:
    """Whether a sentence's main clause tells of what is over."""
    clause = re.sub(r"(?i)^(?:after|until|till|once|before|from|in) [^,]*, ", "", text)
    words = [word for word in clause.split()[1:4] if not _ADVERB.fullmatch(word)]
    verbs = takewhile(lambda word: not _is_present(word), words[:2])
    return any(map(_PAST.fullmatch, verbs))


def _is_present(verb: str) -> bool:
    return bool(_HELPER.fullmatch(verb)) or (verb.endswith("s") and verb != "was")


def _read(text: str, subject: Subject, before: list[Draft]) -> list[Draft]:
    if len(text) > _LONGEST or text.endswith("?"):
        return []
    text = text.removesuffix(".")
    plain = unquoted(text)
    if turn := OTHERWISE.search(plain):
        first, second = text[: turn.start()], text[turn.end() :]
        rules = _rules(first, subject) if first else before
        if len(rules) != 1 or not _is_clause(second, subject):
            return []
        rule, other = rules[0], _statement(second, subject)
        if len(rule.when) == 1 and rule.chance == 1:
            ((question, answer),) = rule.when
            opposite = Draft((other,), ((question, not answer),))
            return [rule, opposite] if first else [opposite]
        lucky = first and rule.chance < 1 and not rule.when
        return [replace(rule, otherwise=other)] if lucky else []
    if "; " in plain and '"' not in text and "“" not in text:
        parts = [_rules(part, subject) for part in text.split("; ")]
        return [rule for part in parts for rule in part] if all(parts) else []
    return _rules(text, subject)


def _rules(text: str, subject: Subject) -> list[Draft]:
    draft = _draft(text, subject)
    return [draft] if draft and draft.guarded else []


def _draft(text: str, subject: Subject) -> Draft | None:
    """Peel conditions and a chance off either end, down to the main clause."""
    plain = unquoted(text)
    chances = stated_chances(plain)
    if len(chances) > 1:
        return None
    chance, start, end = chances[0] if chances else (1.0, -1, -1)
    if start == 0:
        inner = _draft(text[end:].lstrip(", "), subject)
        return inner and replace(inner, chance=chance)
    if marker := _LEADING.match(plain):
        for comma in re.finditer(r"[,:] (?:then )?", plain):
            clause = text[marker.end() : comma.start()]
            main = text[comma.end() :]
            if draft := _conditioned(marker[1], clause, main, subject):
                return draft
        return None
    if end == len(text):
        main = text[:start].rstrip(", ")
        inner = None if _TWO_CLAUSES.search(unquoted(main)) else _draft(main, subject)
        return inner and replace(inner, chance=chance)
    if not _is_clause(text, subject):
        return None
    if marker := _TRAILING.search(plain):
        head = plain[: marker.start()]
        if not (_NO_CONDITION.search(head) or _TWO_CLAUSES.search(head)):
            main, clause = text[: marker.start()], text[marker.end() :]
            if draft := _conditioned(marker[1], clause, main, subject):
                return draft
    return Draft((_statement(text, subject),))


def _conditioned(marker: str, clause: str, main: str, subject: Subject) -> Draft | None:
    # "While she is kind, she is firm" concedes, and states no condition.
    concedes = marker.lower() == "while" and not re.match(r"\w+ing\b|on |at ", clause)
    if concedes or len(_LEADING.findall(main)) > 2:
        return None
    when = _when(clause, subject, _is_about(main, subject))
    if when and marker.lower() == "unless":
        when = ((when[0][0], not when[0][1]),) if len(when) == 1 else ()
    inner = _draft(main, subject) if when else None
    if not inner or {each for each, _ in when} & {each for each, _ in inner.when}:
        return None
    statement = _with_person(inner.statements[0], clause, subject)
    return replace(inner, statements=(statement,), when=when + inner.when)


def _when(clause: str, subject: Subject, about_them: bool) -> When:
    first, _, second = clause.partition(" and ")
    both = (asked_of(first, subject), asked_of(second, subject))
    if both[0] and both[1] and both[0][0] != both[1][0]:
        return both[0], both[1]
    asked = asked_of_state(clause, subject) if about_them else None
    asked = asked or asked_of(clause, subject)
    return (asked,) if asked else ()


def _is_about(main: str, subject: Subject) -> bool:
    """Whether "when cornered" before this clause is said of the character."""
    chances = stated_chances(unquoted(main))
    if chances and chances[0][1] == 0:
        main = main[chances[0][2] :].lstrip(", ")
    opening = re.sub(r"['’](?:s|ll)$", "", main.partition(" ")[0])
    owned = opening.lower() == subject.possessive
    return owned or subject.is_meant_by(opening) or _lacks_subject(main, subject)


def _lacks_subject(text: str, subject: Subject) -> bool:
    """Whether it is a card's "Blushes" or "Hums to herself"."""
    first, second, *_ = *text.split(), "the", "the"
    return (
        bool(re.fullmatch(r"[A-Za-z][a-z]+[^su]s", first))
        and not (is_function_word(first) or first in subject.others)
        and (is_function_word(second) or second.endswith("ly"))
        and second not in ("are", "were", "can", "will", "of", "have", "do")
    )


def _is_clause(text: str, subject: Subject) -> bool:
    """Whether it says what someone does, in the present."""
    if not re.search(r"\w", text):
        return False
    if _lacks_subject(text, subject):
        return True
    words = unquoted(text).replace(subject.name, "Name").split()
    first, *rest = (word.rstrip(",;") for word in words)
    if re.fullmatch(r"(?i)s?he['’](?:s|ll)", first):
        return True
    rest = [word for word in rest if not _ADVERB.fullmatch(word)]
    owned = first.lower() in ("her", "his") or first.endswith(("'s", "’s"))
    if owned:
        return len(rest) > 1 and not any(map(_PAST.fullmatch, rest[1:3]))
    person = first.lower() in ("she", "he", "name") or subject.is_meant_by(first)
    verb = rest[0] if rest else ""
    return person and _is_present(verb)


def _statement(clause: str, subject: Subject) -> str:
    text = subject.named_in(clause.strip())
    if not text.startswith(subject.name):
        text = text[0].upper() + text[1:]
    return text if re.search(r"[.!?…][\"”’]?$", text) else f"{text}."


def _with_person(statement: str, clause: str, subject: Subject) -> str:
    """In "If Tib panics, she calms him", the name must outlive the clause."""
    person = clause.partition(" ")[0]
    other = {"she": "him", "he": "her(?=[.,]| (?:an?|the|to|with)\\b)"}
    if person in subject.others and subject.pronoun and '"' not in statement:
        return re.sub(rf"\b{other[subject.pronoun]}\b", person, statement, count=1)
    return statement
