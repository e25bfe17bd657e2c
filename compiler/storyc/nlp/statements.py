"""Whether one action bears out a statement in a writer's own words."""

from __future__ import annotations

import re
from dataclasses import dataclass
from enum import Enum, auto

from storyc.nlp.entailment import Entailment

# The model is asked for a claim and for its opposite. It must be sure of one, and not
# lean to the other: at an even chance, it finds begging in lines that have none.
SURE = 0.8
LEANING = 0.5
# One line seldom bears out every word of a long statement, so less is asked of it.
LONG_WORDS = 7
SURE_OF_LONG = 0.15

_HEDGE = (
    r"(?:(?:always|often|usually|sometimes|mostly|generally|frequently|occasionally"
    r"|typically|consistently|also) )?"
)
# "Mara may at times appear to...": one action can show only what follows these words.
_SEEMING = re.compile(
    rf"{_HEDGE}(?:(?:may|might|can)(?! not\b| never\b)|(?:appears?|seems?|tends?) to"
    rf"|(?:is|be) {_HEDGE}(?:observed|shown|seen|described|likely|inclined) to) "
)
_DESCRIBED = re.compile(
    rf"is {_HEDGE}(?:described|shown|seen|portrayed) as (?:being )?"
)
# The occasion of a habit is in the scene, which the judge does not see.
_OCCASION = re.compile(
    r",? (?:especially|particularly|such as|even (?:when|if|in)|when|whenever|after"
    r"|before|in response to|rather than|by \w+ing) .*[^.]"
    r"|, (?:often|sometimes|usually|possibly|whether) .*[^.]"
)
_MANNER = r"(?!(?:rare|hard|re|[a-z]*p|bul|ral|f)ly )[a-z]+ly "
_DENIAL = r"(?:never|rarely|seldom|hardly ever|not)"
_SOFTENER = r"\b(?:rarely|seldom|hardly|tends|always|often|usually|sometimes|mostly)\b"
_PREDICATE = re.compile(
    rf"{_HEDGE}(?:"
    rf"is(?P<is_not>n['’]t| {_DENIAL})? {_HEDGE}(?P<state>.+)"
    rf"|(?:tends to|likes to|will|(?P<does_not>does not|doesn['’]t|will {_DENIAL}"
    rf"|won['’]t|tends not to)) {_HEDGE}(?P<how>{_MANNER})?"
    rf"(?P<verb>\w+)(?P<object>.*)"
    rf"|(?P<never>{_DENIAL} )?(?P<hows>{_MANNER})?(?P<verbs>\w+s)\b(?P<objects>.*))"
)
_IRREGULAR = {"be": "is", "have": "has"}


class Verdict(Enum):
    """What an action says of a statement."""

    SUPPORTS = auto()
    CONTRADICTS = auto()
    UNRELATED = auto()


@dataclass(frozen=True)
class Claim:
    """A statement as something that a single action can do or not do."""

    does: str
    does_not: str
    denied: bool = False
    """Whether the statement says that the character does not do it."""
    absolute: bool = False
    """Whether it denies every instance: "never", and not "rarely"."""


def claim_of(name: str, statement: str) -> Claim:
    """Turn "Mara never lies." into "Mara lies.", "Mara does not lie." and a denial."""
    text = " ".join(statement.split())
    subject = re.match(rf"(?:{re.escape(name)}|She|He) ", text)
    parts = subject and _PREDICATE.fullmatch(_unhedged(text[subject.end() :]))
    if not parts:
        return Claim(text, f"It is not true that {text}")
    denied = any(parts.group("is_not", "does_not", "never"))
    verb, rest = parts["verb"], parts["object"]
    if parts["state"]:
        verb, rest = "be", f" {parts['state']}"
    elif parts["verbs"]:
        verb, rest = plain_form(parts["verbs"]), parts["objects"]
    how = parts["how"] or parts["hows"] or ""
    negated = f"is not {how}".strip() if verb == "be" else f"does not {how}{verb}"
    does = how + (parts["verbs"] or third_person(verb))
    absolute = denied and not re.search(_SOFTENER, parts.string.removesuffix(rest))
    # "Never lies when sober" forbids less than "never lies".
    rest = rest if denied else _OCCASION.sub("", rest)
    return Claim(f"{name} {does}{rest}", f"{name} {negated}{rest}", denied, absolute)


def _unhedged(predicate: str) -> str:
    """Bring a language model's hedges down to the one that the grammar knows."""
    start = 0
    while hedge := _SEEMING.match(predicate, start):
        start = hedge.end()
    plain = f"tends to {predicate[start:]}" if start else predicate
    return _DESCRIBED.sub("is ", plain, 1)


def third_person(verb: str) -> str:
    if re.search("(?:s|x|ch|sh|[^o]o)$", verb):
        return f"{verb}es"
    return _IRREGULAR.get(verb) or re.sub("(?<=[^aeiou])y$", "ie", verb) + "s"


def plain_form(verb: str) -> str:
    if verb == "has":
        return "have"
    verb = re.sub(r"(?<=\w\w)ies$", "ys", verb)
    return re.sub("(ss|x|ch|sh|[^o]o)es$", r"\1s", verb).removesuffix("s")


class StatementJudge:
    """Judges actions with the NLI model, which loads at the first one not cached."""

    def __init__(self) -> None:
        self._entailment = Entailment(on_disk=True)

    def verdict(self, name: str, action: str, statement: str) -> Verdict:
        """Judge an action, given as a line of scene text."""
        claim = claim_of(name, statement)
        # The model has two classes, so only the opposite claim can show a conflict.
        chances = [
            self._entailment.chance(action, each)
            for each in (claim.does, claim.does_not)
        ]
        is_long = len(statement.split()) >= LONG_WORDS and not claim.absolute
        does = chances[0] > chances[1]
        # Any line that lacks a behaviour leans a little to "does not".
        sure = SURE_OF_LONG if is_long and does else SURE
        if max(chances) < sure or min(chances) >= LEANING:
            return Verdict.UNRELATED
        return Verdict.CONTRADICTS if does == claim.denied else Verdict.SUPPORTS
