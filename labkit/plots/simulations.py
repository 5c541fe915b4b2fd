"""Pictures of the simulations: a track, the paths of cars on it, and the rail of the pole."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import EllipseCollection
from numpy.typing import ArrayLike

from labkit.plots import colours
from labkit.plots.figures import axes
from labkit.simulations import cars, pole, tracks

GRASS, TARMAC = colours.tint(colours.GREEN, 0.2), "#D9D9D9"


def field(ax: Axes | None = None) -> Axes:
    """Draw the empty field on which tracks lie."""
    ax = axes(ax, (6.4, 4))
    width, height = tracks.FIELD
    ax.set(xlim=(-4, width + 4), ylim=(-3, height + 3), aspect="equal", facecolor=GRASS)
    ax.set(xticks=[], yticks=[])
    ax.spines[:].set_visible(False)
    return ax


def track(road: tracks.Track, ax: Axes | None = None) -> Axes:
    """Draw a road, its start line, and an arrow that shows which way to drive."""
    ax = field(ax)
    centre = np.column_stack([road.centre.real, road.centre.imag])
    if (centre < 0).any() or (centre > tracks.FIELD).any():  # a track of the reader's own size
        low, high = centre.min(axis=0) - tracks.ROAD, centre.max(axis=0) + tracks.ROAD
        ax.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]))
    for width, colour in (tracks.ROAD + 0.7, colours.GREY), (tracks.ROAD, TARMAC):
        discs = EllipseCollection(width, width, 0, units="xy", offsets=centre[::2], color=colour)
        discs.set(offset_transform=ax.transData, linewidth=0, snap=False)
        ax.add_collection(discs, autolim=False)
    ax.plot(*centre[20:-4].T, color="white", linewidth=1, dashes=(5, 6))
    line = road.centre[0] + road.ahead[0] * tracks.ROAD / 2 * np.array([-1j, 1j])
    arrow = road.centre[12] + road.ahead[12] * np.array([-1.5 + 1.5j, 0, -1.5 - 1.5j])
    for mark in line, arrow:
        ax.plot(mark.real, mark.imag, color="white", linewidth=3, solid_capstyle="butt")
    return ax


def drives(weights: ArrayLike, road: tracks.Track, ax: Axes | None = None) -> Axes:
    """Draw the path of each network's car on `road`, with a cross where one crashes."""
    ax = track(road, ax)
    drove = cars.drive(weights, road, record=True)
    assert drove.places is not None
    ax.plot(drove.places.real, drove.places.imag, color=colours.BEST, linewidth=1.2, alpha=0.8)
    wrecks = drove.places[-1, drove.crashed]
    ax.plot(wrecks.real, wrecks.imag, "X", color=colours.RED, markersize=9)
    return ax


def rail(ax: Axes | None = None) -> Axes:
    """Draw the rail on which the carts run, with a stop at each end."""
    ax = axes(ax, (6.4, 3))
    ax.plot([-pole.RAIL, pole.RAIL], [0, 0], "|-", color=colours.GREY, markersize=16, mew=3)
    ax.set(xlim=(-3.2, 3.2), ylim=(-1.3, 1.3), aspect="equal")
    ax.set_axis_off()
    return ax


def tip_height(weights: ArrayLike, label: str, ax: Axes | None = None) -> Axes:
    """Draw the height of one network's pole through a swing-up, while its cart is on the rail."""
    ax, states = axes(ax), pole.swing_up(weights, record=True).states
    assert states is not None
    place, _, angle, _ = states[abs(states[..., 0]) <= pole.RAIL].T
    ax.plot(pole.TICK * np.arange(len(place)), (1 + np.cos(angle)) / 2, label=label)
    ax.set(xlabel="Seconds", ylabel="Height of the tip", xlim=(0, pole.TICK * pole.SWING_STEPS))
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3)
    return ax
