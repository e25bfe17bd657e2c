"""Every error that the server sends has OpenAI's form, so one parser reads them all."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any

from fastapi import Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from storyc.llm.faults import one_line

# Enough to mend a request by, however many of its fields are wrong.
_PROBLEMS_SHOWN = 3


class Json(JSONResponse):
    """JSON in ASCII: UTF-8 cannot carry half an emoji, which a client may send."""

    def render(self, content: Any) -> bytes:
        return json.dumps(content).encode()


def error_body(message: str) -> dict[str, Any]:
    """Return an error as a response or an event holds it."""
    return {"error": {"message": message}}


def refusal(
    status: int, message: str, headers: Mapping[str, str] | None = None
) -> Json:
    """Return an error response."""
    return Json(error_body(message), status, headers)


async def explain(request: Request, error: Exception) -> Json:
    """Turn any exception into an error response."""
    if isinstance(error, RequestValidationError):
        return refusal(422, _invalid(error))
    if not isinstance(error, HTTPException):
        return refusal(500, "The server failed. Its log says where.")
    message = error.detail
    if message in ("Not Found", "Method Not Allowed"):
        asked = one_line(f"{request.method} {request.url.path}")
        message = f"{asked}: no such route. /docs lists them."
    return refusal(error.status_code, message, error.headers)


def _invalid(error: RequestValidationError) -> str:
    problems = []
    for each in error.errors()[:_PROBLEMS_SHOWN]:
        where = ".".join(map(str, each["loc"][1:]))
        if each["type"] == "json_invalid":
            return f"The body is not valid JSON, at character {where}."
        if not where:
            return "Send a JSON object, with Content-Type: application/json."
        problems.append(f"{one_line(where)}: {each['msg']}.")
    return " ".join([*problems, "/docs describes each field."])
