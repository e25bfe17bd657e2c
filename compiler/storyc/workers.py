"""Where independent pieces of work run: here, on local cores or on a Dask cluster.

A piece of work carries all that it needs and touches no cache, since a worker may not
share the caller's disk.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from typing import Any, TypeVar
from uuid import uuid4

from storyc.errors import StorycError

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")
_Runner = Callable[[Callable[[Any], Any], Sequence[Any], bool], Iterator[Any]]

# A scheduler that is up answers at once. Its workers may be a moment behind it.
CONNECT_SECONDS = 3
FIRST_WORKER_SECONDS = 10
_RESUME = "The lines read so far are kept, so run the command again"

_runner: ContextVar[_Runner] = ContextVar("runner")


@contextmanager
def workers(jobs: int = 1, cluster: str | None = None) -> Iterator[None]:
    """Have `spread` use this many processes, or this cluster, within the block."""
    if jobs < 1:
        raise StorycError(f"--jobs {jobs}: give 1 or more.")
    if cluster is None:
        with _using(_here if jobs == 1 else partial(_on_cores, jobs)):
            yield
    elif not cluster.strip():
        raise StorycError("--cluster: give a scheduler's address, as tcp://HOST:PORT.")
    elif jobs > 1:
        raise StorycError("--jobs: a cluster has its own workers. Choose one of them.")
    else:
        with _connected(cluster) as client, _using(partial(_on_dask, cluster, client)):
            yield


def spread(
    work: Callable[[_Item], _Result], items: Sequence[_Item], heavy: bool = False
) -> Iterator[_Result]:
    """Yield the result for each item as soon as it is ready, in any order.

    `heavy` work carries a whole story, and is sent as seldom as may be.
    """
    return _runner.get(_here)(work, items, heavy) if items else iter(())


@contextmanager
def _using(runner: _Runner) -> Iterator[None]:
    token = _runner.set(runner)
    try:
        yield
    finally:
        _runner.reset(token)


def _here(work: Callable[[Any], Any], items: Sequence[Any], _: bool) -> Iterator[Any]:
    return map(work, items)


def _same(work: Callable[[Any], Any]) -> Callable[[Any], Any]:
    return work


def _perform(work: Callable[[Any], Any], item: Any) -> Any:
    return work(item)


def _on_cores(
    jobs: int, work: Callable[[Any], Any], items: Sequence[Any], heavy: bool
) -> Iterator[Any]:
    from joblib import Parallel, delayed

    size = math.ceil(len(items) / jobs) if heavy else 1
    # Dealt in turn, since the busiest characters come first.
    dealt = [each for at in range(jobs) for each in items[at::jobs]] if heavy else items
    run = Parallel(
        jobs,
        return_as="generator_unordered",
        batch_size=size,
        max_nbytes=None,
        pre_dispatch="all" if heavy else "2 * n_jobs",
    )
    try:
        yield from run(map(delayed(work), dealt))
    except BrokenExecutor as error:
        raise StorycError(
            f"--jobs {jobs}: a process died, perhaps for lack of memory. {_RESUME}, "
            "with fewer jobs."
        ) from error


def _on_dask(
    address: str, client: Any, work: Callable[[Any], Any], items: Sequence[Any], _: bool
) -> Iterator[Any]:
    # Not joblib's Dask backend: it scatters arguments, which die with their worker.
    from distributed import KilledWorker, as_completed

    try:
        shared = client.submit(partial(_same, work), pure=False)
        # Bound, so that Dask does not search the items for tasks of its own.
        pieces = (partial(_perform, item=item) for item in items)
        sent = (client.submit(each, shared, key=f"storyc-{uuid4()}") for each in pieces)
        for done in as_completed(sent, loop=client.loop):
            yield done.result()
    except KilledWorker as error:
        raise StorycError(
            f"--cluster {address}: workers keep dying, perhaps for lack of memory. "
            f"{_RESUME} once their logs are clear."
        ) from error
    except (CancelledError, OSError) as error:
        raise StorycError(
            f"--cluster {address}: the cluster was lost. {_RESUME} once it is back."
        ) from error


@contextmanager
def _connected(address: str) -> Iterator[Any]:
    try:
        from dask import config
        from distributed import Client
    except ImportError:
        raise StorycError(
            "--cluster: needs Dask. Install storyc with its extra, storyc[cluster]."
        ) from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise StorycError(
            f"--cluster {address}: no Dask scheduler answers there. Start one with "
            "`dask scheduler` and give the address that it prints, or use --jobs."
        ) from error
    # A tagged story is large, and is sent whole so that any worker can take over.
    with client, config.set({"distributed.admin.large-graph-warning-threshold": "1TB"}):
        _check_workers(address, client)
        yield client


def _check_workers(address: str, client: Any) -> None:
    from importlib.metadata import PackageNotFoundError, version

    try:
        client.wait_for_workers(1, timeout=FIRST_WORKER_SECONDS)
    except TimeoutError:
        raise StorycError(
            f"--cluster {address}: the cluster has no workers. Start some with "
            f"`dask worker {address}`."
        ) from None
    ours = version("storyc")
    for worker, theirs in client.run(version, "storyc", on_error="return").items():
        # A worker that has just died is no reason to stop.
        if theirs != ours and isinstance(theirs, str | PackageNotFoundError):
            raise StorycError(
                f"--cluster {address}: the worker at {worker} does not have storyc "
                f"{ours}. Install that version on every worker."
            )
