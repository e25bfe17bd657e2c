"""Which line of a branching script is played before which, and who speaks it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from storyc.errors import StorycError
from storyc.story.readers.speakers import speakers_by_label
from storyc.story.source import NoSpeakers, Source
from storyc.story.storyline import Action

# Scripts written by hand seldom pass fifteen.
MAX_NESTING = 100
# A label that is used this often and is not taken for a person is worth a note.
_NOTED_LABEL_USES = 3
# In place of a line's index: play gets here with nothing before it, or never does.
_OPENING, _UNREACHED = -1, -2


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


@dataclass
class _Fork:
    origin: int
    way_out: int = _UNREACHED


class ScriptFlow:
    """Told of a script's lines, forks and jumps in file order, it links the lines.

    Where several ways meet, the scene follows the one written last.
    """

    def __init__(self) -> None:
        self.chapter = ""
        self.lines: list[BranchLine] = []
        self._places: list[tuple[str, int]] = []
        self._last = _OPENING
        self._forks: list[_Fork] = []
        self._jumps: dict[str, int] = {}

    def play(self, line: BranchLine) -> None:
        """Add a line after the last one on this branch."""
        if line.text:
            self._places.append((self.chapter, self._last))
            self._last = len(self.lines)
            self.lines.append(line)

    def fork(self, source: Source, number: int) -> None:
        """Begin the first of some branches that exclude each other."""
        check_nesting(len(self._forks) + 1, source, number)
        self._forks.append(_Fork(self._last))

    def branch(self) -> None:
        """End a branch of the innermost fork, and begin its next."""
        fork = self._forks[-1]
        fork.way_out = max(fork.way_out, self._last)
        self._last = fork.origin

    def rejoin(self, *, optional: bool = False) -> None:
        """End the innermost fork. An optional one can be passed without a branch."""
        self.branch()
        fork = self._forks.pop()
        # Going round keeps two separate `if`s, which may exclude each other, apart.
        if not optional or fork.origin == _UNREACHED:
            self._last = fork.way_out

    def call(self, target: str) -> None:
        """Lead to a place from here, and carry on here too."""
        if self._last >= 0:
            self._jumps[target] = self._last

    def jump(self, target: str) -> None:
        """Lead to a place from here, and end this branch."""
        self.call(target)
        self.stop()

    def stop(self) -> None:
        """End this branch."""
        self._last = _UNREACHED

    def arrive(self, place: str) -> None:
        """Mark a place that jumps can lead to."""
        if self._last < 0:
            self._last = self._jumps.get(place, _OPENING)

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
        """Return the lines as actions, given who speaks under each label."""
        actions: list[Action] = []
        voices: list[tuple[str, ...] | None] = []
        for index, line in enumerate(self.lines):
            chapter, before = self._places[index]
            earlier = voices[before] if before >= 0 else None
            voice, text = speakers.get(line.label), line.text
            if voice is not None and len(voice) != 1:
                # Said together, it is no one person's, and so keeps its label.
                voice = ()
            elif voice:
                text = line.speech or text
            elif before >= 0 and not line.choice:
                previous = self.lines[before]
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
                    chapter=chapter,
                    file=line.source.file,
                    line=line.number,
                    back=index - before if before >= 0 else 0,
                )
            )
        return actions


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
