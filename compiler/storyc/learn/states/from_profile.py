"""States and transitions as a writer lists them in a profile."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from storyc.errors import StorycError
from storyc.learn.states.causes import cause_of, tests_in
from storyc.learn.states.sketch import (
    ANY,
    RESERVED,
    Grounds,
    Involvement,
    MachineSource,
    Sketch,
    State,
    StateChange,
    state_name,
)
from storyc.story.profile import Paragraph, Profile
from storyc.tree import OTHER, UNACTIVATED, Path, SourceLine
from storyc.variables import Value

_HEADING = re.compile(r"(?:^|['’]s )(states|transitions):?$", re.IGNORECASE)
_BULLET = re.compile(r"\s*(?:[-*+•]|\d{1,3}[.)])\s+")
_RULED = re.compile(r"[\s|:-]+")
_ARROW = re.compile(r"→|-{1,2}>|=>")
_DESCRIBED = re.compile(r":| [—–-] |—")
_CAUSED = re.compile(r":| (?=(?:when|whenever|if|once|after) )")
_FINAL = re.compile(r"(?i)\(final\)")
_COLUMNS = ("from", "to", "when")
_LONGEST_NAME, _LONGEST_CAUSE = 40, 300
# Far more than anyone would draw, and well within a module's size.
_MOST_CHANGES = 2000


@dataclass(frozen=True)
class _ListItem:
    cells: tuple[str, ...]
    """A state and its description, or a source, a target and a cause."""
    source: SourceLine

    def fault(self, problem: str) -> StorycError:
        where = self.source
        return StorycError(f"{where.file}:{where.line}: “{where.text:.80}” {problem}")

    @property
    def grounds(self) -> Grounds:
        return Grounds((self.source,))


def describes_machine(paragraph: Paragraph) -> bool:
    """Whether it is a list or a table under the heading States or Transitions."""
    text = paragraph.text
    listed = _BULLET.match(text) or _ARROW.search(text) or _is_table(paragraph)
    return bool(listed and _HEADING.search(paragraph.heading.strip()))


def written_sketch(
    profile: Profile, name: str, variables: Mapping[str, Value]
) -> Sketch | None:
    """Return the machine that the profile lists, if it lists one."""
    state_rows: list[_ListItem] = []
    change_rows: list[_ListItem] = []
    for paragraph in filter(describes_machine, profile.paragraphs):
        of_changes = "transitions" in paragraph.heading.casefold()
        rows = _rows(paragraph, profile.file, of_changes)
        (change_rows if of_changes else state_rows).extend(rows)
    if not (state_rows or change_rows):
        return None
    states: dict[str, State] = {}
    for row in state_rows:
        state = _state(row, name)
        if states.setdefault(state.name.casefold(), state) is not state:
            raise row.fault(f"lists {state.name} a second time. Join the two.")
    changes: dict[tuple[str, str, Path], StateChange] = {}
    for row in change_rows:
        for change in _changes(row, states, name, variables):
            first = changes.setdefault(
                (change.source, change.question, change.tests), change
            )
            if first.target != change.target:
                raise row.fault(
                    f"can never happen: the same cause leads from {first.source} to "
                    f"{first.target}. Reword or remove one of the two."
                )
        if len(changes) > _MOST_CHANGES:
            raise row.fault(
                f"makes over {_MOST_CHANGES:,} transitions. Write “any” for a long "
                "list of states."
            )
    listed = (each.name for each in states.values() if each.name not in RESERVED)
    own_start = any(source == UNACTIVATED for source, *_ in changes)
    start = OTHER if own_start or UNACTIVATED in states else next(listed, OTHER)
    return Sketch(
        MachineSource.LIST, tuple(states.values()), tuple(changes.values()), start
    )


def _is_table(paragraph: Paragraph) -> bool:
    rows = paragraph.text.split("\n")
    return len(rows) > 1 and "|" in rows[0] and "|" in rows[1]


def _rows(paragraph: Paragraph, file: str, of_changes: bool) -> Iterator[_ListItem]:
    items: list[SourceLine] = []
    is_list = _BULLET.match(paragraph.text)
    for line, text in enumerate(paragraph.text.split("\n"), paragraph.line):
        bullet = _BULLET.match(text)
        if is_list and items and (not bullet or text.startswith(" ")):
            above = items.pop()
            text, line = (
                f"{above.text} {text[bullet.end() if bullet else 0:]}",
                above.line,
            )
        elif bullet:
            text = text[bullet.end() :]
        if not _RULED.fullmatch(text):
            items.append(SourceLine(text, paragraph.heading, file, line))
    if is_list or not _is_table(paragraph):
        return (_item(each, of_changes) for each in items)
    return _table(items, of_changes)


def _item(source: SourceLine, of_changes: bool) -> _ListItem:
    if not of_changes:
        return _ListItem((*_DESCRIBED.split(source.text, 1), "")[:2], source)
    start, rest = (*_ARROW.split(source.text, 1), "")[:2]
    return _ListItem((start, *_CAUSED.split(rest, 1), "")[:3], source)


def _table(lines: list[SourceLine], of_changes: bool) -> Iterator[_ListItem]:
    rows = [
        _ListItem(tuple(map(str.strip, re.sub(r"^\||\|$", "", x.text).split("|"))), x)
        for x in lines
    ]
    for row in rows[1:]:
        titles = [title.casefold() for title in rows[0].cells]
        if of_changes and sorted(titles) != sorted(_COLUMNS):
            raise rows[0].fault("needs three columns, named From, When and To.")
        if len(row.cells) != len(titles):
            raise row.fault(f"needs {len(titles)} cells, like the table's first row.")
        if of_changes:
            yield _ListItem(
                tuple(row.cells[titles.index(c)] for c in _COLUMNS), row.source
            )
        else:
            yield _ListItem((row.cells[0], " ".join(row.cells[1:])), row.source)


def _state(row: _ListItem, who: str) -> State:
    label, description = row.cells
    name = state_name(_FINAL.sub("", label))
    if (
        not 0 < len(name) <= _LONGEST_NAME
        or name == ANY
        or "," in name
        or _ARROW.search(name)
    ):
        raise row.fault(
            "is no state. Give a short name with no comma, then a colon and how "
            f"{who} behaves, as in “calm: {who} hums.”"
        )
    statement = _sentence(description.strip(), who)
    return State(name, statement, bool(_FINAL.search(label)), row.grounds)


def _sentence(text: str, who: str) -> str:
    """Return a description as a sentence that names the character."""
    text = re.sub(r"(?i)^(?:he|she)\b", lambda _: who, text)
    if re.match(r"(?:is|has|can|cannot|will|never|always|[a-z]+[^\Wsu]s) ", f"{text} "):
        text = f"{who} {text}"
    ends = not text or text.endswith((".", "!", "?", "”", '"'))
    return text[:1].upper() + text[1:] + ("" if ends else ".")


def _changes(
    row: _ListItem,
    states: Mapping[str, State],
    who: str,
    variables: Mapping[str, Value],
) -> Iterator[StateChange]:
    sources, target, cause = (cell.strip() for cell in row.cells)
    if not (
        sources and target and (cause in variables or re.search(r"\w\W+\w", cause))
    ):
        raise row.fault(
            "is no transition. Give where from, where to and when, as in "
            f"“calm → angry: when someone insults {who}”."
        )
    if len(cause) > _LONGEST_CAUSE:
        raise row.fault("has too long a cause to check. Name one event, briefly.")

    def known(text: str, *reserved: str) -> str:
        name = state_name(text)
        name = ANY if name.casefold() == "any state" else name
        if name.casefold() in states or name in (OTHER, UNACTIVATED, *reserved):
            return name if name in RESERVED else states[name.casefold()].name
        names = ", ".join(each.name for each in states.values())
        raise row.fault(
            f"names “{name:.40}”, which is no state. List it under a heading States"
            + (f", or use one of {names:.200}." if names else ".")
        )

    try:
        cases, event = tests_in(cause, variables)
    except ValueError as problem:
        raise row.fault(f"{problem}.") from None
    question, role = cause_of(event, who) if event else ("", Involvement.WITNESS)
    for part in re.split(r",(?: or )?| or ", sources):
        source = known(part, ANY)
        if source.casefold() in states and states[source.casefold()].final:
            raise row.fault(f"leaves {source}, which is marked (final). Drop either.")
        for tests in cases:
            yield StateChange(source, known(target), role, question, row.grounds, tests)
