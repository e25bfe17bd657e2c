"""What a Godot game's script files are called, and which of them open the game."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from storyc.story.readers.tidy import one_line
from storyc.story.source import Source

# The game's code picks the first script, so its name is all there is to go by.
_OPENINGS = ("prologue", "opening", "start", "intro", "introduction", "main")


class ScriptNames:
    """Names each file by the shortest end of its path that is its alone."""

    def __init__(self, sources: Sequence[Source]) -> None:
        ends = [list(_path_ends(source)) for source in sources]
        uses = Counter(end for each in ends for end in each)
        self.names = [
            next((x for x in each if uses[x] == 1), each[-1]) for each in ends
        ]
        self._by_end = {
            end: name
            for each, name in zip(ends, self.names, strict=True)
            for end in each
        }
        top = min(map(len, ends))
        at_top = {each[0].lower(): each[0] for each in ends if len(each) == top}
        self.openings = [self.find(at_top[x]) for x in _OPENINGS if x in at_top]

    def find(self, path: str) -> str:
        """Return the name of the file that a script refers to, or else the path."""
        end = path.removeprefix("res://").removesuffix(".dialogue").removesuffix(".dtl")
        return self._by_end.get(end) or self._by_end.get(end.rpartition("/")[2], end)


def _path_ends(source: Source) -> Iterator[str]:
    parts = source.path.absolute().with_suffix("").parts
    for length in range(1, len(parts) + 1):
        yield one_line("/".join(parts[-length:]))
