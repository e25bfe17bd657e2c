"""The cells of a workbook as text, within limits that a zipped file cannot dodge."""

from __future__ import annotations

import io
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any
from zipfile import ZipFile

from defusedxml import DefusedXmlException
from openpyxl import load_workbook
from openpyxl.utils import column_index_from_string
from openpyxl.utils.escape import unescape

from storyc.errors import StorycError
from storyc.story.readers.columns import MAX_COLUMNS, Row
from storyc.story.readers.tidy import one_line
from storyc.story.source import Source

# 100,000 rows of ten columns unpack to about half of this.
MAX_UNPACKED_MB = 100
# Excel's own limit. Formatting alone can put an empty row there.
MAX_ROWS = 1_048_576
# Over all sheets, and counting gaps, which cost a small file nothing to hold.
MAX_CELLS = 10_000_000

_MERGED_DOWN = re.compile(rb'mergeCell ref="([A-Z]{1,3})(\d{1,7}):\1(\d{1,7})"')


@dataclass(frozen=True)
class Sheet:
    """A sheet, less its empty rows."""

    title: str
    hidden: bool
    rows: list[Row]
    merged: dict[tuple[int, int], int]


def load_sheets(source: Source) -> list[Sheet]:
    """Return every sheet. A formula gives its last result, and no macro runs."""
    try:
        with warnings.catch_warnings():
            # They are about styles and extensions, which hold no story.
            warnings.simplefilter("ignore")
            return list(_sheets(source))
    except StorycError:
        raise
    # openpyxl has no error of its own: damage surfaces as almost any exception.
    except Exception as error:
        entities = isinstance(error.__cause__ or error, DefusedXmlException)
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
    book = load_workbook(
        io.BytesIO(source.data), read_only=True, data_only=True, keep_links=False
    )
    # The stubs describe editable sheets, not the streamed ones.
    worksheets: list[Any] = book.worksheets
    if len({sheet._worksheet_path for sheet in worksheets}) < len(worksheets):
        raise ValueError("one part would be unpacked for many sheets")
    cells = 0
    for sheet in worksheets:
        # Some tools state a wrong size, and rows past it would be lost.
        sheet.reset_dimensions()
        rows = []
        for line, values in enumerate(sheet.iter_rows(values_only=True), start=1):
            cells += len(values) or 1
            if line > MAX_ROWS or len(values) > MAX_COLUMNS or cells > MAX_CELLS:
                raise _too_large(
                    f"{source.file}:{line}",
                    f"{MAX_ROWS:,} rows, {MAX_COLUMNS:,} columns or "
                    f"{MAX_CELLS:,} cells",
                )
            if values.count(None) < len(values):
                texts = ["" if v is None else unescape(str(v)) for v in values]
                rows.append(Row(line, texts))
        yield Sheet(
            one_line(sheet.title),
            sheet.sheet_state != "visible",
            rows,
            # Streaming does not report merged cells.
            _merged_down(archive.read(sheet._worksheet_path)),
        )


def _merged_down(part: bytes) -> dict[tuple[int, int], int]:
    """Return the last row of each cell that spans rows, by its row and column."""
    return {
        (int(top), column_index_from_string(letters.decode()) - 1): int(bottom)
        for letters, top, bottom in _MERGED_DOWN.findall(part)
    }


def _too_large(place: str, limit: str) -> StorycError:
    return StorycError(
        f"{place}: more than {limit}. Copy the script alone into a new workbook."
    )
