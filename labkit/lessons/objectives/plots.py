"""Pictures of lesson 14: the map of the villages, and points in the space of two costs."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from labkit import ga
from labkit.lessons.objectives import clinic
from labkit.plots import axes, colours, panels

MARKERS = "os^Dv"  # so that colour is not the only clue to a front


def named(points: Mapping[str, ArrayLike], ax: Axes) -> Axes:
    """Write each point's name beside it."""
    for name, point in points.items():
        ax.annotate(name, tuple(np.asarray(point)), (5, 4), textcoords="offset points")
    return ax


def region(ax: Axes | None = None) -> Axes:
    """Draw the map: the two villages, the road between them and the sites on offer."""
    ax = axes(ax)
    ax.plot([0, clinic.APART], [0, 0], "s-", color=colours.GREY, markersize=10, linewidth=1)
    for name, x in ("West", 0), ("East", clinic.APART):
        ax.annotate(name, (x, 0), (0, -18), textcoords="offset points", ha="center")
    ax.plot(*np.transpose(list(clinic.SITES.values())), "o", color=colours.INK, markersize=5)
    ax.set(xlim=(-4.5, 16.5), ylim=(-6.5, 6.5), xlabel="x (km)", ylabel="y (km)", aspect="equal")
    return named(clinic.SITES, ax)


def cost_space(ax: Axes | None = None, top: float = 108) -> Axes:
    """Draw empty axes for the clinic's two costs."""
    ax = axes(ax, (4.6, 4))
    ax.set(xlim=(-3, top), ylim=(-3, top), aspect="equal")
    ax.set(xlabel="West: % who stay at home", ylabel="East: % who stay at home")
    return ax


def offers(ax: Axes | None = None) -> Axes:
    """Draw the sites on offer by their two costs."""
    ax, costs = cost_space(ax), clinic.offers()
    ax.plot(*np.transpose(list(costs.values())), "o", color=colours.INK, markersize=5)
    return named(costs, ax)


def both_spaces() -> list[Axes]:
    """Draw the sites on the map, and beside it by their costs."""
    left, right = panels(2, size=(9, 3.8), widths=[3, 2])
    region(left).set_title("Where they are")
    offers(right).set_title("What they cost")
    return [left, right]


def layers(costs: ArrayLike, ax: Axes | None = None) -> Axes:
    """Draw points with two costs, and join those of each front."""
    ax, points = cost_space(ax), np.asarray(costs)
    numbers = ga.front_numbers(points, "min")
    for front in range(numbers.max() + 1):
        members = np.unique(points[numbers == front], axis=0)
        ax.plot(*members.T, marker=MARKERS[front % 5], linewidth=1, label=f"front {front}")
    ax.legend(loc="lower left")
    return ax


def found(costs: ArrayLike, truth: ArrayLike, ax: Axes | None = None) -> Axes:
    """Draw the points that a search found, over the true front in grey."""
    ax = axes(ax, (4.6, 4))
    ax.plot(*np.transpose(truth), ".", color=colours.tint(colours.GREY, 0.6), markersize=2)
    ax.plot(*np.transpose(costs), "o", color=colours.BEST, markersize=4.5)
    return ax


def offspring(parents: ArrayLike, genes: Mapping[str, ArrayLike], title: str, ax: Axes) -> Axes:
    """Draw where the children's genes fall, for each setting, and a triangle for each parent."""
    for (name, values), style in zip(genes.items(), ("-", "--"), strict=True):
        density, edges = np.histogram(values, 100, (0, 1), density=True)
        ax.plot((edges[1:] + edges[:-1]) / 2, density, style, label=name)
    ax.plot(parents, np.zeros(np.shape(parents)), "^", color=colours.INK, clip_on=False, zorder=3)
    ax.set(title=title, xlim=(0, 1), xlabel="The child's gene", ylabel="How often", yticks=[])
    ax.set_ylim(0, None)
    ax.legend()
    return ax


def dominated_area(costs: ArrayLike, reference: ArrayLike, ax: Axes) -> Axes:
    """Shade what the points dominate, as far as the reference point, which is a cross."""
    points, corner = np.reshape(costs, (-1, 2)), np.asarray(reference)
    inside = np.unique(points[(points < corner).all(axis=1)], axis=0)
    if len(inside):
        x, y = np.vstack([inside, corner]).T
        stairs = np.minimum.accumulate(y)
        ax.fill_between(x, stairs, corner[1], step="post", color=colours.BEST, alpha=0.25, lw=0)
    ax.plot(*corner, "X", color=colours.CHANGED, markersize=9)
    return ax
