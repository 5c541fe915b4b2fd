"""Pictures for lesson 18: the garden with its trap, and the flights through it."""

import numpy as np
from matplotlib.axes import Axes

from labkit import ga
from labkit.ga.arguments import Array
from labkit.lessons.start import moths
from labkit.lessons.start import plots as start
from labkit.lessons.variety import hedge
from labkit.plots import axes, colours


def garden(ax: Axes | None = None) -> Axes:
    """Draw the hedges, the lamp and the moths' start."""
    ax = start.garden(axes(ax, (6.4, 4)), hedge.TRAP)
    ax.plot(moths.START.real, moths.START.imag, "o", color="white", mec=colours.INK, markersize=9)
    return ax


def distances(ax: Axes | None = None) -> Axes:
    """Draw the shortest way to the lamp, over rings of equal distance from it."""
    ax = garden(ax)
    east, north = np.meshgrid(np.linspace(0, moths.WIDTH, 60), np.linspace(0, moths.HEIGHT, 40))
    away = abs(east + 1j * north - moths.LAMP)
    rings = ax.contour(east, north, away, range(2, 10), colors=colours.GREY, linewidths=0.7)
    spots = moths.LAMP + np.append(-1.95j, np.arange(3, 10) * np.exp(3j))
    ax.clabel(rings, fmt="%d m", fontsize="small", manual=[(z.real, z.imag) for z in spots])
    (left, right, _, top), (next_left, next_right, bottom, _) = hedge.TRAP
    corners = left + 1j * top, right + 1j * top, next_left + 1j * bottom, next_right + 1j * bottom
    way = np.array([moths.START, *corners, moths.LAMP])
    ax.plot(way.real, way.imag, color=colours.BEST, linewidth=2.5)
    ax.plot(next_left - 0.15, moths.LAMP.imag, "X", color=colours.RED, markersize=12)
    return ax


def dots(places: Array, ax: Axes) -> Axes:
    """Mark where moths have ended. The last axis of `places` is (east, north)."""
    apart = np.unique(places.reshape(-1, 2).round(2), axis=0)  # a survivor is there many times
    ax.plot(*apart.T, ".", color=colours.SKY, markersize=4, alpha=0.7)
    return ax


def visited(populations: Array, ax: Axes | None = None) -> Axes:
    """Draw the garden, with a dot where each moth of a recorded run ends."""
    return dots(hedge.ends(populations.reshape(-1, hedge.BEATS)), garden(ax))


def flights(found: ga.Map, ax: Axes | None = None) -> Axes:
    """Draw the flight of every occupant of a map of the garden."""
    ax, places = garden(ax), hedge.fly_trips(found.individuals).T
    ax.plot(places.real, places.imag, color=colours.BEST, linewidth=0.6, alpha=0.45)
    ax.plot(places[-1].real, places[-1].imag, "o", color=colours.INK, markersize=2.5)
    return ax
