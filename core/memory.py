"""What happens to freed memory: a command reuses it, and the server gives it back.

Only glibc can be told about its heaps. Elsewhere those functions do nothing.
"""

import atexit
import ctypes
import gc
import os
import platform

_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_MMAP_MAX, _M_ARENA_MAX = -1, -3, -4, -8
_VAST = 20_000_000  # rows


def share_heaps(most: int) -> None:
    """Let threads and Arrow use what the others have freed. Call it before Arrow is imported."""
    if _GLIBC:
        os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
        _GLIBC.mallopt(_M_ARENA_MAX, most)


def keep_freed() -> None:
    """Fresh pages for each large array would take a third of the time of scoring a large study."""
    if _GLIBC:
        share_heaps(1)
        _GLIBC.mallopt(_M_MMAP_MAX, 0)
        _GLIBC.mallopt(_M_TRIM_THRESHOLD, -1)


def spare() -> None:
    """Keep only small blocks, for a study that may fill the memory: gaps between large ones add half."""
    if _GLIBC:
        _GLIBC.mallopt(_M_ARENA_MAX, 1)
        _GLIBC.mallopt(_M_MMAP_MAX, 65_536)
        _GLIBC.mallopt(_M_MMAP_THRESHOLD, 32 << 20)
        _GLIBC.mallopt(_M_TRIM_THRESHOLD, 256 << 20)


def collect_seldom() -> None:
    """Nearly all objects are the libraries', or go by themselves. Searching them for garbage is slow."""
    gc.set_threshold(50_000, 10, 1_000)
    atexit.register(gc.freeze)


def return_freed() -> None:
    if _GLIBC:
        _GLIBC.malloc_trim(0)


def tidy_after(rows: int) -> None:
    """Between the steps of loading a vast study, give back what the last one freed."""
    if rows > _VAST:
        import pyarrow

        pyarrow.default_memory_pool().release_unused()
        return_freed()
