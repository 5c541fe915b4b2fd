"""The moths of lesson 0 in a harder garden: its second hedge traps those who fly at the lamp."""

import numpy as np
from numpy.typing import ArrayLike

from labkit import ga
from labkit.ga.arguments import Array
from labkit.lessons.start import moths

TRAP: moths.Hedges = ((4.0, 4.5, 0.0, 3.5), (7.0, 7.5, 1.5, 6.0))
LOW, HIGH = (0, 0), (moths.WIDTH, moths.HEIGHT)
BEATS = moths.PLANS.length
#: A flight plan with one more gene at its end: the number of wingbeats after which the moth lands.
TRIPS = ga.Reals([-120] * BEATS + [0], [120] * BEATS + [BEATS])


def ends(plans: ArrayLike) -> Array:
    """Where each moth ends: a row of (metres east, metres north)."""
    places = moths.fly(plans, TRAP)[:, -1]
    return np.column_stack([places.real, places.imag])


def from_lamp(places: Array) -> Array:
    """How far each row of (east, north) is from the lamp, in a straight line."""
    return abs(places @ [1, 1j] - moths.LAMP)


def fly_trips(trips: ArrayLike) -> Array:
    """Each moth's place after every wingbeat, as in `moths.fly`, until it lands.

    >>> float(fly_trips([[0] * 40 + [2.2]])[0, -1].real.round(2))  # two beats to the east
    1.6
    """
    genes = TRIPS.chromosomes(trips)
    beat = np.minimum(np.arange(BEATS + 1), np.rint(genes[:, -1:]).astype(int))
    return np.take_along_axis(moths.fly(genes[:, :-1], TRAP), beat, axis=1)


def length_and_landing(trips: ArrayLike) -> Array:
    """Three columns: the metres that each moth flies, and how far east and north it lands."""
    places = fly_trips(trips)
    beats = np.count_nonzero(np.diff(places), axis=1)
    return np.column_stack([beats * moths.WINGBEAT, places[:, -1].real, places[:, -1].imag])


def round_the_hedges(places: Array) -> Array:
    """About how far each place is from the lamp for a moth that knows the way."""
    (_, right, _, top), (_, next_right, bottom, _) = TRAP
    here, gaps = places @ [1, 1j], (complex(right, top + 0.2), complex(next_right, bottom - 0.2))
    flown = np.zeros(len(here))
    for gap in gaps:
        onward = np.where(here.real < gap.real, gap, here)
        here, flown = onward, flown + abs(onward - here)
    return flown + abs(moths.LAMP - here)
