"""The server's routes. Their docstrings are shown on the OpenAPI page."""

from __future__ import annotations

import re
import time
from collections.abc import Collection
from importlib.metadata import version
from typing import Any

from fastapi import Depends, FastAPI, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.security import HTTPBearer
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException as AnyHTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp

from storyc.llm.faults import one_line
from storyc.serve import schemas as forms
from storyc.serve.auth import AccessMiddleware
from storyc.serve.characters import LoadedCharacter, ModuleFolder
from storyc.serve.chat_scene import actions_of, with_guidance
from storyc.serve.connections import StoppingMiddleware
from storyc.serve.deadlines import Answerer
from storyc.serve.errors import Json, explain
from storyc.serve.turns import TurnRequest
from storyc.serve.upstream import Upstream
from storyc.story.storyline import SCENE_LENGTH

_LINE_CHARS = forms.MAX_SCENE_CHARS // SCENE_LENGTH
# A reload takes milliseconds. While a slow one lasts, the last good version plays.
_RELOAD_SECONDS = 1.0


def application(
    modules: ModuleFolder,
    answerer: Answerer,
    upstream: Upstream | None,
    token: str,
    origins: Collection[str] = (),
) -> ASGIApp:
    """Return the ASGI application, which web pages at `origins` may call."""
    modules.loaded()
    app = FastAPI(
        title="storyc",
        version=version("storyc"),
        redoc_url=None,
        default_response_class=Json,
        responses={"default": {"model": forms.ErrorResponse, "description": "Error"}},
        generate_unique_id_function=lambda route: route.name,
        # The middleware checks the token. This gives the page its Authorize button.
        dependencies=[Depends(HTTPBearer(auto_error=False))] if token else [],
    )
    app.add_middleware(AccessMiddleware, token=token, origins=origins)
    app.add_middleware(StoppingMiddleware)
    for kind in AnyHTTPException, RequestValidationError, Exception:
        app.add_exception_handler(kind, explain)

    async def role_of(name: str, seconds: float) -> LoadedCharacter:
        patience = min(_RELOAD_SECONDS, seconds / 2)
        loaded = await run_in_threadpool(modules.loaded, patience)
        if role := loaded.find(name):
            return role
        known = one_line(", ".join(each.name for each in loaded.cast)) or "nobody"
        raise HTTPException(
            404,
            f'No character is called "{one_line(name)}". This server has {known}. '
            "/characters also lists the files that do not load.",
        )

    @app.get("/characters", response_model=forms.CharactersResponse)
    def characters() -> dict[str, Any]:
        """List who can be played, and the files that do not load."""
        loaded = modules.loaded()
        return {
            "characters": [
                {
                    "name": role.name,
                    "file": role.path.name,
                    "states": list(getattr(role.module, "STATES", ())),
                    "chapters": getattr(role.module, "CHAPTERS", 0),
                    "variables": getattr(role.module, "VARIABLES", {}),
                }
                for role in loaded.cast
            ],
            "problems": [
                {"file": path.name, "message": message}
                for path, message in loaded.problems.items()
            ],
        }

    @app.post("/check", response_model=forms.CheckResponse)
    async def check(asked: forms.CheckRequest) -> dict[str, Any]:
        """Answer yes-or-no questions about a scene."""
        answers, chances = await answerer.check(
            asked.scene, asked.questions, asked.chances
        )
        return {"answers": answers, "chances": chances}

    @app.post("/guide", response_model=forms.GuideResponse)
    async def guide(asked: forms.GuideRequest) -> dict[str, Any]:
        """Say what guides a character's next action in a scene."""
        seconds = answerer.seconds_for(asked.deadline)
        end = time.monotonic() + seconds
        role = await role_of(asked.character, seconds)
        turn = TurnRequest(**asked.model_dump(exclude={"character", "deadline"}))
        guidance, saved = await answerer.guide(role, turn, end)
        return {
            "character": role.name,
            "statements": guidance.statements,
            "text": guidance.text,
            "messages": guidance.messages,
            "trace": [each._asdict() for each in guidance.trace],
            "failure": guidance.failure,
            "unmatched_facts": guidance.unmatched_facts,
            "state": saved,
        }

    @app.get("/v1/models")
    def models() -> dict[str, Any]:
        """List the characters as OpenAI lists models."""
        listed = [
            {"id": role.name, "object": "model", "created": 0, "owned_by": "storyc"}
            for role in modules.loaded(_RELOAD_SECONDS).cast
        ]
        return {"object": "list", "data": listed}

    @app.post("/v1/chat/completions")
    async def chat(asked: forms.ChatRequest, request: Request) -> Response:
        """Add a character's guidance to a chat, and forward it to the model."""
        name, chapter = asked.model, asked.chapter
        # Most chat apps let their user type a model's name, and add no field.
        if found := re.fullmatch(r"(.+)@([0-9]{1,9})", name):
            name, chapter = found[1], chapter or int(found[2])
        seconds = answerer.seconds_for(None)
        end = time.monotonic() + seconds
        role = await role_of(name, seconds)
        if upstream is None:
            raise HTTPException(
                400, "There is no model to answer. Start the server with --model."
            )
        body = await request.json()
        for ours in "chapter", "variables", "to":
            body.pop(ours, None)
        actions = actions_of(body["messages"], role.name, cast=modules.names)
        # A chat client cannot be asked to send less, so only the checker sees less.
        lines = [line[:_LINE_CHARS] for line in actions]
        turn = TurnRequest(
            "\n".join(lines[-SCENE_LENGTH:]),
            actions=lines,
            chapter=chapter,
            variables=asked.variables,
            to=asked.to,
            replayed=True,
        )
        guidance, _ = await answerer.guide(role, turn, end)
        messages = with_guidance(body["messages"], guidance)
        forwarded = {**body, "messages": messages}
        return await upstream.forward(forwarded, role.name)

    if not origins:
        return app
    # Outermost, since a preflight has no token, and a page must read every error.
    return CORSMiddleware(
        app,
        allow_origins=origins,
        allow_methods=("GET", "POST"),
        # OpenAI's clients add headers of their own.
        allow_headers=("*",),
        expose_headers=("Retry-After",),
    )
