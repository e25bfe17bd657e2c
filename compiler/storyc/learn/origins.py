"""The names of the front ends, as sections and sidecars carry them."""

from __future__ import annotations

from enum import StrEnum

from storyc.tree import Character


class Origin(StrEnum):
    """But for the keyless one, each starts its behaviours' names with its own."""

    PROFILE = "profile"
    KEYLESS = "keyless"
    MODEL = "model"
    EXCHANGES = "exchange"
    ARCS = "arc"
    STATES = "state"


def part_of(character: Character, origin: Origin) -> Character:
    """Return the sections of a compiled tree that one front end learned."""
    sections = (each for each in character.sections if each.origin == origin)
    return Character(character.name, tuple(sections))
