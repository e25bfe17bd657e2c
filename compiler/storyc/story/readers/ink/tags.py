"""Who speaks, as a game's tags give it. ink leaves the meaning of tags to the game."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from storyc.story.readers.ink import inline
from storyc.story.readers.ink.files import InkFile
from storyc.story.readers.labels import split_label
from storyc.story.readers.speakers import could_be_a_name
from storyc.story.source import Source

_SPEAKER_KEY = re.compile(r"(?:speaker|character|char|actor)[ _]?(?:name)?|speaking")
_KEYED = re.compile(r"(?i)(\w++(?: name)?)\s*+[:=](.*)|(speaker|character)\s(.*)")
_STAGING = re.compile(
    r"(?i)(?:portrait|image|sprite|bg|background|scene|location|music|audio|sound|sfx"
    r"|anim|animation|emotion|mood|expression|layout|colou?r|class|title|author|theme"
    r"|chapter|act|part|clear|restart|end|wait|pause)\d*"
)
_NARRATION = ("", "none", "null", "narrator", "narration")
_ANYONE = "npc"
# A writer who names the same speaker twice running this often is tagging every speech.
_REPEATED_SHARE = 0.25


class SpeakerTags:
    """Learns from the whole story which tags name speakers, then reads them in turn."""

    def __init__(self, files: Sequence[InkFile]) -> None:
        lines = [inline.split_tags(x) for file in files for _, x in file.lines]
        tags = [_pair(tag) for _, found in lines for tag in found]
        labels = (split_label(text.lstrip("*+- ")) for text, _ in lines)
        labelled = sum(bool(x and x[1] and could_be_a_name(x[0])) for x in labels)
        self.keys = {key for key, _ in tags if _SPEAKER_KEY.fullmatch(key)}
        self.bare: set[str] = set()
        self.slots = {key for key, _ in tags if key}
        self.held: dict[str, str] = {}
        self.noted: set[str] = set()
        if not self.keys:
            self._guess_key(tags, labelled)
        self.slots -= self.keys
        turns = [list(self._turns(file)) for file in files]
        count = sum(bool(name) for each in turns for name in each)
        repeats = sum(bool(a) and a == b for each in turns for a, b in pairwise(each))
        holds = count > labelled and repeats <= count * _REPEATED_SHARE
        self.holds_in = {
            file.source.file
            for file, each in zip(files, turns, strict=True)
            if holds and any(each)
        }
        """The files in which an untagged line is the last speaker's."""

    def _guess_key(self, tags: Sequence[tuple[str, str]], labelled: int) -> None:
        """Take the key, or the lack of one, under which names come back most."""
        names: dict[str, Counter[str]] = {}
        for key, value in tags:
            name = _capitalised(value)
            if name and not any(map(_STAGING.fullmatch, (key, name.split()[0]))):
                names.setdefault(key, Counter())[name] += 1
        casts = [k for k, x in names.items() if max(labelled, len(x)) < x.total()]
        casts = [key for key in casts if len(names[key]) > 1]
        casts += [key for key in ("name", "who") if key in names]
        if casts:
            self.keys = {max(casts, key=lambda key: names[key].total())}
            self.bare = set(names[""]) if "" in self.keys else set()

    def _given(self, tags: Sequence[str]) -> str | None:
        for key, value in map(_pair, tags):
            if key in self.keys and (key or _capitalised(value) in self.bare):
                return value if key else _capitalised(value)
        return None

    def _turns(self, file: InkFile) -> Iterator[str]:
        """Yield each tagged name, and "" where a new place or branch begins."""
        for _, text in file.lines:
            if text.startswith(("=", "*", "+", "-", "{", "}")):
                yield ""
            if (name := self._given(inline.split_tags(text)[1])) is not None:
                yield name

    def speaker(self, tags: Sequence[str], source: Source, number: int) -> str | None:
        """Return whom a line's tags name: "" for narration, None if they do not say."""
        self.held.update(map(_pair, tags))
        if (name := self._given(tags)) is None:
            return None
        # `#left:Ada #speaking:left` names a place on the stage, and so who is in it.
        unknown = name.lower() == _ANYONE or name.lower() in self.slots
        if unknown and name.lower() in self.held:
            name, unknown = self.held[name.lower()], False
        elif unknown and (
            face := re.match(r"(\w+?)[-_]", self.held.get("portrait", ""))
        ):
            name, unknown = face[1].capitalize(), False
        if unknown and name not in self.noted:
            self.noted.add(name)
            source.note(
                number,
                f'the game decides who "{name}" is. If it is always one character, '
                f"give the name with --alias {name}=Name.",
            )
        return "" if name.lower() in _NARRATION else name


def _pair(tag: str) -> tuple[str, str]:
    """Return a tag's key, which may be "", and its value."""
    if found := _KEYED.fullmatch(tag):
        return (found[1] or found[3]).lower(), (found[2] or found[4] or "").strip()
    return "", tag


def _capitalised(value: str) -> str:
    """Return the name that opens `Old Brom sheepish`, if one does."""
    name = " ".join(takewhile(lambda word: word[0].isupper(), value.split()))
    return name if could_be_a_name(name) else ""
