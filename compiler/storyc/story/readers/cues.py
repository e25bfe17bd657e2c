"""Which lines of a stage play open a speech, judged over the whole file."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from storyc.story.names import name_key
from storyc.story.readers.headings import heading_in
from storyc.story.readers.labels import joint_names
from storyc.story.readers.speakers import PARTICLES, could_be_a_name

# Some plays leave no blank line between speeches. In the rest, far fewer than this
# share of cues stand inside a paragraph, and those are names that a wrap put first.
_PACKED_SHARE = 0.4
# "The First Old Woman" is as long as the name of someone with one speech gets.
_WALK_ON_WORDS = 4

_TITLE = (
    r"(?i:mrs?|ms|dr|st|sgt|capt|col|gen|lt|lieut|prof|rev|hon|mme|mlle|messrs|sr|sra"
    r"|\d|1st|2n?d|3r?d)\."
)
_WORD = rf"(?:{_TITLE}(?= ?\w)|(?:[^\W_]|['’#&]|-(?!-))++,?)"
_CUE = re.compile(
    # An initial may open a name, as in `K. Henry.`, or close it, as in `Lady B.`
    rf"(?P<name>(?:[^\W\d_]\. ?){{0,2}}{_WORD}(?:(?: |(?<=\.)){_WORD}){{0,6}}?)"
    r"(?:\.?$|(?P<colon> ?:(?: |$))|\.? ?(?:--|—) ?|\.(?: (?!\.)|(?=[\[(]))"
    r"| ?(?=[\[(]))"
)
_GAP = re.compile(r"(?<=[^\s.:,]) {2,}|\t")
# `DOOLITTLE {exclaiming  Bly me!`: a brace, with a direction down its side.
_BRACE = re.compile(r"[{}](?:[a-z-]+ {2,})?")
_DIRECTIONS_ONLY = re.compile(r"(?:\[[^\[\]]*\]|\([^()]*\)|[.: ])*+")
_JOINERS = PARTICLES | {"and", "y"}
_NOT_A_NAME = re.compile(
    r"(?:enter|re-enter|exit|exeunt|manet|act|scene|end of|the end|footnotes?|mrs?|dr"
    r"|st|int|ext|fade|cut to|transcriber['’]s)\b.*|\w|(?:the |slow |quick )?"
    r"curtain(?: falls| rises)?|(?:a |long |short )*(?:pause|silence)|end|finis|beat"
    r"|tableau|blackout|lights(?: \w+)?|flourish|alarums?|sennet|thunder|song|aside"
    r"|x{0,3}(?:ix|iv|v?i{0,3})|yes|no|oh|ah|well|nay|ay|what|why"
)
# These open a setting, but in capitals they are somebody.
_HOURS = frozenset({"Night", "Morning", "Evening", "Afternoon", "Dawn", "Dusk"})
_MENTION = re.compile(r"(?<=[a-z,] )[^\W\da-z_]\w+|\b[^\W\da-z_]{2,}\b")


@dataclass(frozen=True)
class Cue:
    """A name that opens a speech."""

    names: tuple[str, ...]
    speech: str
    """The rest of the line."""
    form: Literal["before", "above", "colon"]
    regular: bool = False
    """Whether the name comes back, and is written as most of the file's cues are."""

    @property
    def shouted(self) -> bool:
        """Whether it is in capitals, as `Miss GALE` and `McKAY` are too."""
        return self.names[-1].split()[-1].replace("Mc", "").replace("Mac", "").isupper()


