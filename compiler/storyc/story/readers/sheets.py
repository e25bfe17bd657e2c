"""The cells of a workbook as text, within limits that a zipped file cannot dodge.

calamine is faster than openpyxl, but it aborts the process on two cells that lie far
apart, and reads `#NAME?` as empty.
"""

from __future__ import annotations

import io
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any
from zipfile import ZipFile

from defusedxml import DefusedXmlException
from openpyxl.reader.excel import ExcelReader
from openpyxl.utils import column_index_from_string
from openpyxl.utils.escape import unescape
from openpyxl.xml.constants import REL_NS, SHEET_MAIN_NS

from storyc.errors import StorycError
from storyc.story.readers.columns import MAX_COLUMNS, Row
from storyc.story.readers.tidy import one_line
from storyc.story.source import Source

# 100,000 rows of ten columns unpack to about half of this.
MAX_UNPACKED_MB = 100
# Excel's own limit. Formatting alone can put an empty row there.
MAX_ROWS = 1_048_576
# Over all sheets, and counting gaps in a row, which cost a small file nothing to hold.
MAX_CELLS = 10_000_000

# openpyxl lists merged cells only by making each cell of them, which has no limit.
_MERGED_DOWN = re.compile(r'mergeCell ref="([A-Z]{1,3})(\d{1,7}):\1(\d{1,7})"')
# Excel's "Strict Open XML" has other namespaces, which openpyxl does not know.
_STRICT = {
    b"http://purl.oclc.org/ooxml/spreadsheetml/main": SHEET_MAIN_NS,
    b"http://purl.oclc.org/ooxml/officeDocument/relationships": REL_NS,
}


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
        # openpyxl warns of each feature that it would lose on saving.
        with warnings.catch_warnings(action="ignore"):
            return list(_sheets(source))
    except StorycError:
        raise
    # Damage to a zip file or to its XML surfaces as almost any exception.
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
    reader: Any = ExcelReader(
        _unpacked(source), read_only=True, data_only=True, keep_links=False
    )
    reader.read_manifest()
    reader.read_workbook()
    parts = {tab.name: link.target for tab, link in reader.parser.find_sheets()}
    if len(set(parts.values())) < len(reader.parser.sheets):
        raise ValueError("one part would be read for many sheets")
    reader.read()
    cells = characters = 0
    for sheet in reader.wb.worksheets:
        # Some programs state a sheet's size wrongly.
        sheet.reset_dimensions()
        rows = []
        for line, values in enumerate(sheet.values, start=1):
            texts = ["" if value is None else unescape(str(value)) for value in values]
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
        xml = reader.archive.read(parts[sheet.title]).decode(errors="replace")
        merged = {
            (int(first), column_index_from_string(column) - 1): int(last)
            for column, first, last in _MERGED_DOWN.findall(xml)
        }
        yield Sheet(one_line(sheet.title), sheet.sheet_state != "visible", rows, merged)


def _unpacked(source: Source) -> io.BytesIO:
    """Return the workbook uncompressed, and in the namespaces that openpyxl reads."""
    archive = ZipFile(io.BytesIO(source.data))
    if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_MB * 2**20:
        raise _too_large(source.file, f"{MAX_UNPACKED_MB} MB when unpacked")
    with ZipFile(unpacked := io.BytesIO(), "w") as copy:
        for part in archive.infolist():
            data = archive.read(part)
            for strict, usual in _STRICT.items():
                data = data.replace(strict, usual.encode())
            copy.writestr(part.filename, data)
    return unpacked


def _too_large(place: str, limit: str) -> StorycError:
    return StorycError(
        f"{place}: more than {limit}. Copy the script alone into a new workbook."
    )
