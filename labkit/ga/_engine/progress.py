"""A progress bar that appears only once a run turns out to be long."""

import math
import time
from collections.abc import Callable, Iterator

from labkit._bar import bar

PATIENCE_SECONDS = 2.0


def steps(generation: Callable[[], int], last: float, show: bool) -> Iterator[None]:
    """Yield for as long as the caller goes on. The bar shows `generation()` out of `last`."""
    started = time.monotonic()
    while True:
        if show and time.monotonic() - started > PATIENCE_SECONDS:
            total = None if math.isinf(last) else last
            with bar(desc="Generations", total=total, initial=generation()) as shown:
                while True:
                    before = generation()
                    yield
                    shown.update(generation() - before)
        yield
