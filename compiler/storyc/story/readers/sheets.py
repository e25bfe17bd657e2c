"""The cells of a workbook as text, within limits that a zipped file cannot dodge."""

from __future__ import annotations

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from defusedxml import DefusedXmlException
from openpyxl.utils import column_index_from_string

from storyc.errors import StorycError
from storyc.story.readers.columns import MAX_COLUMNS, Row
from storyc.story.readers.tidy import one_line
from storyc.story.readers.workbook_parts import Book
from storyc.story.source import Source

# 100,000 rows of ten columns unpack to about half of this.
MAX_UNPACKED_MB = 100
# Excel's own limit. Formatting alone can put an empty row there.
MAX_ROWS = 1_048_576
# Over all sheets, and counting gaps in a row, which cost a small file nothing to hold.
MAX_CELLS = 10_000_000

_MERGED_DOWN = re.compile(r"([A-Z]{1,3})(\d{1,7}):\1(\d{1,7})")


@dataclass(frozen=True)
class Sheet:
    """A sheet, less its empty rows."""

    title: str
    hidden: bool
    rows: list[Row]
    merged: dict[tuple[int, int], int]
    """The last row of each cell that spans rows, by its row and column."""


def load_sheets(source: Source) -> list[Sheet]:
    """Return every sheet. A formula gives its last result, and no macro runs."""
    try:
        return list(_sheets(source))
    except StorycError:
        raise
    # Damage to a zip file or to its XML surfaces as almost any exception.
    except Exception as error:
        entities = isinstance(error, DefusedXmlException)
        fault = (
            "this workbook declares XML entities, which are refused"
            if entities
            else "not an xlsx workbook, or damaged, or locked with a password"
        )
        raise StorycError(
            f"{source.file}: {fault}. Save it again as .xlsx or .csv."
        ) from None


def _sheets(source: Source) -> Iterator[Sheet]:
    archive = ZipFile(io.BytesIO(source.data))
    if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_MB * 2**20:
        raise _too_large(source.file, f"{MAX_UNPACKED_MB} MB when unpacked")
    book, cells, characters = Book(archive), 0, 0
    for tab in book.tabs:
        rows, merged, line = [], {}, 0
        for element in book.elements(tab.part, "row", "mergeCell"):
            if element.tag.endswith("mergeCell"):
                if span := _MERGED_DOWN.fullmatch(element.get("ref", "")):
                    merged[int(span[2]), _column(span[1])] = int(span[3])
                continue
            line = int(float(element.get("r", line + 1)))
            texts = _texts(element, book)
            cells += len(texts) or 1
            characters += sum(map(len, texts))
            if line > MAX_ROWS or len(texts) > MAX_COLUMNS or cells > MAX_CELLS:
                raise _too_large(
                    f"{source.file}:{line}",
                    f"{MAX_ROWS:,} rows, {MAX_COLUMNS:,} columns or "
                    f"{MAX_CELLS:,} cells",
                )
            # A text is stored once, however many cells repeat it.
            if characters > MAX_UNPACKED_MB * 2**20:
                raise _too_large(source.file, f"{MAX_UNPACKED_MB} MB when unpacked")
            if any(texts):
                rows.append(Row(line, texts))
        yield Sheet(one_line(tab.title), tab.hidden, rows, merged)


def _texts(row: Element, book: Book) -> list[str]:
    texts: list[str] = []
    for cell in row:
        place = cell.get("r")
        column = _column(place) if place else len(texts)
        texts += [""] * (column + 1 - len(texts))
        texts[column] = book.text_of(cell)
    return texts


def _column(place: str) -> int:
    """Return 1 for "B7"."""
    return column_index_from_string(place.rstrip("0123456789")) - 1


def _too_large(place: str, limit: str) -> StorycError:
    return StorycError(
        f"{place}: more than {limit}. Copy the script alone into a new workbook."
    )
