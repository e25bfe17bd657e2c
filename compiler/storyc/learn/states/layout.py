"""Lay a sketch out as the tree's sections, at one test for each change."""

from __future__ import annotations

from collections.abc import Sequence

from storyc.learn.states.sketch import (
    ANY,
    Grounds,
    Involvement,
    MachineSource,
    Sketch,
    StateChange,
)
from storyc.tree import (
    UNACTIVATED,
    Block,
    Branch,
    InState,
    Machine,
    Node,
    Question,
    Section,
    Statement,
    Transition,
    rules_in,
)

RULES_TOPIC = "Current state"
MACHINE_TOPIC = "Changes of state"
_START = "start from"


def source_of(sections: Sequence[Section]) -> MachineSource:
    """Return what a compiled machine was made from, which its start records."""
    evidence = (rule.statement.evidence for each in sections for rule in rules_in(each))
    names = {each.behaviour for each in evidence if each}
    marked = (each for each in MachineSource if f"state:{_START}:{each}" in names)
    return next(marked, MachineSource.STORY)


def sections_of(sketch: Sketch, name: str) -> tuple[Section, ...]:
    """Return the rules that depend on the state, and then the machine."""
    rules = tuple(
        Branch(
            InState(state),
            (
                Statement(
                    each.statement, each.grounds.example, each.grounds.evidence(state)
                ),
            ),
        )
        for each in sketch.states
        if each.statement
        for state in _with_start(each.name, sketch)
    )
    machine = Machine(MACHINE_TOPIC, _Layout(sketch, name).body())
    return (Section(RULES_TOPIC, rules), machine) if rules else (machine,)


def _with_start(state: str, sketch: Sketch) -> tuple[str, ...]:
    """A character who has a listed start is as good as in it before any action."""
    return (UNACTIVATED, state) if state == sketch.start else (state,)


class _Layout:
    def __init__(self, sketch: Sketch, name: str) -> None:
        self._sketch = sketch
        # The NLI model is surer of "mentioned" than of "involved". The second needs
        # no model: the local checker reads it off the line.
        self._relevant = Question(f"Is {name} mentioned?")
        self._performs = Question(f"Did {name} act last?")

    def body(self) -> Block:
        sketch = self._sketch
        final = [each for each in sketch.states if each.final]
        stays = tuple(
            Branch(
                InState(each.name),
                (Transition(each.name, None, each.grounds.evidence(each.name, "end")),),
            )
            for each in final
        )
        stated = [each for each in sketch.changes if each.source != ANY]
        defaults = [each for each in sketch.changes if each.source == ANY]
        block = (*stays, *self._by_role(stated), *self._by_role(defaults))
        return (*block, *self._activation())

    def _activation(self) -> Block:
        start = self._sketch.start
        if start is None:
            return ()
        move = Transition(start, None, Grounds().evidence(_START, self._sketch.source))
        return (Branch(InState(UNACTIVATED), (Branch(self._relevant, (move,)),)),)

    def _by_role(self, changes: Sequence[StateChange]) -> Block:
        does, receives, either, witnesses = (
            self._by_state([each for each in changes if each.role is role])
            for role in Involvement
        )
        concerning = either
        if does or receives:
            concerning = (Branch(self._performs, does, receives), *either)
        if concerning and self._sketch.source is not MachineSource.STORY:
            concerning = (Branch(self._relevant, concerning),)
        return (*concerning, *witnesses)

    def _by_state(self, changes: Sequence[StateChange]) -> Block:
        tests: dict[str, list[Node]] = {}
        for change in changes:
            for source in _with_start(change.source, self._sketch):
                key: tuple[str, ...] = (
                    source,
                    change.target,
                    change.role,
                    change.question,
                )
                key += tuple(guard.when(yes) for guard, yes in change.tests)
                grounds = change.grounds
                move = Transition(
                    change.target, grounds.example, grounds.evidence(*key)
                )
                block: Block = (move,)
                if change.question:
                    block = (Branch(Question(change.question), block),)
                for guard, yes in reversed(change.tests):
                    block = (Branch(guard, block) if yes else Branch(guard, no=block),)
                tests.setdefault(source, []).extend(block)
        defaults = tests.pop(ANY, [])
        stated = (Branch(InState(state), tuple(each)) for state, each in tests.items())
        return (*stated, *defaults)
