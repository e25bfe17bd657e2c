"""The example chats that a card or a profile holds among its prose."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from storyc.story.readers.cards import USER
from storyc.story.readers.chat_turns import actions_in
from storyc.story.readers.tidy import one_line
from storyc.story.storyline import Action

_MARK = re.compile(r"(?i)<start>|end_of_dialog(?:ue)?")
_TITLE = re.compile(
    r"(?i)\W*(?:(?:example|sample) (?:chat|dialog(?:ue)?|conversation|message)s?"
    r"|(?:dialog(?:ue)? )?examples?)\W*"
)
_LABEL = re.compile(
    r"(?:\*\*)?([^\W\d_][^:：\"“*.!?]{0,39})(?:\*\*)?[:：](?:\*\*)? ?(.*)"
)
_PLAYER = (USER.casefold(), "you", "human", "anon", "interviewer")
_PLAYED = ('"', "“", "「", "*")


def without_chats(
    text: str, name: str, all_chat: bool = False
) -> tuple[str, list[list[Action]]]:
    """Return the text with its chats' lines left blank, and each chat's actions."""
    kept = text.split("\n")
    rows = [one_line(_MARK.sub("", row)) for row in kept]
    marked = {at for at, row in enumerate(kept) if _MARK.search(row)}
    speakers = {name.casefold(): name, name.split()[0].casefold(): name}
    speakers |= dict.fromkeys(_PLAYER, USER)
    turns = {}
    for at, row in enumerate(rows):
        if (found := _LABEL.match(row)) and found[1].strip().casefold() in speakers:
            turns[at] = speakers[found[1].strip().casefold()], found[2]
    for at in marked:
        kept[at] = rows[at]
    chats = []
    for block in _blocks(rows, marked, all_chat):
        own = [at for at in block if at in turns]
        sure = all_chat or block[0] in marked
        if not own or not (sure or _is_talk([turns[at] for at in own])):
            continue
        end = block[-1] + 1 if all_chat else own[-1] + 1
        while end <= block[-1] and _goes_on(rows[end], rows[end - 1]):
            end += 1
        above = [at for at in range(max(0, own[0] - 3), own[0]) if kept[at].strip()]
        for at in (*range(own[0], end), *above[-1:]):
            if at >= own[0] or _TITLE.fullmatch(rows[at]):
                kept[at] = ""
        chats.append(_chat(rows, range(own[0], end), turns))
    return "\n".join(kept), chats


def _blocks(rows: Sequence[str], marked: set[int], all_chat: bool) -> Iterator[range]:
    """Yield the runs of rows that one chat could span."""
    start = 0
    for at, row in enumerate(rows):
        prose = row and not (_LABEL.match(row) or row.startswith(_PLAYED))
        # Only between marks can a new paragraph of prose be part of a message.
        parts = row.startswith(("#", "[")) or (
            prose and not rows[at - 1] and start not in marked
        )
        if at and (at in marked or (parts and not all_chat)):
            yield range(start, at)
            start = at
    yield range(start, len(rows))


def _is_talk(turns: Sequence[tuple[str, str]]) -> bool:
    """`Mara: a potter` above `User: her apprentice` is a list of parts."""
    spoken = sum(
        not said[:1].islower() and said.endswith((*".!?…。！？”", *_PLAYED))
        for _, said in turns
    )
    both = len({who for who, _ in turns}) > 1 and 2 * spoken >= len(turns)
    return both or all(said.startswith(_PLAYED) for _, said in turns)


def _goes_on(row: str, above: str) -> bool:
    """Whether a row after the last speaker's name still belongs to that message."""
    wrapped = above[-1:].isalnum() and row[:1].islower()
    played = row.startswith(_PLAYED) and not row.startswith(("* ", "**"))
    quotes = above and not _LABEL.match(row) and row.endswith(('"', "”", "*"))
    return bool(not row or wrapped or played or quotes)


def _chat(
    rows: Sequence[str], span: range, turns: dict[int, tuple[str, str]]
) -> list[Action]:
    messages: list[tuple[int, str, list[str]]] = []
    for at in span:
        other = _LABEL.match(rows[at])
        if at in turns:
            messages.append((at, turns[at][0], [turns[at][1]]))
        elif other and other[1].istitle():
            messages.append((at, other[1].strip(), [other[2]]))
        else:
            messages[-1][2].append(rows[at])
    whole = [
        Action(one_line(" ".join(said)), (who,), line=at + 1)
        for at, who, said in messages
    ]
    return [action for actions in actions_in(whole) for action in actions]
