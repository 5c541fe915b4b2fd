"""Race tracks. A place is a complex number x + yi, in metres, so that a move is one addition."""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from labkit.ga.arguments import Array

FIELD = (100.0, 60.0)  # the width and height of the field on which our own tracks lie
ROAD = 8.0  # the road's width
SIGHT = 30.0  # a sensor sees no further
GRAIN = 0.5  # a track knows places to this many metres
DIRECTIONS = 72  # and directions to 5 degrees
ROUNDING = 4.0  # corners are smoothed over about this many metres
SHORTEST, LONGEST = 40.0, 2000.0


class Track:
    """A closed road through `points`, rows of (x, y) in metres, with its corners rounded.

    Cars start near the first point and drive towards the second. The road may cross itself.
    `centre` is its middle line, with a place about every half metre, and `ahead` the direction
    of the road at each of those, as a complex number of size 1.

    >>> round(Track([(50, 10), (90, 10), (90, 50), (10, 50), (10, 10)]).length)
    230
    """

    def __init__(self, points: ArrayLike) -> None:
        corners = np.asarray(points, dtype=float)
        if corners.shape[1:] != (2,) or len(corners) < 3 or not np.isfinite(corners).all():
            raise ValueError("A track needs at least three points, each a pair of numbers (x, y).")
        self.points = corners
        self.centre = _evenly(_rounded(_evenly(corners @ [1, 1j])))
        self.length = _length(self.centre)
        # A road that turns straight back has no direction at its tip; the angle of 0 is 0.
        self.ahead = np.exp(1j * np.angle(np.roll(self.centre, -1) - np.roll(self.centre, 1)))
        margin = (ROAD + 2) * (1 + 1j)  # room for the step that takes a car off the road
        self._corner = self.centre.real.min() + 1j * self.centre.imag.min() - margin
        far = self.centre.real.max() + 1j * self.centre.imag.max() + margin - self._corner
        self._columns = int(far.real / GRAIN) + 1
        self._cells = self._columns * (int(far.imag / GRAIN) + 1)

    def __repr__(self) -> str:
        return f"<Track of {self.length:.0f} metres>"

    def reversed(self) -> "Track":
        """The same road, driven the other way."""
        return Track(np.roll(self.points[::-1], 1, axis=0))

    def cell(self, places: Array) -> Array:
        """The number of the small square in which each place lies."""
        offset = (places - self._corner) * (1 / GRAIN)
        return offset.imag.astype(np.intp) * self._columns + offset.real.astype(np.intp)

    @cached_property
    def clearance(self) -> Array:
        """For each cell, the metres to the edge of the road. Off the road it is 0 or less."""
        reach = np.arange(-ROAD / 2 - GRAIN, ROAD / 2 + 2 * GRAIN, GRAIN)
        cells = self.cell(self.centre[:, None] + (reach + 1j * reach[:, None]).ravel())
        clearance = np.full(self._cells, -GRAIN)
        inside = ROAD / 2 - abs(self._middle(cells) - self.centre[:, None])
        np.maximum.at(clearance, cells.ravel(), inside.ravel())
        return clearance

    def sense(self, cells: Array, headings: Array) -> Array:
        """The metres of road in front of a sensor in each cell that points in each direction."""
        rows, distances = self._views
        direction = np.rint(headings * (DIRECTIONS / (2 * np.pi))).astype(np.intp) % DIRECTIONS
        return distances.take(rows.take(cells) + direction)

    @cached_property
    def _views(self) -> tuple[Array, Array]:
        """Every reading that a sensor can have, worked out once, and where each cell's begin."""
        road = np.flatnonzero(self.clearance > 0)
        rows = np.zeros(self._cells, np.intp)  # the cells off the road share a row of zeros
        rows[road] = DIRECTIONS * np.arange(1, len(road) + 1)
        distances = np.zeros((len(road) + 1, DIRECTIONS))
        for direction in range(DIRECTIONS):
            distances[1:, direction] = self._look(road, np.exp(2j * np.pi * direction / DIRECTIONS))
        return rows, distances.ravel()

    def _look(self, cells: Array, way: complex) -> Array:
        """Walk along each ray. No edge is nearer than the clearance, so that is a safe stride."""
        origins, distances = self._middle(cells), self.clearance[cells]
        going = np.arange(len(cells))
        while len(going):
            so_far = distances[going]
            room = self.clearance[self.cell(origins[going] + so_far * way)]
            clear = (room > 0) & (so_far < SIGHT)
            going = going[clear]
            distances[going] += np.maximum(room[clear], GRAIN)
        return np.minimum(distances, SIGHT)

    def _middle(self, cells: Array) -> Array:
        row, column = np.divmod(cells, self._columns)
        return self._corner + GRAIN * (column + 0.5 + 1j * (row + 0.5))


def random(seed: int) -> Track:
    """A track with bends to both sides, driven clockwise or not. The same seed gives the same."""
    rng = np.random.default_rng(seed)
    return winding(rng.random(10), clockwise=rng.random() < 0.5)


def winding(reaches: ArrayLike, clockwise: bool = False) -> Track:
    """A track round the middle of the field, with a corner for each of `reaches`.

    A reach of 0 puts its corner near the middle, and a reach of 1 near the edge of the field.
    """
    radii = 0.3 + 0.85 * np.asarray(reaches, dtype=float)
    angles = np.linspace(0, -2 * np.pi if clockwise else 2 * np.pi, len(radii), endpoint=False)
    corners = np.column_stack([50 + 44 * radii * np.sin(angles), 30 - 24 * radii * np.cos(angles)])
    for _ in range(2):  # cut off every corner, and then the new ones too
        sides = np.roll(corners, -1, axis=0) - corners
        corners = np.stack([corners + sides / 4, corners + 3 * sides / 4], axis=1).reshape(-1, 2)
    return Track(corners)


def _length(loop: Array) -> float:
    return float(abs(loop - np.roll(loop, 1)).sum())


def _evenly(loop: Array) -> Array:
    """The same closed line, with a place about every `GRAIN` metres."""
    if not SHORTEST <= (length := _length(loop)) <= LONGEST:
        raise ValueError(
            f"A track must be {SHORTEST:.0f} to {LONGEST:.0f} metres long, once its corners are "
            f"rounded. This one has {length:.0f}."
        )
    closed = np.append(loop, loop[0])
    along = np.append(0, abs(np.diff(closed)).cumsum())
    return np.interp(np.linspace(0, length, round(length / GRAIN), endpoint=False), along, closed)


def _rounded(loop: Array) -> Array:
    """Replace each place by an average of its neighbours, the nearest counting most."""
    reach = round(3 * ROUNDING / GRAIN)
    shares = np.exp(-0.5 * np.linspace(-3, 3, 2 * reach + 1) ** 2)
    return np.convolve(np.pad(loop, reach, "wrap"), shares / shares.sum(), "valid")


# fmt: off
OVAL = Track([(50, 8), (76, 8), (88, 14), (94, 30), (88, 46), (76, 52), (24, 52), (12, 46),
              (6, 30), (12, 14), (24, 8)])
CIRCUIT = Track([(30, 7), (78, 7), (93, 13), (94, 50), (76, 55), (70, 27), (54, 25), (48, 52),
                 (30, 55), (27, 38), (6, 36), (6, 8)])
EIGHT = Track([(22, 8), (34, 10), (66, 50), (82, 53), (94, 42), (94, 18), (82, 7), (66, 10),
               (34, 50), (18, 53), (6, 42), (6, 18), (14, 8)])
# fmt: on
