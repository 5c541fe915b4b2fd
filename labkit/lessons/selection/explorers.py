"""Explorers for selection: an added constant, takeover, drift and too much pressure."""

from collections.abc import Generator
from functools import cache, partial

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from labkit import ga, plots
from labkit.explorers import Explorer, checkbox, dropdown, play, refining, slider, steps
from labkit.lessons.basics import rucksack
from labkit.lessons.selection import takeover
from labkit.plots import colours

WHEELS = {
    "roulette": ga.Roulette(),
    "rank": ga.Rank(),
    "truncation, best 40%": ga.Truncation(0.4),
    "tournament of 2": ga.Tournament(2),
    "tournament of 3": ga.Tournament(3),
}
LESS_LUCK = {
    "SUS": ga.StochasticUniversal(),
    "remainder, by mean": ga.Remainder("mean"),
    "remainder, by max": ga.Remainder("max"),
}


def added_constant(fitness: ArrayLike) -> Explorer:
    """Show what each selection makes of fitness with a constant added to it."""

    def draw(panels: list[Axes], constant: int, selection: ga.Wheel) -> str:
        shifted = np.add(fitness, constant)
        chances = selection.chances(shifted)
        expected = len(chances) * chances
        labels = [f"{value:g}" for value in shifted]
        plots.wheel(chances, labels, title="Each fitness, and its chance", ax=panels[0])
        plots.selection.copies(shifted, expected, ax=panels[1]).set_ylim(0, 3.2)
        plain = len(chances) * selection.chances(fitness)
        panels[1].bar(
            range(len(plain)), plain, fill=False, ec=colours.INK, label="with no constant"
        )
        panels[1].legend(loc="upper left")
        return f"The best expects {expected.max():.2f} copies and the worst {expected.min():.2f}."

    return Explorer(
        draw,
        plots.panels(2, size=(9, 3.1), widths=[5, 4]),
        alt="A roulette wheel beside bars of the copies that each individual can expect.",
        constant=steps("Added constant", [0, 1, 2, 5, 10, 20, 50, 100, 200, 500]),
        selection=dropdown("Selection", WHEELS),
    )


def champion() -> Explorer:
    """Show a champion taking over in a hundred runs, beside the theory."""

    @refining
    def measured(
        selection: ga.Selection, advantage: float, population: int
    ) -> Generator[np.ndarray, None, np.ndarray]:
        measure = partial(takeover.measure, selection, population, advantage, 50, seed=1)
        yield measure(runs=5)
        return measure(runs=100)

    def draw(ax: Axes, selection: ga.Selection, advantage: float, population: int) -> str:
        shares = measured(selection, advantage, population)
        theory = takeover.predict(selection, population, advantage, 50)
        plots.selection.takeover(shares, theory, ax)
        times, predicted = takeover.time(shares, population), takeover.time(theory, population)
        won = times[np.isfinite(times)]
        median = f" Their median takeover time: {np.median(won):g}." if len(won) else ""
        return (
            f"Takeover time in theory: {f'{predicted:.0f}' if predicted < np.inf else 'over 50'}. "
            f"The champion was lost in {np.sum(shares[:, -1] == 0)} of {len(shares)} runs, "
            f"and took over in {len(won)}.{median}"
        )

    return Explorer(
        draw,
        plots.selection.takeover_axes(50, plots.panels(size=(8, 3.4))),
        alt="S-shaped curves of a champion's share in many runs, around a dashed line for theory.",
        selection=dropdown("Selection", WHEELS | LESS_LUCK),
        advantage=steps("Champion's fitness", [1.02, 1.1, 1.2, 1.5, 2.0, 3.0, 10.0], 1.5),
        population=steps("Population", [10, 20, 50, 100, 200, 500], 100),
    )


def drift() -> Explorer:
    """Play the rise and fall of families in a population where everybody is equally fit."""
    last = 120

    @cache
    def descent(population: int, seed: int) -> np.ndarray:
        rng, founders = np.random.default_rng(seed), [np.arange(population)]
        for _ in range(last):
            founders.append(rng.choice(founders[-1], population))
        return np.array(founders)

    def draw(ax: Axes, generation: int, population: int, seed: int) -> str:
        founders = descent(population, seed)
        plots.selection.families(founders, generation, ax).set_xlim(-0.5, last + 0.5)
        left = len(set(founders[generation]))
        return f"Families left in generation {generation}: {left} of {population}."

    return Explorer(
        draw,
        plots.panels(size=(8, 3.2)),
        alt="Coloured bands, one for each family, widen and vanish until few or one are left.",
        generation=play("Generation", last, last, interval=120),
        population=steps("Population", [10, 20, 50, 100, 200], 50),
        seed=slider("Seed", 1, 20, 6),
    )


def greed() -> Explorer:
    """Show fitness and diversity on the rucksack as the tournament grows."""
    problem, last = rucksack.problem(), 99
    fitness_ax, diversity_ax = panels = plots.panels(2, size=(9, 3.3))
    fitness_ax.axhline(problem.optimum, color=colours.INK, linewidth=0.8, linestyle=":")
    fitness_ax.set(ylim=(380, 655), ylabel="Best fitness so far", title="Dotted: the optimum")
    diversity_ax.set(ylim=(-0.02, 1.02), ylabel="Diversity", title="Thin: a run; thick: the median")
    for ax in panels:
        ax.set(xlim=(0, last), xlabel="Generation")

    @refining
    def evolved(size: int, mutation: bool) -> Generator[ga.Results, None, ga.Results]:
        evolve = partial(
            ga.evolve_many,
            problem,
            problem.encoding,
            population=50,
            generations=last,
            selection=ga.Tournament(size),
            crossover=ga.OnePoint(1),
            mutation=ga.BitFlip() if mutation else None,
            survivors="children",
            progress=False,
            seed=1,
        )
        yield evolve(runs=3)
        return evolve(runs=30)

    def draw(_: list[Axes], size: int, mutation: bool) -> str:
        histories = [run.history for run in evolved(size, mutation)]
        best = np.array([history.best_so_far for history in histories])
        diversity = np.array([history.diversity for history in histories])
        for ax, runs, colour in zip(
            panels, (best, diversity), (colours.BEST, colours.DIVERSITY), strict=True
        ):
            plots.selection.thin_lines(runs, colour, ax)
            ax.plot(np.median(runs, axis=0), color=colour, linewidth=3)
        frozen = np.median(diversity, axis=0) == 0
        end = f" Half the runs are all clones by generation {frozen.argmax()}." * int(frozen.any())
        return f"Median best fitness of {len(best)} runs: {np.median(best[:, -1]):g}.{end}"

    return Explorer(
        draw,
        panels,
        alt="Fitness and diversity in thirty runs. Fitness stops rising when diversity is gone.",
        size=steps("Tournament size k", [1, 2, 3, 5, 10, 20, 50], 2),
        mutation=checkbox("Mutation"),
    )
