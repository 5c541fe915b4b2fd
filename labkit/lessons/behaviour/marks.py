"""What moves in the films of lesson 17: cars, poles, and the neurons of a network."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from matplotlib.axes import Axes

from labkit.explorers import Marks
from labkit.explorers.film import DISC, STICK
from labkit.ga.arguments import Array
from labkit.plots import colours
from labkit.simulations import Policy, cars, pole, tracks

_HALF_CAR = np.array([1.9 + 0.3j, 1.2 + 0.75j, -1.5 + 0.9j, -1.6 + 0.4j])
CAR = np.append(_HALF_CAR, _HALF_CAR[::-1].conj())
WINDSCREEN = np.array([0.8 + 0.45j, 0.1 + 0.6j, 0.1 - 0.6j, 0.8 - 0.45j])
CROSS = 0.8 * np.array([1 + 1j, -1 - 1j, 0, 1 - 1j, -1 + 1j])
CART = np.array([0.25 + 0.1j, -0.25 + 0.1j, -0.25 - 0.1j, 0.25 - 0.1j])
HASTE = 2.5  # a film of cars runs this many times faster than life
POSITIVE, NEGATIVE = colours.BLUE, colours.RED


def steps_to_show(drove: cars.Drives) -> int:
    """A film ends soon after the last car has stopped moving."""
    assert drove.places is not None
    moves = np.flatnonzero(np.diff(drove.places, axis=0).any(axis=1))
    return min(int(moves.max(initial=0)) + 20, cars.STEPS)


def film_seconds(drove: cars.Drives) -> float:
    """How long it takes to watch these drives."""
    return steps_to_show(drove) * cars.TICK / HASTE


def fleet(
    ax: Axes, drove: cars.Drives, which: slice | list[int], colour: str, faint: bool = False
) -> list[Marks]:
    """Some of the cars, with their trails. A car that crashes turns into a cross."""
    assert drove.places is not None and drove.headings is not None
    steps = steps_to_show(drove)
    places, turns = drove.places[:steps, which], np.exp(1j * drove.headings[:steps, which])
    whole = np.arange(steps)[:, None] < np.rint(drove.seconds[which] / cars.TICK)
    strength = 0.75 if faint else 1
    return [
        Marks(
            ax, places, None, colour, opacity=0.25 if faint else 0.8, width=0.7 if faint else 1.6
        ),
        Marks(ax, places, CROSS, colours.INK if faint else colour, 1, strength * ~whole, 1.5),
        Marks(ax, places, CAR, colour, turns, strength * whole),
        Marks(ax, places, WINDSCREEN, "white", turns, strength * whole),
    ]


def sensors(ax: Axes, drove: cars.Drives, car: int) -> list[Marks]:
    """The rays of one car's sensors, each as long as its reading."""
    assert drove.places is not None and drove.headings is not None and drove.neurons is not None
    steps = steps_to_show(drove)
    readings = tracks.SIGHT * drove.neurons[:steps, car, : len(cars.SENSORS)]
    rays = readings * np.exp(1j * (drove.headings[:steps, [car]] + cars.SENSORS))
    place = drove.places[:steps, [car]]
    return [
        Marks(ax, place, STICK, colours.BEST, rays, opacity=0.7, width=0.9),
        Marks(ax, place + rays, 0.5 * DISC, colours.BEST),
    ]


def poles(ax: Axes, states: Array, colour: str, opacity: float) -> list[Marks]:
    """Carts with their poles, from `states[step, cart]`. One that has left the rail fades."""
    places = states[..., 0] + 0j
    shafts = 2j * pole.HALF_POLE * np.exp(-1j * states[..., 2])
    strength = opacity * np.where(abs(states[..., 0]) > pole.RAIL, 0.25, 1)
    return [
        Marks(ax, places, CART, colour, opacity=strength),
        Marks(ax, places, STICK, colour, shafts, strength, width=4),
        Marks(ax, places + shafts, 0.07 * DISC, colour, opacity=strength),
    ]


def network_panel(ax: Axes, policy: Policy, inputs: Sequence[str], outputs: Sequence[str]) -> Axes:
    """Name a network's inputs and outputs, beside the places where `network` puts them."""
    layers = _neuron_places(policy)
    for place, name in zip(layers[0], inputs, strict=True):
        ax.text(place.real - 0.55, place.imag, name, ha="right", va="center", size="small")
    for place, name in zip(layers[-1], outputs, strict=True):
        ax.text(place.real + 0.55, place.imag, name, va="center", size="small")
    ax.set(xlim=(-2.7, 5.6), ylim=(-4, 4), aspect="equal")
    ax.set_title("Inside the blue one", size="medium")
    ax.set_axis_off()
    return ax


def network(ax: Axes, policy: Policy, weights: Array, signals: Array) -> list[Marks]:
    """A network at work, from `signals[step, neuron]`. A wire glows with what it carries."""
    layers = _neuron_places(policy)
    places, marks = np.concatenate(layers), []
    sent = np.split(signals, np.cumsum(policy.sizes)[:-1], axis=1)
    for (left, right), table, signal in zip(
        pairwise(layers), policy.layers(weights), sent, strict=False
    ):
        starts, wires = np.tile(left, len(right)), (right[:, None] - left).ravel()
        carried = (table[:, :-1, 0] * signal[:, None]).reshape(len(signal), -1) / 3
        marks += [
            Marks(ax, starts, STICK, colours.PALE, wires, width=0.7),
            Marks(ax, starts, STICK, POSITIVE, wires, carried, width=1.3),
            Marks(ax, starts, STICK, NEGATIVE, wires, -carried, width=1.3),
        ]
    return [
        *marks,
        Marks(ax, places, 0.4 * DISC, colours.GREY),
        Marks(ax, places, 0.35 * DISC, "white"),
        Marks(ax, places, 0.35 * DISC, POSITIVE, opacity=signals),
        Marks(ax, places, 0.35 * DISC, NEGATIVE, opacity=-signals),
    ]


def _neuron_places(policy: Policy) -> list[Array]:
    """A column for each layer, with its first neuron at the top."""
    columns = np.linspace(0, 3.6, len(policy.sizes))
    return [
        x + 1j * min(7.6 / size, 2) * ((size - 1) / 2 - np.arange(size))
        for x, size in zip(columns, policy.sizes, strict=True)
    ]
