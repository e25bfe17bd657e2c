"""What a model proposed and found on two branches, as one ledger."""

from __future__ import annotations

from collections.abc import Hashable, Mapping

from pydantic import ValidationError

from storyc.errors import StorycError
from storyc.learn.llm.ledger import Candidate, Ledger
from storyc.module.branches.threeway import changed, members
from storyc.module.sidecar import Json

Memory = Mapping[str, Json]

_EVIDENCE = "judged", "shows", "against", "studied"


def joined_ledger(base: Memory, ours: Memory, theirs: Memory) -> Memory:
    """Put their readings after ours, so that no line is read or paid for again."""
    if base in (ours, theirs) or ours == theirs:
        return changed(base, ours, theirs)
    try:
        old, mine, other = map(Ledger.model_validate, (base, ours, theirs))
    except ValidationError:
        raise StorycError('A sidecar has a broken "memory". Restore it.') from None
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
        yes={
            question: mine.yes.get(question, set()) | other.yes.get(question, set())
            for question in mine.yes | other.yes
        },
        refinings=len(readings) if refined else mine.refinings,
        noise=changed(old.noise, mine.noise, other.noise),
    ).model_dump(mode="json", exclude_defaults=True)


def _identity(each: Candidate) -> Hashable:
    return each.kind, each.text, tuple(each.gates), each.decoy
