"""A character's state from turn to turn, as plain JSON for a saved game."""

from __future__ import annotations

import time
from collections import namedtuple
from collections.abc import Callable, Mapping, Sequence

from .checkers import Checker, ask_all
from .choice import CheckerBlock, chosen_checker
from .discovery import default_checker, is_none
from .facts import unmatched_facts
from .guidance import settled
from .inquiry import Asked, Inquiry, Overheard
from .turns import UNACTIVATED, TurnError, during, turn_with, values_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from random import Random
    from typing import Any

    # The scene and the text of a question.
    _Key = tuple[str, str]

FORMAT = 1
# So that no row of chances is all zero.
_FLOOR = 1e-6
# The chance of yes, from a checker that gives only answers.
_GUESSED = {True: 0.9, False: 0.1, None: 0.5}
# Each nested question doubles the ways through next_state. A way rarer than this
# follows the likelier answer alone.
_RAREST_WAY = 1e-3
# Far more than one action raises. It stops code that words a new question each time.
_MOST_QUESTIONS = 256


class Step(namedtuple("Step", "saved trace failure guessed")):
    """Where one action leaves a character, and how that was reached."""

    saved: dict[str, Any]
    trace: list[Asked]
    failure: str | None
    """If the checker failed or was late, the state is as it was."""
    guessed: bool
    """Whether chances were needed, and the checker had only answers."""

    @property
    def state(self) -> str:
        """The name to give to `guide`."""
        return str(self.saved["state"])


def load_state(module: object, saved: object = None) -> dict[str, Any]:
    """Return a checked copy of a saved state, or of a state's name. None: the start."""
    if saved is None or isinstance(saved, str):
        saved = {"format": FORMAT, "state": UNACTIVATED if saved is None else saved}
    if not isinstance(saved, Mapping) or type(saved.get("format")) is not int:
        raise TurnError(f"{saved!r:.80} is not a saved state. Pass what advance gave.")
    if saved["format"] != FORMAT:
        raise TurnError(
            f"The saved state has format {saved['format']}, and this runtime reads "
            f"{FORMAT}. Upgrade storyc_runtime."
        )
    loaded = {**saved, "state": _current_name(module, saved.get("state"))}
    if "chances" in saved:
        given = saved["chances"]
        if not (
            isinstance(given, Mapping)
            and all(type(p) in (int, float) and 0 <= p <= 1 for p in given.values())
            and abs(sum(given.values()) - 1) < _RAREST_WAY
        ):
            raise TurnError(
                f"The saved chances were {given!r:.80}. Give a number for each state, "
                "adding up to 1."
            )
        loaded["chances"] = _mixed(
            [(p, {_current_name(module, name): 1.0}) for name, p in given.items() if p]
        )
    return loaded


def advance(
    module: object,
    saved: object,
    action: str,
    *,
    scene: str = "",
    checker: Checker | None = None,
    facts: Mapping[str, bool | None] | None = None,
    deadline: float | None = None,
    probabilistic: bool = False,
    rng: Random | None = None,
    variables: Mapping[str, object] | None = None,
    to: str | None = None,
) -> Step:
    """Move a saved state on by one action. `scene` is what came before the action.

    Once `probabilistic`, a saved state keeps a chance for each state. Its `state`
    is then the likeliest or, with `rng`, one drawn by those chances.
    """
    if not (isinstance(action, str) and isinstance(scene, str)):
        raise TypeError(f"The action was {action!r:.80}. Pass it and scene as text.")
    saved = load_state(module, saved)
    turn = turn_with(values_of(getattr(module, "VARIABLES", {}), variables))
    if probabilistic:
        saved.setdefault("chances", {saved["state"]: 1.0})
    next_state = getattr(module, "next_state", None)
    if next_state is None:
        return Step(saved, [], None, False)

    def move(state: str, answers: Checker) -> str:
        with CheckerBlock(Overheard(answers, action, to)), during(turn):
            new = next_state(state, scene, action)
        known = (state, *getattr(module, "STATES", [new]))
        if not isinstance(new, str) or new not in known:
            raise ValueError(f"next_state gave {new!r:.80}, which is not in STATES")
        return new

    def moved(answers: Checker) -> dict[str, Any]:
        return {"state": move(saved["state"], answers)}

    def spread(answers: Checker) -> dict[str, Any]:
        def chance(key: _Key) -> float:
            answer = answers(*key)
            sure = 0.5 if answer is None else float(answer)
            return max(_FLOOR, weigher.chances.get(key, sure))

        rows = [(p, _row(move, name, chance)) for name, p in saved["chances"].items()]
        chances = _mixed(rows)
        return {"state": max(chances, key=chances.__getitem__), "chances": chances}

    checker = chosen_checker() if checker is None else checker
    weigher, weighs = _Weigher(checker), "chances" in saved
    end = None if deadline is None else time.monotonic() + deadline
    inquiry = Inquiry(
        weigher if weighs and not is_none(checker) else checker, facts or {}, end
    )
    new = settled(spread if weighs else moved, inquiry, {})[0]
    if inquiry.failure:
        import logging

        logging.getLogger("storyc_runtime").warning(
            "%s: %s", getattr(module, "CHARACTER", "A character"), inquiry.failure
        )
        new = {}
    elif weighs and rng is not None:
        (new["state"],) = rng.choices([*new["chances"]], [*new["chances"].values()])
    trace = list(inquiry.met.values())
    unmatched_facts(module, facts or (), trace)
    return Step({**saved, **new}, trace, inquiry.failure, weigher.guessed)


