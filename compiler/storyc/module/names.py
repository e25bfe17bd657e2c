"""The one place that turns a writer's words into Python identifiers."""

from __future__ import annotations

import builtins
import keyword
import re
import unicodedata
import zlib
from collections.abc import Container

from storyc.guards import CERTAIN, Question, Variable

ENTRY = "parse_by_scene"
NEXT_STATE = "next_state"
CHECK = Question.function
VARIABLE = Variable.function
TAKES_TURN = "takes_turn"
EXCHANGE = "exchange"
EXCHANGE_ALIAS = "storyc_exchange"
"""What it is imported as, in a module whose writer has an `exchange` of their own."""
EXCHANGE_NAMES = (EXCHANGE, EXCHANGE_ALIAS)
RUNTIME_NAMES = (CHECK, *CERTAIN, TAKES_TURN, *EXCHANGE_NAMES)

# Four bytes a letter still leaves a file name well under the usual 255 bytes.
MAX_NAME_LENGTH = 40
# Enough to tell questions apart, and short enough for `if name is True:`.
QUESTION_WORDS = 3

_RESERVED = frozenset(
    {ENTRY, NEXT_STATE, *RUNTIME_NAMES, "scene", "statements"}
    | {*keyword.kwlist, *dir(builtins)}
    # Builtins only when `site` is loaded; names must not depend on that.
    | {"copyright", "credits", "exit", "help", "license", "quit"}
    # ruff refuses the first as ambiguous, and mypy acts on calls of the others.
    | {"l", "reveal_locals", "reveal_type"}
)
_FILLER = re.compile(
    "a|an|the|is|are|was|were|be|been|being|has|have|had|do|does|did|just|someone"
    "|somebody|anyone|something|there|this|that|it|to|of|in|on|at|for|with|and|or|scene"
)


def module_filename(name: str) -> str:
    """Return the importable file name of a character's module."""
    stem = "_".join(_words(name) or [f"u{ord(sign):x}" for sign in name])
    if len(stem) > MAX_NAME_LENGTH:
        stem = f"{_shorten(stem)}_{zlib.crc32(stem.encode()):08x}"
    return f"character_{stem}.py"


def function_name(topic: str, taken: Container[str]) -> str:
    """Name a section's function from its topic."""
    return _identifier(_words(topic), "section", taken)


def variable_name(question: Question, character: str, taken: Container[str]) -> str:
    """Name an answer's variable from its question's label, or its main words."""
    words = _words(question.label)
    if not words:
        own = _words(character)
        words = [
            word
            for word in _words(re.sub(r"['’]s\b", "", question.text))
            if word not in own and not _FILLER.fullmatch(word)
        ][:QUESTION_WORDS]
    return _identifier(words, "answer", taken)


def words_of(identifier: str) -> str:
    """Return the words that an identifier stands for."""
    return identifier.replace("_", " ").strip()


def as_python_reads(identifier: str) -> str:
    """Return the one spelling that Python gives to all forms of an identifier."""
    return unicodedata.normalize("NFKC", identifier)


def _identifier(words: list[str], kind: str, taken: Container[str]) -> str:
    stem = _shorten("_".join(words)) or kind
    if not stem.isidentifier():
        stem = f"{kind}_{stem}"
    if stem in _RESERVED:
        stem = f"{stem}_{kind}"
    name, number = stem, 1
    while name in taken:
        number += 1
        name = f"{stem}_{number}"
    return name


def _shorten(stem: str) -> str:
    if len(stem) <= MAX_NAME_LENGTH:
        return stem
    return stem[:MAX_NAME_LENGTH].rsplit("_", 1)[0]


def _words(text: str) -> list[str]:
    """Split text into lower-case runs of what an identifier may hold."""
    letters = unicodedata.normalize("NFKD", text).casefold()
    # Accents and apostrophes go, so that a Latin name can be typed on any keyboard.
    letters = re.sub("(?<=[a-z])[\u0300-\u036f]+|['’]", "", letters)
    kept = "".join(letter if _is_letter(letter) else " " for letter in letters)
    return as_python_reads(kept).split()


def _is_letter(sign: str) -> bool:
    # Unicode 3.2 is the one table that every Python carries, so a name is the same
    # whichever Python compiles it, and valid on the oldest that runs it.
    category = unicodedata.ucd_3_2_0.category(sign)
    return category[0] in "LMN" and f"_{sign}".isidentifier()
