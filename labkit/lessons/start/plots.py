"""Pictures for the first lesson: the moths' garden, their progress, and an array's sums."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.patches import Rectangle
from numpy.typing import ArrayLike

from labkit import ga
from labkit.lessons.start import moths
from labkit.plots import axes, chromosomes, colours


def garden(ax: Axes | None = None, hedges: moths.Hedges = moths.HEDGES) -> Axes:
    """Draw the hedges and the lamp."""
    ax = axes(ax)
    for left, right, bottom, top in hedges:
        ax.add_patch(Rectangle((left, bottom), right - left, top - bottom, color=colours.GREEN))
    lamp = moths.LAMP
    glow: dict[str, Any] = {"s": [1500, 700, 200], "alpha": [0.25, 0.5, 1], "linewidths": 0}
    ax.scatter([lamp.real] * 3, [lamp.imag] * 3, color=colours.YELLOW, **glow)
    label = {"color": "white", "pad": 1}  # it may lie on a dark map
    ax.text(lamp.real, lamp.imag + 1.15, "lamp", ha="center", bbox=label)
    ax.set(xlim=(0, moths.WIDTH), ylim=(0, moths.HEIGHT), aspect="equal")
    ax.set(xlabel="Metres east", ylabel="Metres north")
    ax.grid(False)
    return ax


def flights(plans: ArrayLike, ax: Axes | None = None) -> Axes:
    """Draw each moth's flight and where it ends, and the best flight in bold."""
    ax = garden() if ax is None else ax
    places = moths.fly(plans)
    tracks = np.stack([places.real, places.imag], axis=-1)
    ax.add_collection(LineCollection(list(tracks), colors=colours.GREY, linewidths=0.6, alpha=0.3))
    ax.plot(*tracks[moths.distance(plans).argmin()].T, color=colours.BEST, linewidth=2.5)
    ax.plot(*tracks[:, -1].T, "o", color=colours.INK, markersize=2.5)
    ax.plot(*tracks[0, 0], "o", color="white", markeredgecolor=colours.INK, markersize=9)
    return ax


def progress_axes(generations: int, ax: Axes | None = None) -> Axes:
    """Draw the empty chart that `progress` fills."""
    ax = axes(ax)
    ax.plot([], [], color=colours.BEST, label="best moth")
    ax.plot([], [], "--", color=colours.MEAN, label="average")
    ax.legend(loc="upper right")
    ax.set(xlim=(-1, generations + 1), ylim=(0, 10))
    ax.set(xlabel="Generation", ylabel="Distance from the lamp (metres)")
    return ax


def progress(result: ga.Result, generation: int, ax: Axes | None = None) -> Axes:
    """Draw the best and the average distance up to `generation`."""
    ax = progress_axes(result.generations) if ax is None else ax
    dot: dict[str, Any] = {"marker": "o", "markevery": [-1]}
    ax.plot(result.history.best[: generation + 1], color=colours.BEST, **dot)
    ax.plot(result.history.mean[: generation + 1], "--", color=colours.MEAN, **dot)
    return ax


def arrivals(counts: Mapping[str, ArrayLike], ax: Axes | None = None) -> Axes:
    """Draw a lane for each breeding rule, with a dot for the arrivals of each run."""
    ax, labels = axes(ax, (8, 2.6)), []
    for lane, (rule, moths_by_run) in enumerate(counts.items()):
        runs = np.asarray(moths_by_run)
        ax.plot(runs, lane + np.linspace(-0.35, 0.35, len(runs)), "o", markersize=4, alpha=0.7)
        labels.append(f"{rule}\nnone arrive in {np.sum(runs == 0)} of {len(runs)} runs")
    ax.set_yticks(range(len(counts)), labels)
    ax.set(ylim=(len(counts) - 0.5, -0.5), xlabel="Moths at the lamp in the last generation")
    ax.grid(False, axis="y")
    return ax


def sums(bits: ArrayLike, axis: int, ax: Axes | None = None) -> Axes:
    """Draw rows of bits with the sum of each column (axis 0) or of each row (axis 1)."""
    grid = np.asarray(bits)
    rows, columns = grid.shape
    ax = chromosomes(grid, [f"row {row}" for row in range(rows)], ax=ax)
    look: dict[str, Any] = {"ha": "center", "va": "center", "weight": "bold", "color": colours.RED}
    for place, total in enumerate(grid.sum(axis=axis)):
        if axis == 0:
            ax.text(place + 1, rows, f"↓\n{total}", **look)
        else:
            ax.text(columns + 1, place, f"→ {total}", **look)
    ax.set(xlim=(0.5, columns + 1.5), ylim=(rows + 0.6, -0.5))
    return ax