def _current_name(module: object, name: object) -> str:
    states = getattr(module, "STATES", None)
    if not isinstance(name, str):
        raise TurnError(f"The saved state was {name!r:.80}. Give a state's name.")
    if not states or name in states:
        return name
    new = getattr(module, "RENAMED_STATES", {}).get(name, name)
    if new not in states:
        raise TurnError(
            f"There is no state {new!r:.80}. Use {', '.join(map(repr, states))}. If "
            f"it was renamed or removed, put RENAMED_STATES = {{{name!r:.80}: "
            "'its new name'} in the module."
        )
    return str(new)


class _Weigher:
    """A checker that notes each chance of yes as it answers."""

    def __init__(self, checker: Checker | None) -> None:
        self._checker = checker
        self.chances: dict[_Key, float] = {}
        self.guessed = False

    def __eq__(self, other: object) -> bool:
        # Threads that a checker leaves hanging are counted by equality.
        return self._checker == getattr(other, "_checker", other)

    def __call__(self, scene: str, question: str) -> bool | None:
        return self.batch(scene, [question])[0]

    def batch(self, scene: str, questions: Sequence[str]) -> list[bool | None]:
        checker = default_checker() if self._checker is None else self._checker
        if hasattr(checker, "chances"):
            given = [float(each) for each in checker.chances(scene, list(questions))]
        else:
            given = [_GUESSED[each] for each in ask_all(checker, scene, questions)]
            self.guessed = True
        if len(given) != len(questions) or not all(0 <= each <= 1 for each in given):
            raise TypeError("chances must give one number from 0 to 1 a question.")
        self.chances.update(((scene, q), p) for q, p in zip(questions, given))
        return [None if each == 0.5 else each > 0.5 for each in given]


class _Unmoved(str):
    """A state whose identity tells `return state` from a return of the same name."""


def _row(
    move: Callable[[str, Checker], str], state: str, chance: Callable[[_Key], float]
) -> dict[str, float]:
    """Return the chance of each state after this one, by scripting the answers."""
    same = _Unmoved(state)

    def run(start: str, script: Mapping[_Key, bool]) -> tuple[str, _Key | None]:
        """Return the new state, and the first question that the script lacks."""
        lacking = []

        def answer(scene: str, question: str) -> bool:
            if (scene, question) not in script:
                lacking.append((scene, question))
            return script.get((scene, question), False)

        if len(script) > _MOST_QUESTIONS:
            raise ValueError(f"next_state asks over {_MOST_QUESTIONS} questions")
        return move(start, answer), next(iter(lacking), None)

    def below(script: dict[_Key, bool], way: float) -> dict[str, float]:
        # Questions whose yes names a state at once compete, and are normalised.
        weights: dict[str, float] = {}
        none, asks_to_stay = 1.0, False
        end, key = run(same, script)
        while key:
            yes = {**script, key: True}
            target, further = run(same, yes)
            if further or target is same:
                break
            if target == state:
                # From elsewhere it may lead here too: then it asks about entering.
                elsewhere = "other" if state == UNACTIVATED else UNACTIVATED
                asks_to_stay |= run(elsewhere, yes)[0] != state
            weights[target] = max(chance(key), weights.get(target, 0.0))
            none *= 1 - chance(key)
            script = {**script, key: False}
            end, key = run(same, script)
        parts = [(p, {name: 1.0}) for name, p in weights.items()]
        if key:
            # Any other question, such as that of relevance, splits the chances.
            p = chance(key) if way >= _RAREST_WAY else round(chance(key))
            parts += [
                (none * share, below({**script, key: answer}, way * share))
                for answer, share in ((True, p), (False, 1 - p))
                if share
            ]
        elif not (asks_to_stay and end == state):
            parts.append((none, {str(end): 1.0}))
        return _mixed(parts)

    return below({}, 1.0)


def _mixed(parts: Sequence[tuple[float, Mapping[str, float]]]) -> dict[str, float]:
    """Return the weighted sum of these chances, scaled to add up to 1."""
    sums: dict[str, float] = {}
    for weight, chances in parts:
        for name, p in chances.items():
            sums[name] = sums.get(name, 0.0) + weight * p
    total = sum(sums.values())
    return {name: p / total for name, p in sums.items() if p}
