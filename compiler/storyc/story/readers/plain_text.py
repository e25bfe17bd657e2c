"""Plain text: `Name: line`, with narration and chapter headings between."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from storyc.story.names import name_key
from storyc.story.readers.directions import without_directions
from storyc.story.readers.headings import heading_in, is_rule
from storyc.story.readers.labels import split_label
from storyc.story.readers.speakers import FRONT_MATTER, speakers_by_label
from storyc.story.readers.tidy import one_line
from storyc.story.readers.wrapping import (
    PlainLine,
    continues,
    is_bracketed,
    layout_of,
    rejoined,
)
from storyc.story.source import NoSpeakers, Source
from storyc.story.storyline import Action

# Prose has a few lines that look like speech by accident; a script has far more.
_LEAST_SPEECH_SHARE = 0.05
# A title, a subtitle, an author and a date, with room to spare.
_TITLE_LINES = 8

_LEADING_DIRECTION = re.compile(r"\[[^\[\]]*\]|\([^()]*\)")
# Only between sentences: `Hello, [player]` and `[the map](url)` are spoken.
_DIRECTION_IN_SPEECH = re.compile(
    r"(?:^|(?<=[.!?…\])] ))\[([^\[\]]*)\](?= |\.?$)|^\(([^()]*)\)(?= )"
)


def read_plain_text(source: Source) -> list[Action]:
    """Return the script's speeches and narration, in order."""
    file = source.file
    lines, headings = _lines_and_headings(source.text)
    title = _title_lines(lines, headings)
    if len(title) > 1:
        source.note(title[0].number, f"left out the title, to line {title[-1].number}.")
    chapter, division = _title_in(title), ""
    body = lines[title[-1].number :] if title else lines
    actions: list[Action] = []
    for passage in _passages(body, headings):
        heading = headings.get(passage[0].number)
        if heading is None:
            actions += _actions(passage, chapter, file)
        elif heading.lower().startswith("scene "):
            # Every act has a scene 1.
            chapter = f"{division}, {heading}" if division else heading
        else:
            chapter = division = heading
    speeches = sum(action.spoken for action in actions)
    if not speeches or speeches < len(actions) * _LEAST_SPEECH_SHARE:
        raise NoSpeakers(
            f"{file}: {'almost ' if speeches else ''}no line says who is speaking. "
            'Write each speech as "Name: what they say", on a line of its own. '
            "For a novel or a plot summary, use `storyc extract`."
        )
    return actions


def _lines_and_headings(text: str) -> tuple[list[PlainLine], dict[int, str]]:
    """Return every line, and the title on each line number that holds a heading."""
    lines, headings, labelled = [], {}, {}
    for number, written in enumerate(text.expandtabs().split("\n"), start=1):
        tidied = one_line(written)
        indent = len(written) - len(written.lstrip())
        lines.append(PlainLine(number, tidied, indent, indent + len(tidied)))
        if (heading := heading_in(tidied)) is not None:
            headings[number] = heading
        elif not is_bracketed(tidied) and (parts := split_label(tidied)):
            labelled[number] = parts

    speakers = speakers_by_label(label for label, _ in labelled.values())
    uses = Counter(name_key(label) for label, _ in labelled.values())
    for number, (label, speech) in labelled.items():
        if label in speakers:
            lines[number - 1] = replace(
                lines[number - 1],
                speakers=speakers[label],
                speech=speech,
                one_off=uses[name_key(label)] == 1,
            )

    for index, line in enumerate(lines):
        if is_rule(line.text):
            lines[index] = replace(line, text="")
            if line.text[0] in "=-" and index and _can_be_underlined(lines, index - 1):
                headings.setdefault(index, lines[index - 1].text)
    return lines, headings


def _can_be_underlined(lines: Sequence[PlainLine], index: int) -> bool:
    alone = index == 0 or not lines[index - 1].text
    return alone and _reads_as_a_title(lines[index])


def _reads_as_a_title(line: PlainLine) -> bool:
    if not line.text or is_bracketed(line.text) or line.text[0] in "[(（【":
        return False
    if line.speakers is not None:
        # `Salt Road: The Return`
        return line.one_off and line.speech.istitle() and not line.finished
    parts = split_label(line.text)
    if parts and name_key(parts[0]) in FRONT_MATTER:
        return True
    return not line.finished or line.text[-1] == ")"


def _title_lines(
    lines: Sequence[PlainLine], headings: dict[int, str]
) -> list[PlainLine]:
    """Return the title block: unpunctuated lines that stand apart at the very top."""
    block: list[PlainLine] = []
    apart = 0
    for line in lines:
        if not line.text or line.number in headings:
            apart = len(block)
            if line.text:
                break
        elif len(block) < _TITLE_LINES and _reads_as_a_title(line):
            block.append(line)
        else:
            if line.speakers is not None and all(it.speakers is None for it in block):
                apart = len(block)
            break
    block = block[:apart]
    # Where nobody speaks twice, `Mara: Hello` is no less a speech than the rest.
    speeches = [line for line in block if line.speakers is not None]
    if speeches and not any(line.speakers and not line.one_off for line in lines):
        return []
    return block


def _title_in(block: Sequence[PlainLine]) -> str:
    if not block:
        return ""
    label, value = split_label(block[0].text) or ("", "")
    if name_key(label) in FRONT_MATTER:
        return value if name_key(label) == "title" else ""
    return block[0].text


def _passages(
    lines: Sequence[PlainLine], headings: dict[int, str]
) -> Iterator[list[PlainLine]]:
    """Yield each heading, speech and piece of narration, with its wrapped lines."""
    layout = layout_of([line for line in lines if line.number not in headings])
    passage: list[PlainLine] = []
    for line in lines:
        if not line.text:
            continue
        if passage and (
            line.number in headings
            or passage[0].number in headings
            or not continues(passage, line, layout)
        ):
            yield passage
            passage = []
        passage.append(line)
    if passage:
        yield passage


def _actions(passage: Sequence[PlainLine], chapter: str, file: str) -> Iterator[Action]:
    first, *rest = passage
    here = Action("", chapter=chapter, file=file, line=first.number)
    speech = _unwrapped(first.speech, rest)
    if first.speakers and speech:
        # `[The door opens.] Mara: Hello.` is two actions; `[12:30] Mara: ...` is one.
        before = _LEADING_DIRECTION.match(first.text)
        if before and any(map(str.isalpha, before[0])):
            yield replace(here, text=before[0][1:-1].strip())
        said = replace(here, text=speech, performers=first.speakers, spoken=True)
        yield from without_directions(said, _DIRECTION_IN_SPEECH)
    else:
        text = _unwrapped(first.text, rest)
        if text := text[1:-1].strip() if is_bracketed(text) else text:
            yield replace(here, text=text)


def _unwrapped(start: str, rest: Sequence[PlainLine]) -> str:
    return rejoined([start, *(line.text for line in rest)])
