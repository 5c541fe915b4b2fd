"""Explorers for constraints and niches: the size of a penalty, and ways to keep five peaks."""

from functools import cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from labkit import ga
from labkit.explorers import Explorer, checkbox, dropdown, play, steps
from labkit.lessons.basics import rucksack
from labkit.lessons.niches import peaks, plots
from labkit.plots import colours

LAST = 60
METHODS: dict[str, dict[str, Any]] = {
    "a plain GA": {},
    "sharing": {"ranking": ga.Sharing(0.1)},
    "crowding": {"survivors": ga.Crowding()},
}


def penalty() -> Explorer:
    """Show where a population of packings settles, for a penalty of a given size."""

    @cache
    def run(weight: float) -> ga.Result:
        return ga.evolve(
            lambda packings: packings @ rucksack.VALUES,
            ga.Bits(len(rucksack.NAMES)),
            constraints=lambda packings: (packings @ rucksack.WEIGHTS - rucksack.LIMIT) / 1000,
            ranking=ga.Penalty(weight),
            selection=ga.Tournament(3),
            elite=1,
            population=50,
            generations=LAST,
            record=True,
            seed=1,
        )

    def draw(ax: Axes, weight: float, generation: int) -> str:
        history = run(weight).history
        population, best = history.populations[generation], history.best_so_far[generation]
        plots.packings(population, ax)
        feasible = np.sum(population @ rucksack.WEIGHTS <= rucksack.LIMIT)
        found = "none" if np.isnan(best) else f"{best:.0f} points"
        return (
            f"With a penalty of {weight:g}, {feasible} of 50 are feasible. "
            f"The best feasible packing so far: {found}."
        )

    return Explorer(
        draw,
        plots.limit_axes(),
        alt="Fifty packings as dots by weight and value, on both sides of the 10 kg limit.",
        weight=steps("Penalty for 1 kg", [0, 5, 10, 15, 20, 30, 50, 100, 300, 1000], 30),
        generation=play("Generation", LAST),
    )


def _on_the_peaks(**settings: Any) -> np.ndarray:
    """Every generation of one run."""
    job: dict[str, Any] = {"population": 50, "generations": LAST, "record": True, "seed": 1}
    job |= {"elite": 0, "crossover": None, "mutation": ga.Gaussian(0.5, 0.02)}
    return ga.evolve(peaks.height, peaks.ENCODING, **job | settings).history.populations


def _draw_crowd(population: np.ndarray, ax: Axes) -> str:
    plots.crowd(population, ax)
    return f"Peaks with somebody near the top: {peaks.held(population)} of 5."


def five_peaks() -> Explorer:
    """Play a run on five peaks, with or without a way to keep them."""

    @cache
    def run(method: str, blend: bool) -> np.ndarray:
        return _on_the_peaks(**METHODS[method], crossover=ga.Blend() if blend else None)

    def draw(ax: Axes, method: str, blend: bool, generation: int) -> str:
        setting = f"With {method} and {'blend' if blend else 'no'} crossover. "
        return setting + _draw_crowd(run(method, blend)[generation], ax)

    return Explorer(
        draw,
        plots.mountains(),
        alt="Fifty dots on a curve with five peaks, and the number on each peak.",
        method=dropdown("Method", list(METHODS)),
        blend=checkbox("Blend crossover"),
        generation=play("Generation", LAST),
    )


def radius() -> Explorer:
    """Show the last generation of a run with sharing, for a given radius."""
    run = cache(lambda radius: _on_the_peaks(ranking=ga.Sharing(radius))[-1])

    def draw(ax: Axes, radius: float) -> str:
        ax.errorbar(0.5, 1.23, xerr=radius, color=colours.ORANGE, capsize=4, marker="|")
        return _draw_crowd(run(radius), ax) + " The orange bar reaches one radius to each side."

    return Explorer(
        draw,
        plots.mountains(),
        alt="Fifty dots on five peaks after a run with sharing, and a bar for the radius.",
        radius=steps("Radius", [0.001, 0.003, 0.01, 0.03, 0.1, 0.2, 0.3, 0.5], 0.1),
    )
