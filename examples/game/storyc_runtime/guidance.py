"""One call from a module and a scene to guidance."""

from __future__ import annotations

import time
from collections import namedtuple
from collections.abc import Callable, Mapping
from contextlib import suppress

from .budget import as_text, within_budget
from .checkers import Checker
from .choice import Scope, chosen_checker
from .inquiry import Asked, Inquiry

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypeVar

    _T = TypeVar("_T")

# A game passes these to all its characters, whether or not each has a use for them.
_OPTIONAL = ("state", "chapter", "rng")


class Guidance(namedtuple("Guidance", "statements trace failure")):
    """What guides a character in one scene, and how it was reached."""

    statements: list[str]
    trace: list[Asked]
    failure: str | None

    @property
    def text(self) -> str:
        """The statements, one a line."""
        return as_text(self.statements)


def guide(
    module: object,
    scene: str,
    *,
    checker: Checker | None = None,
    facts: Mapping[str, bool | None] | None = None,
    deadline: float | None = None,
    top_k: int | None = None,
    max_chars: int | None = None,
    **keywords: object,
) -> Guidance:
    """Run a module on a scene, waiting at most `deadline` seconds for its checker.

    The module runs once for each level of questions, with the answers so far.
    """
    parse = getattr(module, "parse_by_scene", None)
    if not callable(parse):
        raise TypeError(f"{module!r:.80} has no parse_by_scene. Pass a module.")
    if not isinstance(scene, str):
        raise TypeError(f"The scene was {scene!r:.80}. Pass text, one action a line.")
    for name, limit in (("top_k", top_k), ("max_chars", max_chars)):
        if limit is not None and limit < 1:
            raise ValueError(f"{name} was {limit}. Give 1 or more, or None.")
    end = None if deadline is None else time.monotonic() + deadline
    inquiry = Inquiry(
        chosen_checker() if checker is None else checker, facts or {}, end
    )
    keywords = _accepted(parse, keywords)

    def run(answers: Checker) -> list[str]:
        # Not `use`, whose choice another thread could mistake for the process's.
        with Scope(answers):
            given = parse(scene, **keywords)
        if not isinstance(given, (list, tuple)) or not all(
            isinstance(each, str) for each in given
        ):
            raise TypeError(
                f"parse_by_scene gave {given!r:.80}. Return a list of statements."
            )
        return list(dict.fromkeys(given))

    statements, rewind = settled(run, inquiry, keywords)
    trace = list(inquiry.met.values())
    conditional: set[str] = set()
    if any(asked.answer is None for asked in trace):
        conditional = {each for each in statements if each.startswith("If ")}
    if conditional:
        # A writer's own "If pressed, she lies." is there when no None arm is.
        resume = _bookmark(keywords)
        rewind()
        with suppress(Exception):  # An arm that this scene does not take may be broken.
            conditional -= set(run(inquiry.unsure_as_no))
        resume()
    if inquiry.failure:
        import logging

        logging.getLogger("storyc_runtime").warning(
            "%s: %s", getattr(module, "CHARACTER", "A character"), inquiry.failure
        )
    kept = within_budget(module, statements, conditional, trace, top_k, max_chars)
    return Guidance(kept, trace, inquiry.failure)


async def guide_async(
    module: object,
    scene: str,
    *,
    checker: Checker | None = None,
    facts: Mapping[str, bool | None] | None = None,
    deadline: float | None = None,
    top_k: int | None = None,
    max_chars: int | None = None,
    **keywords: object,
) -> Guidance:
    """Run `guide` in a thread. Waiting for a free one counts against the deadline."""
    import asyncio

    start = time.monotonic()
    return await asyncio.to_thread(
        lambda: guide(
            module,
            scene,
            checker=checker,
            facts=facts,
            deadline=deadline and deadline - (time.monotonic() - start),
            top_k=top_k,
            max_chars=max_chars,
            **keywords,
        )
    )


def settled(
    run: Callable[[Checker], _T],
    inquiry: Inquiry,
    keywords: Mapping[str, object],
) -> tuple[_T, Callable[[], None]]:
    """Return the result of the first run with no question open, and its undoing."""
    while True:
        rewind = _bookmark(keywords)
        try:
            result = run(inquiry)
            if not inquiry.open:
                return result, rewind
        except Exception:
            # Hand-written code may trip on the None that stands in for an answer.
            if not inquiry.open:
                raise
        # Before the wait, so that what the game changes meanwhile stays changed.
        rewind()
        inquiry.settle()


def _accepted(
    parse: Callable[..., object], keywords: dict[str, object]
) -> dict[str, object]:
    if not keywords:
        return keywords
    from inspect import signature

    parameters = signature(parse).parameters
    if any(each.kind is each.VAR_KEYWORD for each in parameters.values()):
        return keywords
    unused = set(_OPTIONAL) - set(parameters)
    return {name: value for name, value in keywords.items() if name not in unused}


def _bookmark(keywords: Mapping[str, object]) -> Callable[[], None]:
    """Return what puts dice and dicts back as they are now, so that one run counts."""
    dice = []
    for value in keywords.values():
        if hasattr(value, "getstate") and hasattr(value, "setstate"):
            with suppress(NotImplementedError):  # SystemRandom has no state.
                dice.append((value.setstate, value.getstate()))
    dicts = [(each, dict(each)) for each in keywords.values() if isinstance(each, dict)]

    def rewind() -> None:
        for setstate, state in dice:
            setstate(state)
        for mapping, items in dicts:
            for added in mapping.keys() - items.keys():
                del mapping[added]
            mapping.update(items)

    return rewind
