"""Which of a profile's claims the story supports, and which it contradicts."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePath

import numpy as np

from storyc.learn.frontend import Inputs
from storyc.learn.keyless.learner import KeylessLearner
from storyc.learn.keyless.record import TaggedPairs
from storyc.learn.profile.drafts import Draft, When
from storyc.learn.profile.sentences import ProfileSentence
from storyc.nlp.checker import YES
from storyc.nlp.claims import as_claim, as_prose
from storyc.nlp.conditions import EXCHANGE
from storyc.nlp.entailment import Entailment
from storyc.nlp.similarity import Similarity
from storyc.nlp.statements import SURE, Verdict, claim_of
from storyc.story.storyline import Action

# Each line costs a pass of the NLI model: about a second a claim, once.
LINES_JUDGED = 8
MOST_CLAIMS = 40
# A claim this near to a move's question is about that move, which tags can find.
SAME_MOVE = 0.6
# The model misreads the odd line.
FEWEST_AGAINST = 2
_LINES_SHOWN = 2


@dataclass(frozen=True)
class LinesFound:
    """The lines that bear a claim out, and those that go against it."""

    supporting: tuple[Action, ...] = ()
    against: tuple[Action, ...] = ()

    @property
    def verdict(self) -> Verdict:
        if len(self.against) >= FEWEST_AGAINST:
            return Verdict.CONTRADICTS
        return Verdict.SUPPORTS if self.supporting else Verdict.UNRELATED


class ClaimJudge:
    """Finds the few lines most to the point of a claim, and judges them."""

    def __init__(self, record: TaggedPairs) -> None:
        self._record = record
        self._similarity = Similarity()
        self._entailment = Entailment(on_disk=True)
        self._lines = self._similarity.vectors([p.action.text for p in record.pairs])
        moves = record.lexicon.moves
        self._moves = self._similarity.vectors([move.does for move in moves.values()])

    def lines_on(self, statement: str, when: When = ()) -> LinesFound:
        """Judge a statement on the scenes that meet its conditions."""
        name = self._record.name
        claim = claim_of(name, statement)
        shown = []
        for row in self._nearest(claim.does.removeprefix(f"{name} "), when):
            action = self._record.pairs[row].action
            # Any line may fail to show a habit, so only what is done counts.
            done = self._entailment.chance(action.in_scene, claim.does) >= SURE
            if done and self._meets(row, when):
                shown.append(action)
        if not claim.denied:
            return LinesFound(supporting=tuple(shown))
        common = claim.absolute or 2 * len(shown) > LINES_JUDGED
        return LinesFound(against=tuple(shown) if common else ())

    def _nearest(self, deed: str, when: When) -> list[int]:
        record = self._record
        (wanted,) = self._similarity.vectors([deed])
        nearness = self._lines @ wanted
        if (self._moves @ wanted).max() >= SAME_MOVE:
            move = list(record.lexicon.moves)[int((self._moves @ wanted).argmax())]
            nearness += np.array([each.chances[move] for each in record.actions])
        possible = np.ones(len(record), dtype=bool)
        for question, answer in when:
            if condition := record.condition(question):
                possible &= record.where(condition, answer)
            elif answer:
                cues = [p.scene[-1].text if p.scene else "" for p in record.pairs]
                vectors = self._similarity.vectors([question.clause, *cues])
                nearness += vectors[1:] @ vectors[0]
        order = np.argsort(-nearness, kind="stable")
        return [int(row) for row in order[possible[order]][:LINES_JUDGED]]

    def _meets(self, row: int, when: When) -> bool:
        scene = as_prose(a.in_scene for a in self._record.pairs[row].scene[-EXCHANGE:])
        return all(
            (self._entailment.chance(scene, as_claim(each.text)) >= YES) == answer
            for each, answer in when
            if not self._record.condition(each)
        )


def tested_on_story(
    keyless: KeylessLearner,
    inputs: Inputs,
    rules: Mapping[ProfileSentence, Sequence[Draft]],
    file: str,
) -> list[str]:
    """Return the summary's lines on what the story makes of each sentence."""
    judge = ClaimJudge(keyless.record(inputs.name, inputs.pairs))
    tested = list(rules)[:MOST_CLAIMS]
    found: dict[Verdict, list[str]] = {verdict: [] for verdict in Verdict}
    counts = dict.fromkeys(Verdict, 0)
    for done, sentence in enumerate(tested):
        inputs.progress("Testing the profile", done, len(tested))
        findings = [
            judge.lines_on(statement, draft.when)
            for draft in rules[sentence]
            for statement in draft.statements
        ]
        finding = min(findings, key=lambda each: _GRAVEST.index(each.verdict))
        counts[finding.verdict] += 1
        found[finding.verdict] += _told(file, sentence, finding)
    inputs.progress("Testing the profile", len(tested), len(tested))
    untested = len(rules) - len(tested)
    return [
        f"The story contradicts {counts[Verdict.CONTRADICTS]} and supports "
        f"{counts[Verdict.SUPPORTS]}. Nothing found either way: "
        f"{counts[Verdict.UNRELATED]}."
        + (f" Not tested: the last {untested}." if untested else ""),
        *found[Verdict.CONTRADICTS],
        *found[Verdict.SUPPORTS],
    ]


_GRAVEST = (Verdict.CONTRADICTS, Verdict.SUPPORTS, Verdict.UNRELATED)


def _told(file: str, sentence: ProfileSentence, finding: LinesFound) -> Iterator[str]:
    against = finding.verdict is Verdict.CONTRADICTS
    word = "Contradicted" if against else "Supported"
    yield f"  {word}: {sentence.text} ({file}:{sentence.line})"
    lines = finding.against[:_LINES_SHOWN] if against else finding.supporting[:1]
    for each in lines:
        yield f"    {PurePath(each.file).name}:{each.line}: {each.in_scene:.100}"
