"""Memory: refusing a job that cannot fit, reusing what is freed, and storing bits tightly."""

import mmap
import sys
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from labkit.ga.arguments import Array

SURELY_FITS = 2**28


@cache  # once is enough, and a second block would make it hand memory back
def reuse_freed_memory() -> None:
    """Stop Linux's allocator from handing each generation's memory back to the system.

    It keeps blocks up to the largest size it has seen freed (at most 32 MB), so we show it one.
    The block is never touched and costs nothing; large populations run a third faster.
    """
    np.empty(31 * 2**20, np.uint8)


def fresh_block(size: int) -> Any:
    """So many bytes. Linux can supply all their pages at once, in half the time."""
    if sys.platform != "linux":
        return bytearray(size)
    return mmap.mmap(-1, size, flags=mmap.MAP_PRIVATE | mmap.MAP_POPULATE)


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


class _PackedBits(NamedTuple):
    bytes: Array
    length: int


class WidenedWhenRead:
    """A field for populations. Bits are kept eight to a byte, until somebody looks at them."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __set__(self, holder: object, genes: Any) -> None:
        if getattr(genes, "dtype", None) == np.int8:
            genes = _PackedBits(np.packbits(genes, axis=-1), genes.shape[-1])
        vars(holder)[self.name] = genes

    def __get__(self, holder: object, owner: type | None = None) -> Any:
        if holder is None:
            return None  # the field's default
        if isinstance(kept := vars(holder)[self.name], _PackedBits):
            bits = np.unpackbits(kept.bytes, axis=-1, count=kept.length)
            vars(holder)[self.name] = bits.astype(np.int64)
        return vars(holder)[self.name]
