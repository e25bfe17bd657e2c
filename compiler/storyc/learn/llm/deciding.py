"""Deciding what becomes of each candidate, from the lines found for and against it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from storyc.clauses import acted_last
from storyc.learn.llm.ledger import Candidate, Fate, Gate, Kind, Ledger
from storyc.learn.llm.script import CharacterScript
from storyc.story.storyline import SCENE_LENGTH
from storyc.tree import Tally

# The model chose each rule from these same scenes, so its hit rate there flatters it.
# Counting two more misses brings a rate of few scenes down to what later ones give.
DOUBT = 2
LEAST_HIT_RATE = 0.6
FEWEST_HITS = 4
# A gate must make its behaviour this much likelier, or it is not worth a question.
LEAST_GAIN = 0.1
# The published filter: a gate that nearly always opens is no gate.
WIDEST_GATE = 0.8
# Below this, even "now and then" overstates it.
HABIT_RATE = 0.2
FEWEST_FOR_A_HABIT = 3
# A trait is given in every scene. A way of talking may be rarer, as a nickname is.
LEAST_SHARE = {Kind.TRAIT: 0.05, Kind.VOICE: 0.02}
# A rule that is shown this often, whatever its question says, is a trait.
TRAIT_RATE = 0.4
# A standing statement goes only when it falls to this part of what let it in.
STAYING = 0.7
# Two rules that are right in mostly the same lines are one rule.
SAME_HITS = 0.7
# So that the background stays short while the story grows.
MOST = {Kind.SELF: 8, Kind.VOICE: 5, Kind.TRAIT: 4}


@dataclass(frozen=True)
class Count:
    """Where a candidate applies among some lines, and where it is borne out."""

    scenes: Sequence[int]
    opened: Sequence[int]
    """Where its gates let it through."""
    fired: Sequence[int]
    """Those of them that were judged."""
    hits: Sequence[int]
    against: Sequence[int]
    outside: Tally
    """The behaviour in the judged scenes that its gates shut out."""

    @property
    def support(self) -> Tally:
        return Tally(len(self.hits), len(self.fired))

    @property
    def base_rate(self) -> float:
        """How often the behaviour shows in any scene."""
        share = len(self.opened) / (len(self.scenes) or 1)
        return share * self.support.rate + (1 - share) * self.outside.rate


def counted(script: CharacterScript, ledger: Ledger, each: Candidate) -> Count:
    """Count a candidate on the lines that it was tested on, and that still stand."""

    def among(some: Iterable[int], keys: set[str]) -> list[int]:
        return [at for at in some if script.keys[at] in keys]

    places = among(script.keys, ledger.read_since(each.since))
    scenes = places if each.is_fact else script.own(places)
    opened = [
        at for at in scenes if all(_opens(script, ledger, g, at) for g in each.gates)
    ]
    judged = among(scenes, each.judged) if each.kind is Kind.RULE else scenes
    fired, shut = sorted({*judged} & {*opened}), {*judged} - {*opened}
    hits, against = among(fired, each.shows), among(fired, each.against)
    outside = Tally(len(among(shut, each.shows)), len(shut))
    return Count(scenes, opened, fired, hits, against, outside)


def person_of(script: CharacterScript, gate: Gate) -> str:
    """Return whom a gate waits for, if it asks only who acted last."""
    return next((who for who in script.cast if gate.question == acted_last(who)), "")


def decide(script: CharacterScript, ledger: Ledger) -> None:
    """Settle each candidate's fate. Standing ones go first, and so keep their room."""
    kept: list[tuple[Candidate, Count]] = []
    counts = [(each, counted(script, ledger, each)) for each in ledger.candidates]
    counts.sort(key=lambda pair: _precedence(*pair))
    for each, count in counts:
        if _needs_no_question(each, count):
            each.kind, each.gates = Kind.TRAIT, []
            count = counted(script, ledger, each)
        each.fate, each.why = fate_of(script, each, count, ledger.noise)
    # Habits go last, so that even a new rule replaces the one that it narrows.
    for each, count in sorted(counts, key=lambda pair: pair[0].fate is Fate.HABIT):
        if each.fate is not Fate.REJECTED and (why := _crowded(each, count, kept)):
            each.fate, each.why = Fate.REJECTED, why
        if each.fate is not Fate.REJECTED:
            kept.append((each, count))


