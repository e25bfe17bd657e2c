"""A Ren'Py file as statements, each of which may run over several lines."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from storyc.errors import StorycError
from storyc.story.readers.flow import check_nesting
from storyc.story.source import Source

_TOKEN = re.compile(
    r"""
      (?P<code>[^"'`\#\\\n()\[\]{}]++)
    | (?P<triple>\"\"\"|'''|```)(?P<long>(?:\\.|(?!(?P=triple))[^\\])*+)(?P=triple)
    | (?P<quote>["'`])(?P<short>(?:[^"'`\\]++|\\.|(?!(?P=quote))["'`])*+)(?P=quote)
    | \#[^\n]*+ | \\\n | (?P<mark>.)
    """,
    re.VERBOSE | re.DOTALL,
)


@dataclass(frozen=True, slots=True)
class String:
    """A quoted string, with its escapes and tags still in it."""

    text: str
    number: int
    triple: bool


@dataclass(frozen=True, slots=True)
class RenpyStatement:
    """A statement without its comments."""

    number: int
    indent: int
    code: str
    """Each string in it is replaced by its index in quotes: `e "0" with fade`."""
    strings: tuple[String, ...]

    def string(self, quoted: str) -> String:
        """Return the string that a quoted index stands for."""
        return self.strings[int(quoted.strip('"'))]

    def python(self, code: str) -> str:
        """Return some of its code with the strings put back, and no `store.`."""
        code = re.sub(r"(?<![\w.])(?:renpy\.)?store\.", "", code)
        return re.sub(r'"\d+"', lambda index: repr(self.string(index[0]).text), code)


def statements(source: Source) -> Iterator[RenpyStatement]:
    """Yield the file's statements in order."""
    code: list[str] = []
    strings: list[String] = []
    brackets: list[int] = []
    number = first = 1
    for token in _TOKEN.finditer(source.text.replace("\ufeff", "") + "\n\n"):
        mark = token["mark"]
        if token["triple"] or token["quote"]:
            code.append(f'"{len(strings)}"')
            text = token["long"] or token["short"] or ""
            strings.append(String(text, number, bool(token["triple"])))
        elif mark == "\n" and not brackets:
            whole = "".join(code).expandtabs()
            if words := whole.split():
                indent = len(whole) - len(whole.lstrip())
                yield RenpyStatement(first, indent, " ".join(words), tuple(strings))
            code, strings, first = [], [], number + 1
        elif mark and mark in "\"'`":
            raise StorycError(
                f"{source.file}:{first}: a string is never closed. Add the missing "
                f"{mark}, here or on a line above."
            )
        else:
            code.append(token["code"] or mark or " ")
            if mark and mark in "([{":
                brackets.append(number)
                check_nesting(len(brackets), source, number)
            elif mark and mark in ")]}" and brackets:
                brackets.pop()
        number += token[0].count("\n")
    if brackets:
        raise StorycError(
            f"{source.file}:{brackets[0]}: a bracket is never closed. Close it."
        )
