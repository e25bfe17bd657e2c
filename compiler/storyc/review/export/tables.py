"""The runtime's words, numbers and wording as data, so that evaluators hold none."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any

from storyc_runtime import checkers, exact, prompt, recall, scene, words

# Past this plane there are only tags and private use: no letter, digit or space.
_END = 0x40000


@cache
def runtime_tables() -> dict[str, Any]:
    """Return the part of an export that is the same for every character."""
    headings = "role background examples recalled now manner length no_answer ask"
    numbers = """
        characters_for_a_question characters recency longest_query nearby kin_weight
        heard_weight least_for_a_question least commonest
    """
    # What `words._ENDING` matches, the longest first.
    endings = "ings ies ied ing ers es ed er ly s"
    return {
        "prompt": {
            "wording": {key: getattr(prompt, key.upper()) for key in headings.split()},
            "leads": prompt.LEADS,
            "quoted_characters": prompt._QUOTED_CHARACTERS,
            "fewest_examples": prompt._FEWEST_EXAMPLES,
        },
        "recall": {key: getattr(recall, f"_{key.upper()}") for key in numbers.split()},
        "words": {
            "scene_lines": checkers._LINES,
            "openings": words._OPENINGS.split("|"),
            "endings": endings.split(),
            "filler": sorted(words._FILLER),
            "kin": words._kin(),
        },
        "scene": {
            "recent_lines": exact.RECENT_LINES,
            "openers": scene._OPENERS.split("|"),
            "name_links": sorted(scene._NAME_LINKS),
            "articles": sorted(scene._ARTICLES),
            "plain_verbs": sorted(scene._PLAIN_VERBS),
            "adjective_endings": list(scene._ADJECTIVE_ENDINGS),
        },
        "unicode": {
            "small": _edges(str.islower),
            "letters": _edges(str.isalpha),
            "digits": _edges(lambda each: each.isalnum() and not each.isalpha()),
            "spaces": _edges(str.isspace),
            "breaks": _edges(lambda each: each.splitlines() == [""]),
            "unspaced": [0x0E00, 0x0E80, 0x3040, 0xA000],
            "folds": {
                each: each.casefold()
                for each in map(chr, range(_END))
                if each.casefold() != each
            },
        },
    }


def _edges(holds: Callable[[str], bool]) -> list[int]:
    """Return the first code point of each range that holds, and the one after it."""
    inside = [False, *map(holds, map(chr, range(_END)))]
    return [point for point in range(_END) if inside[point] != inside[point + 1]]
