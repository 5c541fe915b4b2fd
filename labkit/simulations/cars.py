"""Cars with five distance sensors. A network turns the wheel and works the pedal.

The cars of a population do not see or touch each other. A car that leaves the road has crashed,
and stays where it is.
"""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from labkit.ga.arguments import Array, number_between
from labkit.simulations.policy import Policy, answers
from labkit.simulations.tracks import ROAD, SIGHT, Track

SENSORS = np.radians([60, 30, 0, -30, -60])  # from the car's left to its right
TICK, STEPS = 0.1, 150  # a drive is 15 seconds
TOP_SPEED = 25.0  # metres a second
PEDAL = 12.0  # the most speed gained or lost in a second
TIGHTEST = 1.5  # the radius of the tightest circle, in metres
GRIP = 25.0  # the most sideways acceleration, so a fast car turns in a wide circle
LONGEST_CUT = 50.0  # metres of road that a car may skip, where a sharp bend's two sides touch

POLICY = Policy(6, 4, 2)


@dataclass(frozen=True, eq=False)
class Drives:
    """What each car did.

    `progress` is how far along the track it came, in metres; driving backwards counts against
    it. `odometer` is the metres that its wheels rolled, `seconds` the time until it `crashed` or
    the drive ended, and `crossings` how often it crossed the start line in the right direction.
    `side` is its mean distance to the right of the road's middle, and `top_speed` its highest.

    With `record=True` there are also `places[step, car]`, as complex numbers, `headings[step,
    car]`, and `neurons[step, car, neuron]`, the inputs first.
    """

    progress: Array
    odometer: Array
    seconds: Array
    crossings: Array
    side: Array
    top_speed: Array
    crashed: Array
    places: Array | None = None
    headings: Array | None = None
    neurons: Array | None = None


def drive(
    weights: ArrayLike,
    track: Track,
    *,
    noise: float = 0.0,
    rng: Generator | None = None,
    policy: Policy = POLICY,
    record: bool = False,
) -> Drives:
    """Let each network drive for 15 seconds, from a standing start.

    Its inputs are the five sensors, as shares of 30 metres, and its speed, as a share of the top
    speed. Its outputs are the wheel (1 is fully left) and the pedal (−1 is the brake). With
    `noise`, every sensor reading is wrong by about that many metres, drawn from `rng`.

    >>> from labkit.simulations import tracks
    >>> straight_on = np.append(np.zeros(POLICY.weight_count - 1), 3)  # only the pedal's bias
    >>> drive(straight_on, tracks.OVAL).crashed.tolist()
    [True]
    """
    _check(track, noise, rng, policy)
    layers = policy.layers(weights)
    count = layers[0].shape[-1]
    place, heading = np.full(count, track.centre[0]), np.full(count, np.angle(track.ahead[0]))
    speed, progress, odometer, ticks, crossings, side, top_speed = np.zeros((7, count))
    driving, cell, film = np.ones(count, bool), track.cell(place), []
    for _ in range(STEPS):
        seen = track.sense(cell, heading + SENSORS[:, None])
        if noise and rng is not None:
            seen += rng.normal(0, noise, seen.shape)
        signals = answers(layers, np.concatenate([seen / SIGHT, speed[None] / TOP_SPEED]))
        if record:
            film.append((place, heading, np.concatenate(signals).T))
        wheel, pedal = signals[-1]
        speed = np.minimum(np.maximum(speed + PEDAL * TICK * pedal, 0), TOP_SPEED) * driving
        heading = heading + wheel * speed * TICK / np.maximum(TIGHTEST, speed * speed / GRIP)
        place = place + speed * TICK * np.exp(1j * heading)
        cell, before = track.cell(place), progress
        on_road = track.clearance.take(cell) > 0
        further, aside = _along(track, place, progress)
        if (cutting := driving & on_road & (abs(aside) > ROAD / 2 + 1)).any():
            nearest = _nearest(track, place[cutting], further[cutting])
            further[cutting], aside[cutting] = _along(track, place[cutting], nearest)
        progress = np.where(driving, further, progress)
        crossings += np.ceil(progress / track.length) > np.ceil(before / track.length)
        odometer += speed * TICK
        ticks += driving
        side += aside * driving
        top_speed = np.maximum(top_speed, speed)
        # Where two roads meet, to take the other one is to leave one's own.
        driving &= on_road & (abs(aside) < ROAD)
        if not record and not driving.any():
            break
    recorded = map(np.array, zip(*film, strict=True))
    measures = progress, odometer, ticks * TICK, crossings, side / ticks, top_speed
    return Drives(*measures, ~driving, *recorded)


def _along(track: Track, place: Array, progress: Array) -> tuple[Array, Array]:
    """How far along the road each car is now, and how far to the right of its middle line."""
    spacing = track.length / len(track.centre)
    mark = np.rint(progress / spacing).astype(np.intp)
    centre, ahead = track.centre.take(mark, mode="wrap"), track.ahead.take(mark, mode="wrap")
    offset = (place - centre) * ahead.conj()  # turned so that the road runs along the real axis
    return mark * spacing + offset.real, -offset.imag


def _nearest(track: Track, place: Array, progress: Array) -> Array:
    """Find cars again that have cut a sharp bend: they are nearer to a later part of the road."""
    reach = min(LONGEST_CUT, track.length / 4)
    tries = progress[:, None] + np.arange(-reach, reach)
    marks = np.rint(tries / track.length * len(track.centre)).astype(np.intp)
    best = abs(track.centre.take(marks, mode="wrap") - place[:, None]).argmin(axis=1)
    return tries[np.arange(len(tries)), best]


def _check(track: Track, noise: float, rng: Generator | None, policy: Policy) -> None:
    if not isinstance(track, Track):
        raise TypeError(f"Give one track, such as tracks.OVAL or Track(points); got {track!r}.")
    number_between("noise", noise, 0, SIGHT)
    if noise and rng is None:
        raise ValueError("Noise needs a generator: add rng=np.random.default_rng(1).")
    policy.require(inputs=len(SENSORS) + 1, outputs=2)
