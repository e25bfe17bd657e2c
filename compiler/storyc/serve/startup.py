"""Starting the server, or saying why it cannot start."""

from __future__ import annotations

import os
import socket
from collections.abc import Callable, Sequence
from pathlib import Path
from urllib.parse import urlsplit

import uvicorn

from storyc.errors import StorycError
from storyc.llm.server import Server, address_of
from storyc.serve.auth import TOKEN_VARIABLE, allowed_origin, is_loopback
from storyc.serve.characters import REHEARSAL, LoadedCharacter, ModuleFolder
from storyc.serve.connections import TimedProtocol
from storyc.serve.deadlines import Answerer
from storyc.serve.memory import collect_sooner, share_one_heap
from storyc.serve.routes import application
from storyc.serve.shared_checker import is_local
from storyc.serve.upstream import Upstream
from storyc_runtime import Checker, NoCheckerError, guide, no_checker
from storyc_runtime.discovery import default_checker

# Too many to guess, if they are random.
_SHORTEST_TOKEN = 16
_LONGEST_DEADLINE = 3600
# On Ctrl-C, a reply that is nearly done may finish.
_GRACE_SECONDS = 1


def serve(
    folder: Path,
    host: str,
    port: int,
    deadline: float,
    server: Server | None,
    ready: Callable[[str, Sequence[str]], None],
    *,
    origins: Sequence[str] = (),
    checking: bool = True,
) -> None:
    """Serve a folder until interrupted. `ready` is told the URL and the cast."""
    token = _token(host)
    origins = [allowed_origin(each, token) for each in origins]
    if not 0 < deadline <= _LONGEST_DEADLINE:
        raise StorycError(
            f"--deadline: out of range. Give up to {_LONGEST_DEADLINE} seconds."
        )
    share_one_heap()
    modules = _open_folder(folder)
    cast = modules.loaded().cast
    upstream = Upstream(server) if server else None
    with _listener(host, port) as listener:
        port = listener.getsockname()[1]
        if server:
            _refuse_a_circle("--base-url", address_of(server).url, port)
        checker = _checker(cast, port) if checking else no_checker
        answerer = Answerer(checker, deadline)
        app = application(modules, answerer, upstream, token, origins)
        config = uvicorn.Config(
            app,
            http=TimedProtocol,
            log_config=None,
            access_log=False,
            lifespan="off",
            ws="none",
            timeout_graceful_shutdown=_GRACE_SECONDS,
        )
        collect_sooner()
        shown = f"[{host}]" if ":" in host else host
        ready(f"http://{shown}:{port}", [role.name for role in cast])
        uvicorn.Server(config).run([listener])


def _token(host: str) -> str:
    token = os.environ.get(TOKEN_VARIABLE, "").strip()
    way_out = f"Set {TOKEN_VARIABLE} to {_SHORTEST_TOKEN} or more random ASCII letters."
    if not (token.isascii() and token.isprintable()):
        raise StorycError(f"{TOKEN_VARIABLE}: no header can carry it. {way_out}")
    if not is_loopback(host) and len(token) < _SHORTEST_TOKEN:
        raise StorycError(
            f"--host {host}: other machines can reach it, so it needs a token. "
            f"{way_out}"
        )
    return token


def _open_folder(folder: Path) -> ModuleFolder:
    if not folder.is_dir():
        raise StorycError(f"{folder}: not a folder. Name the one with your modules.")
    modules = ModuleFolder(folder)
    loaded = modules.loaded()
    if not loaded.cast:
        way_out = "Mend one." if loaded.problems else "storyc compile writes them."
        raise StorycError(f"{folder}: no character_*.py that loads. {way_out}")
    return modules


def _listener(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except (OSError, OverflowError, TypeError) as error:
        why = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        raise StorycError(
            f"{host}:{port}: cannot listen there ({why}). Give another --port or "
            "--host."
        ) from error
    # asyncio leaves this off for such a socket, and each reply then waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _refuse_a_circle(source: str, url: str, port: int) -> None:
    try:
        parts = urlsplit(url.strip())
        itself = is_loopback(parts.hostname or "") and parts.port == port
    except ValueError:
        return
    if itself:
        raise StorycError(
            f"{source}: this server's own address, so it would ask itself. Name "
            "another, or leave it out."
        )


def _checker(cast: Sequence[LoadedCharacter], port: int) -> Checker:
    _refuse_a_circle("STORYC_CHECKER", os.environ.get("STORYC_CHECKER", ""), port)
    try:
        checker = default_checker()
    except NoCheckerError as error:
        raise StorycError(str(error)) from error
    # Ours load their models at the first question. Any other may charge for one.
    if is_local(checker):
        for role in cast:
            guide(role.module, REHEARSAL, checker=checker)
    return checker
