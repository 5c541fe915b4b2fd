"""Controls that a reader works on a film's picture itself: on its first panel."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from labkit.explorers._kinds import Control

Line = tuple[tuple[float, float], ...]


@dataclass
class Sketch(Control):
    """A line that the reader draws, or one of some `presets`."""

    presets: dict[str, Line]

    @property
    def extremes(self) -> tuple[Any, ...]:
        """The presets."""
        return tuple(self.presets.values())

    def layout(self) -> dict[str, Any]:
        """The presets, each of which gets a button."""
        return {"kind": "sketch", "presets": list(self.presets.items())}

    def state(self) -> dict[str, Any]:
        """The name of the preset, if it is one."""
        names = (name for name, line in self.presets.items() if line == self.value)
        name = next(names, "your own")
        return {"position": name, "text": name}

    def move(self, position: ArrayLike) -> None:
        """Take the points of a line."""
        self.value = _line(position)


@dataclass
class Spot(Control):
    """One cell of a grid that covers the panel."""

    grid: tuple[int, int]

    @property
    def extremes(self) -> tuple[Any, ...]:
        """Two opposite corners."""
        return (0, 0), (self.grid[0] - 1, self.grid[1] - 1)

    def layout(self) -> dict[str, Any]:
        """The numbers of columns and rows."""
        return {"kind": "spot", "grid": list(self.grid)}

    def state(self) -> dict[str, Any]:
        """The cell, counted from the bottom left."""
        column, row = self.value
        return {"position": [column, row], "text": f"column {column}, row {row}"}

    def move(self, position: list[int]) -> None:
        """Take a column and a row."""
        self.value = tuple(position)


def sketch(label: str, presets: Mapping[str, ArrayLike]) -> Control:
    """Let the reader draw a line on a film. It gives a tuple of points (x, y).

    Each of the `presets` gets a button, and it starts on the first.
    """
    lines = {name: _line(points) for name, points in presets.items()}
    return Sketch(label, next(iter(lines.values())), lines)


def spot(label: str, grid: tuple[int, int], start: tuple[int, int]) -> Control:
    """Let the reader click a cell of a film, or reach it by the arrow keys. It gives (column, row).

    `grid` is the numbers of columns and rows. Both count from 0, at the bottom left.
    """
    return Spot(label, start, grid)


def _line(points: ArrayLike) -> Line:
    return tuple((x, y) for x, y in np.asarray(points, dtype=float).tolist())
