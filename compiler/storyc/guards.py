"""Each kind of guard, once: its Python, its JSON, its words and how it is decided.

A new kind is one class here, named in `Certain`. If its Python is no plain call,
it also needs a pattern in module/guards.py.
"""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import astuple, dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar, get_args

from storyc.variables import OPERATORS, Comparison, Value

if TYPE_CHECKING:
    from storyc_runtime.turns import Turn

Answer = bool | None
Quoting = Callable[[str], str]
"""Makes a writer's text safe where it is going: in Python, or on one line."""

_T = TypeVar("_T")
_ANSWER_WORDS = {True: "yes", False: "no", None: "unclear"}
_LEADS = {True: "", False: "it is not so that ", None: "it is unclear whether "}
_COMPARED = {
    "==": "{}",
    "!=": "not {}",
    "<": "less than {}",
    "<=": "at most {}",
    ">": "more than {}",
    ">=": "at least {}",
}


class _Guard(ABC):
    """What every guard does, beside having a `text`, a `clause` and a `label`."""

    function: ClassVar[str]
    """The runtime's function that tests it."""
    key: ClassVar[str]
    """The key by which its JSON is known."""

    @abstractmethod
    def to_json(self) -> dict[str, Any]:
        """Return the keys that stand for it in a sidecar's branch."""

    @abstractmethod
    def when(self, answer: Answer, shown: Quoting = str) -> str:
        """Return the words that follow "If" for this outcome."""

    def runtime_names(self, in_machine: bool = False) -> tuple[str, ...]:
        """Return what a module imports for it."""
        return (self.function,)

    def at_state(self, state: str) -> Answer:
        """Whether it holds in this state. None: the state does not decide it."""
        return None

    def at_chapter(self, chapter: int | None) -> Answer:
        """Whether it holds in this chapter. None: the chapter does not decide it."""
        return None

    @property
    def states(self) -> tuple[str, ...]:
        """The states that it names."""
        return ()

    @property
    def chapter_edges(self) -> tuple[int, ...]:
        """The chapters at which its outcome changes."""
        return ()


@dataclass(frozen=True)
class Question(_Guard):
    """A guard that a checker answers about the scene."""

    function = "check_scene"
    key = "question"

    text: str
    label: str = field(default="", compare=False)
    """A few words from which the answer's variable is named."""
    clause: str = field(default="", compare=False)
    """A yes, as a statement: "Mara has just left". Empty if nobody worded it."""

    def when(self, answer: Answer, shown: Quoting = str) -> str:
        if self.clause:
            return _LEADS[answer] + shown(self.clause)
        return f"the answer to “{shown(self.text)}” is {_ANSWER_WORDS[answer]}"

    def source(self, literal: Quoting, scene: str = "scene") -> str:
        """Return the call that asks it."""
        return f"{self.function}({scene}, {literal(self.text)})"

    def machine_source(self, literal: Quoting, state: str, action: str) -> str:
        """Return its condition in `next_state`, where None counts as no."""
        return f"{self.source(literal, action)} is True"

    def to_json(self) -> dict[str, Any]:
        return {self.key: self.text, "label": self.label}

    @classmethod
    def from_json(cls, record: Mapping[str, Any]) -> Question:
        return cls(_get(record, cls.key, str), _get(record, "label", str))


@dataclass(frozen=True)
class _Certain(_Guard):
    """A guard that the turn decides. Its fields are its function's parameters."""

    @abstractmethod
    def holds(self, turn: Turn) -> bool:
        """Whether it holds in this turn, as the running module would find."""

    def source(self, literal: Quoting) -> str:
        """Return its condition in a section."""
        given = (each for each in astuple(self) if each is not None)
        values = (value_source(each, literal) for each in given)
        return f"{self.function}({', '.join(values)})"

    def machine_source(self, literal: Quoting, state: str, action: str) -> str:
        """Return its condition in `next_state`, whose parameters have these names."""
        return self.source(literal)


