"""A screenplay in Fountain (https://fountain.io/syntax)."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import groupby

from storyc.story.names import name_key
from storyc.story.readers.headings import heading_in
from storyc.story.readers.screenplay import Element, actions_of, name_in
from storyc.story.readers.speakers import FRONT_MATTER
from storyc.story.readers.tidy import one_line
from storyc.story.source import Source
from storyc.story.storyline import Action

Block = list[tuple[int, str]]

SCENE_HEADING = re.compile(r"(?i)(?:int\.?/ext|ext\.?/int|int|ext|est|i/e)[. ]")

# Room for a name and its extensions. It also bounds the work done on each line.
_LONGEST_CUE = 200
_MIXED_PREFIX = re.compile(r"\bMa?c(?=[A-Z])")
# Stands where a note was, so that its line is not taken for a blank one.
_CUT = "\0"
_BONEYARD = re.compile(r"/\*.*?\*/", re.DOTALL)
_NOTE = re.compile(r"\[\[(?:(?!\[\[|\]\]|\n\n).)*+\]\]", re.DOTALL)
_EMPHASIS = re.compile(r"(?<!\\)(\*{1,3}|_)((?:\\.|[^*_\\])++)(?<!\s)\1")
_ESCAPE = re.compile(r"\\([*_\\\[\]#@!~])")
_SCENE_NUMBER = re.compile(r" ?#[\w.-]+#$")
_TITLE_KEYS = FRONT_MATTER | {"credit", "draft date", "contact", "notes", "format"}
_TRANSITION = re.compile(
    r"[^a-z]*\bTO:|(?:FADE|CUT|SMASH CUT|DISSOLVE|IRIS) (?:IN|OUT|UP|TO)\b[^a-z]*"
)
# Capitals that open a paragraph of action.
_SHOT = re.compile(
    r"(?:(?:CLOSE|ANGLE|WIDE|BACK|PUSH IN|TIGHT) (?:ON|UP|TO|SHOT)|INSERT|INTERCUT"
    r"|MONTAGE|SERIES OF|FLASHBACK|SUPER:|TITLE:|THE END|END OF|CONTINUED)(?!\w)"
    r"|(?:MOMENTS )?LATER$|.*[:!]$"
)


def read(source: Source) -> list[Action]:
    """Return the screenplay's speeches and narration, in order."""
    blocks = list(_blocks(source))
    if blocks and _is_title_page(blocks[0]):
        source.note(blocks.pop(0)[0][0], "left out the title page.")
    return actions_of(
        (element for block in blocks for element in _elements(block)),
        source,
        'Put each name in capitals, or after "@", on the line above its speech.',
    )


def _blocks(source: Source) -> Iterator[Block]:
    """Yield the runs of lines between blank ones, less notes and the boneyard."""
    # Past the last closer, every opener would search the rest of the file in vain.
    closed, closer, rest = source.text.rpartition("*/")
    text = _NOTE.sub(_cut, _BONEYARD.sub(_cut, closed + closer) + rest)
    block: Block = []
    for number, written in enumerate([*text.split("\n"), ""], start=1):
        if line := one_line(written.replace(_CUT, "")):
            block.append((number, line))
        elif _CUT not in written and block:
            # Two spaces keep a speech going, unless an editor left them everywhere.
            if written == "  " and len(block) > 1 and _is_cue(block[0][1]):
                block.append((number, ""))
            else:
                yield from _parted(block)
                block = []


def _parted(block: Block) -> Iterator[Block]:
    start = 0
    for index, (_, text) in enumerate(block[:-1]):
        below = block[index + 1][1]
        if not text and (_is_cue(below) or SCENE_HEADING.match(below)):
            yield block[start:index]
            start = index + 1
    yield block[start:]


def _cut(found: re.Match[str]) -> str:
    return _CUT + f"\n{_CUT}" * found[0].count("\n")


def _is_title_page(block: Block) -> bool:
    return ":" in block[0][1] and any(
        ":" in text and name_key(text.partition(":")[0]) in _TITLE_KEYS
        for _, text in block
    )


def _elements(block: Block) -> Iterator[Element]:
    for index, (number, text) in enumerate(block):
        if text.startswith("#"):
            yield Element("section", _plain(text.lstrip("# ")), number)
        elif text.startswith("=") or _is_transition(text):
            continue
        elif SCENE_HEADING.match(text) or re.match(r"\.\w", text):
            heading = _SCENE_NUMBER.sub("", text.removeprefix("."))
            yield Element("scene", _plain(heading), number)
        elif text.isupper() and (title := heading_in(_plain(text).strip("> <"))):
            yield Element("section", title, number)
        elif index + 1 < len(block) and _is_cue(text):
            yield Element("cue", _plain(text.removeprefix("@").lstrip()), number)
            for line, said in block[index + 1 :]:
                yield Element("dialogue", _plain(said.removeprefix("~")), line)
            return
        else:
            yield from _action(block[index:])
            return


def _action(block: Block) -> Iterator[Element]:
    for outline, run in groupby(block, lambda line: line[1].startswith(("#", "="))):
        lines = list(run)
        if outline:
            yield from _elements(lines)
            continue
        shown = [_plain(_unforced(text)) for _, text in lines]
        yield Element("action", " ".join(shown).strip(), lines[0][0])


def _unforced(text: str) -> str:
    if text.startswith(">") and text.endswith("<"):
        return text[1:-1]
    return text[1:] if text.startswith(("!", "~")) else text


def _is_transition(text: str) -> bool:
    if text.startswith(">"):
        return not text.endswith("<")
    forced = text.startswith(("@", "!", "."))
    return not forced and text.isupper() and bool(_TRANSITION.fullmatch(text))


def _is_cue(text: str) -> bool:
    if text.startswith(("@", "!", "~", ">", "[")):
        return text[0] == "@"
    if len(text) > _LONGEST_CUE:
        return False
    name = _MIXED_PREFIX.sub("", name_in(_plain(text)))
    extended = "(" not in text or text.rstrip("^ *_").endswith(")")
    return name.isupper() and extended and not _SHOT.match(text)


def _plain(text: str) -> str:
    # Once for each of bold, italics and underline, which nest.
    for _ in range(3 if "*" in text or "_" in text else 0):
        text = _EMPHASIS.sub(r"\2", text)
    return _ESCAPE.sub(r"\1", text).strip()
