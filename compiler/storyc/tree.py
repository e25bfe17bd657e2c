"""The rule tree: what every front end builds and the one back end prints."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from storyc.guards import Answer as Answer
from storyc.guards import Certain as Certain
from storyc.guards import Chance as Chance
from storyc.guards import Guard as Guard
from storyc.guards import InChapters as InChapters
from storyc.guards import InState as InState
from storyc.guards import Question as Question
from storyc.guards import Variable as Variable
from storyc.variables import Comparison, Defaults, Value, defaults_for

ANSWERS: tuple[Answer, ...] = (True, False, None)

UNACTIVATED = "unactivated"
"""The state that every character starts in."""
OTHER = "other"
"""The state for whatever the named ones do not cover."""


@dataclass(frozen=True)
class Quote:
    """A line of the story, as a module's comment shows it."""

    text: str
    chapter: str = ""


@dataclass(frozen=True)
class SourceLine:
    """A line of the story, and where it stands in the writer's files."""

    text: str
    chapter: str
    file: str
    line: int


@dataclass(frozen=True)
class Tally:
    """In how many scenes, out of how many, a behaviour was shown."""

    shown: int = 0
    scenes: int = 0

    @property
    def rate(self) -> float:
        return self.shown / self.scenes if self.scenes else 0.0


@dataclass(frozen=True)
class Evidence:
    """Why a statement is believed. It lives in the sidecar, never in the module."""

    behaviour: str
    """The learner's stable name for what the statement says the character does."""
    support: Tally
    """The behaviour in the scenes that reach the statement."""
    baseline: Tally
    """What that beats: all the character's scenes or, for a trait, the cast's."""
    lines: tuple[SourceLine, ...] = ()


@dataclass(frozen=True)
class Restatement:
    """The parts of a None arm's "If <clause>, <rule>"."""

    rule: str
    """The statement of the True or the False arm."""
    clause: str = ""
    """Empty if the sentence is in other words than just these two."""


@dataclass(frozen=True)
class Statement:
    """One sentence of guidance."""

    text: str
    example: Quote | None = None
    evidence: Evidence | None = field(default=None, compare=False)
    restates: Restatement | None = field(default=None, compare=False, kw_only=True)


@dataclass(frozen=True)
class Transition(Statement):
    """In a machine: the character goes into the state that `text` names."""


@dataclass(frozen=True)
class Exchange(Statement):
    """Real lines, shown as an example and never as an instruction.

    `text` has one action a line, and the character's reply last.
    """

    @property
    def lines(self) -> list[str]:
        return self.text.split("\n")


@dataclass(frozen=True)
class Branch:
    """A guard, with one block for each of its outcomes."""

    guard: Guard
    yes: Block = ()
    no: Block = ()
    unknown: Block = ()

    def __post_init__(self) -> None:
        # `if not variable("met")` has one tree, so that a module reads back as written.
        if isinstance(self.guard, Variable) and self.guard.comparison.truth is not None:
            test = self.guard.comparison
            yes, no = (self.yes, self.no) if test.truth else (self.no, self.yes)
            vars(self).update(guard=Variable(Comparison(test.variable)), yes=yes, no=no)

    def arm(self, answer: Answer) -> Block:
        """Return the block that this answer leads to."""
        return self.unknown if answer is None else self.yes if answer else self.no


@dataclass(frozen=True)
class Code:
    """Hand-written Python, kept without being understood."""

    source: str


Node = Statement | Branch | Code
Block = tuple[Node, ...]


@dataclass(frozen=True)
class Section:
    """One topic or relation: one function of the module."""

    topic: str
    body: Block = ()
    origin: str = field(default="", compare=False)
    """The front end that learned it, or nothing if it was parsed from a module."""


@dataclass(frozen=True)
class Machine(Section):
    """`next_state`: the first transition reached wins, and with none the state stays.

    It is a character's last section. Its guards are states, variables, and questions
    about the action, to which None counts as no.
    """


@dataclass(frozen=True)
class Character:
    """All that is known of how one character behaves."""

    name: str
    sections: tuple[Section, ...] = ()
    chapters: int = 0
    """How many chapters the story has, if any rule depends on the chapter."""
    variables: Defaults = ()
    """The game's variables that its guards or its lines for recall need."""

    @property
    def guidance(self) -> tuple[Section, ...]:
        """The sections that give statements."""
        return tuple(each for each in self.sections if not isinstance(each, Machine))

    @property
    def machine(self) -> Machine | None:
        return next((each for each in self.sections if isinstance(each, Machine)), None)


