"""Which front end learned a section, known from its evidence in the sidecar."""

from __future__ import annotations

from enum import StrEnum

from storyc.tree import Character, Machine, Section, rules_in


class Origin(StrEnum):
    """But for the keyless one, each starts its behaviours' names with its own."""

    PROFILE = "profile"
    KEYLESS = "keyless"
    MODEL = "model"
    EXCHANGES = "exchange"
    ARCS = "arc"
    STATES = "state"


def origin_of(section: Section) -> Origin:
    """Return the front end that a compiled section came from."""
    if isinstance(section, Machine):
        return Origin.STATES
    for rule in rules_in(section):
        if evidence := rule.statement.evidence:
            mark = evidence.behaviour.partition(":")[0]
            return Origin(mark) if mark in set(Origin) else Origin.KEYLESS
    return Origin.KEYLESS


def part_of(character: Character, origin: Origin) -> Character:
    """Return the sections of a compiled tree that one front end learned."""
    sections = (each for each in character.sections if origin_of(each) is origin)
    return Character(character.name, tuple(sections))
