"""Parting what is said from what is done in a role-player's message."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from storyc.story.storyline import Action

# Role-players put actions between stars. Inside a sentence, stars are emphasis.
_STARRED = re.compile(
    r"(?:^|(?<=[.!?…\"”*~] )|(?<=[。！？」]))\*([^*]+)\*(?![*,]| [a-z])"
)
_EMPHASIS = re.compile(r"(\*{1,3})([^*\s][^*]*)\1")
_QUOTED = re.compile(r'"[^"]*"|“[^“”]*”|„[^„“”]*[“”]|«[^«»]*»|「[^「」]*」')
_CLOSES = tuple(".,!?…~—–-*♪。！？")


def actions_in(messages: Sequence[Action]) -> list[list[Action]]:
    """Return each message's speech, with its narration beside it."""
    parted = [_at_quotes(each.text) for each in messages]
    # Anyone may quote somebody now and then. A novelist does it in most messages.
    lead: Counter[tuple[str, ...]] = Counter()
    for message, pieces in zip(messages, parted, strict=True):
        lead[message.performers] += 1 if len(pieces) > 1 else -1
    return [
        _actions(message, _pieces(message, pieces, lead[message.performers] >= 0))
        for message, pieces in zip(messages, parted, strict=True)
    ]


def _at_quotes(text: str) -> list[str]:
    """Return prose and quoted speech by turns. A quoted word or title is prose."""
    pieces, start = [], 0
    for found in _QUOTED.finditer(text):
        said = found[0][1:-1].strip()
        before = text[max(0, found.start() - 3) : found.start()].rstrip()
        after = text[found.end() : found.end() + 2].strip()
        opens = not before[-1:].isalnum()
        whole = said.endswith(_CLOSES) and (opens or not said[0].islower())
        apart = opens and not before.endswith((",", ":")) and not after[:1].islower()
        if said and (whole or apart or found[0][0] == "「"):
            pieces += [text[start : found.start()], said]
            start = found.end() + (after[:1] in (",", "."))
    return [*pieces, text[start:]]


def _pieces(message: Action, quoted: list[str], novelist: bool) -> list[str]:
    """Return what is done and what is said, by turns."""
    prose = " ".join(quoted[::2]).strip()
    names = [name.split()[0] for name in message.performers]
    of_them = prose.startswith(tuple(f"{n}{end}" for n in names for end in " '’"))
    if len(quoted) > 1:
        bare = not re.search(r"\w", _EMPHASIS.sub("", prose))
        if bare or of_them or novelist:
            return quoted
    elif novelist and (of_them or prose.startswith(("She ", "He "))):
        return quoted
    return ["", *_STARRED.split(message.text)]


def _actions(message: Action, pieces: Sequence[str]) -> list[Action]:
    if not message.performers:
        pieces = [message.text]
    done, said = _unstarred(pieces[::2], "*"), _unstarred(pieces[1::2])
    if not said:
        return [replace(message, text=done, spoken=False)] if done else []
    speech = replace(message, text=re.sub(",$", ".", said), spoken=True)
    if not re.search(r"\w", done):
        return [speech]
    direction = replace(message, text=done, performers=(), spoken=False)
    first = next(at for at, piece in enumerate(pieces) if piece.strip("* "))
    return [speech, direction] if first % 2 else [direction, speech]


def _unstarred(pieces: Sequence[str], stray: str = "") -> str:
    words = _EMPHASIS.sub(r"\2", " ".join(pieces)).split()
    return " ".join(filter(None, (word.strip(stray) for word in words)))
