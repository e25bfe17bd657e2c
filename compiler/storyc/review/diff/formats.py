"""A diff as plain text, as markdown and as JSON."""

from __future__ import annotations

import json
import re
from dataclasses import asdict
from typing import Any

from storyc.review.diff.modules import Diff
from storyc.review.diff.sentences import DiffWording
from storyc.story.readers.tidy import HIDDEN

JSON_FORMAT = 1

# GitHub finds mentions, issue numbers, commits, links and emoji even behind a
# backslash, but not in a code span. So only text that is plainly prose goes bare.
_PROSE = re.compile(r"(?:[^\W_]|[ ,;?!'’“”…—()-]|[.:](?![^ ”’.]))*")
_REFERENCE = re.compile(r"(?i)\bgh-\d|[0-9a-f]{7}")


def as_text(diff: Diff) -> str:
    """Return the diff for a terminal."""
    wording = DiffWording(_visible)
    lines = []
    for module in diff.modules:
        lines.append(wording.title(module))
        for heading, items in wording.groups(module):
            lines.append(f"  {heading}")
            for item in items:
                lines.append(f"    {item.text}")
                lines += [f"      {detail}" for detail in item.details]
                lines += [f"      {_code_line(line)}" for line in item.code]
        lines.append("")
    return "\n".join([*lines, wording.verdict(diff)])


def as_markdown(diff: Diff) -> str:
    """Return the diff for a pull request."""
    wording = DiffWording(_inert_markdown)
    blocks = [f"**{wording.verdict(diff)}**"]
    for module in diff.modules:
        blocks.append(f"### {wording.title(module)}")
        for heading, items in wording.groups(module):
            lines = []
            for item in items:
                lines.append(f"- {item.text}")
                lines += [f"  - {detail}" for detail in item.details]
                if code := [_code_line(line) for line in item.code]:
                    fence = _ticks("\n".join(code), at_least=3)
                    lines += [f"  {line}" for line in (f"{fence}diff", *code, fence)]
            blocks += filter(None, [heading, "\n".join(lines)])
    return "\n\n".join(blocks)


def as_json(diff: Diff) -> str:
    """Return the diff for a program."""

    def record(fields: list[tuple[str, Any]]) -> dict[str, Any]:
        return {
            name: (
                [{"question": question, "answer": answer} for question, answer in value]
                if name in ("when", "old_when") and value is not None
                else value
            )
            for name, value in fields
        }

    whole = {"format": JSON_FORMAT, "changed": diff.changed}
    return json.dumps(whole | asdict(diff, dict_factory=record), indent=2)


def _visible(text: str) -> str:
    return re.sub(HIDDEN, lambda found: ascii(found[0])[1:-1], text)


def _code_line(line: str) -> str:
    return _visible(line.expandtabs(4))


def _inert_markdown(text: str) -> str:
    text = _visible(text)
    if _PROSE.fullmatch(text) and not _REFERENCE.search(text):
        return text
    ticks, pad = _ticks(text, at_least=1), " " * bool(re.search("^[` ]|[` ]$", text))
    return f"{ticks}{pad}{text}{pad}{ticks}"


def _ticks(text: str, at_least: int) -> str:
    """Return a run of backticks that the text cannot close."""
    return "`" * max([at_least, *(len(run) + 1 for run in re.findall("`+", text))])
