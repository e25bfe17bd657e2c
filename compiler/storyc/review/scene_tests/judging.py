"""Comparing what came out with what a test expects."""

from __future__ import annotations

from collections.abc import Iterator

from storyc.review.scene_tests.contents import Contents
from storyc.review.scene_tests.playing import PlayedScene
from storyc.review.scene_tests.reading import ANSWER_WORDS, EVERYTHING_ELSE, SceneTest
from storyc.review.scene_tests.wording import folded, holds, nearest, sentence
from storyc.review.turns import holding
from storyc.tree import Character, reach


def failures(test: SceneTest, played: PlayedScene, contents: Contents) -> Iterator[str]:
    """Yield the lines that say which expectations were not met."""
    if played.crash:
        yield f"{test.file}:{test.line}: the module broke."
        yield f"    {played.crash}"
        return
    unsure = _unsure_statements(test, played, contents)
    for entry in test.must:
        found = [each for each in played.statements if holds(each, entry.text)]
        if any(each not in unsure or _is_meant(each, entry.text) for each in found):
            continue
        yield f"{test.file}:{entry.line}: must come out, but did not: {entry.text}"
        if found:
            yield f"    An unsure answer gave only: {found[0]}"
        yield from _nearest_statement(entry.text, played, contents, unsure)
    for entry in test.must_not:
        found = [each for each in played.statements if holds(each, entry.text)]
        if found:
            yield f"{test.file}:{entry.line}: must not come out, but did: {entry.text}"
        for each in found:
            yield f"    {'An unsure answer gave' if each in unsure else 'In'}: {each}"


def idle_lines(
    test: SceneTest, played: PlayedScene, contents: Contents
) -> Iterator[str]:
    """Yield a message for each line of the test that matches nothing in the module."""
    statements = [*played.statements, *contents.statements]
    questions = [*(each.question for each in played.asked), *contents.questions]
    unless = " unless hand-written code builds it" if contents.has_code else ""
    for entry in test.must_not:
        if not any(holds(each, entry.text) for each in statements):
            yield (
                f"{test.file}:{entry.line}: no statement of the module has "
                f"“{entry.text}”, so this can never fail{unless}. "
                + _way_out(nearest(entry.text, statements))
            )
    for key, (entry, _) in test.fixed.items():
        if key != EVERYTHING_ELSE and key not in map(sentence, questions):
            yield (
                f"{test.file}:{entry.line}: the module has no question "
                f"“{entry.text}”, so this answer does nothing{unless}. "
                + _way_out(nearest(entry.text, questions))
            )


def account(played: PlayedScene) -> Iterator[str]:
    """Yield the lines that show each answer, and all that came out."""
    yield "Questions" if played.asked else "No question was asked."
    for each in played.asked:
        fixed = " (fixed)" if each.fixed else ""
        yield f"    {ANSWER_WORDS[each.answer]:<7}{each.question}{fixed}"
    if not played.crash:
        yield "Came out" if played.statements else "Nothing came out."
        yield from (f"    {each}" for each in played.statements)


def _way_out(near: str | None) -> str:
    return f"Delete the line, or reword it. Nearest: {near}" if near else "Delete it."


def _unsure_statements(
    test: SceneTest, played: PlayedScene, contents: Contents
) -> set[str]:
    """Return the statements that came out only because an answer was None."""
    answers = {each.question: each.answer for each in played.asked}
    if None not in answers.values():
        return set()
    sure, unsure = set[str](), set[str]()
    # The running module has accepted the state, which only its code may name.
    nobody = Character("", variables=contents.character.variables)
    turn = holding(
        nobody,
        test.scene,
        test.state,
        test.chapter,
        test.seed,
        test.variables,
        contents.format,
    )
    for rule in reach(contents.character, answers.get, turn):
        known = rule.gated or not rule.path
        (sure if known else unsure).add(rule.statement.text)
    # Hand-written code has no arms to go by, only its wording.
    unsure.update(each for each in played.statements if _is_conditional(each))
    return unsure - sure


def _is_conditional(text: str) -> bool:
    return folded(text).startswith("if ")


def _is_meant(statement: str, fragment: str) -> bool:
    """Whether the fragment asks for a None arm's own sentence."""
    return _is_conditional(fragment) or sentence(fragment) == sentence(statement)


def _nearest_statement(
    fragment: str, played: PlayedScene, contents: Contents, unsure: set[str]
) -> Iterator[str]:
    known = (*played.statements, *contents.statements)
    near = nearest(fragment, (each for each in known if each not in unsure))
    if near is None:
        return
    yield f"    Nearest: {near}"
    if near not in played.statements:
        paths = (rule.path for rule in contents.rules if rule.statement.text == near)
        for question, answer in next(paths, ()):
            yield f"    It needs {ANSWER_WORDS[answer]} to: {question.text}"
