"""A stage play in plain text, as printed editions and Project Gutenberg set it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from storyc.story.readers.cues import Cue, cues_in, only_directions
from storyc.story.readers.directions import SQUARE, SQUARE_OR_ROUND, without_directions
from storyc.story.readers.gutenberg import book_in
from storyc.story.readers.headings import heading_in, is_rule
from storyc.story.readers.tidy import one_line
from storyc.story.readers.wrapping import is_bracketed, rejoined
from storyc.story.source import Source
from storyc.story.storyline import Action

# Even under a long preface most paragraphs of a play are speeches. In a novel, almost
# none looks like one.
_LEAST_SPEECH_SHARE = 0.2
# A novel opens its speeches with quotation marks, and a play hardly ever does.
_QUOTES = ('"', "“", "‘", "«", "„")
_CUES_A_QUOTE = 3
# More paragraphs than this, before the first speech or after the last, are an essay.
_OUTER_DIRECTIONS = 4

_CAST_LIST = re.compile(
    r"(?i)(?:the |list of |original )?(?:dramatis person\w+|characters|persons|cast"
    r"|personages|personnages|personen|personajes|действующие лица)"
    r"(?: (?:of|in) (?:the \w+|characters|order of \w+)| represented)?[.:]?"
)
_MOVEMENT = re.compile(r"Exeunt\b|Exit(?:\.| [A-Z])|(?:Re-e|E)nter [A-Z]")


@dataclass(frozen=True)
class _Paragraph:
    """The lines from one blank line, cue or heading to the next."""

    at: int
    lines: list[str] = field(default_factory=list)
    cue: Cue | None = None
    heading: str | None = None
    touching: bool = False
    """Whether no blank line is above it."""

    @property
    def text(self) -> str:
        text = rejoined(self.lines)
        # Older editions never close `[Exit.`
        return f"{text}]" if text.rfind("[") > text.rfind("]") else text

    @property
    def is_direction(self) -> bool:
        text = self.text
        return text.startswith(("[", "(", "Enter ")) or bool(_MOVEMENT.match(text))


@dataclass(frozen=True)
class Play:
    """A text that is laid out as a play."""

    paragraphs: Sequence[_Paragraph]
    body: range
    """Which paragraphs are the play itself."""

    @property
    def cues(self) -> list[Cue]:
        return [cue for at in self.body if (cue := self.paragraphs[at].cue)]


def play_in(text: str) -> Play | None:
    """Return the play in this text, if it is one."""
    written = text.replace("_", "").replace("**", "").split("\n")
    typed = [one_line(line) for line in text.split("\n")]
    book = book_in(typed)
    lines = [line.replace("_", "").replace("**", "").strip() for line in typed]
    lines = ["***" if is_rule(it) else lines[at] for at, it in enumerate(typed)]
    cues = cues_in(
        written, [line if at in book else "" for at, line in enumerate(lines)]
    )
    paragraphs = _without_cast_list(list(_paragraphs(lines, cues)))
    cued = [at for at, it in enumerate(paragraphs) if it.cue]
    within = [at for at, it in enumerate(paragraphs) if it.at in book]
    quoted = sum(paragraphs[at].text.startswith(_QUOTES) for at in within)
    if len(cued) < max(2, len(within) * _LEAST_SPEECH_SHARE, quoted * _CUES_A_QUOTE):
        return None
    regular = [at for at in cued if (cue := paragraphs[at].cue) and cue.regular] or cued
    start = _start(paragraphs, regular[0], within[0])
    end = _end(paragraphs, regular[-1], within[-1] + 1)
    return Play(paragraphs, range(start, end))


def read(play: Play, source: Source) -> list[Action]:
    """Return the play's speeches and directions, and note what stands around it."""
    paragraphs, body = play.paragraphs, play.body
    for outside, what in (
        (paragraphs[: body.start], "before the play (title, preface, cast list)"),
        (paragraphs[body.stop :], "after the play (afterword, notes, licence)"),
    ):
        if outside:
            last = outside[-1].at + len(outside[-1].lines)
            source.note(outside[0].at + 1, f"left out to line {last}, {what}.")
    passages = _passages(paragraphs[body.start : body.stop], source.file)
    openers = ["".join(parts).lstrip()[:1] for it, parts in passages if it.spoken]
    # Where directions are in square brackets, round ones are the speaker's own.
    marks = SQUARE_OR_ROUND if openers.count("(") > openers.count("[") else SQUARE
    actions: list[Action] = []
    for action, parts in passages:
        text = " ".join(parts)
        if action.spoken:
            actions += without_directions(replace(action, text=text), marks)
        elif text := _unbracketed(text):
            actions.append(replace(action, text=text))
    return actions


def _paragraphs(lines: Sequence[str], cues: dict[int, Cue]) -> Iterator[_Paragraph]:
    held: _Paragraph | None = None
    for at, line in enumerate([*lines, ""]):
        cue = cues.get(at)
        free = held is None or held.heading is not None or line.isupper()
        heading = heading_in(line) if line and free and not cue else None
        if held and (not line or cue or heading or held.heading):
            yield held
            held = None
        if line and held:
            moves = held.cue and _MOVEMENT.match(line) and "]" not in line
            held.lines.append(f"[{line}]" if moves else line)
        elif line:
            touching = at > 0 and bool(lines[at - 1])
            held = _Paragraph(at, [cue.speech if cue else line], cue, heading, touching)


