"""One call from a module and a scene to guidance."""

from __future__ import annotations

import time
from collections import namedtuple
from collections.abc import Callable, Mapping
from contextlib import suppress

from .budget import ranked
from .checkers import Checker, subject_answer
from .choice import CheckerBlock, chosen_checker
from .examples import Exchange
from .facts import unmatched_facts
from .inquiry import Asked, Inquiry, Overheard, heard_as
from .turns import during, resting, turn_with, values_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, TypeVar

    from .prompt import Brief

    _T = TypeVar("_T")

# A game passes these to all its characters, whether or not each has a use for them.
_OPTIONAL = ("state", "chapter", "rng", "variables", "seed")


class Guidance(namedtuple("Guidance", "statements trace failure")):
    """What guides a character in one scene, and how it was reached."""

    statements: list[str]
    trace: list[Asked]
    failure: str | None

    # Beside the tuple's own fields, since games unpack those three.
    brief: Brief | None = None
    scene = ""
    unmatched_facts: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        """The statements, one a line, and then the examples and recalled lines."""
        return _as_text(self.statements, self.brief)

    @property
    def messages(self) -> list[dict[str, str]]:
        """The whole prompt for the playing model, as chat messages."""
        return self.brief.messages(self.scene) if self.brief else []

    def _replace(self, **fields: Any) -> Guidance:
        changed = super()._replace(**fields)
        vars(changed).update(vars(self))
        return changed


def guide(
    module: object,
    scene: str,
    *,
    checker: Checker | None = None,
    facts: Mapping[str, bool | None] | None = None,
    deadline: float | None = None,
    top_k: int | None = None,
    max_chars: int | None = None,
    to: str | None = None,
    **keywords: object,
) -> Guidance:
    """Run a module on a scene, waiting at most `deadline` seconds for its checker.

    `to` is whom the newest line is addressed to.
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
    passed: Any = keywords.get("variables")
    values = values_of(getattr(module, "VARIABLES", {}), passed)
    if passed is not None:
        # A copy, so that every run sees the same values while the game moves on.
        keywords["variables"] = dict(passed)
    chapter, keywords = keywords.get("chapter"), _accepted(parse, keywords)

    def run(answers: Checker) -> list[str]:
        # Not `use`, whose choice another thread could mistake for the process's.
        with CheckerBlock(Overheard(answers, scene, to)), during(turn_with(values)):
            given = parse(scene, **keywords)
        if not isinstance(given, (list, tuple)) or not all(
            isinstance(each, str) for each in given
        ):
            raise TypeError(
                f"parse_by_scene gave {given!r:.80}. Return a list of statements."
            )
        return list(dict.fromkeys(given))

    def rerun(answers: Checker, at_rest: bool, otherwise: list[str]) -> set[str]:
        resume = _bookmark(keywords)
        rewind()
        token = resting.set(at_rest)
        try:
            return set(run(answers))
        except Exception:  # An arm that this scene does not take may be broken.
            return set(otherwise)
        finally:
            resting.reset(token)
            resume()

    given, rewind = settled(run, inquiry, keywords)
    statements = [each for each in given if not isinstance(each, Exchange)]
    trace = list(inquiry.met.values())
    conditional: set[str] = set()
    if any(asked.answer is None for asked in trace):
        conditional = {each for each in statements if each.startswith("If ")}
    if conditional:
        # A writer's own "If pressed, she lies." is there when no None arm is.
        conditional -= rerun(inquiry.unsure_as_no, False, [])
    background = set(statements) - conditional
    if trace or keywords or hasattr(module, "takes_turn"):
        # What a subject brings up is something to know, whoever spoke last.
        background &= rerun(subject_answer, True, statements)
    name = str(getattr(module, "CHARACTER", "the character"))
    if inquiry.failure:
        import logging

        logging.getLogger("storyc_runtime").warning("%s: %s", name, inquiry.failure)

    # These need `re`, which takes longer to import than all the rest.
    from .prompt import brief_of
    from .recall import memory_beside

    examples = [each.lines for each in given if isinstance(each, Exchange)]
    memory = memory_beside(getattr(module, "__file__", None) or "", bool(examples))
    kept = sorted(statements, key=conditional.__contains__)
    brief = brief_of(name, kept, background, examples, memory, scene, chapter, values)
    if top_k or max_chars:
        needed, spare = ranked(module, statements, background, conditional, trace)
        kept, brief = _within(needed, spare, brief, top_k, max_chars)
    guidance = Guidance(kept, trace, inquiry.failure)
    guidance.brief, guidance.scene = brief, heard_as(scene, to)
    guidance.unmatched_facts = unmatched_facts(module, facts or (), trace)
    return guidance


def _as_text(statements: list[str], brief: Brief | None) -> str:
    parts = ["\n".join(statements), brief.quotations if brief else ""]
    return "\n\n".join(filter(None, parts))


def _within(
    needed: list[str],
    spare: list[str],
    whole: Brief,
    top_k: int | None,
    max_chars: int | None,
) -> tuple[list[str], Brief]:
    """Keep the best that fit. Real lines do more for play than learned traits do."""
    kept: list[str] = []
    recalled: list[Any] = []
    examples: list[Any] = []
    brief = whole._replace(recalled=recalled, examples=examples)
    shelves: list[tuple[list[Any], Any]] = [
        (kept, needed),
        (recalled, whole.recalled),
        (examples, whole.examples),
        (kept, spare),
    ]
    for shelf, items in shelves:
        for item in items:
            shelf.append(item)
            too_long = max_chars and len(_as_text(kept, brief)) > max_chars
            if too_long or (top_k and len(kept) > top_k):
                shelf.pop()
    return kept, brief._replace(
        background=[each for each in whole.background if each in kept],
        now=[each for each in whole.now if each in kept],
    )


async def guide_async(
    module: object,
    scene: str,
    *,
    checker: Checker | None = None,
    facts: Mapping[str, bool | None] | None = None,
    deadline: float | None = None,
    top_k: int | None = None,
    max_chars: int | None = None,
    to: str | None = None,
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
            to=to,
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
