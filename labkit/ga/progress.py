"""A progress bar that appears only once a run turns out to be long."""

import time
from collections.abc import Iterator

PATIENCE_SECONDS = 2.0


def generations(last: int, show: bool) -> Iterator[int]:
    """Count from 1 to `last`."""
    started = time.monotonic()
    for generation in range(1, last + 1):
        if show and time.monotonic() - started > PATIENCE_SECONDS:
            from tqdm.auto import tqdm  # slow to import, and short runs never need it

            rest = range(generation, last + 1)
            yield from tqdm(rest, "Generations", total=last, initial=generation - 1, leave=False)
            return
        yield generation
