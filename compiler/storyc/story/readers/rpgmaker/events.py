"""The event pages in RPG Maker's data files, and the names that they refer to."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from storyc.errors import StorycError
from storyc.story.readers.expressions import Check
from storyc.story.readers.json_values import JsonObject, parse_json
from storyc.story.readers.tidy import one_line
from storyc.story.source import Source
from storyc.variables import Comparison

# The editor's own limit for an event.
_MOST_PAGES = 20
_AUTORUN = "3"


def fields(value: object) -> dict[str, object]:
    """Return an object's fields. Anything else has none."""
    return dict(value.fields) if isinstance(value, JsonObject) else {}


def items(value: object) -> list[object]:
    """Return a list's items. Anything else has none."""
    return value if isinstance(value, list) else []


def word(value: object) -> str:
    """Return a string, or a number as it was written."""
    return value if isinstance(value, str) else ""


def number(value: object) -> int:
    """Return a whole number, or 0."""
    return int(word(value)) if re.fullmatch(r"-?[0-9]{1,15}", word(value)) else 0


@dataclass(frozen=True)
class EventCommand:
    """One step of an event."""

    code: int
    indent: int
    line: int
    parameters: list[object]

    def __getitem__(self, index: int) -> str:
        return word(self.parameters[index]) if index < len(self.parameters) else ""


@dataclass(frozen=True, eq=False)
class EventPage:
    """A list of commands, and what must have happened for it to be played."""

    source: Source
    place: str
    commands: list[EventCommand]
    needs: tuple[str, ...]
    """Such as `map 3`, `switch 7` or `common 2`."""
    area: str = ""
    """The name of its map, if it is on one."""
    event: str = ""
    check: Check = Check()
    automatic: bool = False


class Database:
    """The names in the files that lie beside a map."""

    def __init__(self, source: Source) -> None:
        def beside(name: str) -> object:
            file = Source(source.path.with_name(name), source.options)
            return parse_json(file.text, file.file) if file.path.is_file() else None

        system = fields(beside("System.json"))
        self.start = word(system.get("startMapId"))
        self.actors = dict(enumerate(map(fields, items(beside("Actors.json")))))
        self.party = [number(each) for each in items(system.get("partyMembers"))]
        self.maps = dict(enumerate(map(fields, items(beside("MapInfos.json")))))
        self._names = {
            (kind, index): "_".join(re.findall(r"[^\W_]+", word(name)))
            for kind, key in (("switch", "switches"), ("variable", "variables"))
            for index, name in enumerate(items(system.get(key)))
        }
        self._uses = Counter(self._names.values())

    def actor(self, index: int) -> str:
        """Return an actor's name, if it is known."""
        return word(self.actors.get(index, {}).get("name"))

    def name(self, kind: str, index: object) -> str:
        """Return the identifier of a switch or variable. Namesakes get their number."""
        name = self._names.get((kind, number(index)), "")
        if name.isidentifier() and self._uses[name] == 1:
            return name
        numbered = f"{kind}_{abs(number(index))}"
        return f"{numbered}_{name}" if name and f"_{name}".isidentifier() else numbered


def is_event_data(data: object) -> bool:
    """Say whether parsed JSON is a map, or the list of common events or troops."""
    rows = items(fields(data).get("events", data))
    keys = {key for row in rows for key in fields(row)}
    return rows[:1] == [None] and bool({"pages", "list"} & keys)


def pages_in(source: Source, names: Database) -> Iterator[EventPage]:
    """Yield each page of a map, of the common events or of the troops."""
    data = parse_json(source.text, source.file)
    on_map = isinstance(data, JsonObject)
    events = fields(data).get("events", data)
    if not isinstance(events, list):
        raise StorycError(
            f"{source.file}:1: no RPG Maker events here. Save the project again in "
            "RPG Maker MV or MZ."
        )
    stem = source.path.stem
    map_id = number(stem[3:])
    title = word(fields(data).get("displayName")).strip()
    area = one_line(title or word(names.maps.get(map_id, {}).get("name")) or stem)
    for index, event in enumerate(map(fields, events)):
        if "list" in event:
            needs, check = f"common {index}", Check()
            if number(event.get("trigger")):
                needs = f"switch {word(event.get('switchId'))}"
                check = Check(
                    (Comparison(names.name("switch", event.get("switchId"))),)
                )
            commands = _commands(event)
            yield EventPage(source, f"common {index}", commands, (needs,), check=check)
        pages = [fields(page) for page in items(event.get("pages"))]
        key = f"{stem} event {index}"
        tests = [_conditions(fields(x.get("conditions")), key, names) for x in pages]
        for at, (page, (wants, passed)) in enumerate(zip(pages, tests, strict=True)):
            # A map shows only the last page whose conditions hold.
            later = tests[at + 1 : at + _MOST_PAGES] if on_map else []
            sole = [x[0] for waits, x in later if len(waits) == len(x) == 1]
            firsts = {x.variable: x for x in reversed(sole) if x not in passed}
            passed += tuple(x.negated for x in firsts.values())
            yield EventPage(
                source,
                f"{key} page {at + 1}",
                _commands(page),
                (f"map {map_id}" if on_map else f"troop {index}", *wants),
                area if on_map else "",
                key,
                Check(tuple(dict.fromkeys(passed))),
                page.get("trigger") == _AUTORUN,
            )


def _commands(page: dict[str, object]) -> list[EventCommand]:
    return [
        EventCommand(
            number(row.get("code")),
            number(row.get("indent")),
            each.line,
            items(row.get("parameters")),
        )
        for each in items(page.get("list"))
        if isinstance(each, JsonObject) and (row := fields(each))
    ]


def _conditions(
    given: dict[str, object], event: str, names: Database
) -> tuple[list[str], tuple[Comparison, ...]]:
    """Return all that a page waits for, and the part that is on game variables."""
    needs, tests = [], []
    for key in (
        "switch",
        "switch1",
        "switch2",
        "variable",
        "selfSwitch",
        "item",
        "actor",
    ):
        if given.get(f"{key}Valid") is not True:
            continue
        kind, index = key.rstrip("12"), word(given.get(f"{key}Id"))
        if kind == "switch":
            tests.append(Comparison(names.name(kind, index)))
        elif kind == "variable":
            least = number(given.get("variableValue"))
            tests.append(Comparison(names.name(kind, index), ">=", least))
        elif kind == "selfSwitch":
            kind, index = event, word(given.get("selfSwitchCh"))
        needs.append(f"{kind} {index}")
    return needs, tuple(tests)
