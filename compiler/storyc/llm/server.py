"""Which model to ask, where it is, and whether that place may see the key."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from storyc.errors import StorycError
from storyc.llm.batch import Batch

HOSTED = "https://api.openai.com/v1"
# Each request under way takes a thread and a connection.
_MAX_CONCURRENCY = 256
# A day: longer than any reply takes, and short enough for a socket's clock.
_MAX_TIMEOUT_SECONDS = 86_400
# A shorter key is a placeholder such as "anything", which a story may also say. A
# piece of a real key that is this long does not turn up by chance.
_SECRET_LENGTH = 12


@dataclass(frozen=True)
class Server:
    """A model on an OpenAI-compatible server, and the limits on asking it."""

    model: str
    base_url: str | None = None
    concurrency: int = 4
    timeout: float = 120.0
    context: int | None = None
    max_requests: int | None = None
    max_tokens: int | None = None
    batch: str | Path | Batch | None = None
    """A folder to which requests are written, in place of being sent."""

    def __post_init__(self) -> None:
        if isinstance(self.batch, str | Path):
            # A judge made from this server with `replace` then shares its rounds.
            object.__setattr__(self, "batch", Batch(self.batch))
        if not self.model.strip() or not self.model.isprintable():
            raise StorycError("--model: not a name. Give one that the server knows.")
        if not 1 <= self.concurrency <= _MAX_CONCURRENCY:
            raise StorycError(
                f"--concurrency: out of range. Give 1 to {_MAX_CONCURRENCY}."
            )
        if not 0 < self.timeout <= _MAX_TIMEOUT_SECONDS:
            raise StorycError(
                f"--timeout: out of range. Give up to {_MAX_TIMEOUT_SECONDS} seconds."
            )
        if self.context is not None and self.context < 1:
            raise StorycError("--context: out of range. Give a number above 0.")
        for unit, most in ("requests", self.max_requests), ("tokens", self.max_tokens):
            if most is not None and most < 0:
                raise StorycError(f"--max-{unit}: out of range. Give 0 or more.")
        if self.base_url is not None:
            _checked(self.base_url, "--base-url")


@dataclass(frozen=True)
class Address:
    """Where requests go. `key` is the user's, and is sent only if `trusted`."""

    url: str
    trusted: bool
    key: str = field(repr=False)

    @property
    def is_local(self) -> bool:
        return urlsplit(self.url).hostname in ("localhost", "127.0.0.1", "::1")

    def hide_in_reply(self, text: str) -> str:
        """Blank out the key, and any long piece of it."""
        starts = range(len(self.key) - _SECRET_LENGTH + 1)
        if not starts:
            return text
        pieces = [self.key, *(self.key[i : i + _SECRET_LENGTH] for i in starts)]
        return re.sub(rf"(?:{'|'.join(map(re.escape, pieces))})[\w-]*", "[key]", text)

    def hide_in_error(self, text: str) -> str:
        """Blank out the key, however short it is."""
        if self.key:
            text = re.sub(rf"(?<!\w){re.escape(self.key)}(?!\w)", "[key]", text)
        return self.hide_in_reply(text)


def address_of(server: Server) -> Address:
    """Find the server. The key belongs to the one that the environment names."""
    home = os.environ.get("OPENAI_BASE_URL", "").strip().rstrip("/") or HOSTED
    url = _checked(server.base_url or home, "OPENAI_BASE_URL")
    key = os.environ.get("OPENAI_API_KEY", "").strip()
    if url == HOSTED and not key:
        raise StorycError(
            f"{url}: no key. Set OPENAI_API_KEY, or name a server of your own with "
            "--base-url."
        )
    if url == home and not (key.isascii() and key.isprintable()):
        raise StorycError(
            "OPENAI_API_KEY: holds a character that no key has. Copy it again."
        )
    return Address(url, url == home, key)


def _checked(url: str, source: str) -> str:
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.port != 0
        usable = usable and bool(parts.hostname)
    except ValueError:
        usable = False
    # The URL is not repeated here, since it may hold a password.
    if not usable or not url.isprintable() or re.search(r"[@?#\s]", url):
        raise StorycError(
            f"{source}: not a server's address. Write it like "
            "http://localhost:8080/v1, with no password or query."
        )
    return url.rstrip("/")
