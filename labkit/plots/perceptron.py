"""Pictures of perceptrons: the wiring, the cuts that neurons make, and how training goes."""

from collections.abc import Sequence
from itertools import combinations, product

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from numpy.typing import ArrayLike

from labkit import ga, perceptron
from labkit.ga.arguments import Array
from labkit.plots.colours import BEST, BLUE, CHANGED, GREEN, GREY, INK, MEAN, ORANGE, PURPLE, tint
from labkit.plots.figures import axes, panels

NEURON_COLOURS = (GREEN, ORANGE, PURPLE)
CORNERS = perceptron.all_inputs(3)
EDGES = np.array([pair for pair in combinations(CORNERS, 2) if abs(pair[0] - pair[1]).sum() == 1])
MOST_LABELLED = 20  # weights; more numbers than this would hide each other


def network(
    shape: perceptron.Network,
    weights: ArrayLike,
    inputs: ArrayLike | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw a network. Positive weights are solid and negative ones dashed.

    With one row of `inputs`, each circle shows its answer, and is dark if that is 1.
    """
    ax = axes(ax, (6.4, 3.8))
    layers = shape.layers(weights)
    heights = [(size - 1) / 2 - np.arange(size) for size in shape.sizes]
    largest = max(abs(layer[:, :-1]).max() for layer in layers) or 1
    labelled = shape.weight_count <= MOST_LABELLED
    for x, layer in enumerate(layers):
        wires = np.array([[(x, y), (x + 1, to)] for to, y in product(heights[x + 1], heights[x])])
        _wires(ax, wires, layer[:, :-1].ravel(), largest, labelled)
        for y, bias in zip(heights[x + 1], layer[:, -1] if labelled else [], strict=False):
            aside = 0.3 if y > 0 else -0.3  # away from the wires
            ax.text(x + 1, y + aside, f"bias {_signed(bias)}", ha="center", va="center", size=9)
    answers = None if inputs is None else [inputs, *shape.activations(weights, inputs)]
    for x, ys in enumerate(heights):
        letter = "x" if x == 0 else "y" if x == len(layers) else "h"
        names = [f"${letter}_{{{i + 1 if len(ys) > 1 else ''}}}$" for i in range(len(ys))]
        values = np.zeros(len(ys)) if answers is None else np.asarray(answers[x])
        size = 700 * min(1, 4 / max(shape.sizes)) ** 2
        faces = np.where(values > 0, INK, "white")
        ax.scatter(np.full(len(ys), x), ys, size, faces, edgecolors=INK, zorder=3)
        for y, name, value in zip(ys, names, values, strict=True):
            words = name if answers is None else f"{value:g}"
            ax.text(x, y, words, ha="center", va="center", color="white" if value > 0 else INK)
    reach = max(shape.sizes) / 2
    ax.set(xlim=(-0.25, len(layers) + 0.25), ylim=(-reach, reach), yticks=[], frame_on=False)
    ax.set_xticks(range(len(heights)), ["Inputs", *["Hidden layer"] * (len(layers) - 1), "Output"])
    ax.tick_params(length=0)
    ax.grid(False)
    return ax


def _wires(ax: Axes, wires: Array, weights: Array, largest: float, labelled: bool) -> None:
    lines = LineCollection(list(wires), colors=np.where(weights < 0, CHANGED, BLUE).tolist())
    lines.set_linewidth(list(0.5 + 2 * abs(weights) / largest))
    lines.set_linestyle(["--" if weight < 0 else "-" for weight in weights])
    ax.add_collection(lines)
    backing = {"facecolor": "white", "edgecolor": "none", "pad": 0.8}
    for (start, end), weight in zip(wires, weights if labelled else [], strict=False):
        x, y = start + 0.2 * (end - start)
        ax.text(x, y, _signed(weight), ha="center", va="center", size=8.5, bbox=backing)


def _signed(number: float) -> str:
    return f"{round(number, 1) + 0:g}".replace("-", "−")


def square(neuron: Sequence[float], wanted: ArrayLike, ax: Axes | None = None) -> Axes:
    """Shade where a neuron of two inputs fires. Corners are dark where 1 is `wanted`."""
    ax = axes(ax, (4.2, 3.8))
    frame = np.array([(-0.5, -0.5), (1.5, -0.5), (1.5, 1.5), (-0.5, 1.5)])
    sides = np.stack([frame, np.roll(frame, -1, axis=0)], axis=1)
    firing = frame[frame @ neuron[:2] + neuron[2] > 0]
    region = _round_its_centre(np.vstack([firing, _crossings(neuron, sides)]))
    ax.fill(*region.T, facecolor=tint(GREEN), edgecolor=GREEN, linewidth=2)
    corners = perceptron.all_inputs(2)
    answers = perceptron.Network(2, 1).predict(neuron, corners).ravel()
    _dots(ax, corners, np.ravel(wanted), answers != np.ravel(wanted), size=220)
    ax.set(xlim=(-0.5, 1.5), ylim=(-0.5, 1.5), xticks=[0, 1], yticks=[0, 1], aspect="equal")
    ax.set(xlabel="Input $x_1$", ylabel="Input $x_2$")
    return ax


def cube(
    neurons: ArrayLike,
    dark: ArrayLike,
    *,
    ringed: ArrayLike = False,
    boxed: ArrayLike = False,
    turn: float = 25,
    colours: Sequence[str] = NEURON_COLOURS,
    title: str = "",
    ax: Axes | None = None,
) -> Axes:
    """Draw the cube of three input bits, and the plane along which each neuron cuts it.

    `neurons` has three weights and a bias a row. `dark`, `ringed` and `boxed` mark corners, in
    the order of the truth table. The cube is turned by `turn` degrees about its upright axis.
    """
    ax = axes(ax, (4.0, 4.0))
    cos, sin = np.cos(np.radians(turn)), np.sin(np.radians(turn))
    onto_page = np.array([[cos, -0.35 * sin], [sin, 0.35 * cos], [0, 0.94]])
    ax.add_collection(LineCollection(list((EDGES - 0.5) @ onto_page), colors=GREY, linewidths=1))
    for number, neuron in enumerate(np.reshape(neurons, (-1, 4))):
        slice_ = _round_its_centre((_crossings(neuron, EDGES) - 0.5) @ onto_page)
        colour = colours[number % len(colours)]
        ax.fill(*slice_.T, facecolor=(colour, 0.35), edgecolor=colour, linewidth=1.5)
    places = (CORNERS - 0.5) @ onto_page
    _dots(ax, places, np.ravel(dark), np.broadcast_to(np.ravel(ringed), 8), size=70)
    x, y = places[np.broadcast_to(boxed, 8)].T
    ax.scatter(x, y, 230, "none", marker="s", edgecolors=BLUE, lw=2, zorder=3)
    for (x, y), bits in zip(places, CORNERS, strict=True):
        above = 0.15 if bits[2] else -0.17
        ax.text(x, y + above, ga.as_text(bits), ha="center", va="center", size=8.5)
    ax.set(xlim=(-0.9, 0.9), ylim=(-0.98, 0.98), aspect="equal", title=title)
    ax.set_axis_off()
    return ax


def cubes(weights: ArrayLike, examples: perceptron.Examples) -> list[Axes]:
    """Draw a 3-3-1 network as four cubes: one for each hidden neuron, and one for the output."""
    shape, places = perceptron.Network(3, 3, 1), panels(4, size=(9, 2.8))
    neurons = shape.layers(weights)[0]
    hidden, output = shape.activations(weights, CORNERS)
    for number, colour in enumerate(NEURON_COLOURS):
        title = f"Hidden neuron {number + 1}"
        cube(neurons[number], hidden[:, number], colours=[colour], title=title, ax=places[number])
    cube(neurons, output, ringed=output != examples.outputs, title="Output", ax=places[3])
    return places


def _crossings(neuron: ArrayLike, edges: Array) -> Array:
    """The points on `edges` at which the neuron starts to fire."""
    weights = np.asarray(neuron, dtype=float)
    start, end = (edges @ weights[:-1] + weights[-1]).T
    cut = (start > 0) != (end > 0)
    share = start[cut] / (start[cut] - end[cut])
    return edges[cut, 0] + share[:, None] * (edges[cut, 1] - edges[cut, 0])


def _round_its_centre(points: Array) -> Array:
    """The corners of a convex shape, in the order that draws its outline."""
    x, y = (points - points.sum(axis=0) / max(1, len(points))).T
    return points[np.arctan2(y, x).argsort()]


def _dots(ax: Axes, places: Array, dark: Array, ringed: Array, size: float) -> None:
    x, y = places.T
    ax.scatter(x, y, size, np.where(dark, INK, "white"), edgecolors=INK, zorder=3)
    ax.scatter(x[ringed], y[ringed], 3.5 * size, "none", edgecolors=CHANGED, lw=2.5, zorder=3)


def staircase(
    problem: perceptron.Problem, weights: ArrayLike, position: int, ax: Axes | None = None
) -> Axes:
    """Draw fitness as the weight at `position` runs from -32 to 32, and mark where it is now."""
    ax = axes(ax)
    row = np.asarray(weights, dtype=float)
    values = np.linspace(-32, 32, 1025)
    varied = np.tile(row, (len(values), 1))
    varied[:, position] = values
    ax.step(values, problem(varied), where="mid", color=BLUE)
    ax.plot(row[position], problem(row), "o", color=CHANGED, markersize=9, clip_on=False)
    ax.set(xlim=(-32, 32), ylim=(0, 1.06 * problem.target))
    ax.set(xlabel="Value of the weight", ylabel="Right answers")
    return ax


def scores(fitness: ArrayLike, ax: Axes | None = None) -> Axes:
    """Draw how many networks have each number of right answers, on a logarithmic axis."""
    ax = axes(ax)
    counts = np.bincount(np.asarray(fitness, dtype=int), minlength=9)
    ax.bar(range(len(counts)), counts, color=BLUE)
    for right, count in enumerate(counts):
        ax.text(right, 1.25 * max(count, 0.5), f"{count:,}", ha="center", size=9)
    ax.set(yscale="log", ylim=(0.5, 6 * counts.max()), xticks=range(len(counts)))
    ax.set(xlabel="Right answers", ylabel="Networks (logarithmic scale)")
    ax.grid(False, axis="x")
    return ax


def bursts(run: ga.Result, mutation: ga.Bursts, ax: Axes | None = None) -> Axes:
    """Draw a run's mean and best fitness, shading the generations in which `mutation` burst."""
    ax = axes(ax)
    history = run.history
    generations, bursting = np.arange(len(history)), mutation.active(history.mean)
    full_height = ax.get_xaxis_transform()
    ax.fill_between(
        generations, 0, 1, bursting.tolist(), transform=full_height, fc=tint(PURPLE), label="Burst"
    )
    ax.plot(history.best, color=BEST, linewidth=1.5, label="Best")
    ax.plot(history.mean, color=MEAN, linewidth=1.5, label="Mean")
    if run.solved:
        ax.plot(run.generations, run.best_fitness, "*", color=BEST, markersize=13)
    ax.set(xlabel="Generation", ylabel="Right answers")
    ax.legend(loc="lower right", ncols=3)
    return ax
