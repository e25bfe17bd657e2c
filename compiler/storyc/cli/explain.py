"""`storyc explain`."""

import os
import sys
import textwrap
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from storyc.cli.modules import Module
from storyc.cli.ranking import RankBy, TopK, rank_from
from storyc.cli.terminal import printable, warn
from storyc.cli.turn_options import To, Var, variables_from
from storyc.learn.spoilers import as_learned
from storyc.tree import Rule, Variable
from storyc_runtime.words import subject_of

_ANSWERS = {True: "yes", False: "no", None: "unsure"}
_LINES_SHOWN = 3


def explain(
    module: Module,
    scene: Annotated[
        str,
        typer.Option(
            metavar="TEXT",
            help="One action a line, newest last; \\n also ends a line. - reads stdin.",
        ),
    ],
    top_k: TopK = None,
    rank: RankBy = None,
    state: Annotated[
        str | None, typer.Option(metavar="NAME", help="The character's state.")
    ] = None,
    chapter: Annotated[
        int | None, typer.Option(metavar="N", help="The chapter, from 1.")
    ] = None,
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="Seed for rules of chance.")
    ] = None,
    var: Var = None,
    to: To = None,
) -> None:
    """Show the statements that a scene reaches, their evidence, and the prompt."""
    from storyc.clauses import clause_of
    from storyc.review.explaining import explain_scene
    from storyc.review.ranking import on_a_subject
    from storyc.review.turns import unused

    by = rank_from(top_k, rank)
    variables = variables_from(var)
    text = sys.stdin.read() if scene == "-" else scene.replace("\\n", "\n")
    explanation = explain_scene(
        module,
        text,
        top_k=top_k,
        rank=by,
        state=state,
        chapter=chapter,
        seed=seed,
        variables=variables,
        to=to,
    )
    for warning in unused(variables, explanation.variables):
        warn(f"{module}: {warning}")
    if explanation.comparisons:
        print("Variables")
    for guard, holds in explanation.comparisons.items():
        names = guard.comparison.names
        values = ", ".join(f"{x} = {explanation.variables[x]!r}" for x in names)
        print(printable(f"  {_ANSWERS[holds]:<7}{guard.text} ({values})"))
    print("Questions" if explanation.answers else "This module asks no questions.")
    absent = [q for q, yes in explanation.answers.items() if subject_of(q) and not yes]
    for question, answer in explanation.answers.items():
        if question not in absent:
            print(printable(f"  {_ANSWERS[answer]:<7}{question}"))
    if absent:
        subjects = "subject has" if len(absent) == 1 else "subjects have"
        print(f"  {len(absent)} {subjects} not come up.")
    kept = list(map(as_learned, explanation.rules))
    groups: dict[str, list[Rule]] = {"Because of this scene": []}
    for rule in sorted(kept, key=lambda rule: not rule.path):
        asked = [step for step in rule.path if not isinstance(step[0], Variable)]
        title = "Because of this scene" if asked else "In every scene"
        if rule.path and not asked:
            title = "Because of the game's variables"
        elif on_a_subject(rule) and [answer for _, answer in asked] == [True]:
            title = f"Because {clause_of(asked[0][0].text)}"
            rule = replace(rule, path=tuple(x for x in rule.path if x not in asked))
        groups.setdefault(title, []).append(rule)
    if top_k:
        groups = {f"The best {len(kept)} of {explanation.reached}, by {by}": kept}
    for title, rules in groups.items():
        if rules:
            print(printable(f"\n{title}"))
        for rule in rules:
            print(printable("\n".join(_describe(rule, module.parent))))
    if explanation.has_code:
        print("\nThe module also holds hand-written code, which explain does not run.")
    print("\nThe prompt")
    for message in explanation.messages:
        print(f"  [{message['role']}]")
        print(printable(textwrap.indent(message["content"], "  ")))


def _describe(rule: Rule, folder: Path) -> Iterator[str]:
    from storyc.review.evidenced import is_fact

    yield f"  {rule.statement.text}"
    for question, answer in rule.path:
        yield f"      {question.text} {_ANSWERS[answer].capitalize()}."
    evidence = rule.statement.evidence
    if not evidence:
        yield "      No evidence on record: written or edited by hand, or no sidecar."
        return
    support = evidence.support
    asked = any(not isinstance(guard, Variable) for guard, _ in rule.path)
    against = "of all this character's lines" if asked else "for the rest of the cast"
    seen = f"Seen in {support.shown} of {support.scenes} lines ({support.rate:.0%})"
    if evidence.baseline.scenes:
        seen += f", against {evidence.baseline.rate:.0%} {against}"
    if support.scenes and not is_fact(evidence):
        yield f"      {seen}."
    # It may take several lines together to say a fact.
    for line in evidence.lines[: _LINES_SHOWN if rule.path or is_fact(evidence) else 1]:
        yield f"      {os.path.normpath(folder / line.file)}:{line.line}: {line.text}"
