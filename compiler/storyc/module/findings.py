"""What a check can find, and how it is told."""

from __future__ import annotations

import re
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

import libcst as cst

from storyc.module.read import ModuleFile
from storyc.module.text import Splice

# Enough of a statement to recognise it by.
_LONGEST_QUOTE = 120


class Flaw(StrEnum):
    """The codes. Modules name them in comments, so none may ever be renamed."""

    LUMPED_ANSWERS = "lumped-answers"
    REPEATED = "repeated"
    UNREACHABLE = "unreachable"
    WRONG_ANSWER = "wrong-answer"
    STALE_NONE_ARM = "stale-none-arm"
    MISSING_RETURN = "missing-return"
    BAD_STATEMENT = "bad-statement"
    BAD_SIGNATURE = "bad-signature"
    UNUSED_SECTION = "unused-section"
    UNDEFINED_NAME = "undefined-name"
    CONFLICT_MARKER = "conflict-marker"
    UNREACHABLE_STATE = "unreachable-state"
    UNKNOWN_STATE = "unknown-state"
    MISSING_TURN = "missing-turn"
    BAD_CHANCE = "bad-chance"
    BAD_CHAPTERS = "bad-chapters"
    UNKNOWN_VARIABLE = "unknown-variable"
    WRONG_KIND = "wrong-kind"
    ASKED_VARIABLE = "asked-variable"
    NEVER_FIRES = "never-fires"
    ALWAYS_FIRES = "always-fires"
    CONTRADICTED = "contradicted"
    SYNTAX_ERROR = "syntax-error"
    NEWER_FORMAT = "newer-format"
    NOT_A_MODULE = "not-a-module"
    BROKEN_SIDECAR = "broken-sidecar"
    UNREADABLE = "unreadable"
    NOT_FIXED = "not-fixed"
    NOT_IN_STORY = "not-in-story"


_ERRORS = frozenset(
    {
        Flaw.SYNTAX_ERROR,
        Flaw.NEWER_FORMAT,
        Flaw.NOT_A_MODULE,
        Flaw.BROKEN_SIDECAR,
        Flaw.UNREADABLE,
        Flaw.NOT_FIXED,
        Flaw.NOT_IN_STORY,
    }
)


@dataclass(frozen=True)
class Fix(Splice):
    """A change that mends a finding."""

    done: str = ""
    """What it did, as a sentence."""


@dataclass(frozen=True)
class Finding:
    """One problem, at a line and a column that count from 1."""

    path: Path
    line: int
    column: int
    code: Flaw
    message: str
    fix: Fix | None = None

    @property
    def is_error(self) -> bool:
        """Whether it kept storyc from doing what was asked."""
        return self.code in _ERRORS

    @property
    def place(self) -> str:
        return f"{self.path}:{self.line}:{self.column}"

    def __str__(self) -> str:
        return f"{self.place}: {self.code}: {self.message}"


def finding_at(
    module: ModuleFile,
    node: cst.CSTNode,
    code: Flaw,
    message: str,
    fix: Fix | None = None,
) -> Finding:
    """Return a finding at the start of a node."""
    # A quoted sentence brings its own full stop.
    message = re.sub(r'(?<=[.?!]")\.(?= )', "", message)
    return Finding(module.path, *module.place(node), code, message, fix)


def quoted(text: str) -> str:
    """Quote a writer's words on one line."""
    words = " ".join(text.split())
    if len(words) > _LONGEST_QUOTE:
        words = f"{words[:_LONGEST_QUOTE]}..."
    return f'"{words}"'
