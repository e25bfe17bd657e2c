"""The record of what teachers have answered, kept for distilling."""

from __future__ import annotations

import json
from collections.abc import Iterable
from dataclasses import astuple, dataclass

from storyc.cache import Cache
from storyc.nlp.statements import Verdict
from storyc.tree import Answer

SCENES = "scenes"
ACTIONS = "actions"
ANSWERS: dict[str, Answer] = {"yes": True, "no": False, "unknown": None}
VERDICTS = {
    "yes": Verdict.SUPPORTS,
    "no": Verdict.CONTRADICTS,
    "unknown": Verdict.UNRELATED,
}
WORDS = tuple(ANSWERS)


@dataclass(frozen=True, order=True)
class Lesson:
    """One answer by a teacher."""

    teacher: str
    kind: str
    asked: str
    """The question or the statement."""
    text: str
    """The scene or the action."""
    name: str
    """Whose action it is. A scene has none."""
    word: str


class Lessons(Cache):
    """A cache that can also be listed."""

    def __init__(self) -> None:
        super().__init__("lessons", "1")

    def record(self, lessons: Iterable[Lesson]) -> None:
        """Keep these, each in place of the teacher's earlier answer to its case."""
        rows = map(astuple, lessons)
        self.put({json.dumps(row[:-1]): json.dumps(row).encode() for row in rows})

    def recorded(self) -> list[Lesson]:
        """Return them all, in an order that does not depend on when they came."""
        with self._open() as database:
            rows = database.execute("SELECT value FROM entries").fetchall()
        return sorted(Lesson(*json.loads(value)) for (value,) in rows)
