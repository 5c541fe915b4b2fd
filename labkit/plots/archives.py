"""The map that MAP-Elites fills: the fitness of the occupant of each cell."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap, Normalize

from labkit import ga
from labkit.ga.arguments import Array
from labkit.plots import colours
from labkit.plots.figures import axes

SHADES = LinearSegmentedColormap.from_list("map", [colours.tint(colours.SKY, 0.2), colours.BLUE])
Limits = tuple[float, float]


def fitness(found: ga.Map, *names: str, label: str = "Fitness", ax: Axes | None = None) -> Axes:
    """Draw a map of one measure as bars, or of two as shaded cells. `names` label the measures."""
    if not isinstance(found, ga.Map) or len(found.layout.cells) > 2:
        raise ValueError("Give the `archive` of a run with ga.MapElites, of one or two measures.")
    if not len(found):
        raise ValueError("The map is empty: nobody kept the constraints.")
    ax, (across, *up) = axes(ax), _edges(found.layout)
    names = (*names, *("First measure", "Second measure")[len(names) :])
    if up:
        limits = found.fitness.min(), found.fitness.max()
        scale(cells(found, limits, ax), limits, label)
    else:
        ax.bar(across[:-1], found.grid, np.diff(across), align="edge", edgecolor="white")
    ax.set(xlabel=names[0], ylabel=names[1] if up else label, xlim=across[[0, -1]])
    ax.grid(False)
    return ax


def cells(found: ga.Map, limits: Limits, ax: Axes) -> Axes:
    """Shade each filled cell of a map of two measures, from pale to dark between the `limits`."""
    look: dict[str, Any] = {"edgecolors": "white", "linewidth": 0.5, "zorder": 0}
    ax.pcolormesh(*_edges(found.layout), found.grid.T, cmap=SHADES, norm=Normalize(*limits), **look)
    return ax


def scale(ax: Axes, limits: Limits, label: str) -> Axes:
    """Put a colour bar for `cells` beside a panel."""
    ax.figure.colorbar(ScalarMappable(Normalize(*limits), SHADES), ax=ax, label=label, shrink=0.8)
    return ax


def _edges(layout: ga.MapElites) -> Sequence[Array]:
    ends = zip(layout.low, layout.high, layout.cells, strict=True)
    return [np.linspace(low, high, count + 1) for low, high, count in ends]
