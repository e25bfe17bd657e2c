"""When a player can have met a line, a name or a saying: its chapter and its route."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from storyc.story.storyline import Storyline, common_to
from storyc.tree import SourceLine
from storyc.variables import Comparison
from storyc_runtime.words import subjects_in

_QUOTED = re.compile(r"[“\"]([^“”\"]+)[”\"]")
_WORD = re.compile(r"(?P<opens>(?:^|[.!?])\s*)?(?P<word>\w+)")


@dataclass(frozen=True)
class Reach:
    """From which chapter on, and under which conditions, something may be given."""

    chapter: int = 1
    conditions: tuple[Comparison, ...] = ()

    def beyond(self, reached: Reach) -> Reach:
        """Return what is still to be tested where `reached` is known to hold."""
        chapter = self.chapter if self.chapter > reached.chapter else 1
        rest = (each for each in self.conditions if each not in reached.conditions)
        return Reach(chapter, tuple(rest))

    def excludes(self, other: Reach) -> bool:
        """Whether the two plainly lie on different routes."""
        return any(_clash(a, b) for a in self.conditions for b in other.conditions)


def any_of(reaches: Iterable[Reach]) -> Reach:
    """Return the reach of what any one of these shows."""
    found = list(reaches)
    chapter = min((each.chapter for each in found), default=1)
    return Reach(chapter, common_to([each.conditions for each in found]))


def all_of(*reaches: Reach) -> Reach:
    """Return the reach of what needs them all. Of two routes, the first stands."""
    found = Reach()
    for each in reaches:
        more = () if found.excludes(each) else each.beyond(found).conditions
        found = Reach(max(found.chapter, each.chapter), found.conditions + more)
    return found


def routes_in(story: Storyline) -> set[Comparison]:
    """Return the conditions that last: over a whole chapter, or in more than one."""
    chapters: dict[str, set[tuple[Comparison, ...]]] = {}
    for action in story.actions:
        chapters.setdefault(action.chapter, set()).add(action.conditions)
    spans = Counter(x for each in chapters.values() for x in set().union(*each))
    whole = {x for each in chapters.values() for x in common_to(list(each))}
    return whole | {test for test, count in spans.items() if count > 1}


class Reaches:
    """The reach of each part of one story."""

    def __init__(self, story: Storyline) -> None:
        self.chapters = story.chapters()
        self.start = Reach(min(self.chapters.values(), default=1))
        self._story, self._cast = story, list(story.cast())
        self._places: dict[tuple[str, str], list[int]] = {}
        lines: dict[tuple[str, tuple[Comparison, ...]], list[str]] = {}
        for at, action in enumerate(story.actions):
            self._places.setdefault((action.chapter, action.text), []).append(at)
            part = lines.setdefault((action.chapter, action.conditions), [])
            part += [*action.performers, action.text]
        self._texts = [
            (Reach(self.chapters[chapter], conditions), "\n".join(part))
            for (chapter, conditions), part in lines.items()
        ]
        self._found: dict[str, Reach] = {}

    def of_action(self, index: int) -> Reach:
        """Return the reach of an action, with its copies on other routes."""
        copies = (self._story.actions[at] for at in self._story.copies_of(index))
        return any_of(Reach(self.chapters[x.chapter], x.conditions) for x in copies)

    def of_lines(self, lines: Iterable[SourceLine], cued: bool) -> Iterator[Reach]:
        """Yield each cited line's reach. If `cued`, it needs the line before it too."""
        for line in lines:
            places = self._places.get((line.chapter, line.text), [])
            exact = [at for at in places if self._story.actions[at].line == line.line]
            for at in exact or places:
                needed = at, *self._story.places_before(at, int(cued))
                yield all_of(*map(self.of_action, needed))
            if not places and line.chapter in self.chapters:
                yield Reach(self.chapters[line.chapter])

    def of_words(self, text: str) -> Reach:
        """Return where each person, name and saying in the text has appeared."""
        names = [
            found["word"]
            for found in _WORD.finditer(text)
            if found["word"][0].isupper() and found["opens"] is None
        ]
        people = [x for x in self._cast if x in text and re.search(_whole(x), text)]
        patterns = [
            *map(_whole, (*names, *people)),
            *(f"(?i){_whole(words)}" for words in _QUOTED.findall(text)),
        ]
        return all_of(*map(self._of_pattern, patterns))

    def of_fact(self, text: str, lines: Sequence[SourceLine]) -> Reach:
        """Return the chapter by which the cited lines have told every part of a fact.

        "Odo is sweet on Bess, and marries her" must not be given with its first half.
        """
        told: dict[str, int] = {}
        for line in lines:
            chapter = self.chapters.get(line.chapter, 1)
            for word in _terms(line.text):
                told[word] = min(chapter, told.get(word, chapter))
        words = _terms(text) - self._setting
        return Reach(max((told.get(word, 1) for word in words), default=1))

    @cached_property
    def _setting(self) -> set[str]:
        """The first chapter's words, which give nothing away."""
        texts = (text for x, text in self._texts if x.chapter == self.start.chapter)
        return set().union(*map(_terms, "\n".join(texts).split("\n")))

    def _of_pattern(self, pattern: str) -> Reach:
        if pattern not in self._found:
            search, found = re.compile(pattern).search, list[Reach]()
            for reach, text in self._texts:
                if (not found or any_of([*found, reach]) != found[0]) and search(text):
                    found = [any_of([*found, reach])]
            self._found[pattern] = any_of(found)
        return self._found[pattern]


def _terms(text: str) -> set[str]:
    """Return the words that carry meaning, singly and with their neighbours."""
    words = subjects_in(text)
    return {*words, *map(" ".join, pairwise(words))}


def _clash(one: Comparison, other: Comparison) -> bool:
    if one.negated == other:
        return True
    fixed = one.operator == "==" and not one.other and one.value is not True
    return fixed and other.holds_for({one.variable: one.value}) is False


def _whole(words: str) -> str:
    return rf"(?<!\w){re.escape(words)}(?!\w)"
