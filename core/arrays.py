"""Names for the array types that kernels pass around, and the pieces they work in."""

import os
import sys
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import cache
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.signedinteger[Any]]
Flags = NDArray[np.bool_]
Chosen = Flags | Ints | slice  # any index of an array

CORES = min(os.cpu_count() or 1, 6)  # each that is used holds its own piece of the work in memory

_VAST = 4_000_000  # rows


def pieces(length: int, size: int = 16_384) -> list[slice]:
    """Pieces whose temporary arrays stay in the processor's cache, which halves the time of a large study."""
    return [slice(start, start + size) for start in range(0, length, size)]


def on_cores[T, R](work: Callable[[T], R], items: Iterable[T]) -> list[R]:
    """For long array operations, during which NumPy lets other threads run."""
    if len(items := list(items)) == 1:
        return [work(items[0])]
    with ThreadPoolExecutor(CORES) as cores:
        return list(cores.map(work, items))


def each_piece[R](work: Callable[[slice], R], length: int, size: int = 1 << 16) -> list[R]:
    """For one pass over a column. Threads pay only on a vast one, and only in longer pieces."""
    if length < _VAST:
        return [work(piece) for piece in pieces(length, size)]
    return on_cores(work, pieces(length, max(size, 1 << 19)))


def one_blas_thread() -> AbstractContextManager[object]:
    """NumPy and SciPy each bring a pool of threads. On small matrices they only get in the way."""
    return cast(AbstractContextManager[object], _thread_pools("scipy.linalg" in sys.modules).limit(limits=1))


@cache
def _thread_pools(with_scipy: bool) -> Any:
    """Finding them takes longer than a small fit."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")
