"""Reading a profile: text, Markdown, or a character card as JSON or PNG."""

from __future__ import annotations

import re
from dataclasses import replace
from pathlib import Path

from storyc.errors import StorycError
from storyc.story.profile import Paragraph, Profile
from storyc.story.readers.cards import Card, card_in_json, card_in_png, with_names
from storyc.story.readers.paragraphs import paragraphs_in, title_of
from storyc.story.readers.tidy import one_line
from storyc.story.source import NoSpeakers, ReadOptions, Source

# Forty pages. A module holds each sentence up to three times, and has a limit too.
MAX_PROFILE_CHARACTERS = 100_000

_NAME_FIELD = re.compile(r"(?im)^(?:[-*] )?\**name\**: *\**(.+)")
_ABOUT = re.compile(r"(?i)(?:character )?(?:profile|sheet|bio|notes)\b(?: of| for)?")
_LONGEST_NAME = 5


def read_profile(path: Path, options: ReadOptions) -> Profile:
    """Return the profile in a file, or say why there is none."""
    source = Source(path, options)
    try:
        match path.suffix.lower():
            case ".png":
                name, paragraphs = _from_card(card_in_png(source), source)
            case ".json":
                name, paragraphs = _from_card(card_in_json(source), source)
            case _:
                name, paragraphs = _from_text(source)
    except NoSpeakers:
        name, paragraphs = "", []
    if not any(re.search(r"\w", each.text) for each in paragraphs):
        raise StorycError(
            f"{source.file}:1: the profile is empty. Write a sentence or more about "
            'the character, such as "When cornered, she lies."'
        )
    return Profile(name, source.file, tuple(paragraphs), tuple(source.notes))


def _from_text(source: Source) -> tuple[str, list[Paragraph]]:
    # After a no-break space, as word processors leave, "#" would start no heading.
    text = source.text.replace("\xa0", " ")
    _check_size(len(text), source)
    field = _NAME_FIELD.search(text)
    name = (
        _name_in(title_of(text))
        or _name_in(field[1] if field else "")
        or _name_of_file(source)
    )
    return name, paragraphs_in(with_names(text, name), source)


def _from_card(card: Card, source: Source) -> tuple[str, list[Paragraph]]:
    _check_size(sum(len(field.text) for field in card.fields), source)
    name = one_line(card.name) or _name_of_file(source)
    return name, [
        replace(each, heading=each.heading or field.heading, line=field.line)
        for field in card.fields
        for each in paragraphs_in(with_names(field.text, name), source, field.line)
    ]


def _check_size(size: int, source: Source) -> None:
    if size > MAX_PROFILE_CHARACTERS:
        raise StorycError(
            f"{source.file}:1: over {MAX_PROFILE_CHARACTERS:,} characters, too long "
            "for a profile. Keep what says how the character behaves. If it is a "
            "story, name it without --profile."
        )


def _name_in(title: str) -> str:
    """Return "Mara" for "Profile: Mara" and "Mara, the captain"."""
    for part in re.split(r"[:,(—–]| - ", _ABOUT.sub("", title)):
        name = re.sub(r"['’]s$", "", one_line(part).strip('*"“” '))
        if name:
            return name if len(name.split()) <= _LONGEST_NAME else ""
    return ""


def _name_of_file(source: Source) -> str:
    stem = one_line(re.sub(r"[_.-]+", " ", Path(source.file).stem))
    name = _name_in(stem) or stem or "Character"
    return name.title() if name.islower() else name
