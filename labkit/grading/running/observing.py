"""Count and record the calls that a student's code makes to the functions that a check watches."""

import contextlib
import functools
import importlib
import inspect
import math
import time
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

from labkit.grading.running.messages import EVOLVE, as_data, as_setting, collected


class WorkLimit(BaseException):
    """The student's code called the watched functions more often than the check allows."""


class Observer:
    """Counts the calls to watched functions, and records the first `log_size` of them."""

    def __init__(self, log_size: int, max_calls: int | None) -> None:
        self.log_size = log_size
        self.max_calls = max_calls
        self.restart()

    def restart(self) -> None:
        """Forget what has been seen."""
        self.log: list[list[Any]] = []
        self.counts: Counter[str] = Counter()
        self.total = 0
        self._last_call = -math.inf

    def is_on_its_way(self, seconds: float) -> bool:
        """Say whether a watched call came within so many seconds: `max_calls` will end the run."""
        return time.process_time() - self._last_call < seconds

    @contextlib.contextmanager
    def paused(self) -> Iterator[None]:
        """Leave the calls inside a `with` block out of the report."""
        seen = dict(vars(self))
        self.restart()
        try:
            yield
        finally:
            vars(self).update(seen)

    def report(self) -> dict[str, Any]:
        """Hand over what was seen since the last report."""
        if not self.total:
            return {}
        told = {"log": self.log, "counts": self.counts}
        self.restart()
        return told

    @contextlib.contextmanager
    def watching_evolve(self) -> Iterator[None]:
        """Record the encoding and the named settings of each call to `ga.evolve`, as one dict."""
        ga: Any = importlib.import_module("labkit.ga")
        evolve = ga.evolve

        def watched(*arguments: Any, **named: Any) -> Any:
            given = dict(zip(("fitness", "encoding"), arguments, strict=False)) | named
            self.total += 1
            self.log.append([EVOLVE, [{key: as_setting(given[key]) for key in given}], True])
            return evolve(*arguments, **named)

        ga.evolve = watched
        try:
            yield
        finally:
            ga.evolve = evolve

    def watch(self, name: str, function: Callable[..., Any]) -> Callable[..., Any]:
        """Return a function that does the same, and is counted and recorded."""
        running: list[None] = []

        @functools.wraps(function)
        def watched(*arguments: Any, **named: Any) -> Any:
            if running:  # a function that calls itself is still one call to those outside
                return function(*arguments, **named)
            running.append(None)
            try:
                return recorded(*arguments, **named)
            finally:
                running.clear()

        def recorded(*arguments: Any, **named: Any) -> Any:
            self.counts[name] += 1
            self.total += 1
            if self.max_calls is not None:
                self._last_call = time.process_time()
                if self.total > self.max_calls:
                    raise WorkLimit
            if self.total > self.log_size:
                return function(*arguments, **named)
            given = arguments
            if named:
                given = tuple(
                    inspect.signature(function).bind(*arguments, **named).arguments.values()
                )
            entry = [name, as_data(given), None]
            self.log.append(entry)
            value = function(*arguments, **named)
            whole = collected(value)
            entry[2] = as_data(whole)
            return iter(whole) if isinstance(value, Iterator) else whole

        return watched
