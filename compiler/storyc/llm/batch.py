"""Batch files: requests written for someone else to send, and their replies."""

from __future__ import annotations

import json
import logging
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, TypeVar

from storyc.errors import StorycError, Waiting
from storyc.llm.prompts import Prompt
from storyc.llm.replies import Reply, field_at, reply_in
from storyc.saving import replace_file

T = TypeVar("T")

REQUESTS = "requests.jsonl"
# The most that OpenAI's Batch API takes in one file.
_MOST_REQUESTS = 50_000
_MAX_FILE_MB = 200
_LOG = logging.getLogger("storyc")


class Batch:
    """A folder of requests and replies, shared by all the chats of one command."""

    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder)
        self._replies: dict[str, list[Reply]] = {}
        self._asked: set[str] = set()
        self._waiting: dict[str, str] = {}

    def open(self) -> None:
        """Read the replies that there are now."""
        if self.folder.exists() and not self.folder.is_dir():
            raise StorycError(f"--batch {self.folder}: not a folder. Name one.")
        self._replies, self._asked, self._waiting = {}, set(), {}
        for path in sorted(self.folder.glob("replies*.jsonl")):
            # The same reply in a later file is another try, and tries are counted.
            for name, reply in dict.fromkeys(read_replies(path, _pass_over)):
                self._replies.setdefault(name, []).append(reply)

    def replies_to(self, name: str) -> list[Reply]:
        """Return the replies to one request, in the order of their files."""
        self._asked.add(name)
        return self._replies.get(name, [])

    def wait_for(self, model: str, prompts: Mapping[str, Prompt]) -> Waiting:
        """Add these to the round's requests, and return what stops the command."""
        for name, prompt in prompts.items():
            self._waiting[name] = json.dumps(_request(name, model, prompt))
        rows = list(self._waiting.values())[:_MOST_REQUESTS]
        self.folder.mkdir(parents=True, exist_ok=True)
        path = self.folder / REQUESTS
        replace_file(path, "".join(f"{row}\n" for row in rows).encode())
        return Waiting(
            f"{len(rows):,} request{' waits' if len(rows) == 1 else 's wait'} in "
            f"{path}. Put the replies in {self.folder / 'replies-N.jsonl'}, as the "
            'Batch API gives them or as {"custom_id": ..., "content": ...} rows, and '
            "run the same command again."
        )

    def close(self) -> None:
        """Say which replies were not used, and leave no request that is answered."""
        if self._asked and (unknown := sorted(self._replies.keys() - self._asked)):
            _LOG.warning(
                "%s: passed over %d of the replies, such as %.60a, which answer no "
                "request of this run. Their custom_id is wrong, or the story or an "
                "option has changed since they were asked for.",
                self.folder,
                len(unknown),
                unknown[0],
            )
        if self._asked and not self._waiting and (self.folder / REQUESTS).exists():
            replace_file(self.folder / REQUESTS, b"")


def together(jobs: Iterable[Callable[[], T]]) -> list[T]:
    """Run jobs that do not need each other, so that their requests share a round."""
    results, waiting = [], None
    for job in jobs:
        try:
            results.append(job())
        except Waiting as more:
            waiting = more
    if waiting:
        raise waiting
    return results


def read_replies(
    path: Path, broken: Callable[[str], None]
) -> Iterator[tuple[str, Reply]]:
    """Yield each reply of a file with its custom_id, and report each broken row."""
    if path.stat().st_size > _MAX_FILE_MB * 2**20:
        raise StorycError(f"{path}: larger than {_MAX_FILE_MB} MB. Split it.")
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    if "\0" in text:
        raise StorycError(f"{path}:1: not UTF-8 text. Save it as UTF-8.")
    for number, line in enumerate(text.split("\n"), start=1):
        try:
            row = json.loads(line)
        except (ValueError, RecursionError):
            row = None
        if isinstance(name := field_at(row, "custom_id"), str):
            yield name.strip(), _reply(row)
        elif line.strip() and not line.startswith("```"):
            broken(f"{path}:{number}")


def _pass_over(where: str) -> None:
    _LOG.warning(
        "%s: passed over, since it is not one JSON object with a custom_id. Mend it, "
        "or answer that request again.",
        where,
    )


def _reply(row: dict[str, Any]) -> Reply:
    content = row.get("content")
    if isinstance(content, dict | list):
        # An assistant that is asked for JSON will often not put it in a string.
        content = json.dumps(content)
    plain = {"choices": [{"message": {"content": content}}]}
    failed = Reply("", "error", False, 0, 0)
    body = (field_at(row, "response", "body") or row) if content is None else plain
    return reply_in(body) or failed


def _request(name: str, model: str, prompt: Prompt) -> dict[str, object]:
    # A refused field cannot be dropped and tried again here, so there is no
    # temperature, which reasoning models refuse.
    body: dict[str, object] = {
        "model": model,
        "messages": prompt.messages,
        "max_completion_tokens": prompt.max_tokens,
    }
    if prompt.draw:
        body["seed"] = prompt.draw
    if prompt.schema is not None:
        body["response_format"] = prompt.response_format
    return {
        "custom_id": name,
        "method": "POST",
        "url": "/v1/chat/completions",
        "body": body,
    }
