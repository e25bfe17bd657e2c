"""The parts of a script that bear on one character, cut to fit a prompt."""

from __future__ import annotations

from storyc.story.storyline import Storyline

# Enough on each side of a line to see what it answers and what came of it.
_AROUND = 4
_RUN = 40
# A speech shows its drift early, and one long one should not fill the context.
LINE_CHARACTERS = 500

Excerpt = list[tuple[int, str]]
"""Lines of scene text, each with its place in the storyline."""


def excerpt_for(story: Storyline, name: str, until: int, characters: int) -> Excerpt:
    """Return the lines around the character's own, in evenly spread runs if many."""
    actions = story.actions[:until]
    own = [at for at, action in enumerate(actions) if name in action.performers]
    near = {at + step for at in own for step in range(-_AROUND, _AROUND + 1)}
    lines = [
        (at, action.in_scene[:LINE_CHARACTERS])
        for at, action in enumerate(actions)
        if at in near and at not in story.repeats
    ]
    share = min(1.0, characters / (sum(len(text) + 8 for _, text in lines) or 1))
    runs = (lines[start : start + _RUN] for start in range(0, len(lines), _RUN))
    return [
        line
        for number, run in enumerate(runs)
        if not number or int(number * share) > int((number - 1) * share)
        for line in run
    ]
