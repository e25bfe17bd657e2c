"""Putting new names in place of old ones, in a sentence and in a module's source."""

from __future__ import annotations

import io
import re
import tokenize
import warnings
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from functools import partial

import black
import libcst as cst
from black.parsing import InvalidInput

from storyc.module import literals
from storyc.module.emit import emit
from storyc.module.parse import parse_module
from storyc.story.storyline import Storyline
from storyc.tree import Character, Quote

_QUOTED = re.compile(r'("[^"]+"|“[^“”]+”)')


def swapper(
    names: Mapping[str, str], spared: Iterable[str] = ()
) -> Callable[[str], str]:
    """Return what replaces whole names, but not inside the `spared` ones."""
    every = {name: name for name in spared} | dict(names)
    either = "|".join(map(re.escape, sorted(every, key=len, reverse=True)))
    # Chinese, Japanese and Thai put no space around a name.
    letter = r"[^\W\u0e00-\u0e7f\u3040-\u9fff]"
    pattern = re.compile(rf"(?<!{letter})(?:{either})(?!{letter})")
    return partial(pattern.sub, lambda found: every[found[0]])


class Renamer:
    """Renames in any text, but for the words that the story still has as they were.

    An alias changes who speaks, and not what is said: a quote must stay true.
    """

    def __init__(
        self, names: Mapping[str, str], story: Storyline, fixed: Collection[str]
    ) -> None:
        """`fixed` are the game's own words: its variables and its saved states."""
        self.names, self._fixed = names, fixed
        self._swap = swapper(names, story.cast())
        texts = dict.fromkeys(x for a in story.actions for x in (a.text, a.chapter))
        told = (text for text in texts if any(old in text for old in names))
        self._told = "\n".join(" ".join(text.split()) for text in told)

    def __call__(self, text: str) -> str:
        if text in self._fixed:
            return text
        return self.names.get(text) or "\n".join(map(self._line, text.split("\n")))

    def quoted(self, words: str) -> str:
        """Return words of the story as they stand in it now."""
        return words if words.strip('"“”… ') in self._told else self._swap(words)

    def _line(self, line: str) -> str:
        speaker, colon, speech = line.partition(": ")
        if line.strip("… ") in self._told:
            return line
        if colon and speech.strip("… ") in self._told:
            return self._swap(speaker) + colon + speech
        parts = enumerate(_QUOTED.split(line))
        return "".join((self.quoted if at % 2 else self._swap)(x) for at, x in parts)


def renamed_source(
    source: bytes, rename: Renamer, before: Character, after: Character
) -> bytes:
    """Return a module with new names in its strings, comments and identifiers."""
    old, new = emit(before), emit(after)
    for end in ("\n", "\r\n"):
        if source == old.replace("\n", end).encode():
            return new.replace("\n", end).encode()
    syntax = parse_module(source).syntax
    pairs = set(zip(_identifiers(old), _identifiers(new), strict=False))
    used = set(_identifiers(syntax.code))
    # Of two that would get one name, or one that would get two, each keeps its own.
    olds, news = [a for a, _ in pairs], [b for _, b in pairs]
    identifiers = {
        a: b for a, b in pairs if b not in used and olds.count(a) == news.count(b) == 1
    }
    with warnings.catch_warnings(action="ignore"):
        code = syntax.visit(_Renaming(rename, identifiers)).code
        with suppress(InvalidInput):
            if black.format_str(syntax.code, mode=black.Mode()) == syntax.code:
                code = black.format_str(code, mode=black.Mode())
    return code.encode(syntax.encoding, "backslashreplace")


def _identifiers(source: str) -> list[str]:
    tokens = tokenize.generate_tokens(io.StringIO(source, None).readline)
    return [token.string for token in tokens if token.type == tokenize.NAME]


class _Renaming(cst.CSTTransformer):
    def __init__(self, rename: Renamer, identifiers: Mapping[str, str]) -> None:
        super().__init__()
        self._rename, self._identifiers = rename, identifiers

    def leave_Name(self, original_node: cst.Name, updated_node: cst.Name) -> cst.Name:
        name = updated_node.value
        return updated_node.with_changes(value=self._identifiers.get(name, name))

    def leave_Comment(
        self, original_node: cst.Comment, updated_node: cst.Comment
    ) -> cst.Comment:
        if quote := literals.read_example(updated_node.value):
            new = Quote(self._rename(quote.text), self._rename(quote.chapter))
            if new == quote:
                return updated_node
            return cst.Comment(literals.example_comment(new))
        text = self._rename(updated_node.value)
        return cst.Comment(text) if text.expandtabs().isprintable() else updated_node

    def leave_SimpleString(
        self, original_node: cst.SimpleString, updated_node: cst.SimpleString
    ) -> cst.SimpleString:
        node, text = updated_node, updated_node.evaluated_value
        if not isinstance(text, str) or (new := self._rename(text)) == text:
            return node
        # The writer's quotes and line breaks stay, if the new name needs no escape.
        with suppress(SyntaxError, ValueError, cst.CSTValidationError):
            raw = self._rename(node.raw_value)
            same = node.with_changes(value=node.prefix + node.quote + raw + node.quote)
            if same.evaluated_value == new:
                return same
        return node.with_changes(value=literals.string_literal(new))
