"""How a result is kept: under the values of the settings that it declares, so that none goes stale."""

import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from copy import copy
from functools import wraps
from inspect import signature
from operator import attrgetter
from typing import Any, Concatenate, Self, cast

from ..errors import InputError
from ..progress import Progress
from ..questions import VariableQuestion
from ..settings import Settings

# For each result, its latest versions: the values of its settings, and what each set of arguments gave.
Store = dict[str, list[tuple[object, dict[Hashable, Any]]]]

DECLARED: dict[str, tuple[str, ...]] = {}  # the settings that each result reads
EVERYTHING = tuple(Settings.model_fields)
_FILING = threading.Lock()  # or one thread could drop the version in which another is about to keep a result


def all_but(section: str, *fields: str) -> tuple[str, ...]:
    """A section's other fields, so that one which is added later counts as read."""
    known = type(getattr(Settings(), section)).model_fields
    return tuple(f"{section}.{name}" for name in known if name not in fields)


class Lazy:
    """What `result` needs of an analysis."""

    settings: Settings
    progress: Progress
    store: Store
    _at_work = False

    def watching(self) -> AbstractContextManager[Progress]:
        """Lasts as long as one piece of work. A page shows its bar and takes its turn here."""
        return nullcontext(self.progress)

    @contextmanager
    def _working(self) -> Iterator[Self]:
        if self._at_work:
            yield self
            return
        with self.watching() as progress:
            working = copy(self)  # a download may ask from another thread meanwhile
            working.progress, working._at_work = progress, True
            yield working


def result[A: Lazy, **P, T](
    *reads: str, keep: int = 3
) -> Callable[[Callable[Concatenate[A, P], T]], Callable[Concatenate[A, P], T]]:
    """Compute once for each value of the settings that it `reads`. An InputError is kept too.

    The last `keep` versions stay, so that going back to an earlier choice is instant.
    """
    values_of = attrgetter(*reads)

    def lazily(compute: Callable[Concatenate[A, P], T]) -> Callable[Concatenate[A, P], T]:
        name, parameters = compute.__name__, signature(compute)
        DECLARED[name] = reads

        @wraps(compute)
        def ask(analysis: A, /, *args: P.args, **kwargs: P.kwargs) -> T:
            values = values_of(analysis.settings)
            with _FILING:
                versions = analysis.store.get(name, [])
                version = next((each for each in versions if each[0] == values), (values, {}))
                analysis.store[name] = [version, *(each for each in versions if each is not version)][:keep]
            asked = parameters.bind(None, *args, **kwargs)
            asked.apply_defaults()
            known, key = version[1], tuple(asked.arguments.values())
            if key not in known:
                try:
                    with analysis._working() as working:
                        known[key] = compute(working, *args, **kwargs), None
                except InputError as error:
                    known[key] = None, error
            found, fault = known[key]
            if fault:
                raise fault.with_traceback(None)
            return cast(T, found)

        return ask

    return lazily


def attempt[T](what: str, work: Callable[[], T], notes: list[str]) -> T | None:
    """One part of a larger job: if its input is at fault, that becomes a note and the rest goes on."""
    try:
        return work()
    except VariableQuestion:
        raise
    except InputError as error:
        notes.append(f"{what} left out. {error.problem}")
        return None
