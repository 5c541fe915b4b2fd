"""Pictures of many runs. Each takes a `Comparison`, or any dict of runs by name."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import EngFormatter, NullFormatter, PercentFormatter
from numpy.typing import ArrayLike

from labkit import experiments
from labkit.experiments import measures
from labkit.experiments.measures import Runs
from labkit.plots.colours import BASELINE, BLUE, CYCLE, GREY, INK
from labkit.plots.figures import axes

LINE_STYLES = ("-", "--", "-.", ":", (0, (5, 1, 1, 1, 1, 1)))  # So colour is not the only clue.
MEASURE_LABELS = {
    "best_so_far": "Best fitness so far",
    "best": "Best fitness",
    "mean": "Mean fitness",
    "diversity": "Diversity",
}


def success(
    results: Mapping[str, Runs], by: str = "evaluations", log: bool = False, ax: Axes | None = None
) -> Axes:
    """Draw the share of runs solved against evaluations or generations, on a `log` axis or not."""
    ax = axes(ax)
    curves = {name: experiments.success_curve(runs, by) for name, runs in results.items()}
    end = max(steps[-1] for steps, _ in curves.values())
    for (name, colour), style in zip(_coloured(results), cycle(LINE_STYLES)):
        steps, shares = curves[name]
        if shares[-1] == 1:  # Nothing is left to learn about this setting, so it stays at the top.
            steps, shares = np.append(steps, end), np.append(shares, 1)
        ax.step(steps, shares, where="post", color=colour, linestyle=style, label=name)
    ax.set(xscale="log" if log else "linear", ylim=(-0.03, 1.03), ylabel="Runs solved")
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    _label_cost(ax, by)
    ax.legend()
    return ax


def targets_reached(
    methods: Mapping[str, Iterable[tuple[Runs, ArrayLike]]], ax: Axes | None = None
) -> Axes:
    """Draw each method's `experiments.runtime_ecdf`, from its runs and targets on each problem."""
    ax = axes(ax)
    for (name, colour), style in zip(_coloured(methods), cycle(LINE_STYLES)):
        steps, shares = experiments.runtime_ecdf(methods[name])
        ax.step(steps, shares, where="post", color=colour, linestyle=style, label=name)
    ax.set(xscale="log", ylim=(-0.03, 1.03), ylabel="Targets reached")
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    _label_cost(ax, "evaluations")
    ax.legend()
    return ax


