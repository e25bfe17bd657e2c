"""CSV, TSV and the like."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from storyc.errors import StorycError
from storyc.story.readers.columns import (
    HEADER_WITHIN_ROWS,
    MAX_COLUMNS,
    Row,
    Table,
    find_table,
    header_fit,
)
from storyc.story.readers.table import read_table
from storyc.story.source import Source
from storyc.story.storyline import Action

_DELIMITERS = ",\t;|"
# Excel's way to name the delimiter.
_DECLARED = re.compile(r'(?i)"?sep=([^\n" ])"?[,;\t]*\n')
# Ren'Py's export ends a row like this, where a spreadsheet would double the quotes.
_UNQUOTED_EXPORT = re.compile(r'[\t ]"\[what]"(?!")')


def read(source: Source) -> list[Action]:
    """Return the actions of the one table in the file."""
    text = source.text
    if declared := _DECLARED.match(text):
        delimiter, text = declared[1], text[declared.end() - 1 :]
    else:
        delimiter = max(_DELIMITERS, key=lambda mark: _best_fit(source, text, mark))
    table = find_table(source, _rows(source, text, delimiter))
    # A missing header explains more than the rows that would not fit it.
    table.text_column()
    _refuse_spilled_cells(table, delimiter)
    _note_swallowed_rows(table, delimiter)
    return read_table(table)


def _best_fit(source: Source, text: str, delimiter: str) -> tuple[int, int]:
    """Return how well the top rows split here: roles named, then rows as wide."""
    lines = islice(filter(str.strip, io.StringIO(text)), HEADER_WITHIN_ROWS)
    rows = [Row(0, line.split(delimiter, MAX_COLUMNS)) for line in lines]
    fits = [header_fit(row, source.options) for row in rows]
    split = [named for named, width in fits if width > 1]
    if not split:
        # One column of "Name: speech" must not be cut at the commas in it.
        return max((named for named, _ in fits), default=0), 0
    return max(split), len(split)


def _rows(source: Source, text: str, delimiter: str) -> list[Row]:
    if delimiter != "\t":
        return list(_quoted_rows(source, text, delimiter))
    # Spreadsheets quote cells between tabs. Most other tools take quotes as text.
    if text.startswith('"') or not _UNQUOTED_EXPORT.search(text):
        with suppress(StorycError):
            return list(_quoted_rows(source, text, delimiter))
    lines = enumerate(text.split("\n"), start=1)
    return [Row(number, line.split("\t")) for number, line in lines]


def _quoted_rows(source: Source, text: str, delimiter: str) -> Iterator[Row]:
    reader = csv.reader(
        io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True
    )
    line = 1
    try:
        for cells in reader:
            yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        fault = (
            f"a cell runs past {csv.field_size_limit():,} characters, or a quote"
            if "limit" in str(error)
            else "a quote"
        )
        raise StorycError(
            f"{source.file}:{line}: {fault} in this row does not close at the end of "
            'its cell. Put quotes round the whole cell, and write "" for one inside it.'
        ) from None


def _refuse_spilled_cells(table: Table, delimiter: str) -> None:
    width = len(table.header.cells)
    for row in table.rows:
        if any(map(str.strip, row.cells[width:])):
            raise StorycError(
                f"{table.place(row.line)}: this row has {len(row.cells)} cells, and "
                f"the header {width}. Put quotes round any cell with {delimiter!r} in "
                "it, or give each column a header."
            )


def _note_swallowed_rows(table: Table, delimiter: str) -> None:
    """Point out cells that hold whole rows, as two stray quotes would make them."""
    broken = [row for row in table.rows if "\n" in "".join(row.cells)]
    gaps = len(table.header.cells) - 1
    # In a sentence, a space follows the comma.
    gap = re.compile(re.escape(delimiter) + r"(?! |$)")
    swallowing = [
        row.line
        for row in broken
        if any(
            len(gap.findall(line)) >= max(gaps - 1, 1)
            for cell in row.cells
            for line in cell.split("\n")[1:]
        )
    ]
    table.note(
        swallowing,
        "a quoted cell takes in the next lines, which look like rows. If they are, "
        "close the quote on this line.",
    )
