"""Which line of a branching script is played before which, and who speaks it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import cast

from storyc.errors import StorycError
from storyc.story.readers.expressions import Assignment, Check
from storyc.story.readers.play_order import Known, Point, joined, known_at, play_order
from storyc.story.readers.speakers import speakers_by_label
from storyc.story.source import NoSpeakers, Source
from storyc.story.storyline import Action

# Scripts written by hand seldom pass fifteen.
MAX_NESTING = 100
# A label that is used this often and is not taken for a person is worth a note.
_NOTED_LABEL_USES = 3
# A branch of a choice is no chapter. One as long as this is a route's, and is.
ROUTE_LINES = 50
_NO_CHECK = Check()


@dataclass(frozen=True, slots=True)
class BranchLine:
    """A line of a script, before it is known whether its label is a person."""

    source: Source
    number: int
    text: str
    """All of it, as it stands if it proves to be narration."""
    label: str = ""
    speech: str = ""
    choice: bool = False
    continues: bool = False
    """Whether it carries on the line played before it."""
    unfinished: bool = False
    """Whether the line played after it carries it on."""


@dataclass(eq=False, slots=True)
class _Mark(Point):
    """A point, with what the script says of it."""

    line: BranchLine | None = None
    chapter: str = ""
    place: str = ""
    inside: Known = ()
    """The conditions of the blocks that it is written in."""
    in_branch: bool = False
    scene_from: Point | None = None
    """The point whose scene it carries on, if not that of the last way to it."""


@dataclass
class _Fork:
    origin: _Mark
    outside: Known
    failed: Known = ()
    """What the conditions of the branches so far show, where all of them fail."""
    ends: list[_Mark] = field(default_factory=list)
    stops: list[_Mark] = field(default_factory=list)
    """The ends of the branches that never join the others."""


@dataclass(frozen=True)
class _Jump:
    origin: _Mark
    target: str
    returns: bool
    source: Source | None
    number: int


class ScriptFlow:
    """Told of a script's lines, forks and jumps in file order, it finds the play order.

    Where several ways meet, the scene follows the one played last.
    """

    def __init__(self) -> None:
        self.chapter = ""
        """The chapter of the lines that follow, unless they prove a mere branch."""
        self.starts: list[str] = []
        """The places where play begins, if the script has them."""
        self.lines: list[BranchLine] = []
        self._marks: list[_Mark] = []
        self._last: _Mark | None = None
        self._place = ""
        self._inside: Known = ()
        self._forks: list[_Fork] = []
        self._places: dict[str, _Mark] = {}
        self._jumps: list[_Jump] = []

    @property
    def goes_on(self) -> bool:
        """Whether play can come here from the lines above."""
        return self._last is not None

    def play(self, line: BranchLine) -> None:
        """Add a line after the last one on this branch."""
        if line.text:
            self._mark().line = line
            self.lines.append(line)

    def assign(self, change: Assignment | None) -> None:
        """Change a variable here."""
        if change:
            self._mark().change = change

    def fork(self, source: Source, number: int, check: Check = _NO_CHECK) -> None:
        """Begin the first of some branches that exclude each other: an `if`, a menu."""
        check_nesting(len(self._forks) + 1, source, number)
        self._forks.append(_Fork(self._mark(), self._inside))
        self._open(check)

    def branch(self, check: Check = _NO_CHECK) -> None:
        """End a branch of the innermost fork, and begin its next: `elif`, `else`."""
        self._close()
        self._open(check)

    def require(self, check: Check) -> None:
        """Put the rest of this branch under a condition, as a menu's option may be."""
        self._mark().tested = check.passed
        self._inside = joined(self._inside, check.passed)

    def rejoin(self, *, optional: bool = False) -> None:
        """End the innermost fork. An optional one can be passed without a branch."""
        if optional:
            self.branch()
        self._close()
        fork = self._forks.pop()
        if fork.ends:
            join = self._mark()
            for end in fork.ends:
                end.after.append(join)
            for end in fork.stops:
                end.precedes = (join,)
            # Going round keeps two separate `if`s, which may exclude each other, apart.
            join.scene_from = fork.origin if optional else None
        elif self._forks:
            self._forks[-1].stops += fork.stops

    def call(self, target: str, source: Source | None = None, number: int = 0) -> None:
        """Play a place from here, and come back. With a source, note a missing one."""
        self._jumps.append(_Jump(self._mark(), target, True, source, number))
        self._mark()

    def jump(self, target: str, source: Source | None = None, number: int = 0) -> None:
        """Lead to a place, and end this branch. With a source, note a missing one."""
        self._jumps.append(_Jump(self._mark(), target, False, source, number))
        self.stop()

    def stop(self) -> None:
        """End this branch."""
        if self._last and self._forks:
            self._forks[-1].stops.append(self._last)
        self._last = None

    def arrive(self, place: str) -> None:
        """Mark a place that jumps can lead to."""
        self._place = place
        self._places.setdefault(place, self._mark())

    def _mark(self) -> _Mark:
        mark = _Mark(chapter=self.chapter, place=self._place, inside=self._inside)
        mark.in_branch = bool(self._forks)
        if self._last:
            self._last.after.append(mark)
        self._marks.append(mark)
        self._last = mark
        return mark

    def _open(self, check: Check) -> None:
        fork = self._forks[-1]
        self._last = fork.origin
        self.require(Check(joined(fork.failed, check.passed)))
        fork.failed = joined(fork.failed, check.failed)

    def _close(self) -> None:
        fork = self._forks[-1]
        fork.ends += [self._last] if self._last else []
        self._last, self._inside = None, fork.outside

    def _link(self) -> None:
        for jump in self._jumps:
            target = self._places.get(jump.target)
            if target and jump.returns:
                jump.origin.calls = target
            elif target:
                jump.origin.after.append(target)
            elif jump.source and jump.target:
                jump.source.note(
                    jump.number,
                    f'leads to "{jump.target}", which is not in the files read, so '
                    "play order is lost here. Mend the name, or give the whole folder.",
                )
        self._jumps.clear()

    def labelled_speakers(self) -> dict[str, tuple[str, ...]]:
        """Return who speaks under each `Name:`, and note labels that are nobody's."""
        labelled = [line for line in self.lines if line.label and line.speech]
        speakers = speakers_by_label(line.label for line in labelled)
        uses = Counter(line.label for line in labelled if line.label not in speakers)
        for line in labelled:
            if (count := uses.pop(line.label, 0)) >= _NOTED_LABEL_USES:
                line.source.note(
                    line.number,
                    f'"{line.label}" does not look like a name, so its {count} lines '
                    "are read as narration. If it is a character, rename it.",
                )
        return speakers

    def actions(self, speakers: Mapping[str, tuple[str, ...]]) -> list[Action]:
        """Return the lines in the order of play, given who speaks under each label."""
        self._link()
        starts = [self._places[x] for x in self.starts if x in self._places]
        order = cast(list[_Mark], play_order(self._marks, starts))
        known, chapters = known_at(order, starts), _chapters(order)
        played = list(_with_lines_before(order))
        actions: list[Action] = []
        voices: list[tuple[str, ...] | None] = []
        for index, (mark, line, before) in enumerate(played):
            earlier = voices[before] if before >= 0 else None
            voice, text = speakers.get(line.label), line.text
            if voice is not None and len(voice) != 1:
                # Said together, it is no one person's, and so keeps its label.
                voice = ()
            elif voice:
                text = line.speech or text
            elif before >= 0 and not line.choice:
                previous = played[before][1]
                bare_label = previous.label in speakers and not previous.speech
                if line.continues or previous.unfinished or bare_label:
                    voice = earlier
            voices.append(earlier if line.choice and voice is None else voice)
            if line.label in speakers and not line.speech:
                voice = None
            actions.append(
                Action(
                    text,
                    performers=voice or (),
                    spoken=voice is not None,
                    chapter=chapters[mark.chapter],
                    place=mark.place,
                    heading=mark.chapter,
                    conditions=joined(mark.inside, known[mark]),
                    file=line.source.file,
                    line=line.number,
                    back=index - before if before >= 0 else 0,
                )
            )
        return actions


