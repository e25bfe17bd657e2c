"""One person under several spellings, and finding a person by name."""

from __future__ import annotations

import difflib
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import replace

from storyc.errors import StorycError
from storyc.story.storyline import Action, Storyline

# As many names as fit in a one-line message.
_NAMES_SHOWN = 8
# Keyboards differ in the apostrophe, and pasted text carries marks that do not show.
_SAME_LOOK = str.maketrans("’‘", "''", "\u200b\u200e\u200f\u2060\ufeff")
# How a voice is heard, not whose it is. "Ruth (young)" may be another part, and stays.
_EXTENSIONS = re.compile(
    r"(?i)(?<=\S)(?: ?\((?:cont(?:['’]?d|inued|inuing)?|v\.? ?o|o\.? ?[sc]|more"
    r"|voice[ -]?over|off(?:[ -]?(?:screen|stage|camera))?|filtered|aside|pre-?lap"
    r"|(?:on|over|into) (?:the )?(?:phone|radio|tv))\.?\)){1,4}$"
)


def name_key(name: str) -> str:
    """Return what all spellings of one name share."""
    plain = unicodedata.normalize("NFKC", name).translate(_SAME_LOOK)
    return " ".join(plain.casefold().split())


def merge_spellings(
    actions: Sequence[Action], aliases: Mapping[str, str]
) -> tuple[Action, ...]:
    """Give each person one spelling: their first in mixed case, or else their first."""
    # The first and not the commonest, so that a new chapter seldom renames anyone.
    written = dict.fromkeys(name for action in actions for name in action.performers)
    names = {name: _EXTENSIONS.sub("", name) for name in written}
    chosen: dict[str, str] = {}
    for name in sorted(
        names.values(), key=lambda name: name.isupper() or name.islower()
    ):
        chosen.setdefault(name_key(name), name)
    people = _people_by_alias(aliases)
    chosen |= {name_key(person): person for person in people.values()} | people
    spelling = {each: chosen[name_key(name)] for each, name in names.items()}

    def respelled(action: Action) -> Action:
        merged = tuple(dict.fromkeys(spelling[name] for name in action.performers))
        same = merged == action.performers
        return action if same else replace(action, performers=merged)

    return tuple(map(respelled, actions))


def _people_by_alias(aliases: Mapping[str, str]) -> dict[str, str]:
    direct = {name_key(alias): person.strip() for alias, person in aliases.items()}
    people = {}
    for key, person in direct.items():
        # An alias may point at another alias.
        for _ in direct:
            person = direct.get(name_key(person), person)
        if direct.get(name_key(person), person) != person:
            raise StorycError(
                f'The aliases of "{person}" go round in a circle. Point them all at '
                "one name."
            )
        people[key] = person
    return people


def find_character(story: Storyline, name: str) -> str:
    """Return the story's spelling of this name, or suggest the nearest names."""
    cast = {name_key(member): member for member in story.cast()}
    wanted = name_key(name)
    if wanted in cast:
        return cast[wanted]
    near = difflib.get_close_matches(wanted, cast)
    near += [
        key
        for key in cast
        if key not in near and (wanted in key.split() or key in wanted.split())
    ]
    shown = [f'"{cast[key]}"' for key in list(near or cast)[:_NAMES_SHOWN]]
    if near:
        hint = f"Did you mean {' or '.join(shown)}?"
    elif len(cast) > len(shown):
        hint = f"The busiest are {', '.join(shown)}; `storyc cast` lists them all."
    else:
        hint = f"Its cast is {', '.join(shown) or 'empty'}."
    raise StorycError(f'No character named "{name}" acts in this story. {hint}')
