"""The roulette wheel, with the places where spins landed."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from numpy.typing import ArrayLike, NDArray

from labkit.plots.colours import CYCLE, INK, tint
from labkit.plots.figures import axes

SMALLEST_LABELLED = 0.025  # a thinner slice has no room for its label


def wheel(
    chances: ArrayLike,
    labels: Sequence[str] | None = None,
    *,
    spins: ArrayLike = (),
    title: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw a slice for each individual, clockwise from the top, as wide as its chance.

    `chances` are scaled to sum to 1. The slices are numbered from 1 unless you give `labels`.
    Each of the `spins`, a number from 0 to 1, is a ball on the rim.
    """
    shares = np.asarray(chances, dtype=float)
    if not (np.all(shares >= 0) and 0 < shares.sum() < np.inf):
        raise ValueError("A wheel needs finite chances, none negative and not all zero")
    shares = shares / shares.sum()
    ends = np.cumsum(shares)
    starts = ends - shares
    names = range(1, len(shares) + 1) if labels is None else labels

    ax = axes(ax, (4.8, 3.6))
    slices = [np.vstack([(0, 0), _rim(turns)]) for turns in np.linspace(starts, ends, 90).T]
    faces = [tint(CYCLE[number % len(CYCLE)], 0.65) for number in range(len(shares))]
    ax.add_collection(PolyCollection(slices, facecolors=faces, edgecolors="white"))
    for name, share, (x, y) in zip(names, shares, _rim(starts + shares / 2), strict=True):
        if share >= SMALLEST_LABELLED:
            side = "left" if x > 0.1 else "right" if x < -0.1 else "center"
            ax.text(1.1 * x, 1.15 * y, f"{name}: {share:.1%}", ha=side, va="center", size=9)
    ax.plot(*(0.88 * _rim(np.ravel(spins))).T, "o", color=INK, mec="white", markersize=7)

    ax.set(xlim=(-1.8, 1.8), ylim=(-1.3, 1.3), aspect="equal")
    ax.set_axis_off()
    if title is not None:
        ax.set_title(title, loc="center")
    return ax


def _rim(turns: NDArray[np.float64]) -> NDArray[np.float64]:
    """Find the points on the rim that lie these shares of a turn clockwise from the top."""
    return np.column_stack([np.sin(2 * np.pi * turns), np.cos(2 * np.pi * turns)])
