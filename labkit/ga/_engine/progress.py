"""A progress bar that appears only once a run turns out to be long."""

import math
import time
from collections.abc import Iterator
from itertools import count

from labkit._bar import bar

PATIENCE_SECONDS = 2.0


def generations(first: int, last: float, show: bool) -> Iterator[int]:
    """Count from `first`, for as long as the caller goes on."""
    started = time.monotonic()
    for generation in count(first):
        if show and time.monotonic() - started > PATIENCE_SECONDS:
            total = None if math.isinf(last) else last
            with bar(desc="Generations", total=total, initial=generation) as shown:
                for later in count(generation):
                    yield later
                    shown.update()
        yield generation
