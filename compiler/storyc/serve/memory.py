"""Keeping a server's memory flat. Left alone, it is slow to reuse what it frees."""

from __future__ import annotations

import ctypes
import gc
import platform

_M_ARENA_MAX = -8


def share_one_heap() -> None:
    """Stop glibc from spreading threads over many heaps, each of which only grows."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


def collect_sooner() -> None:
    """Set aside what start-up made. Old garbage waits until it is a quarter of all."""
    gc.collect()
    gc.freeze()
    # Counts the old objects again: now none.
    gc.collect()
