"""The parts of a script that bear on one character, cut to fit a prompt."""

from __future__ import annotations

from dataclasses import replace

from storyc.story.storyline import Storyline

# Enough on each side of a line to see what it answers and what came of it.
_AROUND = 4
_RUN = 40
# A speech shows its drift early, and one long one should not fill the context.
LINE_CHARACTERS = 500

Excerpt = list[tuple[int, str]]
"""Lines of scene text, each with its place in the storyline."""


def places_near(story: Storyline, name: str, narrates: bool = False) -> list[int]:
    """Return where the character acts or narrates, and the lines around that."""
    own = [
        at
        for at, action in enumerate(story.actions)
        if name in action.performers or (narrates and not action.performers)
    ]
    near = {at + step for at in own for step in range(-_AROUND, _AROUND + 1)}
    return sorted(near.intersection(range(len(story.actions))) - story.repeats)


def excerpt_for(story: Storyline, name: str, until: int, characters: int) -> Excerpt:
    """Return the lines around the character's own, in evenly spread runs if many."""
    places = places_near(replace(story, actions=story.actions[:until]), name)
    lines = [(at, story.actions[at].in_scene[:LINE_CHARACTERS]) for at in places]
    share = min(1.0, characters / (sum(len(text) + 8 for _, text in lines) or 1))
    runs = (lines[start : start + _RUN] for start in range(0, len(lines), _RUN))
    return [
        line
        for number, run in enumerate(runs)
        if not number or int(number * share) > int((number - 1) * share)
        for line in run
    ]