@dataclass(frozen=True)
class Chance(_Certain):
    """A guard that holds by luck. Within a turn, one name is one throw."""

    function = "chance"
    key = "chance"

    probability: float
    name: str

    @property
    def text(self) -> str:
        return f"Does {self._subject} come up?"

    @property
    def clause(self) -> str:
        return f"{self._subject} comes up"

    @property
    def label(self) -> str:
        """What stays of it when its number changes."""
        return self.name

    @property
    def _subject(self) -> str:
        return f"the {self.probability * 100:.12g}% chance “{self.name}”"

    def when(self, answer: Answer, shown: Quoting = str) -> str:
        share = self.probability if answer else 1 - self.probability
        return f"chance has it {'so' if answer else 'otherwise'} ({_odds(share)})"

    def holds(self, turn: Turn) -> bool:
        return turn.chance(self.probability, self.name)

    @classmethod
    def from_arguments(cls, arguments: Sequence[object]) -> Chance | None:
        match arguments:
            case [int() | float() as share, str(name)] if 0 <= share <= 1:
                return cls(float(share), name)
        return None

    def to_json(self) -> dict[str, Any]:
        return {self.key: float(self.probability), "name": self.name}

    @classmethod
    def from_json(cls, record: Mapping[str, Any]) -> Chance:
        return cls(_get(record, cls.key, float), _get(record, "name", str))


@dataclass(frozen=True)
class InState(_Certain):
    """A guard that holds in one state of the character's machine."""

    function = "in_state"
    key = "state"
    label = ""

    state: str

    @property
    def text(self) -> str:
        return f"Is the state “{self.state}”?"

    @property
    def clause(self) -> str:
        return self.when(True)

    def when(self, answer: Answer, shown: Quoting = str) -> str:
        return f"the state is {'' if answer else 'not '}“{shown(self.state)}”"

    def holds(self, turn: Turn) -> bool:
        return self.at_state(turn.state)

    def at_state(self, state: str) -> bool:
        return state == self.state

    @property
    def states(self) -> tuple[str, ...]:
        return (self.state,)

    def machine_source(self, literal: Quoting, state: str, action: str) -> str:
        return f"{state} == {literal(self.state)}"

    def runtime_names(self, in_machine: bool = False) -> tuple[str, ...]:
        return () if in_machine else (self.function,)

    @classmethod
    def from_arguments(cls, arguments: Sequence[object]) -> InState | None:
        match arguments:
            case [str(state)]:
                return cls(state)
        return None

    def to_json(self) -> dict[str, Any]:
        return {self.key: self.state}

    @classmethod
    def from_json(cls, record: Mapping[str, Any]) -> InState:
        return cls(_get(record, cls.key, str))


@dataclass(frozen=True)
class InChapters(_Certain):
    """A guard that holds in one phase of an arc. Chapters count from 1."""

    function = "in_chapters"
    key = "chapters"

    first: int
    last: int | None = None

    @property
    def text(self) -> str:
        return f"Is it {self._range}?"

    @property
    def clause(self) -> str:
        return f"it is {self._range}"

    @property
    def label(self) -> str:
        """What stays of it when the story grows."""
        return str(self.first)

    @property
    def _range(self) -> str:
        end = " or later" if self.last is None else f" to {self.last}"
        return f"chapter {self.first}{'' if self.last == self.first else end}"

    def when(self, answer: Answer, shown: Quoting = str) -> str:
        return _LEADS[answer] + self.clause

    def span(self, inside: bool) -> str:
        """Return the chapters that have this outcome, as in "from chapter 4"."""
        first, last = self.first, self.last
        if last is None:
            return f"{'from' if inside else 'before'} chapter {first}"
        if first == 1 and not inside:
            return f"from chapter {last + 1}"
        span = f"chapter {first}" if first == last else f"chapters {first} to {last}"
        return f"{'in' if inside else 'outside'} {span}"

    @classmethod
    def from_text(cls, text: str) -> InChapters | None:
        """Return the guard whose `text` this is, for a record that keeps only that."""
        numbers = [int(each) for each in re.findall(r"\b[0-9]{1,9}\b", text)]
        guesses = (cls(numbers[0], last) for last in (None, *numbers[-1:]) if numbers)
        return next((guard for guard in guesses if guard.text == text), None)

    def holds(self, turn: Turn) -> bool:
        return self.at_chapter(turn.chapter)

    def at_chapter(self, chapter: int | None) -> bool:
        if chapter is None:
            return False
        return self.first <= chapter and (self.last is None or chapter <= self.last)

    @property
    def chapter_edges(self) -> tuple[int, ...]:
        return (self.first,) if self.last is None else (self.first, self.last + 1)

    @classmethod
    def from_arguments(cls, arguments: Sequence[object]) -> InChapters | None:
        match arguments:
            case [int(first)]:
                return cls(first)
            case [int(first), int() | None as last]:
                return cls(first, last)
        return None

    def to_json(self) -> dict[str, Any]:
        return {self.key: [self.first, self.last]}

    @classmethod
    def from_json(cls, record: Mapping[str, Any]) -> InChapters:
        match record[cls.key]:
            case [int(first), int() | None as last]:
                return cls(first, last)
        raise ValueError(f'"{cls.key}" is no first and last chapter')