def _with_lines_before(
    order: Sequence[_Mark],
) -> Iterator[tuple[_Mark, BranchLine, int]]:
    """Yield each line, with the index of the one played just before it, or -1."""
    reached: dict[Point, int] = {}
    left: dict[Point, int] = {}
    returns: dict[Point, int] = {}
    count = 0
    for mark in order:
        last = left.get(mark.scene_from or mark, reached.get(mark, -1))
        if returns.get(mark, count) < count:
            last = count - 1
        if mark.line:
            yield mark, mark.line, last
            last, count = count, count + 1
        left[mark] = last
        for each in mark.after:
            reached[each] = max(last, reached.get(each, -1))
        if mark.calls:
            reached[mark.calls] = last
            returns |= dict.fromkeys(mark.after, count)


def _chapters(order: Sequence[_Mark]) -> dict[str, str]:
    """Return what each proposed chapter is part of. A short branch is no chapter."""
    sizes = Counter(mark.chapter for mark in order if mark.line)
    ways: dict[str, list[_Mark]] = {}
    for mark in order:
        for each in cast(list[_Mark], [*mark.after, mark.calls or mark]):
            if each.chapter != mark.chapter:
                ways.setdefault(each.chapter, []).append(mark)
    chapters: dict[str, str] = {}
    branches: set[str] = set()
    current = None
    for name in dict.fromkeys(mark.chapter for mark in order):
        entries = [each for each in ways.get(name, ()) if each.chapter in chapters]
        chosen = [each.in_branch or each.chapter in branches for each in entries]
        if chosen == [True] and sizes[name] < ROUTE_LINES and current is not None:
            branches.add(name)
        elif sizes[name]:
            current = name
        chapters[name] = name if current is None else current
    return chapters


def check_nesting(depth: int, source: Source, number: int) -> None:
    """Refuse a script that nests past the limit."""
    if depth > MAX_NESTING:
        raise StorycError(
            f"{source.file}:{number}: nested more than {MAX_NESTING} deep. Move the "
            "inner part to a place of its own, and jump to it."
        )


def is_empty(source: Source) -> bool:
    """Say whether a file is blank, as one file among a game's many may be."""
    try:
        return not source.text
    except NoSpeakers:
        return True


def no_speakers(sources: Sequence[Source], example: str) -> NoSpeakers:
    """Return the error for scripts that name nobody."""
    if len(sources) == 1 and is_empty(sources[0]):
        return NoSpeakers(
            f"{sources[0].file}: the file is empty. Give a file with a story in it."
        )
    others = " here or in the files beside it" if sources[1:] else ""
    return NoSpeakers(
        f"{sources[0].file}: no speakers are named{others}. Write each speech as "
        f"`{example}`, or save the story as prose and run `storyc extract` on it."
    )
