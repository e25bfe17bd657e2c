"""The judges that run on this machine, for --judge local and --judge FOLDER."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from storyc.errors import StorycError
from storyc.learn.frontend import Inputs
from storyc.learn.llm.ledger import Candidate
from storyc.learn.llm.per_story import once_a_story
from storyc.learn.llm.script import CharacterScript, Window
from storyc.learn.llm.testing import Marks
from storyc.nlp.statements import Verdict
from storyc.tree import Answer


@dataclass(frozen=True)
class LocalJudge:
    """A checker and a judge of statements on this machine, asked one by one."""

    checker: Callable[[str, str], Answer]
    verdict: Callable[[str, str, str], Verdict]

    def marks(
        self, script: CharacterScript, window: Window, said: Sequence[Candidate]
    ) -> Marks:
        """Find the lines for and against each statement, among the character's own."""
        return self.verdicts(script, {x.text: {*script.own(window)} for x in said})

    def verdicts(self, script: CharacterScript, cases: Mapping[str, set[int]]) -> Marks:
        """Judge each statement on each of its own lines."""
        found: Marks = {}
        for text, places in cases.items():
            sides: dict[Verdict, set[int]] = {each: set() for each in Verdict}
            for at in places:
                sides[self.verdict(script.name, script.line(at), text)].add(at)
            found[text] = sides[Verdict.SUPPORTS], sides[Verdict.CONTRADICTS]
        return found

    def answers(
        self, scenes: Sequence[str], questions: Sequence[str]
    ) -> dict[str, set[str]]:
        """Return, for each question, the scenes whose answer is yes."""
        return {q: {x for x in scenes if x and self.checker(x, q)} for q in questions}

    def scenes(self, cases: Sequence[tuple[str, str]]) -> list[Answer]:
        """Answer each (scene, question)."""
        return [self.checker(*case) for case in cases]

    def actions(self, cases: Sequence[tuple[str, str, str]]) -> list[Verdict]:
        """Judge each (name, action, statement)."""
        return [self.verdict(*case) for case in cases]


def local_judge(inputs: Inputs) -> LocalJudge | None:
    """Return the judge that the settings name, or None if the model judges."""
    settings = inputs.settings
    if settings.judged_by == "model":
        return None
    which = settings.judged_by, settings.judge, settings.encoder
    return once_a_story(inputs.story, which, partial(_built, inputs))


def _built(inputs: Inputs) -> LocalJudge:
    story, progress, settings = inputs.story, inputs.progress, inputs.settings
    if settings.judged_by == "local":
        from storyc.nlp.checker import LocalChecker
        from storyc.nlp.statements import StatementJudge

        local = LocalChecker.for_story(story, progress, settings.encoder)
        return LocalJudge(local, StatementJudge().verdict)
    if not Path(settings.judge).is_dir():
        raise StorycError(
            f"--judge {settings.judge}: no such folder. Give local, model, or a folder "
            "that storyc distill wrote."
        )
    from storyc.nlp.distilled import DistilledChecker

    distilled = DistilledChecker.for_story(settings.judge, story, progress)
    return LocalJudge(distilled, distilled.verdict)
