"""From a `.scenes` file to its tests."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from storyc.errors import StorycError
from storyc.guards import Answer
from storyc.review.scene_tests.wording import folded, sentence
from storyc.review.turns import read_setting
from storyc.variables import Value

# Thousands of tests.
MAX_FILE_BYTES = 1_000_000
# A file of another kind is wrong on every line.
MAX_PROBLEMS_SHOWN = 10

ANSWER_WORDS: Mapping[Answer, str] = {True: "yes", False: "no", None: "unsure"}
EVERYTHING_ELSE = "everything else"

_TITLE, _SCENE, _VARIABLE = "==", ">", "variable"
_ANSWER_KEYS = {f"answer {word}": answer for answer, word in ANSWER_WORDS.items()}
_TURN_KEYS = ("state", "chapter", "seed", "to")
_KEYS = {
    _VARIABLE,
    "modules",
    "character",
    "must",
    "must not",
    *_ANSWER_KEYS,
    *_TURN_KEYS,
}


@dataclass(frozen=True)
class Entry:
    """One line of the file: its key, and what follows the key."""

    line: int
    key: str
    text: str


@dataclass(frozen=True)
class SceneTest:
    """One scene, and what a character's module must and must not say of it."""

    file: Path
    line: int
    title: str
    character: Entry
    modules: Path | None
    scene: str
    must: tuple[Entry, ...]
    must_not: tuple[Entry, ...]
    fixed: Mapping[str, tuple[Entry, Answer]]
    """Fixed answers, by the `sentence` of the question or EVERYTHING_ELSE."""
    state: str | None = None
    chapter: int | None = None
    seed: int | None = None
    to: str | None = None
    variables: Mapping[str, Value] = field(default_factory=dict)


Problem = tuple[int, str]


def read_tests(file: Path) -> list[SceneTest]:
    """Return the tests of a file, or raise with all that is wrong in it."""
    groups: list[list[Entry]] = [[]]
    problems: list[Problem] = []
    for number, row in enumerate(_text_of(file).split("\n"), 1):
        row = row.strip()
        if not row or row.startswith("#"):
            continue
        entry = _entry(number, row)
        if mistake := _mistake_in(entry):
            problems.append((number, mistake))
        elif entry.key == _TITLE:
            groups.append([entry])
        else:
            groups[-1].append(entry)
    head, *bodies = groups
    # A line that could not be read would be reported again as a missing one.
    _refuse(file, problems or sorted(_file_problems(head, bodies)))
    return [_test(file, head, body) for body in bodies]


