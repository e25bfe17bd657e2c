"""Seconds to read 10,000 and 100,000 lines, made by repeating each format's sample."""

import csv
import re
import tempfile
import time
from pathlib import Path

from openpyxl import Workbook

from storyc.story import read_story

SAMPLES = Path(__file__).parents[1] / "story" / "samples"
# What may stand only once in a file lies outside this group.
BODIES = {
    ".fdx": r"<Content>(.*?)</Content>",
    ".vtt": r"\n(\n.*)",
    ".json": r"\[(.*)\]",
    **dict.fromkeys((".csv", ".tsv", ".tab"), r"\n(.*)"),
}


def lengthened(sample, lines):
    text = sample.read_text(encoding="utf-8")
    body = re.search(BODIES.get(sample.suffix, "(.*)"), text, re.DOTALL)
    copies = [body[1]] * (lines // body[1].count("\n"))
    joined = ("," if sample.suffix == ".json" else "\n").join(copies)
    return text[: body.start(1)] + joined + text[body.end(1) :]


def as_workbook(table):
    book = Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in csv.reader(table.read_text(encoding="utf-8").splitlines()):
        sheet.append(row)
    book.save(path := table.with_suffix(".xlsx"))
    return path


def seconds(sample, lines, saved=Path):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / sample.name
        path.write_text(lengthened(sample, lines), encoding="utf-8")
        path = saved(path)
        start = time.process_time()
        read_story(path)
        return time.process_time() - start


def measure():
    files = {sample.name: (sample, Path) for sample in sorted(SAMPLES.iterdir())}
    files["harbour.xlsx"] = SAMPLES / "harbour.csv", as_workbook
    return {
        name: [seconds(sample, lines, saved) for lines in (10_000, 100_000)]
        for name, (sample, saved) in files.items()
    }
