"""SubRip (.srt) and WebVTT subtitles that name their speakers."""

from __future__ import annotations

import html
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from storyc.errors import StorycError
from storyc.story.names import name_key
from storyc.story.readers.directions import SQUARE_OR_ROUND, without_directions
from storyc.story.readers.labels import split_label
from storyc.story.readers.speakers import speakers_by_label
from storyc.story.readers.tidy import one_line
from storyc.story.source import NoSpeakers, Source
from storyc.story.storyline import Action

# Captions name a speaker who is out of sight. Fewer names than this are accidents.
_LEAST_NAMED_SHARE = 0.02

_TIMING = re.compile(r"\d+:[\d:.,]+ ?--?> ?\d+:")
_VOICE = re.compile(r"<v(?:\.[^ <>]*)? ([^<>]*)>|</v>")
_MARKUP = re.compile(r"<rt>[^<]*|</?[A-Za-z\d][^<>]*>|\{\\[^{}]*\}")
_DASH = re.compile(r"(?:>>+|[-–—‐](?![-–—\d])) ?")
_SECOND_DASH = re.compile(r"(?<=[.?!…]) (?=[-–—] ?\w)")
_BRACKETED = re.compile(r"[\[(（]([^\[\]()（）]{1,60})[\])）]:? ?")
_SOUND = re.compile(
    r"(?i)\b(?:(?:sigh|laugh|chuckl|gasp|groan|grunt|scream|shout|yell|whisper|cough"
    r"|sob|sniffl?|scoff|giggl|pant|exhal|inhal|clear|sing|hum|moan|yawn|stammer|mutter"
    r"|growl|knock|cheer|beep|ring|snor|snort|speak|cr[yi]|echo"
    r"|whistl|breath|murmur|mumbl|stutter|whimper|shriek|wail|weep|chant|clap|bark|chok"
    r"|slurr|strain|mock|imitat|read|call|narrat|continu|wheez|snicker|cackl|howl)(?:e?s|.?ing)"
    r"|music|applause|laughter|silence|static|thunder|gunshots?|inaudible"
    r"|indistinct|crosstalk|pause|softly|quietly|loudly|muffled|(?:door|phone) \w+)\b"
    r"|^(?:in|on|over|to) |(?-i:^(?!MRS? |MISS |DR )[A-Z]+(?: [A-Z]+)+(?<!S)S$)"
)
# `[Sterling]` and `[Rustling]` have one shape, so the rest of the file must tell.
_LIKE_A_SOUND = re.compile(r"(?i)\b\w{4,}ing\b")
_TITLED = re.compile(r"(?i)(?:mrs?|ms|miss|dr|prof|sgt|capt|captain|agent|officer)\b")
_MENTION = re.compile(r"(?<=[a-z,] )[A-Z][a-z]+")
_UNNAMED = re.compile(r"(?:man|woman|boy|girl|narrator|announcer)(?: \d+)?")


@dataclass(frozen=True)
class _Row:
    """A line of a cue, or the part of one that a voice tag or a dash opens."""

    line: int
    text: str
    opens: bool
    voice: str
    label: str = ""
    speech: str = ""
    evident: bool = False
    """Whether the label is a name even if it never comes back."""


def read(source: Source) -> list[Action]:
    """Return each cue's speeches and sounds, in order."""
    cues = [list(_rows(lines)) for lines in _cues(source)]
    if not cues:
        raise StorycError(
            f"{source.file}: no subtitles in this file. Each needs a line of times "
            'above it, such as "00:00:01,000 --> 00:00:03,000".'
        )
    speakers = _speakers([row for cue in cues for row in cue])
    actions = [
        action
        for cue in cues
        for speech in _speeches(cue, speakers, source.file)
        for action in without_directions(speech, SQUARE_OR_ROUND)
    ]
    unnamed = [it for it in actions if it.spoken and not it.performers]
    named = sum(bool(action.performers) for action in actions)
    voiced = any(row.voice for cue in cues for row in cue)
    if not named or (not voiced and named < len(unnamed) * _LEAST_NAMED_SHARE):
        raise NoSpeakers(
            f"{source.file}: {'almost ' if named else ''}no subtitle says who is "
            'speaking. Open each with "NAME:" or "<v Name>", or use the captions for '
            "the deaf and hard of hearing (SDH), which name their speakers."
        )
    if unnamed:
        source.note(
            unnamed[0].line,
            f"speech with no name counts for nobody ({len(unnamed):,} of "
            f"{len(unnamed) + named:,} speeches).",
        )
    return actions


