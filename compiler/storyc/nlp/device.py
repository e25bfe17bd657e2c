"""Which processor the local models run on."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from storyc.errors import StorycError

_NAME = re.compile(r"auto|cpu|mps|cuda(:(0|[1-9][0-9]{0,2}))?")

_chosen: ContextVar[str] = ContextVar("device", default="")


@contextmanager
def on_device(name: str | None, here: bool = True) -> Iterator[None]:
    """Give this device to models made in the block. It must be present, if `here`."""
    token = _chosen.set(name or "")
    try:
        wanted = wanted_device()
        if here and wanted not in ("auto", "cpu"):
            found_device(wanted)
        yield
    finally:
        _chosen.reset(token)


def wanted_device() -> str:
    """Return the device chosen, or else the environment's, or else "auto"."""
    name = _chosen.get() or os.environ.get("STORYC_DEVICE", "").strip() or "auto"
    if not _NAME.fullmatch(name):
        raise StorycError(
            f"{name}: no such device. Set --device or STORYC_DEVICE to auto, cpu, "
            "cuda, cuda:N or mps."
        )
    return name


def found_device(wanted: str) -> str:
    """Return the wanted device as torch names it on this machine."""
    import torch

    if wanted == "cpu":
        return wanted
    present = [f"cuda:{number}" for number in range(torch.cuda.device_count())]
    present = present if present and torch.cuda.is_available() else []
    present += ["mps", "cpu"] if torch.backends.mps.is_available() else ["cpu"]
    name = {"auto": present[0], "cuda": "cuda:0"}.get(wanted, wanted)
    if name not in present:
        raise StorycError(
            f"{wanted}: torch {torch.__version__} finds no such device here. Set "
            f"--device or STORYC_DEVICE to {' or '.join(present)}."
        )
    return name
