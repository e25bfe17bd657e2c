"""`storyc explain`."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from storyc.cli.terminal import printable
from storyc.tree import Rule

_ANSWERS = {True: "yes", False: "no", None: "unsure"}
_LINES_SHOWN = 3


def explain(
    module: Annotated[Path, typer.Argument(help="A character_<name>.py file.")],
    scene: Annotated[
        str,
        typer.Option(
            metavar="TEXT",
            help="One action a line, newest last; \\n also ends a line. - reads stdin.",
        ),
    ],
) -> None:
    """Show the questions a scene raises, the statements reached, and their evidence."""
    from storyc.review.explaining import explain_scene

    text = sys.stdin.read() if scene == "-" else scene.replace("\\n", "\n")
    explanation = explain_scene(module, text)
    print("Questions" if explanation.answers else "This module asks no questions.")
    for question, answer in explanation.answers.items():
        print(printable(f"  {_ANSWERS[answer]:<7}{question}"))
    for title, gated in (("Because of this scene", True), ("In every scene", False)):
        rules = [rule for rule in explanation.rules if bool(rule.path) is gated]
        if rules:
            print(f"\n{title}")
        for rule in rules:
            print(printable("\n".join(_describe(rule, module.parent))))
    if explanation.has_code:
        print("\nThe module also holds hand-written code, which explain does not run.")


def _describe(rule: Rule, folder: Path) -> Iterator[str]:
    yield f"  {rule.statement.text}"
    for question, answer in rule.path:
        yield f"      {question.text} {_ANSWERS[answer].capitalize()}."
    evidence = rule.statement.evidence
    if not evidence:
        yield "      No evidence on record: written or edited by hand, or no sidecar."
        return
    support = evidence.support
    against = (
        "of all this character's lines" if rule.path else "for the rest of the cast"
    )
    yield (
        f"      Seen in {support.shown} of {support.scenes} lines "
        f"({support.rate:.0%}), against {evidence.baseline.rate:.0%} {against}."
    )
    for line in evidence.lines[: _LINES_SHOWN if rule.path else 1]:
        yield f"      {os.path.normpath(folder / line.file)}:{line.line}: {line.text}"