def _without_cast_list(paragraphs: list[_Paragraph]) -> list[_Paragraph]:
    """Take the cues from a cast list, whose `NORA. His wife.` looks like a speech."""
    start: int | None = None
    listed: set[tuple[str, ...]] = set()
    for at, entry in enumerate(paragraphs):
        if _CAST_LIST.fullmatch(entry.cue.names[0] if entry.cue else entry.lines[0]):
            start, listed = at, set()
        elif start is not None and (entry.heading or entry.is_direction):
            paragraphs[start:at] = [replace(p, cue=None) for p in paragraphs[start:at]]
            start = None
        elif entry.cue:
            # Nobody is listed twice, so the play began with no sign of where.
            start = None if entry.cue.names in listed else start
            listed.add(entry.cue.names)
    return paragraphs


def _start(paragraphs: Sequence[_Paragraph], speech: int, top: int) -> int:
    """Return where the play begins: at the headings above its first speech."""
    headings = [at for at in range(top, speech) if paragraphs[at].heading]
    if headings:
        titles = [paragraphs[at].heading or "" for at in headings[-2:]]
        under_act = [_is_scene(title) for title in titles] == [False, True]
        near = under_act and headings[-1] - headings[-2] <= _OUTER_DIRECTIONS
        start = headings[-2] if near else headings[-1]
        # A chorus or a prologue may speak only once, and before the first act.
        while start - 2 >= top and paragraphs[start - 1].cue:
            if not paragraphs[start - 2].heading:
                break
            start -= 2
        return start
    start = speech
    for at in range(speech - 1, top - 1, -1):
        above = paragraphs[at]
        told = above.is_direction or above.text.endswith(".")
        if above.cue:
            speech = at
        elif not told or speech - at > _OUTER_DIRECTIONS:
            break
        start = at
    return start


def _end(paragraphs: Sequence[_Paragraph], speech: int, bottom: int) -> int:
    """Return where the play ends: soon after its last speech."""
    for at in range(speech + 1, bottom):
        below = paragraphs[at]
        titled = below.text.isupper() and not (below.is_direction or below.heading)
        if below.cue:
            speech = at
        elif is_rule(below.text) or titled or at - speech > _OUTER_DIRECTIONS:
            return at
    return bottom


def _passages(
    paragraphs: Sequence[_Paragraph], file: str
) -> list[tuple[Action, list[str]]]:
    """Return each speech and direction, with the paragraphs of its text."""
    loose = [
        below.is_direction
        for above, below in pairwise(paragraphs)
        if above.cue and above.text and not (below.cue or below.heading)
    ]
    # Where directions are marked, an unmarked paragraph is more of the speech.
    marked = sum(loose) * 2 > len(loose)
    touching = [it.touching for it in paragraphs if it.cue]
    spaced = sum(touching) * 2 < len(touching)
    passages: list[tuple[Action, list[str]]] = []
    speech: list[str] | None = None
    overlapping: dict[tuple[str, ...], list[str]] = {}
    act = chapter = ""
    for paragraph in paragraphs:
        text, cue = paragraph.text, paragraph.cue
        here = Action("", chapter=chapter, file=file, line=paragraph.at + 1)
        if not paragraph.touching:
            overlapping = {}
        if heading := paragraph.heading:
            act = act if _is_scene(heading) else heading.rstrip(".")
            scene = heading if _is_scene(heading) else ""
            chapter = ", ".join(filter(None, [act, scene]))
            speech = None
        elif cue and spaced and _is_unfinished(overlapping.get(cue.names, [])):
            overlapping[cue.names].append(text)
        elif cue:
            speech = overlapping[cue.names] = [text]
            passages.append((replace(here, performers=cue.names, spoken=True), speech))
        elif is_rule(text):
            speech = None
        elif speech and _goes_on(speech, paragraph, marked):
            speech.append(text)
        else:
            passages.append((here, [text]))
    return passages


def _is_unfinished(speech: Sequence[str]) -> bool:
    """Whether a speech set line by line among another's is cut short."""
    return bool(speech and speech[-1]) and speech[-1][-1] not in ".?!…)]\"'”’"


def _goes_on(speech: Sequence[str], paragraph: _Paragraph, marked: bool) -> bool:
    text = paragraph.text
    if text.startswith(("[", "(")):
        # `[Enter Ruth.] There you are!`
        return not only_directions(text) and _unbracketed(text) == text
    if paragraph.is_direction or text.isupper():
        return False
    if text[0].islower() or text.startswith(_QUOTES):
        return True
    return marked or (len(speech) == 1 and only_directions(speech[0]))


def _is_scene(heading: str) -> bool:
    return heading.lower().startswith(("scene", "сцена"))


def _unbracketed(text: str) -> str:
    whole = text.removesuffix(".")
    return whole[1:-1].strip() if is_bracketed(whole) else text