def _cues(source: Source) -> Iterator[list[tuple[int, str]]]:
    """Yield the numbered lines of text under each line of times."""
    lines = enumerate(map(one_line, source.text.split("\n")), start=1)
    cue: list[tuple[int, str]] | None = None
    for written, run in groupby(lines, lambda line: bool(line[1])):
        block = list(run)
        if not written or re.match(r"(?:NOTE|STYLE|REGION)(?: |$)", block[0][1]):
            continue
        times = [at for at, (_, text) in enumerate(block) if _TIMING.match(text)]
        if not times and not block[0][1].startswith("WEBVTT"):
            if cue == []:
                yield (cue := block)
            else:
                source.note(block[0][0], "left out text with no times above it.")
        for start, end in zip(times, [*times[1:], None], strict=False):
            cue = block[start + 1 : end]
            # With no blank line between cues, the next one's number is in this block.
            yield cue[:-1] if end and cue and cue[-1][1].isdecimal() else cue


def _rows(lines: Sequence[tuple[int, str]]) -> Iterator[_Row]:
    voice, opens = "", True
    for number, written in lines:
        for index, part in enumerate(_VOICE.split(written)):
            if index % 2:
                voice, opens = one_line(html.unescape(part or "")), True
                continue
            text = one_line(html.unescape(_MARKUP.sub("", part)))
            for turn in _SECOND_DASH.split(text) if _DASH.match(text) else [text]:
                dash = _DASH.match(turn)
                if said := turn[dash.end() :] if dash else turn:
                    new = opens or bool(dash and not voice)
                    yield _Row(number, said, new, voice, *_label_in(said))
                    opens = False


def _label_in(text: str) -> tuple[str, str, bool]:
    """Return a possible name, the text after it, and whether it is evident."""
    if parts := split_label(text):
        sound = _BRACKETED.match(text)
        label, speech = parts
        last = label.split()[-1]
        # `Trust me: it works`, but not `Old man: it works`.
        if " " in label and last.islower() and not _UNNAMED.fullmatch(last):
            return "", "", False
        return label, f"{sound[0]}{speech}" if sound else speech, label.isupper()
    found = _BRACKETED.match(text)
    if not found:
        return "", "", False
    label, speech = found[1].strip(), text[found.end() :]
    who, _, manner = label.partition(", ")
    if manner[:1].islower() or _SOUND.search(manner) or _LIKE_A_SOUND.search(manner):
        label, speech = who, speech and f"({manner}) {speech}"
    if _UNNAMED.fullmatch(label):
        label = label.title()
    # `[Mara sighs]` and `[wind]` are sounds.
    if _SOUND.search(label) or any(word.islower() for word in label.split()):
        return "", "", False
    if _LIKE_A_SOUND.search(label):
        return label, speech, ":" in found[0] or bool(_TITLED.match(label))
    return label, speech, ":" in found[0] or not label.isupper()


def _speakers(rows: Sequence[_Row]) -> dict[str, tuple[str, ...]]:
    """Return who speaks under each label that is a name, judged over the file."""
    uses: Counter[str] = Counter()
    sounds: Counter[str] = Counter()
    evident = set()
    for row, below in zip(rows, [*rows[1:], None], strict=False):
        if row.label and not row.voice:
            silent = not row.speech and (below is None or below.opens)
            (sounds if silent else uses)[name_key(row.label)] += 1
            # `Listen: ...` and `[CRASH] ...` are names only if they come back.
            if row.evident:
                evident.add(name_key(row.label))
    mentioned = {
        name_key(word)
        for row in rows
        for word in _MENTION.findall(row.speech if row.label else row.text)
    }
    in_brackets = any(row.evident and _BRACKETED.match(row.text) for row in rows)

    def is_name(label: str) -> bool:
        key = name_key(label)
        if uses[key] <= sounds[key] or key in evident:
            return uses[key] > sounds[key]
        if not _LIKE_A_SOUND.search(label):
            return uses[key] > 1
        like_the_names = in_brackets and label.istitle() and not sounds[key]
        return key.split()[-1] in mentioned or (like_the_names and uses[key] > 1)

    return speakers_by_label(row.label for row in rows if is_name(row.label))


def _speeches(
    cue: Sequence[_Row], speakers: dict[str, tuple[str, ...]], file: str
) -> Iterator[Action]:
    turns: list[tuple[Action, list[str]]] = []
    for row in cue:
        labelled = not row.voice and row.label in speakers
        if row.opens or labelled:
            names = (row.voice,) if row.voice else speakers.get(row.label, ())
            same = turns and row.voice and turns[-1][0].performers == names
            if not same:
                turns.append((Action("", names, True, file=file, line=row.line), []))
        turns[-1][1].append(row.speech if labelled else row.text)
    for speech, lines in turns:
        yield replace(speech, text=" ".join(lines))
