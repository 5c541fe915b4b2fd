"""Memory: refusing a job that cannot fit, and reusing what a generation frees."""

import numpy as np

SURELY_FITS = 2**28


def reuse_freed_memory() -> None:
    """Stop Linux's allocator from handing each generation's memory back to the system.

    It keeps blocks up to the largest size it has seen freed (at most 32 MB), so we show it one.
    The block is never touched and costs nothing; large populations run a third faster.
    """
    np.empty(31 * 2**20, np.uint8)


def require_memory(needed: int, knobs: str) -> None:
    """Raise MemoryError, with the figures, if `needed` bytes are not free."""
    if needed <= SURELY_FITS:
        return
    import psutil  # only large jobs pay for this import

    free = psutil.virtual_memory().available
    if needed > free:
        raise MemoryError(
            f"This needs about {needed / 1e9:,.1f} GB of memory and {free / 1e9:,.1f} GB is free. "
            f"Reduce the {knobs}."
        )
