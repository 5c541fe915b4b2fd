"""A set of named patterns of one size."""

from collections.abc import Iterable, Iterator
from typing import overload

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from labkit.hamming.pixels import Pixels, bipolar, describe, to_text

MAX_PIXELS = 2**24  # in one pattern: float32 counts exactly up to here
SHOWN = 12


class Glyphs:
    """Named ±1 patterns, each a row or a grid of at most 16 million pixels.

    Index it by position or by name, slice it, or join two sets with `+`. NumPy sees it as
    the array `pixels`, with one pattern along the first axis.

    >>> signs = Glyphs([[[0, 1, 0], [1, 1, 1]], [[0, 0, 0], [1, 1, 1]]], ["hat", "bar"])
    >>> signs
    2 glyphs of 2 × 3 pixels
    hat  bar
    .#.  ...
    ###  ###
    >>> signs["bar"]
    array([[-1, -1, -1],
           [ 1,  1,  1]])
    """

    def __init__(self, pixels: ArrayLike, names: Iterable[object] | None = None) -> None:
        self.pixels = bipolar(pixels)
        self.pixels.flags.writeable = False  # damage a copy, never the stored pattern
        if self.pixels.size == 0:
            raise ValueError("There are no patterns: give at least one, of at least one pixel.")
        if self.pixels.ndim not in (2, 3):
            raise ValueError(
                "Patterns must be a list of rows or a list of grids, but the array has shape "
                f"{self.pixels.shape}. Put a single pattern in a list: [pattern]."
            )
        if self.pixels[0].size > MAX_PIXELS:
            raise ValueError(f"A pattern may have at most {MAX_PIXELS:,} pixels.")
        self.names = tuple(map(str, range(len(self)) if names is None else names))
        if len(self.names) != len(self):
            raise ValueError(f"There are {len(self)} patterns but {len(self.names)} names.")

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape of one pattern."""
        return self.pixels.shape[1:]

    def pick(self, names: Iterable[str]) -> "Glyphs":
        """Return the glyphs with these names, in this order."""
        names = list(names)
        return Glyphs([self[name] for name in names], names)

    def distances(self) -> NDArray[np.int64]:
        """Return the table of Hamming distances between every two glyphs."""
        rows = self.pixels.reshape(len(self), -1).astype(float)
        return ((rows.shape[1] - rows @ rows.T) / 2).astype(np.int64)

    def to_text(self) -> str:
        """Write the glyphs as text that `read_glyphs` reads back."""
        pairs = zip(self.names, self, strict=True)
        return "\n".join(f"{name}:\n{to_text(glyph)}\n" for name, glyph in pairs)

    @overload
    def __getitem__(self, key: int | str) -> Pixels: ...
    @overload
    def __getitem__(self, key: slice) -> "Glyphs": ...
    def __getitem__(self, key: int | str | slice) -> "Pixels | Glyphs":
        if isinstance(key, slice):
            return Glyphs(self.pixels[key], self.names[key])
        if isinstance(key, str):
            if key not in self.names:
                raise KeyError(f"No glyph is named {key!r}. The names: {', '.join(self.names)}.")
            key = self.names.index(key)
        return self.pixels[key].copy()

    def __add__(self, other: "Glyphs") -> "Glyphs":
        if other.shape != self.shape:
            raise ValueError(f"Cannot join {describe(self.shape)} and {describe(other.shape)}.")
        return Glyphs(np.concatenate([self.pixels, other.pixels]), self.names + other.names)

    def __len__(self) -> int:
        return len(self.pixels)

    def __iter__(self) -> Iterator[Pixels]:
        return iter(self.pixels.copy())

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray:
        return np.array(self.pixels, dtype=dtype, copy=copy)

    def __repr__(self) -> str:
        title = f"{len(self)} glyphs of {describe(self.shape)}"
        if max(self.shape) > 40:
            return title
        columns = [
            [self.names[i], *to_text(self.pixels[i]).split()] for i in range(len(self))[:SHOWN]
        ]
        width = max(len(line) for column in columns for line in column)
        rows = [
            "  ".join(x.ljust(width) for x in row).rstrip() for row in zip(*columns, strict=True)
        ]
        more = [f"and {len(self) - SHOWN} more"] if len(self) > SHOWN else []
        return "\n".join([title, *rows, *more])