def _text_of(file: Path) -> str:
    try:
        with file.open("rb") as stream:
            data = stream.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise StorycError(
            f"{file}: cannot be read ({error.strerror}). Check the path and its "
            "permissions."
        ) from None
    if len(data) > MAX_FILE_BYTES:
        raise StorycError(f"{file}: over {MAX_FILE_BYTES:,} bytes. Split it.")
    if b"\0" in data:
        line = data.count(b"\n", 0, data.index(b"\0")) + 1
        raise StorycError(f"{file}:{line}: not UTF-8 text (a NUL). Save it as UTF-8.")
    try:
        return re.sub("\r\n?", "\n", data.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise StorycError(f"{file}:{line}: not UTF-8 text. Save it as UTF-8.") from None


def _entry(number: int, row: str) -> Entry:
    if row.startswith(_TITLE):
        return Entry(number, _TITLE, row.strip("=").strip())
    if row.startswith(_SCENE):
        return Entry(number, _SCENE, row.removeprefix(_SCENE).strip())
    key, *text = re.split("[:：]", row, maxsplit=1)
    return Entry(number, folded(key) if text else "", "".join(text).strip())


def _mistake_in(entry: Entry) -> str | None:
    if entry.key not in {_TITLE, _SCENE, *_KEYS}:
        return (
            'this line is not understood. Start a line of the scene with ">", a title '
            'with "==", and any other with "Character:", "Must:", "Must not:", '
            '"Answer yes:", "Answer no:", "Answer unsure:", "State:", "Chapter:", '
            '"Seed:", "Variable:", "To:" or "Modules:".'
        )
    if not entry.text and entry.key != _SCENE:
        start = entry.key if entry.key == _TITLE else f"{entry.key.capitalize()}:"
        return f'nothing follows "{start}". Write the rest on the same line.'
    if entry.key in ("chapter", "seed") and not re.fullmatch("[0-9]{1,18}", entry.text):
        return f'write a whole number after "{entry.key.capitalize()}:".'
    if entry.key == _VARIABLE:
        try:
            read_setting(entry.text)
        except ValueError as error:
            return str(error)
    return None


def _file_problems(head: list[Entry], bodies: list[list[Entry]]) -> Iterator[Problem]:
    if not bodies:
        yield 1, 'the file holds no tests. Start one with "== Its title".'
        return
    for entry in head:
        if entry.key not in ("character", "modules"):
            yield entry.line, 'this belongs to no test. Put "== A title" above it.'
    named = _having(head, "character")
    yield from _repeats(named, "the character")
    yield from _repeats(_having(head, "modules"), "the folder of modules")
    titles: dict[str, list[Entry]] = {}
    for title, *body in bodies:
        titles.setdefault(folded(title.text), []).append(title)
        yield from _test_problems(title, body)
        if not named and not _having(body, "character"):
            yield title.line, 'whose test is this? Put "Character: Name" under it.'
    for same in titles.values():
        yield from _repeats(same, "this title")


def _test_problems(title: Entry, body: list[Entry]) -> Iterator[Problem]:
    expected = _having(body, "must", "must not")
    answers = _having(body, *_ANSWER_KEYS)
    if not expected:
        yield title.line, 'this test expects nothing. Add "Must:" or "Must not:".'
    for key in _TURN_KEYS:
        yield from _repeats(_having(body, key), "this" if key == "to" else f"the {key}")
    names: dict[str, list[Entry]] = {}
    for entry in _having(body, _VARIABLE):
        names.setdefault(read_setting(entry.text)[0], []).append(entry)
    for same in names.values():
        yield from _repeats(same, "this variable")
    given = _having(body, _SCENE, _VARIABLE, *_TURN_KEYS)
    if not answers and not any(entry.text for entry in given):
        yield title.line, 'this test has no scene. Add lines that start with ">".'
    for entry in body:
        if entry.key == "modules":
            yield entry.line, '"Modules:" is for the whole file. Move it to the top.'
        # Lower down, it is most likely meant for the tests that follow.
        elif entry.key == "character" and entry is not body[0]:
            yield entry.line, 'put "Character:" right under its test\'s title, once.'
        elif entry.key == _SCENE and expected and entry.line > expected[0].line:
            yield entry.line, (
                "the scene goes on below what is expected of it. Move this line up, "
                'or start a new test with "== Its title".'
            )
    questions: dict[str, list[Entry]] = {}
    for entry in answers:
        questions.setdefault(sentence(entry.text), []).append(entry)
    for same in questions.values():
        yield from _repeats(same, "this question's answer")


def _repeats(same: list[Entry], what: str) -> Iterator[Problem]:
    for entry in same[1:]:
        yield entry.line, f"{what} is already on line {same[0].line}. Keep only one."


def _refuse(file: Path, problems: list[Problem]) -> None:
    shown = [f"{file}:{line}: {what}" for line, what in problems[:MAX_PROBLEMS_SHOWN]]
    if more := len(problems) - len(shown):
        shown.append(f"{file}: and {more} more.")
    if shown:
        raise StorycError("\n".join(shown))


def _having(entries: list[Entry], *keys: str) -> list[Entry]:
    return [entry for entry in entries if entry.key in keys]


def _test(file: Path, head: list[Entry], body: list[Entry]) -> SceneTest:
    # The file is shared by a team, so a path typed on Windows must work everywhere.
    folders = [entry.text.replace("\\", "/") for entry in _having(head, "modules")]
    turn = {entry.key: entry.text for entry in _having(body, *_TURN_KEYS)}
    return SceneTest(
        file=file,
        line=body[0].line,
        title=body[0].text,
        character=_having(body + head, "character")[0],
        modules=file.parent / folders[0] if folders else None,
        scene="\n".join(entry.text for entry in _having(body, _SCENE) if entry.text),
        must=tuple(_having(body, "must")),
        must_not=tuple(_having(body, "must not")),
        fixed={
            sentence(entry.text): (entry, _ANSWER_KEYS[entry.key])
            for entry in _having(body, *_ANSWER_KEYS)
        },
        state=turn.get("state"),
        chapter=int(turn["chapter"]) if "chapter" in turn else None,
        seed=int(turn["seed"]) if "seed" in turn else None,
        to=turn.get("to"),
        variables=dict(read_setting(x.text) for x in _having(body, _VARIABLE)),
    )
