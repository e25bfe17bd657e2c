"""What reading some windows will cost, and which to read when the budget is short."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from storyc.learn.llm.ledger import Fate, Kind, Ledger
from storyc.learn.llm.reading import fullness, reading_prompt
from storyc.learn.llm.script import CharacterScript, Window, evenly
from storyc.learn.llm.testing import MOST_SCENES, SCENE_LINES
from storyc.llm import estimate_tokens

# A whole reading's candidates as they are listed for a test, the cases on which its
# rules are tried, what refining them takes, and all the replies, in tokens: means over
# the tuning stories of the play test.
_LISTED = 2_000
_TRIED = 7_000
_REFINING = 5_000
_REPLIES = 4_400
_A_STATEMENT = 25
_INSTRUCTIONS = 350
_BYTES_A_TOKEN = 4
# An estimate may be low, and a request needs room for its longest reply.
_MARGIN = 1.3
_SMALLEST_WINDOW = 3_000


@dataclass(frozen=True)
class Estimate:
    """The cost of learning one character."""

    name: str
    requests: int
    prompt_tokens: int
    reply_tokens: int
    local_checks: int = 0


def estimate(
    script: CharacterScript,
    windows: Sequence[Window],
    ledger: Ledger,
    trial: Sequence[Window] = (),
    judge: str = "model",
) -> Estimate:
    """Return what it takes to read these windows, test on them, and try the rules."""
    shares = [fullness(script, window) for window in windows]
    whole, merges = min(1.0, sum(shares)), len(windows) > 1
    requests = len(windows) + merges + round(whole)
    tokens = sum(estimate_tokens(reading_prompt(script, w, ledger)) for w in windows)
    tokens += int(_LISTED * sum(shares) * merges + _REFINING * whole**2)
    standing = sum(
        each.fate is not Fate.REJECTED and each.kind is not Kind.FACT
        for each in ledger.candidates
    )
    checks = 0
    for some, listed in (windows, _LISTED * sum(shares)), (trial, _LISTED / 5):
        own = script.own(at for window in some for at in window)
        scenes = sum(
            len(each.in_scene.encode()) + 8
            for at in own
            for each in script.pairs[at].scene[-SCENE_LINES:]
        )
        tried = (
            _TRIED
            * max((fullness(script, x) for x in some), default=0)
            * (1 + (len(some) > 1))
        )
        # The rules are tried on lines that have been answered for, not on a window.
        searched = some if some is windows else ()
        if judge != "model":
            checks += int(len(own) * (standing + listed / _A_STATEMENT))
        elif some:
            asks = len(searched) + len(own) // MOST_SCENES + 2 + (len(some) > 1)
            requests += asks + 2 * round(whole) * bool(searched)
            tokens += (sum(map(script.size, searched)) + scenes) // _BYTES_A_TOKEN
            tokens += int(listed + tried) + asks * _INSTRUCTIONS
            tokens += _A_STATEMENT * standing * (1 + len(searched))
    return Estimate(script.name, requests, tokens, int(_REPLIES * sum(shares)), checks)


def affordable(
    script: CharacterScript, places: Window, ledger: Ledger, budget: int | None
) -> list[Window]:
    """Return the windows to read: all, or else some spread evenly over the story."""
    room = script.room
    while True:
        windows = script.windows(places, room)
        for count in range(len(windows), 0, -1):
            some = evenly(windows, count)
            if budget is None:
                return some
            cost = estimate(script, some, ledger)
            if (cost.prompt_tokens + cost.reply_tokens) * _MARGIN <= budget:
                return some
        room //= 2
        if room < _SMALLEST_WINDOW:
            return []
