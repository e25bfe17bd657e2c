"""Which revisions of a profile the story bears out."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import partial

from storyc.guards import Certain, outcome
from storyc.learn.llm.deciding import DOUBT, LEAST_HIT_RATE, LEAST_SHARE
from storyc.learn.llm.ledger import Candidate, Kind
from storyc.learn.llm.script import CharacterScript, Window
from storyc.learn.llm.testing import Judge, Marks
from storyc.learn.profile.revising import FEWEST_SCENES, MOST_REVISIONS, Amendment
from storyc.llm import together
from storyc.story.storyline import SCENE_LENGTH
from storyc.tree import Question, Rule

_BYTES_A_CASE = 400

Scenes = Mapping[int, Callable[[Certain], bool]]
"""For the place of each line of the character's, which gates are open there."""


class Outcome(StrEnum):
    """What came of a proposed revision."""

    REVISED = "revised"
    UNSHOWN = "not borne out"
    NEEDLESS = "old rule seldom wrong"
    CROWDED = "covered already"
    REFUSED = "refused"


@dataclass(frozen=True)
class TrackRecord:
    """How a rule did, by places in the story."""

    fired: Sequence[int]
    hits: Sequence[int]
    against: Sequence[int]

    @property
    def rate(self) -> float:
        return len(self.hits) / (len(self.fired) + DOUBT)


def apart(places: Sequence[int]) -> list[int]:
    """Return the first of these places in each scene, since one event counts once."""
    found: list[int] = []
    for at in sorted(places):
        found += [] if found and at - found[-1] <= SCENE_LENGTH else [at]
    return found


def records_of(
    judge: Judge,
    script: CharacterScript,
    windows: Sequence[Window],
    scenes: Scenes,
    rules: Sequence[Rule],
) -> dict[Rule, TrackRecord]:
    """Test rules blind: the questions and traits first, and then the lines let in."""
    asked = [question for rule in rules for question in _questions(rule)]
    texts = {at: script.pairs[at].scene_text for at in scenes}
    traits = [
        Candidate(kind=Kind.TRAIT, text=rule.statement.text)
        for rule in rules
        if not _questions(rule)
    ]
    yes: dict[str, set[str]] = {}
    marks: list[Marks] = []

    def mark(window: Window) -> None:
        marks.append(judge.marks(script, window, traits))

    def answer() -> None:
        yes.update(judge.answers([*texts.values()], asked))

    jobs: list[Callable[[], None]] = [partial(mark, window) for window in windows]
    together([answer, *jobs])

    def fires(rule: Rule, at: int) -> bool:
        return all(
            outcome(guard, lambda q: texts[at] in yes[q], scenes[at]) == needed
            for guard, needed in rule.path
        )

    fired = {rule: [at for at in scenes if fires(rule, at)] for rule in rules}
    cases: dict[str, set[int]] = {}
    for rule in filter(_questions, rules):
        # A wide question in a long story is judged on as many as one request holds.
        step = len(fired[rule]) * _BYTES_A_CASE // script.room + 1
        fired[rule] = fired[rule][::step]
        cases.setdefault(rule.statement.text, set()).update(fired[rule])
    verdicts = judge.verdicts(script, cases)

    def record(rule: Rule) -> TrackRecord:
        text = rule.statement.text
        found = [
            x[text] for x in ([verdicts] if _questions(rule) else marks) if text in x
        ]
        hits, against = (
            [at for at in fired[rule] if any(at in each[side] for each in found)]
            for side in (0, 1)
        )
        return TrackRecord(fired[rule], hits, against)

    return {rule: record(rule) for rule in rules}


def decided(
    proposals: Sequence[Amendment], records: Mapping[Rule, TrackRecord]
) -> dict[Amendment, Outcome]:
    """Settle each proposal. Replacements go first, and then the best borne out."""
    outcomes: dict[Amendment, Outcome] = {}
    kept: list[Amendment] = []
    for each in sorted(
        dict.fromkeys(proposals), key=lambda p: (not p.instead, -records[p.new].rate)
    ):
        new, old = records[each.new], records[each.old]
        if not is_borne_out(each.new, new):
            outcomes[each] = Outcome.UNSHOWN
        elif each.instead and not _fails(each.old, old):
            outcomes[each] = Outcome.NEEDLESS
        elif len(kept) == MOST_REVISIONS or _is_covered(each, kept, records):
            outcomes[each] = Outcome.CROWDED
        else:
            outcomes[each] = Outcome.REVISED
            kept.append(each)
    return outcomes


def is_borne_out(rule: Rule, record: TrackRecord) -> bool:
    """Whether several scenes show a rule, and an actor could be told to follow it."""
    if len(apart(record.hits)) < FEWEST_SCENES:
        return False
    if _questions(rule):
        return record.rate >= LEAST_HIT_RATE
    seldom_denied = 2 * len(record.against) < len(record.hits)
    return seldom_denied and record.rate >= LEAST_SHARE[Kind.TRAIT]


def _fails(rule: Rule, record: TrackRecord) -> bool:
    """A trait misses only where it is contradicted: no line shows them all."""
    misses = {*record.fired} - {*record.hits} if _questions(rule) else record.against
    return len(apart([*misses])) >= FEWEST_SCENES and not is_borne_out(rule, record)


def _is_covered(
    each: Amendment, kept: Sequence[Amendment], records: Mapping[Rule, TrackRecord]
) -> bool:
    """Whether its rule is replaced already, or most of its lines have a rule."""
    if each.instead and any(other.old == each.old for other in kept):
        return True
    gone = [other.old for other in (*kept, each) if other.instead]
    others = [other.new for other in kept] + [each.old] * (each.old not in gone)
    hits = {*records[each.new].hits}
    return any(
        2 * len(hits & {*records[rule].hits}) > len(hits | {*records[rule].hits})
        for rule in others
    )


def _questions(rule: Rule) -> list[str]:
    return [guard.text for guard, _ in rule.path if isinstance(guard, Question)]