def fate_of(
    script: CharacterScript, each: Candidate, count: Count, noise: float = 0.0
) -> tuple[Fate, str]:
    """Return what one candidate deserves on its own, and why it is not simply kept."""
    hits, fired, against = len(count.hits), len(count.fired), len(count.against)
    ease = STAYING if each.fate is Fate.KEPT else 1.0
    if not each.cites:
        return Fate.REJECTED, "it cites no line of the script"
    if not hits:
        return Fate.REJECTED, "no line shows it" if fired else "it never applies"
    if each.kind is not Kind.RULE:
        if against >= (hits if each.is_fact else hits / 2):
            return Fate.REJECTED, f"lines against it: {against}, and for it: {hits}"
        least = max(FEWEST_FOR_A_HABIT, LEAST_SHARE.get(each.kind, 0) * fired) * ease
        if each.is_fact or hits >= least:
            return Fate.KEPT, ""
        return Fate.REJECTED, f"it shows in only {hits} of {fired} lines"

    why = f"right in {hits} of {fired} scenes"
    gain = count.support.rate - count.outside.rate
    is_wide = len(count.opened) > WIDEST_GATE * len(count.scenes)
    if is_wide or (gain < LEAST_GAIN and each.fate is Fate.REJECTED):
        return Fate.REJECTED, f"{why}, and about as often without its question"
    if each.studied and each.fate is Fate.REJECTED:
        fresh = [at for at in count.fired if script.keys[at] not in each.studied]
        if not fresh or 2 * len(set(fresh) & set(count.hits)) < len(fresh):
            return (
                Fate.REJECTED,
                f"{why}, but not in those that its author had not seen",
            )
    apart = any(b - a > SCENE_LENGTH for a, b in pairwise(count.hits))
    rate = hits / (fired + DOUBT) - noise
    if hits >= FEWEST_HITS and apart and rate >= LEAST_HIT_RATE * ease:
        return Fate.KEPT, ""
    least = HABIT_RATE * (1.0 if each.fate is Fate.REJECTED else STAYING)
    if hits >= FEWEST_FOR_A_HABIT and hits > against and rate >= least:
        return (Fate.REJECTED if each.studied else Fate.HABIT), why
    return Fate.REJECTED, why


def _needs_no_question(each: Candidate, count: Count) -> bool:
    """Whether a new rule is shown often, and as often when its question says no."""
    is_new = each.kind is Kind.RULE and each.fate is Fate.REJECTED and not each.studied
    inside, outside = count.support.rate, count.outside.rate
    often = len(count.hits) >= FEWEST_HITS and min(inside, outside) >= TRAIT_RATE
    return is_new and often and inside - outside < LEAST_GAIN


def _opens(script: CharacterScript, ledger: Ledger, gate: Gate, at: int) -> bool:
    if not (scene := script.pairs[at].scene):
        return False
    if gate.question in ledger.yes:
        return (script.keys[at] in ledger.yes[gate.question]) is gate.answer
    return any(gate.question == acted_last(who) for who in scene[-1].performers)


def _precedence(each: Candidate, count: Count) -> tuple[bool, float]:
    surety = len(count.hits) / (len(count.fired) + DOUBT)
    return each.fate is Fate.REJECTED, -surety if each.kind is Kind.RULE else -1.0


def _crowded(
    new: Candidate, count: Count, kept: Sequence[tuple[Candidate, Count]]
) -> str:
    """Return why there is no room for a candidate that passed, if there is none."""
    like = [(each, other) for each, other in kept if each.kind is new.kind]
    if len(like) >= MOST.get(new.kind, len(like) + 1):
        return "there are enough of its kind"
    for each, other in like if new.kind is Kind.RULE else ():
        # A later reading's rule was not tested on the earlier lines.
        ours, theirs = {*count.hits} & {*other.scenes}, {*other.hits} & {*count.scenes}
        same = ours and len(ours & theirs) >= SAME_HITS * len(ours | theirs)
        if new.fate is each.fate and same:
            return f"it is right in the same lines as “{each.text}”"
        if new.fate is Fate.HABIT and each.text == new.text:
            return "a narrower question makes it a rule"
    return ""