Path = tuple[tuple[Guard, Answer], ...]


@dataclass(frozen=True)
class Rule:
    """A statement, with the answers that lead to it."""

    topic: str
    path: Path
    statement: Statement

    @property
    def gated(self) -> bool:
        """Whether it hangs on known answers. A None arm only restates a rule."""
        return bool(self.path) and all(answer is not None for _, answer in self.path)


def nodes_of(block: Block) -> Iterator[Node]:
    """Yield every node of a block, at any depth."""
    for node in block:
        yield node
        if isinstance(node, Branch):
            yield from nodes_of(node.yes + node.no + node.unknown)


def mapped(section: Section, change: Callable[[Node], Node]) -> Section:
    """Return the section with each node changed, in order, a branch after its arms."""

    def within(block: Block) -> Block:
        return tuple(
            change(
                Branch(node.guard, *(within(node.arm(answer)) for answer in ANSWERS))
                if isinstance(node, Branch)
                else node
            )
            for node in block
        )

    return replace(section, body=within(section.body))


def rules_in(section: Section) -> Iterator[Rule]:
    """Yield every statement of a section, or every transition of a machine."""

    def within(block: Block, path: Path) -> Iterator[Rule]:
        for node in block:
            if isinstance(node, Statement):
                yield Rule(section.topic, path, node)
            elif isinstance(node, Branch):
                for answer in ANSWERS:
                    yield from within(node.arm(answer), (*path, (node.guard, answer)))

    return within(section.body, ())


def rules_of(character: Character) -> Iterator[Rule]:
    """Yield every statement of the tree, in the module's order."""
    for section in character.guidance:
        yield from rules_in(section)


def states_of(character: Character) -> tuple[str, ...]:
    """Return every state that the tree names, between the two reserved ones."""
    named = []
    for node in nodes_of(tuple(n for each in character.sections for n in each.body)):
        if isinstance(node, Transition):
            named.append(node.text)
        elif isinstance(node, Branch) and isinstance(node.guard, InState):
            named.append(node.guard.state)
    if not (named or character.machine):
        return ()
    return (*dict.fromkeys([UNACTIVATED, *(s for s in named if s != OTHER)]), OTHER)


def under(conditions: Sequence[Comparison], block: Block) -> Block:
    """Return the block nested so that it is reached only if every condition holds."""
    for condition in reversed(conditions if block else ()):
        block = (Branch(Variable(condition), block),)
    return block


def comparisons_of(character: Character) -> Iterator[Comparison]:
    """Yield each test that the tree makes of the game's variables."""
    for node in nodes_of(tuple(n for each in character.sections for n in each.body)):
        if isinstance(node, Branch) and isinstance(node.guard, Variable):
            yield node.guard.comparison


def with_variables(
    character: Character, declared: Mapping[str, Value], also: Iterable[Comparison] = ()
) -> Character:
    """Return the character with a default for all that its guards, or `also`, test."""
    own = dict(character.variables)
    needed = defaults_for([*comparisons_of(character), *also], {**own, **declared})
    return replace(character, variables=tuple(sorted((own | dict(needed)).items())))


def at_rest(guard: Certain) -> bool:
    """Whether a guard holds at the start, with no chapter given and no luck."""
    return guard == InState(UNACTIVATED)


def reach(
    character: Character,
    ask: Callable[[str], Answer],
    holds: Callable[[Certain], bool] = at_rest,
) -> list[Rule]:
    """Return the rules reached when `ask` answers each question on the way."""

    def within(topic: str, block: Block, path: Path) -> Iterator[Rule]:
        for node in block:
            if isinstance(node, Statement):
                yield Rule(topic, path, node)
            elif isinstance(node, Branch):
                guard = node.guard
                answer = (
                    ask(guard.text) if isinstance(guard, Question) else holds(guard)
                )
                yield from within(topic, node.arm(answer), (*path, (guard, answer)))

    return [
        rule
        for section in character.guidance
        for rule in within(section.topic, section.body, ())
    ]