def progress(
    results: Mapping[str, Runs],
    measure: str = "best_so_far",
    by: str = "evaluations",
    log: bool = False,
    optimum: float | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw each setting's median curve, in a band that holds the middle half of its runs.

    `measure` is "best_so_far", "best", "mean" or "diversity", and `log` applies to its axis.
    """
    ax = axes(ax)
    for (name, colour), style in zip(_coloured(results), cycle(LINE_STYLES)):
        steps, lower, middle, upper = experiments.median_curve(results[name], measure, by)
        ax.fill_between(steps, lower, upper, color=colour, alpha=0.18, linewidth=0)
        ax.plot(steps, middle, color=colour, linestyle=style, label=name)
    if optimum is not None:
        ax.axhline(optimum, color=INK, linewidth=0.8, linestyle=":", label="optimum")
    ax.set(yscale="log" if log else "linear", ylabel=MEASURE_LABELS[measure])
    _label_cost(ax, by)
    ax.legend()
    return ax


def outcomes(
    results: Mapping[str, Runs], by: str = "fitness", log: bool = False, ax: Axes | None = None
) -> Axes:
    """Draw a dot for each run, above the median and its 95% interval.

    `by` is "fitness", "generations" or "evaluations". For a cost, a failed run is a cross at what
    it spent, and a median that was not reached is left out.
    """
    ax = axes(ax, _size(len(results)))
    for row, (name, colour) in enumerate(_coloured(results)):
        runs = results[name]
        values = measures.best_fitness(runs) if by == "fitness" else measures.spent(runs, by)
        counted = values if by == "fitness" else measures.costs(runs, by)
        failed = np.isinf(counted)
        heights = row + np.linspace(-0.33, 0.05, len(runs))
        ax.plot(values[~failed], heights[~failed], "o", color=colour, markersize=3.5, alpha=0.6)
        ax.plot(values[failed], heights[failed], "x", color=colour, markersize=4)
        estimate = experiments.median(counted)
        if np.isfinite(estimate.value):
            _interval(ax, row + 0.22, np.clip(estimate, values.min(), values.max()), INK)
    ax.set_xscale("log" if log else "linear")
    ax.xaxis.set_minor_formatter(NullFormatter())  # on a short log axis they run into each other
    if by == "fitness":
        ax.set_xlabel("Best fitness found" if isinstance(runs[0].goal, str) else "Hypervolume")
    else:
        _label_cost(ax, by)
    return _label_rows(ax, list(results))


def lanes(samples: Mapping[str, ArrayLike], ax: Axes | None = None, **dots: Any) -> Axes:
    """Draw a lane for each name, with a dot for each of its numbers and a bar at their median."""
    ax = axes(ax, _size(len(samples)))
    for row, (name, colour) in enumerate(_coloured(samples)):
        values = np.asarray(samples[name])
        ax.plot(values, row + np.linspace(-0.3, 0.3, len(values)), "o", color=colour, **dots)
        ax.vlines(np.median(values), row - 0.4, row + 0.4, color=INK, linewidth=2.5)
    return _label_rows(ax, list(samples))


def success_rates(results: Mapping[str, Runs], ax: Axes | None = None) -> Axes:
    """Draw each setting's share of runs solved, with its 95% interval."""
    ax = axes(ax, _size(len(results)))
    for row, runs in enumerate(results.values()):
        _interval(ax, row, experiments.proportion(measures.solved(runs).sum(), len(runs)), BLUE)
    ax.set(xlim=(-0.03, 1.03), xlabel="Runs solved")
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    return _label_rows(ax, list(results))


def effects(
    differences: Sequence[experiments.Difference],
    labels: Sequence[str] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw effect sizes with their 95% intervals. A filled mark is a significant difference."""
    ax = axes(ax, _size(len(differences)))
    ax.axvline(0.5, color=INK, linewidth=0.8)
    for row, test in enumerate(differences):
        _interval(ax, row, test.effect, BLUE if test.significant else GREY, test.significant)
    ax.set(xlim=(-0.03, 1.03), xlabel="Chance that the first beats the second")
    names = [f"{test.first} against {test.second}" for test in differences]
    return _label_rows(ax, names if labels is None else labels)


def two_digits(number: float) -> str:
    """Round a measurement for a caption, without the `1e+02` that a format string would give.

    >>> two_digits(104.2), two_digits(0.000_031_4)
    ('100', '0.000031')
    """
    return np.format_float_positional(number, 2, fractional=False, trim="-")


def _coloured(names: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Pair names with colours, keeping random search in the grey that it has all course long."""
    colours = cycle(CYCLE[:-1])  # the last, yellow, is too pale for small dots and thin lines
    for name in names:
        yield name, BASELINE if name == "random search" else next(colours)


def _size(rows: int) -> tuple[float, float]:
    return 6.4, 1.1 + 0.42 * rows


def _interval(
    ax: Axes, row: float, estimate: Sequence[float] | np.ndarray, colour: str, filled: bool = True
) -> None:
    value, low, high = estimate
    ax.plot([low, high], [row, row], color=colour, linewidth=2)
    ax.plot(value, row, "D", color=colour, markerfacecolor=colour if filled else "white")


def _label_cost(ax: Axes, by: str) -> None:
    ax.set_xlabel(by.capitalize())
    ax.xaxis.set_major_formatter(EngFormatter(sep="") if ax.get_xlim()[1] > 5000 else "{x:g}")


def _label_rows(ax: Axes, names: Sequence[str]) -> Axes:
    ax.set_yticks(range(len(names)), names)
    ax.set_ylim(len(names) - 0.5, -0.5)
    ax.grid(False, axis="y")
    return ax
