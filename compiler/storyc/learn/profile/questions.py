"""From the clause of a conditional sentence to a question for the checker."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache

from storyc.clauses import clause_among
from storyc.guards import Question
from storyc.learn.profile.sentences import Subject
from storyc.nlp.conditions import Recogniser
from storyc.nlp.language import is_function_word
from storyc.nlp.lexicon import load_lexicon
from storyc.nlp.statements import plain_form

Asked = tuple[Question, bool]
"""A question, and the answer that makes the clause true."""

# A longer condition is too much for a checker to judge at once.
_MOST_WORDS = 14
_ANYONE = r"(?:some|any|every|no)(?:one|body|thing)|no one"
_DETERMINER = r"the|an?|her|his|their|another|any|this"
_SUBJECT = (
    rf"(?P<subject>{_ANYONE}|there|it|she|he|people|others|things"
    rf"|(?:(?:{_DETERMINER}) )?(?:Mrs?\. |Dr\. )?[A-Z][\w-]*(?: [A-Z][\w-]*)*"
    rf"|(?:{_DETERMINER}|[A-Z]\w*['’]s)(?: [\w'’-]+){{1,2}}?|[a-z]+)"
)
_HELPED = re.compile(
    rf"{_SUBJECT}(?: (?P<verb>is|are|can|has|have|does|do)"
    r"(?P<no>n['’]t| not|not|['’]t)?"
    r"|(?<=she|.he|ere|.it)(?P<short>['’]s)(?P<short_no> not)?) (?P<rest>.+)"
)
_PLAIN = re.compile(rf"{_SUBJECT} (?P<verb>[a-z]+[^s'’u\W]s)(?P<rest>(?: .+)?)")
_PLURAL = re.compile(
    rf"(?P<subject>people|others|things|(?:(?:{_DETERMINER}) )?[a-z]+[^su]s) "
    r"(?P<verb>[a-z]+)(?P<rest>(?: .+)?)"
)
# Not "sing", "king", "need" or "fly", nor a name such as "Ned".
_INFLECTED = re.compile(r"(?![A-Z])(?:.*[aeiouy].*(?:ing|ly)|.*(?:[^e]|gre)ed)")
# Verbs that are also filler, as "thanks" and "listen" are, or that end like adverbs.
_VERB_ALL_THE_SAME = re.compile(
    r"(?:get|go|goe|know|let|like|listen|look|mean|mind|remember|say|see|thank"
    r"|understand|wait|(?:ap|com|im|re|sup)ply|rely|bully|rally)s?"
)
_PARTICIPLES = {
    "give": "given",
    "make": "made",
    "say": "said",
    "tell": "told",
    "show": "shown",
    "leave": "left",
}
_PARTICIPLE = r"\w+[^e\W]ed|given|made|told|shown|left|caught|hurt|lost|hit|been|gone"
_A_STATE = re.compile(
    rf"(?:(?:very|too|really|truly|badly|deeply|not) )*(?:{_PARTICIPLE}|\w{{2,}}ing"
    r"|\w+(?:ous|ful|less)|angry|afraid|alone|sad|happy|drunk|hungry|sleepy|asleep|awake"
    r"|calm|upset|ill|sick|cold|late|busy|lonely|unsure|uncertain|wrong|shy|tense|safe"
    r"|sober|weak|guilty|uneasy|desperate|in|on|at|under|among|near|with|around)\b"
)
# "If needed" and "when in doubt" describe nobody whom a scene shows.
_IMPERSONAL = re.compile(
    r"(?:not )?(?:needed|required|called for|warranted|anything)\b"
)
_JUST_DONE = re.compile(r"(?:asked|told|given|offered|reminded|called|accused|shown) ")
_TWO_OBJECTS = re.compile(
    r"(?:give|offer|show|tell|ask|call|bring|hand|make|see)s her "
)
_ANOTHER_CLAUSE = re.compile(
    r"\b(?:if|when|whenever|unless|while|because|was|were|had|did|would|never|she|he"
    r"|they|you|I|but)\b|\b(?:and|or) (?:\w+s|is|can|has|\w+ (?:\w+ )?(?:is|are))\b"
    r"|[;:()#]"
)
# Other words for what the lexicon asks.
_SAME = {
    r"Is (.+) (?:present|around|nearby|there|here)\?": r"Is \1 in the scene?",
    r"Does someone mention (.+)\?": r"Has someone just named \1?",
    r"Is (.+) mentioned\?": r"Has someone just named \1?",
    r"Is there a fight\?|Does a fight break out\?": "Is a fight going on?",
    r"Is there a quarrel\?|Do people quarrel\?": "Is there a quarrel going on?",
    r"Is there danger\?": "Is there fear or danger in the air?",
    r"Does (.+) complain\?": r"Has \1 just complained or shown annoyance?",
}


def asked_of(clause: str, subject: Subject) -> Asked | None:
    """Return the question for "someone mentions Nell", or None if in any doubt."""
    if len(clause.split()) > _MOST_WORDS:
        return None
    parts = _helped(clause, subject) or _simple(clause, subject)
    if not parts:
        return None
    helper, who, rest, statement, holds = parts
    if _ANOTHER_CLAUSE.search(f"{who} {rest}") or "," in rest:
        return None
    question = f"{helper.capitalize()} {who} {rest}?"
    for candidate in _lexicon_forms(helper, who, rest, question):
        if known := _from_lexicon(candidate):
            return known, holds
    return Question(question, clause=statement), holds


def asked_of_state(state: str, subject: Subject) -> Asked | None:
    """Return the question for "cornered" or "in danger", said of the character."""
    if not _A_STATE.match(state) or _IMPERSONAL.match(state):
        return None
    listed = re.sub(r",(?: or)? ", " or ", state) if " or " in state else state
    return asked_of(f"she is {listed}", Subject(subject.name, "she"))


def with_clause(question: str, name: str) -> Question:
    """Return a question that is already written, with its clause."""
    known = _from_lexicon(question)
    return known or Question(question, clause=clause_among(question, [name]))


_Parts = tuple[str, str, str, str, bool]
"""The helping verb, the subject, the rest, the clause, and whether it is affirmed."""


def _helped(clause: str, subject: Subject) -> _Parts | None:
    found = _HELPED.fullmatch(clause)
    if not found or (who := _who(found["subject"], subject)) is None:
        return None
    # "Someone is not listening" is not the opposite of "someone is listening".
    if found["no"] and re.match("some|any|every", found["subject"]):
        return None
    verb, rest = found["verb"] or "is", _named(found["rest"], who[0], subject)
    name, holds = who[0], who[1] != bool(found["no"] or found["short_no"])
    if verb in ("has", "have") and not re.match(
        rf"(?:just )?(?:{_PARTICIPLE})\b", rest
    ):
        helper = "does" if verb == "has" else "do"
        return helper, name, f"have {rest}", f"{name} {verb} {rest}", holds
    if verb in ("does", "do") and not found["no"]:
        return verb, name, f"do {rest}", f"{name} {verb} {rest}", holds
    if verb == "is" and _JUST_DONE.match(rest):
        verb, rest = "has", f"just been {rest}"
    return verb, name, rest, f"{name} {verb} {rest}", holds


def _simple(clause: str, subject: Subject) -> _Parts | None:
    for pattern, helper in (_PLAIN, "does"), (_PLURAL, "do"):
        found = pattern.fullmatch(clause)
        if not found or (who := _who(found["subject"], subject)) is None:
            continue
        verb, (name, holds) = found["verb"], who
        grammar = is_function_word(verb) or _INFLECTED.fullmatch(verb)
        if grammar and not _VERB_ALL_THE_SAME.fullmatch(verb):
            continue
        done, _, rest = _named(verb + found["rest"], name, subject).partition(" ")
        plain = plain_form(done) if helper == "does" else done
        said = f"{name} {done} {rest}".strip()
        return helper, name, f"{plain} {rest}".strip(), said, holds
    return None


def _who(words: str, subject: Subject) -> tuple[str, bool] | None:
    """Return a clause's subject as a question needs it, and False for "nobody"."""
    if subject.is_meant_by(words):
        return subject.name, True
    if re.fullmatch(_ANYONE, words) and not words.startswith("every"):
        kind = "something" if words.endswith("thing") else "someone"
        return kind, not words.startswith("no")
    first, _, rest = words.partition(" ")
    if rest and first == subject.possessive:
        return f"{subject.name}'s {rest}", True
    last = words.split()[-1]
    if words in ("there", "it", "others") or words.startswith("every"):
        return words, True
    doubtful = first in ("her", "his", "their") or _is_participle(last)
    return None if doubtful or is_function_word(last) else (words, True)


