"""Refusing a job that cannot fit in memory, before it starts."""

SURELY_FITS = 2**28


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
