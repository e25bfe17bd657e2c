"""What a failed request means: wait and repeat it, or tell the user the way out."""

from __future__ import annotations

import re
import time
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime

from storyc.llm.replies import field_at
from storyc.llm.server import Address
from storyc_runtime.transport import error_in

# With waits that double, five tries outlast a restart, and eight a limit by the minute.
_TRIES = 5
_RATE_LIMIT_TRIES = 8
# Each costs the whole time-out, and may be charged for.
_TIMEOUT_TRIES = 2
# Enough for a server's sentence, too little for a proxy's page.
_MESSAGE_LENGTH = 300
_TOO_LONG = re.compile(
    r"context[ _](length|size|window)|prompt is too long|maximum model length", re.I
)
LONGER_CONTEXT = (
    "Give the server a longer context (--ctx-size, OLLAMA_CONTEXT_LENGTH), and say "
    "how long it is with --context."
)
_CHECK_URL = "Check that the server runs there, and that the URL ends as it asks (/v1)."


@dataclass(frozen=True)
class ServerFault:
    """A failure. `complaint` is all that the server said against the request's form."""

    what: str
    way_out: str
    tries: int = 1
    wait: float | None = None
    complaint: str = ""


UNREACHABLE = ServerFault("the connection failed or was dropped", _CHECK_URL, _TRIES)
TIMED_OUT = ServerFault(
    "the request timed out",
    "Raise --timeout, or lower --concurrency.",
    _TIMEOUT_TRIES,
)


def fault_in(
    status: int, body: object, retry_after: str | None, address: Address
) -> ServerFault:
    """Explain a response that holds no completion."""
    error = error_in(body)
    whole = address.hide_in_error(str(error))
    message = address.hide_in_error(str(field_at(error, "message") or error))
    what = f"the server answered {status} ({one_line(message) or 'no message'})"
    wait = _seconds(retry_after)
    if status in (401, 403):
        return ServerFault(what, _about_the_key(address))
    if status == 402 or "insufficient_quota" in whole:
        return ServerFault(what, "Add credit to the account.")
    if status == 429:
        way_out = "Try again later, or lower --concurrency."
        return ServerFault(what, way_out, _RATE_LIMIT_TRIES, wait)
    if status == 413 or _TOO_LONG.search(whole):
        return ServerFault(f"the prompt is too long: {what}", LONGER_CONTEXT)
    if status in (408, 409) or status >= 500:
        return ServerFault(
            what, "Look at the server's log, or try later.", _TRIES, wait
        )
    if status == 404:
        return ServerFault(what, f"Check the name given to --model. {_CHECK_URL}")
    if status < 300:
        return ServerFault(f"no chat completion came back: {what}", _CHECK_URL, _TRIES)
    if status < 400:
        return ServerFault(what, "Redirects are not followed: give the final URL.")
    return ServerFault(
        what, "Check that --model names a chat model there.", complaint=whole
    )


def one_line(text: str) -> str:
    """Make another program's words short and safe to show."""
    shown = "".join(c if c.isprintable() else " " for c in text[:_MESSAGE_LENGTH])
    return " ".join(shown.split())


def _about_the_key(address: Address) -> str:
    if not address.trusted:
        return (
            "No key was sent, since OPENAI_API_KEY goes only to the server that "
            "OPENAI_BASE_URL names. Set both for this server."
        )
    if not address.key:
        return "It wants a key: set OPENAI_API_KEY."
    return "Check that OPENAI_API_KEY is right, and may use this model."


def _seconds(retry_after: str | None) -> float | None:
    if retry_after is None:
        return None
    with suppress(ValueError):
        return max(0.0, float(retry_after))
    with suppress(ValueError, OverflowError):
        return max(0.0, parsedate_to_datetime(retry_after).timestamp() - time.time())
    return None
