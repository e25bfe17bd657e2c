"""Excel workbooks: each sheet that holds a script is a table."""

from __future__ import annotations

from dataclasses import replace

from storyc.errors import StorycError
from storyc.story.readers.columns import Row, Table, find_table
from storyc.story.readers.sheets import Sheet, load_sheets
from storyc.story.readers.table import read_table
from storyc.story.source import NoSpeakers, Source
from storyc.story.storyline import Action


def read(source: Source) -> list[Action]:
    """Return the actions of each sheet in turn, or of the one that was asked for."""
    sheets = load_sheets(source)
    read_sheets: dict[str, list[Action]] = {}
    unread: list[tuple[int, NoSpeakers]] = []
    for sheet in _wanted(source, sheets):
        try:
            title = sheet.title if len(sheets) > 1 else ""
            table = find_table(source, sheet.rows, title)
            read_sheets[sheet.title] = read_table(_unmerged(table, sheet))
        except NoSpeakers as error:
            unread.append((len(sheet.rows), error))
    if not read_sheets and unread:
        raise max(unread, key=lambda failure: failure[0])[1]
    if not read_sheets:
        raise NoSpeakers(
            f"{source.file}: every sheet is empty or hidden. Add the script, or name a "
            "hidden sheet with --sheet."
        )
    source.notes.extend(f"Left out: {error}" for _, error in unread)
    if len(read_sheets) == 1:
        return read_sheets.popitem()[1]
    # A row number means nothing without its sheet.
    return [
        replace(action, chapter=", ".join(filter(None, (title, action.chapter))))
        for title, actions in read_sheets.items()
        for action in actions
    ]


def _wanted(source: Source, sheets: list[Sheet]) -> list[Sheet]:
    if name := source.options.sheet:
        named = [s for s in sheets if s.title.casefold() == name.strip().casefold()]
        if not named:
            titles = ", ".join(f'"{sheet.title}"' for sheet in sheets)
            raise StorycError(
                f'{source.file}: no sheet "{name}" among {titles}. Pass one of them to '
                "--sheet."
            )
        return named
    for sheet in sheets:
        if sheet.hidden and sheet.rows:
            source.note(
                1, f'sheet "{sheet.title}" is hidden, and left out. --sheet reads it.'
            )
    return [sheet for sheet in sheets if sheet.rows and not sheet.hidden]


def _unmerged(table: Table, sheet: Sheet) -> Table:
    """Repeat a speaker's name in each row that its merged cell spans."""
    column = table.speaker_column()
    if column is None or not sheet.merged:
        return table
    rows, name, last = [], "", 0
    for row in table.rows:
        cells = row.cells
        if (row.line, column) in sheet.merged:
            name, last = row.cell(column), sheet.merged[row.line, column]
        elif row.line <= last:
            cells = [*cells, *[""] * (column + 1 - len(cells))]
            cells[column] = name
        rows.append(Row(row.line, cells))
    return replace(table, rows=rows)
