"""`storyc play`."""

import logging
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import typer

from storyc.cli import model_options as options
from storyc.cli.modules import Module
from storyc.cli.terminal import printable, warn
from storyc.cli.turn_options import To, Var, variables_from
from storyc.errors import StorycError, Waiting

if TYPE_CHECKING:
    from storyc.serve.playing import PlaySession

_ANSWERS = {True: "yes", False: "no", None: "unsure"}


def play(
    module: Module,
    player: Annotated[
        str, typer.Option("--as", metavar="NAME", help="Who speaks your lines.")
    ] = "Player",
    chapter: Annotated[
        int | None, typer.Option(metavar="N", help="The chapter, from 1.")
    ] = None,
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="Seed for rules of chance.")
    ] = None,
    var: Var = None,
    to: To = None,
    model: options.Model = None,
    base_url: options.BaseUrl = None,
    timeout: options.Timeout = None,
    context: options.Context = None,
    max_requests: options.MaxRequests = None,
    max_tokens: options.MaxTokens = None,
    batch: options.Batch = None,
) -> None:
    """Type lines and see which rules fire. With --model, the character answers."""
    from storyc.serve.playing import LONGEST_LINE, PlaySession

    server = options.server_from(
        model, base_url, None, timeout, context, max_requests, max_tokens, batch
    )
    game = PlaySession(
        module,
        player,
        server,
        chapter=chapter,
        seed=seed,
        variables=variables_from(var),
        to=to,
    )
    for warning in game.warnings:
        warn(warning)
    # A failure is shown with its turn. Python would print the runtime's log too.
    logging.getLogger("storyc_runtime").addHandler(logging.NullHandler())
    if game.always:
        _show(f"{game.character}, in every scene")
    for statement in game.always:
        _show(f"  - {statement}")
    at_keyboard = sys.stdin.isatty()
    if at_keyboard:
        print("\nType your words, Name: words, or [what happens]. Ctrl-D leaves.")
    for number, typed in enumerate(_typed(at_keyboard, LONGEST_LINE), 1):
        if len(typed) > LONGEST_LINE:
            raise StorycError(
                f"<stdin>:{number}: over {LONGEST_LINE:,} characters. Give one action "
                "a line."
            )
        if not typed.strip("[] \t"):
            continue
        line = game.add(typed)
        if not at_keyboard:
            print()
            _show(line)
        try:
            _take_turn(game)
        except Waiting:
            raise
        except StorycError as error:
            warn(f"{game.character} misses a turn. {error}")


def _take_turn(game: "PlaySession") -> None:
    before = game.state
    if failure := game.catch_up():
        warn(failure)
    if game.state is not None:
        _show(f"  state  {game.state}{f' (was {before})' * (before != game.state)}")
    guidance = game.guidance()
    for asked in guidance.trace:
        _show(f"  {_ANSWERS[asked.answer]:<7}{asked.question}")
    fired = [each for each in guidance.statements if each not in game.always]
    for statement in fired:
        _show(f"  - {statement}")
    if not fired:
        _show("  No rule fires.")
    for line in guidance.brief.recalled if guidance.brief else ():
        _show(f"  recall {line.text}")
    if guidance.failure:
        warn(guidance.failure)
    if answer := game.answer(guidance):
        _show(answer)


def _typed(at_keyboard: bool, longest: int) -> Iterator[str]:
    if at_keyboard:
        with suppress(ImportError):
            import readline  # noqa: F401 - gives input() its history and arrow keys
    while True:
        try:
            if at_keyboard:
                print()
                yield input("> ")
            elif line := sys.stdin.readline(longest + 2):
                yield line.rstrip("\n")
            else:
                return
        except EOFError:
            print()
            return
        except UnicodeDecodeError as error:
            raise StorycError(
                f"<stdin>: not {error.encoding} text. Save it in that encoding."
            ) from error


def _show(line: str) -> None:
    # Flushed, for a program that waits at the other end of a pipe.
    print(printable(line.replace("\n", " ")), flush=True)
