"""The one place that turns text into literals and comments, and comments back."""

from __future__ import annotations

import re

from storyc.story.readers.tidy import HIDDEN
from storyc.tree import Quote

# One sign of each thing that a formatter, linter or type checker would obey.
_DIRECTIVE = (
    r"#(?=\s*(?i:noqa|nosec|[\w-]+\s*:))"
    r"|(?:(?<=\bfmt)|(?<=\byapf)|(?<=\bisort)|(?<=\bruff)):"
)
_IN_STRING = re.compile(rf'{HIDDEN}|[\\"]')
# black strips and pads the ends of a docstring.
_IN_DOCSTRING = re.compile(rf'{HIDDEN}|\\|"(?="|\Z)|\A[\s"]|\s\Z')
_IN_QUOTE = re.compile(rf"{HIDDEN}|\\|{_DIRECTIVE}")
# A comment's last `" (` is what parts the quote from its chapter.
_IN_CHAPTER = re.compile(rf'{_IN_QUOTE.pattern}|(?<=" )\(')

_SHORT_ESCAPES = {"\\": r"\\", "\n": r"\n", "\r": r"\r", "\t": r"\t"}
_ESCAPE = re.compile(r"\\(?:[\\nrt]|x[0-9a-f]{2}|u[0-9a-f]{4}|U000[0-9a-f]{5})")
_EXAMPLE = re.compile(r'#\s*"(?P<text>.*)"(?: \((?P<chapter>.+)\))?')


def string_literal(text: str) -> str:
    """Return a one-line string literal of the text."""
    body = _IN_STRING.sub(lambda m: r"\"" if m[0] == '"' else _escape(m), text)
    return f'"{body}"'


def docstring(text: str) -> str:
    """Return a one-line docstring of the text, which black leaves as it is."""
    return f'"""{_IN_DOCSTRING.sub(_escape, text)}"""'


def example_comment(quote: Quote) -> str:
    """Return the one-line comment that shows a quote."""
    comment = f'# "{_IN_QUOTE.sub(_escape, quote.text)}"'
    if quote.chapter:
        comment += f" ({_IN_CHAPTER.sub(_escape, quote.chapter)})"
    return comment


def read_example(comment: str) -> Quote | None:
    """Return the quote that a comment shows, or None for any other comment."""
    comment = comment.rstrip()
    match = _EXAMPLE.fullmatch(comment) if comment.endswith(('"', ")")) else None
    if match is None:
        return None
    return Quote(_unescape(match["text"]), _unescape(match["chapter"] or ""))


def _escape(match: re.Match[str]) -> str:
    point = ord(match[0])
    if point <= 0xFF:
        return _SHORT_ESCAPES.get(match[0], rf"\x{point:02x}")
    return rf"\u{point:04x}" if point <= 0xFFFF else rf"\U{point:08x}"


def _unescape(text: str) -> str:
    return _ESCAPE.sub(lambda m: m[0].encode().decode("unicode_escape"), text)
