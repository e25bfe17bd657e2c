"""Tables with a row for each printed line of a play, and not for each speech."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from storyc.story.storyline import Action

# Verse breaks off on about three lines in four, and a game's text boxes seldom do.
_RUN_ON_SHARE = 0.5
# Unless speeches end with a stop, a row without one shows nothing.
_FINISHED_SHARE = 0.8
# Fewer may be chance.
_FEWEST_RUN_ONS = 4
_RUN_ONS_A_TURN = 0.25

_WORD = re.compile(r"\w+")
_STOPS = tuple(".!?…。！？-–—~♪")
_CLOSERS = "\"'”’»)]」』* "


def is_verse(actions: Sequence[Action]) -> bool:
    """Tell whether sentences run on from row to row, but end with each turn."""
    within: list[bool] = []
    at_turns: list[bool] = []
    for row, following in pairwise(action for action in actions if action.spoken):
        same = row.performers == following.performers
        (within if same else at_turns).append(_is_finished(row.text))
    run_ons = within.count(False)
    return (
        run_ons
        >= max(
            _FEWEST_RUN_ONS,
            _RUN_ON_SHARE * len(within),
            _RUN_ONS_A_TURN * len(at_turns),
        )
        and sum(at_turns) >= _FINISHED_SHARE * len(at_turns) > 0
    )


def join_verse(actions: Sequence[Action]) -> list[Action]:
    """Make each run of rows by one speaker a speech. Directions inside it follow it."""
    runs: list[list[Action]] = []
    speech: list[Action] = []
    for action in actions:
        if speech and (not action.back or action.chapter != speech[0].chapter):
            speech = []
        if speech and action.performers == speech[0].performers:
            speech.append(action)
            continue
        runs.append([action])
        if action.spoken:
            speech = runs[-1]
    mid_line = Counter(word for row in actions for word in _WORD.findall(row.text)[1:])
    return [replace(run[0], text=_as_prose(run, mid_line)) for run in runs]


def _as_prose(run: Sequence[Action], mid_line: Counter[str]) -> str:
    """Join rows, less the capitals that only verse gave, which would pass for names."""
    texts = [run[0].text]
    for above, row in pairwise(run):
        word = found[0] if (found := _WORD.match(row.text)) else ""
        common = mid_line[word.lower()] > mid_line[word]
        lower = common and word.istitle() and not _is_finished(above.text)
        texts.append(row.text[0].lower() + row.text[1:] if lower else row.text)
    return " ".join(texts)


def _is_finished(text: str) -> bool:
    return text.rstrip(_CLOSERS).endswith(_STOPS)
