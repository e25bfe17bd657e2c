"""Reading a profile: text, Markdown, or a character card as JSON, PNG or CHARX."""

from __future__ import annotations

import re
from dataclasses import replace
from pathlib import Path

from storyc.errors import StorycError
from storyc.story.profile import INTRODUCTION, Paragraph, Profile
from storyc.story.readers.cards import (
    EXAMPLES,
    Card,
    card_in_charx,
    card_in_json,
    card_in_png,
    with_names,
)
from storyc.story.readers.example_chats import without_chats
from storyc.story.readers.paragraphs import paragraphs_in, title_of
from storyc.story.readers.tidy import one_line
from storyc.story.source import NoSpeakers, ReadOptions, Source
from storyc.story.storyline import Action

# Forty pages. A module holds each sentence up to three times, and has a limit too.
MAX_PROFILE_CHARACTERS = 100_000

_NAME_FIELD = re.compile(r"(?im)^(?:[-*] )?\**name\**: *\**(.+)")
_ABOUT = re.compile(r"(?i)(?:character )?(?:profile|sheet|bio|notes)\b(?: of| for)?")
_LONGEST_NAME = 5
_CARDS = {".png": card_in_png, ".json": card_in_json, ".charx": card_in_charx}
_WORD = r"[^\W\d_a-z][\w-]*+"
_NAME = rf"(?:(?:Mrs?|Ms|Dr|St)\. )?{_WORD}(?: (?:(?:van|von|de) )?{_WORD}){{0,3}}+"
_PERSONA = re.compile(
    rf"(?m)(?:^|(?<=[.!:] ))(?:{INTRODUCTION}|You(?: are|['’]re) an? [^.\n]{{1,60}}? "
    rf"(?:named|called)) \**(?P<name>{_NAME})\**"
    r"(?=[,.!;:]| (?:and|from|of|the) | ?[(—–]|$)"
)
_QUOTATION = re.compile(r'"[^"\n]*"|“[^“”]*”')
_PROMPT_TITLE = re.compile(r"(?i)\b(?:prompt|persona|instructions|role|identity)\b")


def read_profile(path: Path, options: ReadOptions) -> Profile:
    """Return the profile in a file, or say why there is none."""
    source = Source(path, options)
    card_in = _CARDS.get(path.suffix.lower())
    try:
        profile = _from_card(card_in(source), source) if card_in else _from_text(source)
    except NoSpeakers:
        profile = Profile("", source.file, ())
    text = "\n".join(each.text for each in profile.paragraphs)
    if not (re.search(r"\w", text) or any(profile.chats)):
        raise StorycError(
            f"{source.file}:1: the profile is empty. Write a sentence or more about "
            'the character, such as "When cornered, she lies."'
        )
    addressed = _addresses(profile)
    return replace(profile, notes=tuple(source.notes), second_person=addressed)


def _from_text(source: Source) -> Profile:
    # After a no-break space, as word processors leave, "#" would start no heading.
    text = source.text.replace("\xa0", " ")
    _check_size(len(text), source)
    field, persona = _NAME_FIELD.search(text), _PERSONA.search(text)
    title = _name_in(title_of(text))
    if persona and _PROMPT_TITLE.search(title):
        title = ""
    name = (
        title
        or _name_in(field[1] if field else "")
        or (persona["name"] if persona else _name_of_file(source))
    )
    prose, chats = without_chats(with_names(text, name), name)
    paragraphs = tuple(paragraphs_in(prose, source))
    return Profile(name, source.file, paragraphs, chats=tuple(map(tuple, chats)))


def _from_card(card: Card, source: Source) -> Profile:
    _check_size(sum(len(field.text) for field in card.fields), source)
    name = one_line(card.name) or _name_of_file(source)
    paragraphs: list[Paragraph] = []
    chats: list[tuple[Action, ...]] = []
    for field in card.fields:
        all_chat = field.heading == EXAMPLES
        prose, found = without_chats(with_names(field.text, name), name, all_chat)
        chats += [tuple(replace(a, line=field.line) for a in chat) for chat in found]
        if not all_chat:
            paragraphs += [
                replace(each, heading=each.heading or field.heading, line=field.line)
                for each in paragraphs_in(prose, source, field.line)
            ]
        elif prose.strip():
            source.note(
                field.line,
                'left out example text with no speaker. Open it with "{{char}}:".',
            )
    return Profile(name, source.file, tuple(paragraphs), chats=tuple(chats))


def _addresses(profile: Profile) -> bool:
    """Whether it says "You are Pim", or else speaks of nobody but "you"."""
    about = [each.text for each in profile.paragraphs if each.heading != "Scenario"]
    text, words = _QUOTATION.sub("", "\n".join(about)), set(profile.name.split())
    if any(words & {*found["name"].split()} for found in _PERSONA.finditer(text)):
        return True
    told_of = words & {*re.findall(r"\w+", text)} or re.search(r"\b(?:She|He)\b", text)
    return not told_of and bool(re.search(r"(?m)(?:^(?:- )?|[.!] )You\b", text))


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
