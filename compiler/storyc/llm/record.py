"""A text file of a model's replies, from which anyone can compile with no key."""

from __future__ import annotations

import json
from collections.abc import Mapping
from pathlib import Path

from storyc.errors import StorycError
from storyc.llm.batch import read_replies
from storyc.llm.replies import Reply
from storyc.saving import replace_file
from storyc.story.readers.tidy import as_json


class Record:
    """Rows as in a batch's replies, sorted, so that two branches' merge cleanly."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.replies: dict[str, Reply] = {}
        if path.exists():
            # It is rewritten, which would lose a row that was passed over.
            self.replies = dict(read_replies(path, _refuse))

    def add(self, new: Mapping[str, object]) -> None:
        """Keep what these replies said, each by its custom_id."""
        if not new:
            return
        self.replies |= {
            name: Reply(x if isinstance(x, str) else json.dumps(x), "stop", False, 0, 0)
            for name, x in new.items()
        }
        rows = (_row(name, self.replies[name].text) for name in sorted(self.replies))
        self._path.parent.mkdir(parents=True, exist_ok=True)
        replace_file(self._path, "".join(rows).encode())


def _refuse(where: str) -> None:
    raise StorycError(f"{where}: not a recorded reply. Mend that row, or delete it.")


def _row(name: str, text: str) -> str:
    try:
        content = json.loads(text) if text.startswith("{") else text
    except (ValueError, RecursionError):
        content = text
    return as_json({"custom_id": name, "content": content}) + "\n"
