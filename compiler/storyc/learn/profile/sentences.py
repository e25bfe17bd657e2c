"""A profile's sentences, and who "she" or "he" is in each."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from storyc.learn.profile.second_person import retold
from storyc.nlp.language import is_function_word
from storyc.story.profile import Paragraph
from storyc.tree import Path

_END = re.compile(r"[.!?…]+[\"”’')\]]* +(?=[\"“‘(\[]?[^\W\d_a-z]|\d)|[。！？]")
_ABBREVIATION = re.compile(
    r"(?<!\w)(?:Mrs?|Ms|Dr|St|Mt|[Cc]h|Prof|Capt|Lt|Sgt|vs|e\.g|i\.e|c|[A-HJ-Z])\. +$"
)
_QUOTED = re.compile(r'"[^"]*"|“[^“”]*”')
_BULLET = re.compile(r"^\s*[-•] +")
_LEAD_IN = re.compile(
    r"(?i)(?:when|whenever|if|while|unless|until|once|after|before"
    r"|(?:from|in|during|through|up to) chapters?) (?:[^.:;]|\.\w)+:?"
)
_PRONOUNS = {"she": "she|her|hers|herself", "he": "he|him|his|himself"}


@dataclass(frozen=True)
class Subject:
    """The character, as a sentence may refer to them."""

    name: str
    pronoun: str = ""
    """"she" or "he". Empty where that could be someone else."""
    others: frozenset[str] = frozenset()
    """The words that name other people."""

    @property
    def possessive(self) -> str:
        return {"she": "her", "he": "his"}.get(self.pronoun, "")

    def is_meant_by(self, words: str) -> bool:
        """Whether these words are the character's name, part of it, or pronoun."""
        parts = [part for part in self.name.split() if not is_function_word(part)]
        return words in (self.name, *parts) or (
            bool(self.pronoun) and words.lower() == self.pronoun
        )

    def named_in(self, sentence: str) -> str:
        """Return the sentence with the name for its opening pronoun."""
        first, space, rest = sentence.partition(" ")
        forms = {self.pronoun: self.name, self.possessive: f"{self.name}'s"}
        return forms.get(first.lower(), first) + space + rest if rest else sentence


@dataclass(frozen=True)
class ProfileSentence:
    """One sentence of a profile, and where it stands."""

    text: str
    heading: str
    line: int
    """The first line of its paragraph."""
    subject: Subject
    place: int
    """Its number in the paragraph."""
    written: str
    """The writer's words, where `text` retells a persona's "you"."""
    cases: tuple[Path, ...] = ((),)
    """The chapters and variables that it holds for, which `text` no longer names."""


def sentences_of(
    paragraphs: Sequence[Paragraph],
    name: str,
    cast: Collection[str] = (),
    second_person: bool = False,
) -> list[list[ProfileSentence]]:
    """Return each paragraph's sentences. "When tired:" is put before those under it."""
    character = _subject(" ".join(each.text for each in paragraphs), name, cast)
    if second_person:
        character = replace(character, pronoun="")
    groups, lead_in = [], ""
    for place, paragraph in enumerate(paragraphs):
        texts = [text for row in paragraph.text.split("\n") for text in _split(row)]
        heading = paragraph.heading
        above = lead_in or (heading if _LEAD_IN.fullmatch(heading) else "")
        after = paragraphs[place + 1 : place + 2]
        goes_on = any(each.heading == heading for each in after)
        group, subject, lead_in = [], character, ""
        for number, text in enumerate(texts, start=1):
            opens = text.endswith(":") and _LEAD_IN.fullmatch(text)
            last = number == len(texts)
            if opens and not (above and last) and (goes_on or not last):
                above = f"{above.rstrip(':')}, {_lowered(text)}" if above else text
                lead_in = above if last else ""
                continue
            subject = _in_force(text, subject, character)
            if above:
                text = f"{above.rstrip(':')}, {_lowered(text)}"
            if told := retold(text, name) if second_person else text:
                line = paragraph.line
                group.append(
                    ProfileSentence(told, heading, line, subject, number, text)
                )
        groups.append(group)
    return [group for group in groups if group]


def unquoted(text: str) -> str:
    """Return the text with each quotation blotted out, letter for letter."""
    return _QUOTED.sub(lambda found: "#" * len(found[0]), text)


def _split(row: str) -> Iterator[str]:
    row, start = _BULLET.sub("", row), 0
    plain = unquoted(row)
    for end in _END.finditer(row):
        inside = plain[end.end() - 1] == "#" != row[end.end() - 1]
        before = row[max(start, end.end() - 8) : end.end()]
        if not (inside or _ABBREVIATION.search(before)):
            yield row[start : end.end()].strip()
            start = end.end()
    # A table's rule, or a row of stars, says nothing.
    if row[start:].strip(" |:-*_=~"):
        yield row[start:].strip()


def _lowered(text: str) -> str:
    first = text.split()[0]
    common = first != "I" and is_function_word(first)
    return text[0].lower() + text[1:] if common else text


def _subject(text: str, name: str, cast: Collection[str]) -> Subject:
    counts = Counter(
        {
            pronoun: len(re.findall(rf"(?i)\b(?:{forms})\b", text))
            for pronoun, forms in _PRONOUNS.items()
        }
    )
    (pronoun, most), (_, fewest) = counts.most_common()
    capitalised = re.findall(r"(?<=[a-z,] )[A-Z][a-z]+", unquoted(text))
    # A name that only ever opens a sentence: "Bess is the cook."
    introduced = re.findall(r"\b([A-Z][a-z]+) (?:is|was) (?:the|an?|her|his)\b", text)
    words = {*capitalised, *introduced, *(w for each in cast for w in each.split())}
    others = {word for word in words - {*name.split()} if not is_function_word(word)}
    return Subject(name, pronoun if most > fewest else "", frozenset(others))


def _in_force(text: str, before: Subject, character: Subject) -> Subject:
    """After "Bess is the cook.", "she" may be Bess until the character is named."""
    opening = text.split()[0].rstrip(",")
    if opening in character.others or opening in ("Her", "His"):
        person = opening in character.others or re.match(
            r"\w+ (?:\w+ )?(?:mother|father|sister|brother|wife|husband|son|daughter"
            r"|friend|rival|aunt|uncle|master|mentor)\b",
            text,
        )
        if person:
            return replace(character, pronoun="")
    return character if character.name in text else before
