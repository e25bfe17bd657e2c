"""What can be read off scene text with no model: who acts, to whom, and who is named.

Other languages copy this file, so its patterns use no class whose meaning varies.
"""

from __future__ import annotations

import re
from collections import namedtuple
from functools import lru_cache

# `Finn (to Eris): Hello.` or, for narration, `(to Eris) Finn waves.`
_ADDRESS = re.compile(r"^\(to ([^():：<\[]{1,40})\) (.*)$")
_SPOKEN_ADDRESS = re.compile(r"^([^:：]{1,80}) \(to ([^():：<\[]{1,40})\)([:：].*)$")
_NOT_IN_AN_ADDRESS = re.compile(r"[():：<\[]")
_LONGEST_ADDRESS = 40
_SPEECH = re.compile(r"^([^:：]{1,80})(?:: |： ?|:$)(.*)$")
_NAME_LINKS = frozenset({"&", "and", "of", "the", "de", "van", "von"})
_OPENERS = (
    "After|As|At|Back|Before|Despite|During|In|Later|Meanwhile|On|Once|Upon|When|While"
    "|With"
)
_OPENING_CLAUSE = re.compile(
    rf"^(?:{_OPENERS}|[A-Za-z]+(?:ing|ly|ed(?= (?:by|at|with)[ ,]|,)))"
    r"(?![A-Za-z0-9])[^,]{0,70}, (?!and )"
)
_ASIDE = re.compile(r"^((?:[A-Z][^ ,]* ){0,2}[A-Z][^ ,.]*), (?!and )[a-z][^,]*, ")
_ARTICLES = frozenset({"a", "an", "the", "his", "her", "their", "some", "two"})
_ADJECTIVE_ENDINGS = ("ed", "ing", "ous", "ful", "old", "young", "two", "other")
# Verbs that an ending does not give away.
_PLAIN_VERBS = frozenset(
    {"are", "were", "have", "had", "can", "cannot", "will", "do", "did", "go", "went"}
    | {"said", "told", "took", "saw", "ran", "gave", "made", "left", "fled", "try"}
)


class Line(namedtuple("Line", "subject text spoken to", defaults=[""])):
    """One line of a scene, split into who does it and what is done."""

    subject: str
    """The speaker of a speech, or the words before the verb of a narrated line."""
    text: str
    """The speech, or the narration from its verb on."""
    spoken: bool
    to: str
    """Whom it is addressed to, if the game said."""

    def by(self, name: str) -> bool:
        """Whether this person speaks or acts in the line. "Odo's cat" is not Odo."""
        return _has_name(self.subject, name, unless=("'s", "’s"))

    def addresses(self, name: str) -> bool:
        """Whether the game said that the line is to this person."""
        return _has_name(self.to, name)

    def names(self, name: str) -> bool:
        """Whether this person is addressed, or named in what is said or done."""
        return _has_name(self.text, name) or self.addresses(name)

    def has_word(self, word: str) -> bool:
        """Whether the text has a word or its plural, in any letter case."""
        text, word = self.text.casefold(), word.casefold()
        return word in text and any(_has(text, word + s) for s in ("", "s", "es"))


def _has_name(text: str, name: str, unless: tuple[str, ...] = ()) -> bool:
    # A name may be shouted, but "will" is not Will.
    for form in (name, name.upper(), name.title()):
        if form in text and _has(text, form, unless):
            return True
    return False


def _has(text: str, word: str, unless: tuple[str, ...] = ()) -> bool:
    """Whether a word stands whole in the text, with none of `unless` after it."""
    start = text.find(word) if word else -1
    while start >= 0:
        end = start + len(word)
        joined = _in_a_word(text[start - 1 : start]) or _in_a_word(text[end : end + 1])
        if not joined and not text.startswith(unless, end):
            return True
        start = text.find(word, start + 1)
    return False


def _in_a_word(letter: str) -> bool:
    return letter.isalnum() or letter == "_"


# Each question of a turn asks for the same, and a scene may be a whole log.
@lru_cache(maxsize=16)
def addressed(scene: str, to: str) -> str:
    """Return the scene with its newest line marked as addressed to someone."""
    to = " ".join(_NOT_IN_AN_ADDRESS.sub(" ", to).split())[:_LONGEST_ADDRESS]
    rows = scene.rstrip().splitlines()
    if not (to and rows):
        return scene
    row = split_address(rows[-1])[0]
    line = read_line(row)
    if line.spoken:
        rows[-1] = f"{line.subject} (to {to}){row[len(line.subject):]}"
    else:
        rows[-1] = f"(to {to}) {row}"
    return "\n".join(rows)


def split_address(row: str) -> tuple[str, str]:
    """Return a row with single spaces and no `(to Name)`, and that name if any."""
    row = " ".join(row.split())
    if found := _SPOKEN_ADDRESS.match(row):
        return found[1] + found[3], found[2]
    if found := _ADDRESS.match(row):
        return found[2], found[1]
    return row, ""


def read_line(row: str) -> Line:
    """Read `Name: text` as speech, and anything else as narration."""
    row, to = split_address(row)
    speech = _SPEECH.match(row)
    if speech and _is_speaker(speech[1]):
        return Line(speech[1], speech[2], True, to)
    return narrated(row.strip("[]"))._replace(to=to)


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
        if word.casefold() in _ARTICLES or word.endswith(("'s", "’s")):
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
