"""What can be read off scene text with no model: who speaks, who acts, who is named."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import lru_cache

from storyc.story.storyline import SCENE_LENGTH

_SPEECH = re.compile(r"(?P<who>[^:：]{1,80}?)(?::\s+|：\s*|:$)(?P<text>.*)")
_NAME_LINKS = frozenset({"&", "and", "of", "the", "de", "van", "von"})
_OPENING_CLAUSE = re.compile(
    r"(?:After|As|At|Back|Before|Despite|During|In|Later|Meanwhile|On|Once|Upon|When"
    r"|While|With|\w+ing|\w+ly|\w+ed(?= (?:by|at|with)\b|,))\b[^,]{0,70},\s+(?!and\b)"
)
_ASIDE = re.compile(r"^((?:[A-Z][\w.'’-]* ){0,2}[A-Z][\w'’-]*), (?!and\b)[a-z][^,]*, ")
_ARTICLES = frozenset({"a", "an", "the", "his", "her", "their", "some", "two"})
_ADJECTIVE_ENDINGS = ("ed", "ing", "ous", "ful", "old", "young", "two", "other")
# Verbs that an ending does not give away.
_PLAIN_VERBS = frozenset(
    {"are", "were", "have", "had", "can", "cannot", "will", "do", "did", "go", "went"}
    | {"said", "told", "took", "saw", "ran", "gave", "made", "left", "fled", "try"}
)


@dataclass(frozen=True)
class Line:
    """One line of a scene, split into who does it and what is done."""

    subject: str
    """The speaker of a speech, or the words before the verb of a narrated line."""
    text: str
    """The speech, or the narration from its verb on."""
    spoken: bool

    def by(self, name: str) -> bool:
        """Whether this person speaks or acts in the line."""
        return bool(_name_pattern(name, possessive=False).search(self.subject))

    def names(self, name: str) -> bool:
        """Whether this person is named in what is said or done."""
        return bool(_name_pattern(name, possessive=True).search(self.text))


@lru_cache(maxsize=1024)
def _name_pattern(name: str, possessive: bool) -> re.Pattern[str]:
    # A name may be shouted, but "will" is not Will.
    forms = "|".join(map(re.escape, dict.fromkeys((name, name.upper(), name.title()))))
    owner = "" if possessive else r"(?!['’]s\b)"
    return re.compile(rf"(?<!\w)(?:{forms})(?!\w){owner}")


def scene_rows(scene: str) -> list[str]:
    """Return the newest rows of a scene, as many as the compiler learned from."""
    return [row for row in scene.splitlines() if row.strip()][-SCENE_LENGTH:]


def read_scene(scene: str) -> tuple[Line, ...]:
    """Return those rows, read."""
    return tuple(map(read_line, scene_rows(scene)))


@lru_cache(maxsize=1 << 15)
def read_line(row: str) -> Line:
    """Read `Name: text` as speech, and anything else as narration."""
    row = " ".join(row.split())
    speech = _SPEECH.fullmatch(row)
    if speech and _is_speaker(speech["who"]):
        return Line(speech["who"], speech["text"], spoken=True)
    return narrated(row.strip("[]"))


def _is_speaker(label: str) -> bool:
    return not label.startswith("[") and (len(label.split()) <= 2 or is_name(label))


def is_name(text: str) -> bool:
    """Whether the text is written as names are: no word of it in lower case."""
    capitals = [
        not word[0].islower() for word in text.split() if word not in _NAME_LINKS
    ]
    return bool(capitals) and all(capitals)


def narrated(text: str) -> Line:
    """Split narration before its main verb, which is what tells its move."""
    opening = _OPENING_CLAUSE.match(text)
    words = _ASIDE.sub(r"\1 ", text[opening.end() if opening else 0 :], 1).split()
    start = _verb_position(words)
    return Line(" ".join(words[:start]), " ".join(words[start:]), spoken=False)


def _verb_position(words: list[str]) -> int:
    in_noun_phrase = False
    for position, word in enumerate(words[:10]):
        if word.lower() in _ARTICLES or word.endswith(("'s", "’s")):
            in_noun_phrase = True
        elif position == 0 or word in _NAME_LINKS:
            continue
        elif not word[0].islower():
            in_noun_phrase = False
        elif in_noun_phrase and word not in _PLAIN_VERBS:
            # "The old guard waves": an adjective leaves the noun still to come.
            in_noun_phrase = word.endswith(_ADJECTIVE_ENDINGS)
        else:
            return position
    return 0


def model_text(line: Line) -> str:
    """Return what the encoder reads: no names, so that a move is all it can go by."""
    return line.text if line.spoken else f"She {line.text}"
