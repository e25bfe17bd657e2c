"""The ways in which providers depart from a plain chat completion."""

from __future__ import annotations

from .transport import error_in, field

_CUT_OFF = "max_tokens or model output limit was reached"
_FILTERED = ("content_filter", "content_policy", "flagged", "requires moderation")


def text_in(body: object) -> str:
    """Return a completion's text, which may come in parts, among parts of thinking."""
    content = field(body, "choices", 0, "message", "content")
    parts = content if isinstance(content, list) else [{"text": content}]
    texts = (field(x, "text") for x in parts if field(x, "type") in ("text", None))
    return "".join(text for text in texts if isinstance(text, str))


def ending_of(body: object) -> str:
    """Return the `finish_reason`, where an error may mean "length" or "refused"."""
    if isinstance(choice := field(body, "choices", 0), dict):
        return "error" if choice.get("error") else str(choice.get("finish_reason"))
    error = str(error_in(body))
    if _CUT_OFF in error:
        return "length"
    return "refused" if any(sign in error for sign in _FILTERED) else ""
