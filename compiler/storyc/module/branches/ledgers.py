"""What a model proposed and found on two branches, as one memory."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from storyc.errors import StorycError
from storyc.learn.llm.ledger import Candidate, Ledger
from storyc.learn.states.findings import Findings
from storyc.module.branches.threeway import changed, members
from storyc.module.sidecar import Json

Memory = Mapping[str, Json]

_Model = TypeVar("_Model", bound=BaseModel)
_EVIDENCE = "judged", "shows", "against", "studied"


def joined_ledger(base: Memory, ours: Memory, theirs: Memory) -> Memory:
    """Put their readings after ours, so that no line is read or paid for again."""
    if base in (ours, theirs) or ours == theirs:
        return changed(base, ours, theirs)
    old, mine, other = _read(Ledger, base, ours, theirs)
    readings = [*mine.readings, *(x for x in other.readings if x not in mine.readings)]
    found = {_identity(each): each for each in mine.candidates}
    for each in other.candidates:
        if twin := found.get(_identity(each)):
            for name in _EVIDENCE:
                getattr(twin, name).update(getattr(each, name))
            twin.refined |= each.refined
        else:
            own = other.readings[each.since :]
            each.since = readings.index(own[0]) if own else len(readings)
            found[_identity(each)] = each
    names = ([*map(_identity, side.candidates)] for side in (old, mine, other))
    refined = all(side.refinings == len(side.readings) for side in (mine, other))
    return Ledger(
        readings=readings,
        goals=members(old.goals, mine.goals, other.goals),
        candidates=[found[name] for name in members(*names)],
        yes=_answers(mine.yes, other.yes),
        refinings=len(readings) if refined else mine.refinings,
        noise=changed(old.noise, mine.noise, other.noise),
    ).model_dump(mode="json", exclude_defaults=True)


def joined_findings(base: Memory, ours: Memory, theirs: Memory) -> Memory:
    """Keep the states that either found, and test them where only one side did."""
    if base in (ours, theirs) or ours == theirs:
        return changed(base, ours, theirs)
    _, mine, other = sides = _read(Findings, base, ours, theirs)
    found = {each.name: each for each in (*other.states, *mine.states)}
    names = members(*([each.name for each in side.states] for side in sides))
    tested = [side.tested for side in (mine, other) if side.states]
    return Findings(
        read=max(mine.read, other.read),
        proposed=max(mine.proposed, other.proposed, len(names)),
        states=[found[name] for name in names],
        tested=set.intersection(*tested) if tested else set(),
        yes=_answers(mine.yes, other.yes),
    ).model_dump()


def _read(kind: type[_Model], *sides: Memory) -> list[_Model]:
    try:
        return [kind.model_validate(side) for side in sides]
    except ValidationError:
        raise StorycError('A sidecar has a broken "memory". Restore it.') from None


def _answers(
    ours: dict[str, set[str]], theirs: dict[str, set[str]]
) -> dict[str, set[str]]:
    return {q: ours.get(q, set()) | theirs.get(q, set()) for q in ours | theirs}


def _identity(each: Candidate) -> Hashable:
    return each.kind, each.text, tuple(each.gates), each.decoy
