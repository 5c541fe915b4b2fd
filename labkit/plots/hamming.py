"""Pictures of glyphs, of the Hamming network's two layers, and of its accuracy."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.ticker import MaxNLocator, PercentFormatter
from numpy.typing import ArrayLike, NDArray

from labkit.hamming import NoiseTrial, bipolar
from labkit.plots import colours
from labkit.plots.figures import axes

SQUARE = np.array([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)])
OUTCOMES = {
    "right": (colours.BLUE, "-"),
    "tied": (colours.ORANGE, "--"),
    "wrong": (colours.PURPLE, "-."),
    "rejected": (colours.GREY, ":"),
}


def glyphs(
    grids: Any,
    labels: Sequence[str] | None = None,
    *,
    against: ArrayLike | None = None,
    title: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw one glyph, or several in a row, and cross the pixels that differ from `against`.

    A set of `Glyphs` brings its own labels.
    """
    pixels = bipolar(grids)
    pixels = pixels.reshape(-1, *pixels.shape[-2:])
    count, height, width = pixels.shape
    ax = axes(ax, (min(9.0, 1.0 + 1.3 * count), min(2.2, 0.7 + 11 / count)))
    glyph, row, column = np.indices(pixels.shape).reshape(3, -1)
    centres = np.column_stack([glyph * (width + 2) + column, row])
    faces = np.where(pixels.ravel() > 0, colours.BLUE, colours.tint(colours.BLUE, 0.18)).tolist()
    ax.add_collection(
        PolyCollection(centres[:, None] + SQUARE, facecolors=faces, edgecolors="white")
    )
    if against is not None:
        crossed = centres[(pixels != bipolar(against)).ravel()]
        ax.plot(*crossed.T, "X", color=colours.CHANGED, markeredgecolor="white", markersize=10)
    labels = getattr(grids, "names", []) if labels is None else labels
    ax.set_xticks(np.arange(len(labels)) * (width + 2) + (width - 1) / 2, labels)
    ax.set(xlim=(-0.6, count * (width + 2) - 2.4), ylim=(height - 0.4, -0.6), yticks=[])
    ax.set(aspect="equal", frame_on=False, title=title or "")
    ax.tick_params(length=0)
    ax.grid(False)
    return ax


def bars(
    values: ArrayLike, names: Sequence[str], top: float, label: str, ax: Axes | None = None
) -> Axes:
    """Draw a bar for each neuron, up to `top`. A sole leader is blue and tied ones are orange."""
    ax = axes(ax, (6.4, 2.8))
    heights = np.asarray(values)
    ax.bar(range(len(names)), heights, color=_neuron_colours(heights))
    ax.set_xticks(range(len(names)), names)
    ax.set(xlim=(-0.6, len(names) - 0.4), ylim=(0, top), xlabel="Neuron of the pattern")
    ax.set_ylabel(label)
    return ax


def trace(outputs: NDArray[np.float64], ax: Axes | None = None) -> Axes:
    """Draw each neuron's output step by step, in the colours of `bars`."""
    ax = axes(ax)
    steps = np.arange(len(outputs))
    order = np.argsort(outputs[0])  # the leaders go last, on top
    lines = [np.column_stack([steps, outputs[:, neuron]]) for neuron in order]
    ax.add_collection(LineCollection(lines, colors=_neuron_colours(outputs[0][order]), lw=2))
    ax.set(xlim=(0, steps[-1]), ylim=(0, 1.05 * outputs.max()), xlabel="Step", ylabel="Output")
    ax.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    return ax


def layers(inputs: int = 5, patterns: int = 3, ax: Axes | None = None) -> Axes:
    """Draw the wiring: pixels, the layer that scores, and the layer that competes."""
    ax = axes(ax, (7.5, 3.3))
    pixels, neurons = np.linspace(-1, 1, inputs), np.linspace(-0.8, 0.8, patterns)
    wires = [[(0, a), (1, b)] for a in pixels for b in neurons]
    wires += [[(1, b), (2, b)] for b in neurons]
    ax.add_collection(LineCollection(wires, colors=colours.GREY, linewidths=1))
    for index, a in enumerate(neurons):
        for b in neurons[:index]:
            arrow = {"arrowstyle": "<|-|>", "color": colours.RED, "shrinkA": 15, "shrinkB": 15}
            arrow["connectionstyle"] = "arc3,rad=0.6"
            ax.annotate("", (2, a), (2, b), arrowprops=arrow)
    ax.plot(np.zeros(inputs), pixels, "s", color=colours.tint(colours.BLUE), markersize=16)
    for x, colour in (1, colours.SKY), (2, colours.BLUE):
        ax.plot(np.full(patterns, x), neurons, "o", color=colour, markersize=26)
    ax.text(2.36, 0, "inhibition, −ε", color=colours.RED, va="center")
    headings = ["n pixels", "First layer:\nm neurons score", "Second layer:\nm neurons compete"]
    ax.set_xticks(range(3), headings)
    ax.set(xlim=(-0.25, 2.9), ylim=(-1.2, 1.2), yticks=[], frame_on=False)
    ax.tick_params(length=0)
    ax.grid(False)
    return ax


def outcomes(trial: NoiseTrial, ax: Axes | None = None) -> Axes:
    """Draw the share of right, tied, wrong and rejected answers against the noise."""
    ax = axes(ax)
    for name, (colour, line) in OUTCOMES.items():
        if name != "rejected" or trial.rejected.any():
            ax.plot(trial.flips, getattr(trial, name), line, color=colour, label=name)
    ax.legend(loc="center left")
    return _shares(ax, "Flipped pixels", "Share of answers")


def accuracy(
    x: ArrayLike, curves: Mapping[str, ArrayLike], xlabel: str, ax: Axes | None = None
) -> Axes:
    """Draw named curves of the share of right answers against `x`."""
    ax = axes(ax)
    for index, (name, shares) in enumerate(curves.items()):
        ax.plot(x, shares, marker="os^Dv"[index % 5], markersize=4, label=name)
    ax.legend(loc="lower left")
    return _shares(ax, xlabel, "Right answers")


def _shares(ax: Axes, xlabel: str, ylabel: str) -> Axes:
    ax.set(xlabel=xlabel, ylabel=ylabel, ylim=(-0.02, 1.04))
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    return ax


def _neuron_colours(values: NDArray[Any]) -> list[str]:
    leads = values == values.max()
    first_place = colours.BEST if leads.sum() == 1 else colours.ORANGE
    return np.where(leads, first_place, colours.tint(colours.GREY, 0.6)).tolist()
