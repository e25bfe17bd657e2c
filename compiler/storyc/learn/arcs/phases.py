"""The words and the key moments for each phase of an arc found without a model."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from storyc.learn.arcs.arcs import Arc, Phase
from storyc.learn.arcs.axes import ATTENTION, Axis
from storyc.learn.keyless.evidence import supported, tally
from storyc.learn.keyless.record import Mask, TaggedPairs
from storyc.nlp.tags import SURE
from storyc.tree import Tally

MOVES_NAMED = 2
# A move is named only if the phase shows it more than once.
FEWEST_SHOWN = 2


def arc_along(
    axis: Axis, starts: Sequence[int], record: TaggedPairs, numbers: NDArray[np.int_]
) -> Arc | None:
    """Return the arc whose later phases begin in these chapters, if they can be worded.

    `numbers` holds the chapter of each action.
    """
    # The other person is not named before the two have had to do with each other.
    first = int(numbers[axis.counted].min()) if axis.target else 1
    spans = list(zip([first, *starts], [*(s - 1 for s in starts), None], strict=True))
    masks = [
        axis.counted & (numbers >= a) & (numbers <= (b or numbers.max()))
        for a, b in spans
    ]
    levels = [float(axis.scores[mask].mean()) for mask in masks]
    middle = (min(levels) + max(levels)) / 2
    phases: list[Phase] = []
    for span, mask, level in zip(spans, masks, levels, strict=True):
        phase = _phase(axis, int(level > middle), span, mask, record)
        if phases and phases[-1].description == phase.description:
            one, other = phases[-1].support, phase.support
            both = Tally(one.shown + other.shown, one.scenes + other.scenes)
            phases[-1] = replace(phases[-1], last=phase.last, support=both)
        else:
            phases.append(phase)
    if len(phases) < 2:
        return None
    rises = {b > a for a, b in pairwise(levels)}
    direction = "positive" if all(rises) else "ambivalent" if any(rises) else "negative"
    poles = phases[0].label, phases[-1].label
    return Arc(axis.name, poles, direction, tuple(phases), axis.target)


def _phase(
    axis: Axis, side: int, span: tuple[int, int | None], mask: Mask, record: TaggedPairs
) -> Phase:
    pole, other = axis.poles[side], axis.poles[1 - side]
    label, deeds = pole.name, " and to ".join(_deeds(axis, side, mask, record))
    shown = axis.shown[side] >= SURE
    clarity = axis.shown[side] * (shown & mask)
    if axis.name == ATTENTION:
        words = pole.stance
    elif deeds and _stands_out(axis, side, mask, record):
        words = f"is {pole.stance}, and is apt to {deeds}"
    elif deeds:
        label = f"partly {pole.name}"
        words = f"can be {other.stance}, but is also ready to {deeds}"
    else:
        label = f"seldom {other.name}"
        shunned = " or to ".join(_deeds(axis, 1 - side, axis.counted & ~mask, record))
        words = f"is slow to {shunned}" if shunned else f"is seldom {other.stance}"
        # These words claim only that the other pole is absent.
        shown = axis.shown[1 - side] < SURE
    text = f"{record.name} {words.replace('{whom}', axis.target)}."
    counts = tally(shown, mask), tally(shown, axis.counted)
    evidence = supported(text, record, "", clarity, counts).evidence
    return Phase(label, *span, text, evidence.lines if evidence else (), *counts)


def _stands_out(axis: Axis, side: int, mask: Mask, record: TaggedPairs) -> bool:
    """Whether the character lies nearer this pole than the people around them do."""
    company = list(
        dict.fromkeys(
            each
            for scene in record.scenes
            for each in scene
            if each.line.subject not in record.names
            and each.line.spoken is record.speaks
        )
    )
    low, high = (pole.chances(company) for pole in axis.poles)
    usual = (high - low).mean() if company else 0.0
    return bool(axis.scores[mask].mean() > usual) is bool(side)


def _deeds(axis: Axis, side: int, mask: Mask, record: TaggedPairs) -> list[str]:
    """Word the pole's moves that most set this phase apart."""
    rest, excess = axis.counted & ~mask, {}
    for name in axis.poles[side].moves:
        chances = np.array([action.chances[name] for action in record.actions])
        more = chances[mask].mean() - chances[rest].mean()
        if more > 0 and (chances[mask] >= SURE).sum() >= FEWEST_SHOWN:
            excess[name] = more
    best = sorted(excess, key=lambda name: -excess[name])[:MOVES_NAMED]
    # In the axis's own order, so that a change of rank changes no sentence.
    moves = [record.lexicon.moves[name] for name in excess if name in best]
    return [(axis.target and move.toward) or move.does for move in moves]
