"""Asking a judge about one character's pairs, each thing once."""

from __future__ import annotations

import hashlib
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Protocol

from storyc.clauses import acted_last, clause_among
from storyc.guards import Question
from storyc.learn.keyless.evidence import LINES_KEPT, QUOTE_WORDS
from storyc.learn.llm.wording import behaviour_key
from storyc.nlp.statements import Verdict
from storyc.progress import Progress, silent
from storyc.story.storyline import Pair
from storyc.tree import Answer, Evidence, Path, Quote, Statement, Tally


class Oracle(Protocol):
    """Answers the two kinds of check, in batches."""

    def scenes(self, cases: Sequence[tuple[str, str]]) -> list[Answer]:
        """Answer each (scene, question)."""

    def actions(self, cases: Sequence[tuple[str, str, str]]) -> list[Verdict]:
        """Judge each (name, action, statement)."""


class Checks:
    """What has been asked about a character's pairs, which are known by their rows."""

    def __init__(
        self,
        name: str,
        pairs: Sequence[Pair],
        cast: Collection[str],
        oracle: Oracle,
        seed: int = 0,
        progress: Progress = silent,
    ) -> None:
        self.name = name
        self.pairs = pairs
        self.progress = progress
        self._cast = cast
        self._oracle = oracle
        self._seed = seed
        self._verdicts: dict[str, dict[int, Verdict]] = {}
        self._answers: dict[str, dict[int, Answer]] = {}
        self._facts = {acted_last(person): person for person in cast}

    @property
    def count(self) -> int:
        """How many checks have been made."""
        return sum(map(len, self._verdicts.values())) + sum(
            map(len, self._answers.values())
        )

    def question(self, text: str) -> Question:
        """Return the question, with its clause."""
        return Question(text, clause=clause_among(text, self._cast))

    def shuffled(self, rows: Iterable[int]) -> list[int]:
        """Order rows by seed and content, so that a longer story reuses most checks."""

        def place(row: int) -> bytes:
            pair = self.pairs[row]
            text = f"{self._seed}\n{pair.scene_text}\n{pair.action.in_scene}"
            return hashlib.sha256(text.encode(errors="replace")).digest()

        return sorted(rows, key=place)

    def verdicts(self, statement: str, rows: Sequence[int]) -> list[Verdict]:
        """Return what each row's action says of the statement."""
        known = self._verdicts.setdefault(statement, {})
        if new := [row for row in rows if row not in known]:
            cases = [(self.name, self.pairs[r].action.in_scene, statement) for r in new]
            known.update(zip(new, self._oracle.actions(cases), strict=True))
        return [known[row] for row in rows]

    def answers(self, question: str, rows: Sequence[int]) -> list[Answer]:
        """Return each row's answer. A story's first line has no scene to ask."""
        if person := self._facts.get(question):
            scenes = (self.pairs[row].scene for row in rows)
            return [person in each[-1].performers if each else None for each in scenes]
        self.ask([question], rows)
        return [self._answers[question].get(row) for row in rows]

    def ask(self, questions: Iterable[str], rows: Sequence[int]) -> None:
        """Have these answered at once, so that a scene's questions share a request."""
        known = {
            each: self._answers.setdefault(each, {})
            for each in questions
            if each not in self._facts
        }
        scenes = [row for row in rows if self.pairs[row].scene]
        new = [(row, q) for q in known for row in scenes if row not in known[q]]
        cases = [(self.pairs[row].scene_text, question) for row, question in new]
        given = self._oracle.scenes(cases) if cases else []
        for (row, question), answer in zip(new, given, strict=True):
            known[question][row] = answer

    def reaching(self, path: Path, rows: Sequence[int]) -> list[int]:
        """Return the rows whose scenes give all these answers."""
        for question, wanted in path:
            given = zip(rows, self.answers(question.text, rows), strict=True)
            rows = [row for row, answer in given if answer is wanted]
        return list(rows)

    def sample(
        self, path: Path, statement: str, rows: Iterable[int], most: int
    ) -> dict[int, Verdict]:
        """Judge a rule on some of these rows, and return the evidence that it meets."""
        free = tuple(step for step in path if step[0].text in self._facts)
        chosen = self.reaching(free, self.shuffled(rows))[:most]
        seen = dict(zip(chosen, self.verdicts(statement, chosen), strict=True))
        evidence = [row for row in chosen if seen[row] is not Verdict.UNRELATED]
        return {row: seen[row] for row in self.reaching(path, evidence)}

    def statement(
        self, text: str, seen: Mapping[int, Verdict], path: Path
    ) -> Statement:
        """Return the statement with its evidence among the rows that were judged.

        A gated one is counted on the lines that are for or against it, as only their
        scenes were asked.
        """
        evidence = [row for row in seen if seen[row] is not Verdict.UNRELATED]
        among = self.reaching(path, evidence) if path else list(seen)
        shown = [row for row in among if seen[row] is Verdict.SUPPORTS]
        everywhere = sum(seen[row] is Verdict.SUPPORTS for row in evidence)
        baseline = Tally(everywhere, len(evidence)) if path else Tally()
        actions = sorted(
            (self.pairs[row].action for row in shown),
            key=lambda action: len(action.text.split()) not in QUOTE_WORDS,
        )[:LINES_KEPT]
        lines = tuple(a.source for a in actions)
        support = Tally(len(shown), len(among))
        return Statement(
            text,
            Quote(lines[0].text, lines[0].chapter) if lines else None,
            Evidence(behaviour_key(text), support, baseline, lines),
        )