def cues_in(written: Sequence[str], lines: Sequence[str]) -> dict[int, Cue]:
    """Return the cue on each line that has one, given the lines as typed and tidied."""
    found = {
        at: cue
        for at, line in enumerate(lines)
        if line and (cue := _cue(written[at], line))
    }
    clear = {
        at: cue
        for at, cue in found.items()
        if at == 0 or not lines[at - 1] or _ends_a_sentence(lines[at - 1])
    }
    inside = {at for at in clear if at and lines[at - 1]}
    packed = len(inside) > len(clear) * _PACKED_SHARE
    sure = [cue for at, cue in clear.items() if packed or at not in inside]
    if not sure:
        return {}
    capitals = sum(cue.shouted for cue in sure) * 2 > len(sure)
    uses = Counter(
        name_key(name)
        for cue in sure
        if cue.shouted or not capitals
        for name in cue.names
    )
    colons = sum(cue.form == "colon" for cue in sure) * 2 > len(sure)
    above = sum(cue.form == "above" for cue in sure) * 2 > len(sure)
    apart = sum(not any(lines[at + 1 : at + 2]) for at in clear) * 2 > len(clear)
    repeated = {
        at
        for at, cue in found.items()
        if all(uses[name_key(name)] > 1 for name in cue.names)
    }
    first_known = min(repeated, default=0)
    mentioned = {name_key(word) for word in set(_MENTION.findall("\n".join(lines)))}
    alone = {cue.names[0] for cue in found.values() if len(cue.names) == 1}

    cues: dict[int, Cue] = {}
    for at, cue in found.items():
        known = at in repeated
        opens = at == 0 or not lines[at - 1]
        usual = colons == (cue.form == "colon")
        beside = any(lines[at + 1 : at + 2]) or (apart and at > first_known)
        if not opens:
            hangs = _indent(written[at]) < _indent(written[at - 1])
            placed = at in clear or hangs or at - 1 in cues
            accepted = placed and (
                (packed and usual and (cue.shouted if capitals else known or hangs))
                or (known and cue.shouted and capitals and at - 1 in cues)
            )
        elif known:
            accepted = True
        elif cue.form == "above" and not cue.speech and not (above and beside):
            # A title stands alone, too.
            accepted = False
        elif capitals:
            accepted = cue.shouted and usual
        else:
            # `Garden at the Manor House.` is a setting, and `A Porter.` is somebody.
            words = cue.names[-1].split()
            short = len(words) <= _WALK_ON_WORDS and not {"at", "in"} & set(words)
            accepted = usual and short and name_key(words[-1]) in mentioned
        if accepted:
            # `SEARCH AND RESCUE PILOT` is one, since neither half speaks alone.
            whole = " AND ".join(cue.names)
            one = lines[at].startswith(whole) and alone.isdisjoint(cue.names)
            names = (whole,) if one else cue.names
            cues[at] = Cue(names, cue.speech, cue.form, known and usual)
    return cues


def _cue(written: str, line: str) -> Cue | None:
    found = _CUE.match(line)
    if not found or not _is_label(found["name"]):
        # A tab or a wide gap may be all that ends the name.
        name, *rest = _GAP.split(written.strip(), maxsplit=1)
        speech = " ".join(_BRACE.sub("", "".join(rest)).split())
        if not (rest and name.isupper() and _is_label(name)):
            return None
        return Cue(joint_names(name), speech, "before")
    names, speech = joint_names(found["name"].rstrip(",")), line[found.end() :]
    if found["colon"]:
        return Cue(names, speech, "colon")
    return Cue(names, speech, "above" if only_directions(speech) else "before")


def only_directions(text: str) -> bool:
    """Whether what follows a name holds no word to be spoken."""
    return _DIRECTIONS_ONLY.fullmatch(text) is not None


def _is_label(label: str) -> bool:
    if not label or label[0].islower():
        return False
    names = joint_names(label.rstrip(","))
    return bool(names) and all(map(_is_name, names))


def _is_name(name: str) -> bool:
    words = name.split()
    key = name_key(name)
    titled = len(words) > 1 and re.match(r"(?:mrs?|dr|st)\b", key)
    return (
        name.lower() != name
        and name not in _HOURS
        and all(not word[0].islower() or word in _JOINERS for word in words)
        and words[-1] not in _JOINERS
        and bool(titled or not _NOT_A_NAME.fullmatch(key))
        and could_be_a_name(name)
        and heading_in(name) is None
    )


def _ends_a_sentence(line: str) -> bool:
    return not line[-1].isalnum() and line[-1] not in ",;"


def _indent(written: str) -> int:
    return len(written) - len(written.lstrip())
