"""What an RPG Maker message says, and who says it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from storyc.story.readers.flow import BranchLine
from storyc.story.readers.labels import split_label
from storyc.story.readers.markup import without_rich_text
from storyc.story.readers.rpgmaker.events import Database, EventPage, number, word
from storyc.story.readers.speakers import speakers_by_label

_CODE = re.compile(
    r"(?i)\\(?P<slash>\\)|\\(?P<code>[a-z]++)(?:\[(?P<of>[^\[\]]*+)\]|<[^<>]*+>)?"
    r"|\\[{}$.|!><^]|</?(?:wordwrap|center|left|right)>"
)
# The name box of Yanfly's message plug-in, and of those that follow it.
_NAME_BOX = re.compile(r"(?i)\\n[dt]?[1-5cr]?<([^<>]*+)>|\\nw\[([^\[\]]*+)\]")
_FRAMED = re.compile(r"[【\[<]([^】\]>]{1,40})[】\]>][:：]?(.*)|([^「]{1,20})(「.*)")
# The editor's own sheets hold eight people each. A game's own hold one's moods.
_STOCK_FACES = re.compile(r"(?:SF_)?(?:Actor|People|Evil|Monster|Nature)\d*")


@dataclass(frozen=True)
class _Window:
    page: EventPage
    at: int
    text: str
    name: str
    face: str
    guess: str
    """What stands where games without a name box put the name."""
    rest: str


def shown(text: str, names: Database) -> str:
    """Return the text less its escape codes. A variable is left as `[name]`."""

    def piece(found: re.Match[str]) -> str:
        code, index = (found["code"] or "").upper(), number(found["of"])
        if code == "P" and 0 < index <= len(names.party):
            code, index = "N", names.party[index - 1]
        if code in ("N", "P") and index:
            return names.actor(index) or f"Actor {index}"
        if code == "V" and index:
            return f"[{names.name('variable', found['of'])}]"
        return found["slash"] or ""

    # A variable may stand inside another code, as in \C[\V[1]].
    text = re.sub(r"(?i)\[\\v\[[0-9]+\]\]", "[]", text)
    return without_rich_text(_CODE.sub(piece, text))


def messages(
    pages: Sequence[EventPage], names: Database
) -> dict[tuple[EventPage, int], BranchLine]:
    """Return each message by its page and its place there, with who speaks it."""
    windows = [each for page in pages for each in _windows(page, names)]
    actors = map(names.actor, names.actors)
    known = {*actors, *(each.name for each in windows)} - {""}
    guesses = Counter(each.guess for each in windows if each.guess)
    # Where most names stand in a box, a first line with a name is a credit or a sign.
    if guesses.total() >= sum(bool(each.name) for each in windows):
        known |= speakers_by_label(guesses.elements()).keys()
    else:
        known = set()
    owners: dict[str, set[str]] = {}
    for each in windows:
        if name := each.name or (each.guess if each.guess in known else ""):
            owners.setdefault(each.face, set()).add(name)
    for index, actor in names.actors.items():
        face = _face(word(actor.get("faceName")), word(actor.get("faceIndex")))
        owners.setdefault(face, set()).add(names.actor(index))
    lines, noted = {}, set()
    for each in windows:
        source, line = each.page.source, each.page.commands[each.at].line
        name, text = each.name, each.text
        if not name and each.guess in known:
            name, text = each.guess, each.rest
        elif not name and each.face:
            people = owners.get(each.face, set()) - {""}
            name = min(people) if len(people) == 1 else shown(each.face, names)
        by_face = name == each.face and name not in owners.get(name, ())
        unknown = by_face or re.fullmatch(r"Actor \d+|\[\w+\]", name)
        if name and unknown and name not in noted:
            noted.add(name)
            source.note(
                line,
                f'"{name}" is only a face, a number or a variable. Give the speaker\'s '
                f'name: --alias "{name}=NAME"',
            )
        lines[each.page, each.at] = BranchLine(source, line, text, name, text)
    return lines


def _face(sheet: str, index: str) -> str:
    return f"{sheet}-{index}" if _STOCK_FACES.fullmatch(sheet) else sheet


def _windows(page: EventPage, names: Database) -> Iterator[_Window]:
    rows: dict[int, list[str]] = {}
    current: list[str] = []
    for at, command in enumerate(page.commands):
        if command.code in (101, 105):
            current = rows[at] = []
        elif command.code in (401, 405):
            current.append(command[0])
    for at, written in rows.items():
        command = page.commands[at]
        box = _NAME_BOX.search(" ".join(written))
        name = shown(command[4] or (box[1] or box[2] or "" if box else ""), names)
        lines = [x for row in written if (x := shown(_NAME_BOX.sub("", row), names))]
        if not lines:
            continue
        spoken = command.code == 101
        guess, rest = _opening(lines, written[0]) if spoken and not name else ("", "")
        face = _face(command[0], command[1]) if spoken else ""
        name = name.rstrip(":： ")
        yield _Window(
            page, at, " ".join(lines), name, face, guess if rest else "", rest
        )


def _opening(lines: Sequence[str], written: str) -> tuple[str, str]:
    """Split off `Name:`, `【Name】` or a first line that could be a name alone."""
    first, *rest = lines
    if framed := _FRAMED.fullmatch(first):
        name, words = framed[1] or framed[3], framed[2] or framed[4] or ""
    else:
        name, words = split_label(first) or (first, "")
        if name == first and name[-1] in ".。…-" and "\\" not in written:
            return "", ""
    return name.strip(), " ".join([words, *rest]).strip()