@dataclass(frozen=True)
class Variable(_Certain):
    """A guard on the game's variables. Against True, it is a bare `if`."""

    function = "variable"
    key = "variable"

    comparison: Comparison

    @property
    def text(self) -> str:
        return f"Is “{self.comparison.variable}” {_predicate(self.comparison)}?"

    @property
    def clause(self) -> str:
        return self.when(True)

    @property
    def label(self) -> str:
        """What stays of it when its number changes."""
        return self.comparison.variable

    def when(self, answer: Answer, shown: Quoting = str) -> str:
        test = self.comparison if answer else self.comparison.negated
        return shown(f"“{test.variable}” is {_predicate(test)}")

    def holds(self, turn: Turn) -> bool:
        return bool(self.comparison.holds_for(turn.variables))

    def source(self, literal: Quoting) -> str:
        test = self.comparison
        left, *other = (f"{self.function}({literal(name)})" for name in test.names)
        if test.truth is not None:
            return left if test.truth else f"not {left}"
        right = other[0] if other else value_source(test.value, literal)
        return f"{left} {test.operator} {right}"

    @classmethod
    def from_arguments(cls, arguments: Sequence[object]) -> Variable | None:
        match arguments:
            case [str(name)]:
                return cls(Comparison(name))
        return None

    def to_json(self) -> dict[str, Any]:
        test = self.comparison
        value = {self.key: test.other} if test.other else test.value
        return {self.key: test.variable, "operator": test.operator, "value": value}

    @classmethod
    def from_json(cls, record: Mapping[str, Any]) -> Variable:
        name, operator = _get(record, cls.key, str), _get(record, "operator", str)
        match record.get("value"):
            case {"variable": str(other)} if operator in OPERATORS:
                return cls(Comparison(name, operator, other=other))
            case int() | float() | str() as value if operator in OPERATORS:
                return cls(Comparison(name, operator, value))
        raise ValueError(f'the test of "{name}" has no sound "operator" and "value"')


Certain = Chance | InState | InChapters | Variable
"""The guards that need no checker. They have no None arm."""
Guard = Question | Certain

CERTAIN: Mapping[str, type[Certain]] = {k.function: k for k in get_args(Certain)}
"""Each guard that needs no checker, by the runtime's function that tests it."""


def from_call(function: str | None, arguments: Sequence[object]) -> Certain | None:
    """Return the guard that a call with these constant arguments is, if it is one."""
    kind = CERTAIN.get(function or "")
    return kind.from_arguments(arguments) if kind else None


def from_json(record: Mapping[str, Any]) -> Guard:
    """Return the guard of a sidecar's branch, or raise ValueError."""
    kinds = (kind for kind in CERTAIN.values() if kind.key in record)
    return next(kinds, Question).from_json(record)


def outcome(
    guard: Guard, ask: Callable[[str], Answer], holds: Callable[[Certain], bool]
) -> Answer:
    """Decide a guard: a question by `ask`, and any other by `holds`."""
    return ask(guard.text) if isinstance(guard, Question) else holds(guard)


def value_source(value: Value, literal: Quoting) -> str:
    """Return a constant as Python."""
    return literal(value) if isinstance(value, str) else repr(value)


def _predicate(test: Comparison) -> str:
    if test.truth is not None:
        return "set" if test.truth else "not set"
    if test.other:
        return _COMPARED[test.operator].format(f"the value of “{test.other}”")
    return _COMPARED[test.operator].format(value_source(test.value, "“{}”".format))


def _get(record: Mapping[str, Any], key: str, kind: type[_T]) -> _T:
    if not isinstance(value := record.get(key), kind):
        raise ValueError(f'"{key}" is missing, or is no {kind.__name__}')
    return value


def _odds(share: float) -> str:
    odds = Fraction(share).limit_denominator(1000)
    if odds.denominator == 1:
        return "always" if share == 1 else "never" if not share else f"{share:.4%}"
    return f"{odds.numerator} time{'s' * (odds.numerator > 1)} in {odds.denominator}"