def _is_participle(word: str) -> bool:
    return bool(_INFLECTED.fullmatch(word)) and not word.endswith("ly")


def _named(text: str, who: str, subject: Subject) -> str:
    """Put the name for "her" or "him", since a checker sees no profile."""
    if who == subject.name or not subject.pronoun:
        return text

    def name(found: re.Match[str]) -> str:
        following = found["next"] or "the"
        owns = found[0] == "his" or (
            found[0] == "her"
            and (following == "own" or not is_function_word(following))
            and not _TWO_OBJECTS.match(text)
        )
        # "When Bess burns her dumplings": whose they are cannot be told.
        unclear = owns and who[0].isupper()
        return found[0] if unclear else subject.name + "'s" * owns

    forms = "her" if subject.pronoun == "she" else "him|his"
    return re.sub(rf"\b(?:{forms})\b(?=(?: (?P<next>\w+))?)", name, text, count=1)


def _lexicon_forms(helper: str, who: str, rest: str, question: str) -> Iterator[str]:
    yield question
    for pattern, same in _SAME.items():
        if found := re.fullmatch(pattern, question):
            yield found.expand(same)
    verb, space, more = rest.removeprefix("just been ").partition(" ")
    verb = re.sub("iz(?=ed?$)", "is", verb)
    if helper == "does":
        for done in _PARTICIPLES.get(verb), f"{verb}d", f"{verb}ed", f"{verb[:-1]}ied":
            yield f"Has {who} just {done}{space}{more}?"
    elif helper == "is" or rest.startswith("just been "):
        yield f"Has someone just {verb} {who}{space}{more}?"


def _from_lexicon(question: str) -> Question | None:
    condition = _recogniser().recognise(question)
    return condition.question(load_lexicon()) if condition else None


@cache
def _recogniser() -> Recogniser:
    return Recogniser(load_lexicon())
