"""The XML parts of a workbook, and what a cell's stored value stands for.

openpyxl takes twice as long over the cells. calamine is faster still, but it
aborts the process on two cells that lie far apart, and reads `#NAME?` as empty.
"""

from __future__ import annotations

import posixpath
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple
from xml.etree.ElementTree import Element, iterparse
from zipfile import ZipFile

from defusedxml import ElementTree as defused
from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format, is_timedelta_format
from openpyxl.utils.datetime import CALENDAR_MAC_1904, WINDOWS_EPOCH, from_excel
from openpyxl.utils.escape import unescape


class Tab(NamedTuple):
    """A sheet as its workbook lists it."""

    title: str
    hidden: bool
    part: str


class Book:
    """A workbook's sheets, and the texts and number formats that their cells share."""

    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        [main] = self._linked("", "officeDocument").values()
        parts = self._linked(main, "worksheet")
        self.tabs = [
            Tab(tab.attrib["name"], tab.get("state", "visible") != "visible", parts[id])
            for tab in self.elements(main, "sheet")
            for key, id in tab.items()
            if key.endswith("}id") and id in parts
        ]
        if len({tab.part for tab in self.tabs}) < len(self.tabs):
            raise ValueError("one part would be unpacked for many sheets")
        mac = any(
            each.get("date1904") in ("1", "true")
            for each in self.elements(main, "workbookPr")
        )
        self._epoch = CALENDAR_MAC_1904 if mac else WINDOWS_EPOCH
        self._texts = list(map(_rich_text, self._shared(main, "sharedStrings", "si")))
        formats = BUILTIN_FORMATS | {
            int(each.attrib["numFmtId"]): each.attrib["formatCode"]
            for each in self._shared(main, "styles", "numFmt")
        }
        dates = {
            str(number): is_timedelta_format(code)
            for number, code in formats.items()
            if is_date_format(code)
        }
        self._is_duration = {
            str(index): dates[style.attrib["numFmtId"]]
            for styles in self._shared(main, "styles", "cellXfs")
            for index, style in enumerate(styles)
            if style.get("numFmtId") in dates
        }

    def elements(self, part: str, *names: str) -> Iterator[Element]:
        """Stream a part's elements of these names. Each is emptied after its turn."""
        with self._archive.open(part) as stream:
            # Entities are declared before the root, so the slow parser can stop there.
            _, root = next(defused.iterparse(stream, events=("start",)))
            tags = {_beside(root.tag, name) for name in names}
            stream.seek(0)
            for _, element in iterparse(stream):
                if element.tag in tags:
                    yield element
                    element.clear()

    def text_of(self, cell: Element) -> str:
        """Return what a cell shows. A formula shows its last result."""
        kind = cell.get("t", "n")
        if kind == "inlineStr":
            return "".join(map(_rich_text, cell))
        value = cell.findtext(_beside(cell.tag, "v"))
        if not value:
            return ""
        if kind == "s":
            return self._texts[int(value)]
        if kind == "b":
            return str(bool(int(value)))
        return self._number(value, cell.get("s")) if kind == "n" else unescape(value)

    def _number(self, value: str, style: str | None) -> str:
        number = int(value) if value.lstrip("-").isdigit() else float(value)
        if style not in self._is_duration:
            return str(number)
        try:
            return str(from_excel(number, self._epoch, self._is_duration[style]))
        except (OverflowError, ValueError):
            return str(number)

    def _shared(self, main: str, kind: str, name: str) -> Iterator[Element]:
        for part in list(self._linked(main, kind).values())[:1]:
            yield from self.elements(part, name)

    def _linked(self, part: str, kind: str) -> dict[str, str]:
        """Return the parts of one kind that this one links to, by the link's id."""
        folder, name = posixpath.split(part)
        links = posixpath.join(folder, "_rels", f"{name}.rels")
        return {
            link.attrib["Id"]: posixpath.normpath(
                posixpath.join(folder, link.attrib["Target"])
            ).lstrip("/")
            for link in self.elements(links, "Relationship")
            if link.attrib["Type"].endswith(f"/{kind}")
        }


@lru_cache
def _beside(tag: str, name: str) -> str:
    """Return a tag in this one's namespace, which Excel's strict format changes."""
    return tag[: tag.find("}") + 1] + name


def _rich_text(item: Element) -> str:
    """Join a text's runs, without the phonetic guide that Japanese text may carry."""
    text, run = _beside(item.tag, "t"), _beside(item.tag, "r")
    pieces = [
        each.findtext(text) if each.tag == run else each.text
        for each in item
        if each.tag in (text, run)
    ]
    return unescape("".join(filter(None, pieces)))
