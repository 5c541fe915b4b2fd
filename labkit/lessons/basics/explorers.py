"""Explorers for a first genetic algorithm: pack by hand, watch a run, and race it."""

from collections.abc import Mapping
from functools import cache

import numpy as np
from matplotlib.axes import Axes

from labkit import ga, plots
from labkit.explorers import Explorer, cells, checkbox, play, slider
from labkit.lessons.basics import rucksack
from labkit.plots import colours


def pack() -> Explorer:
    """Let the reader pack the rucksack by clicking, and weigh and score the result."""
    scales, shelf = panels = plots.panels(1, 2, size=(9, 3.5), heights=[1, 6])
    scales.axvline(rucksack.LIMIT / 1000, color=colours.INK, linestyle="--")
    scales.set(xlim=(0, 23), ylim=(-0.7, 0.7), yticks=[], title="Weight in kg (dashed: the limit)")
    plots.basics.things(shelf)

    def draw(_: list[Axes], packed: np.ndarray) -> str:
        bits = packed.ravel().astype(int)
        plots.basics.packed(bits, shelf)
        grams, points = bits @ rucksack.WEIGHTS, rucksack.score(bits)
        too_heavy = grams > rucksack.LIMIT
        scales.barh(0, grams / 1000, color=colours.RED if too_heavy else colours.BLUE)
        return f"{grams / 1000:g} kg{', too heavy to carry' if too_heavy else ''}: {points} points."

    facts = zip(rucksack.NAMES, rucksack.WEIGHTS, rucksack.VALUES, strict=True)
    names = [f"{name}\n{grams} g, {points} points" for name, grams, points in facts]
    start = np.arange(len(names)).reshape(5, 6) < 6
    return Explorer(
        draw,
        panels,
        alt="A bar for the rucksack's weight, above the points of thirty things. Six are packed.",
        packed=cells("Click a thing to pack it, or to take it out.", start, names=names),
    )


def watch() -> Explorer:
    """Play a run on the rucksack, with a switch for each of the three operators."""
    problem, last = rucksack.problem(), 99

    @cache
    def evolve(selection: bool, crossover: bool, mutation: bool, seed: int) -> ga.History:
        return ga.evolve(
            problem,
            problem.encoding,
            population=50,
            generations=last,
            selection=ga.Roulette() if selection else None,
            crossover=ga.OnePoint(1) if crossover else None,
            mutation=ga.BitFlip() if mutation else None,
            survivors="children",
            record=True,
            progress=False,
            seed=seed,
        ).history

    def draw(panels: list[Axes], generation: int, seed: int, **switches: bool) -> str:
        history = evolve(seed=seed, **switches)
        assert history.populations is not None and history.fitness is not None
        population, scores = history.populations[generation], history.fitness[generation]
        order = np.argsort(-scores, kind="stable")
        paint = np.where(scores[order] > 0, colours.BLUE, colours.RED)
        plots.chromosomes(population[order], colours=paint, ax=panels[0])
        panels[0].set(
            xlabel="Gene (dark: packed; orange: too heavy)", ylabel="Individual, best on top"
        )
        plots.basics.run(history.fitness[: generation + 1], problem.optimum, panels[1])
        panels[1].set(xlim=(-1, last + 1), ylim=(-20, 670))
        return (
            f"Generation {generation}: best so far {history.best_so_far[generation]:.0f}, "
            f"mean {scores.mean():.0f}, different chromosomes {len(np.unique(population, axis=0))}."
        )

    return Explorer(
        draw,
        plots.panels(2, size=(9, 3.6), widths=[2, 3]),
        alt="The population as rows of bits, beside its fitness rising over the generations.",
        generation=play("Generation", last, 40),
        seed=slider("Seed", 1, 20),
        selection=checkbox("Selection", True),
        crossover=checkbox("Crossover", True),
        mutation=checkbox("Mutation", True),
    )


def race(races: Mapping[str, Mapping[str, ga.Results]], optima: Mapping[str, float]) -> Explorer:
    """Replay finished runs, `races[problem][method]`, a hundred evaluations at a time."""
    budget = min(run.evaluations for race in races.values() for r in race.values() for run in r)

    def best_after(run: ga.Result, evaluations: int) -> float:
        generation = np.searchsorted(run.history.evaluations, evaluations, side="right") - 1
        return run.history.best_so_far[generation]

    def draw(panels: list[Axes], hundreds: int) -> str:
        leaders = []
        for ax, (problem, methods) in zip(panels, races.items(), strict=True):
            shares = {
                name: [best_after(run, 100 * hundreds) / optima[problem] for run in runs]
                for name, runs in methods.items()
            }
            plots.basics.standings(shares, ax).set_title(problem)
            leaders.append(f"{problem}: {max(shares, key=lambda n: np.median(shares[n]))}")
        return f"In the lead after {100 * hundreds:,} evaluations. {'. '.join(leaders)}."

    return Explorer(
        draw,
        plots.panels(len(races), size=(9, 3)),
        alt="A lane for each search method on each problem, with a dot for every run.",
        hundreds=play("Hundreds of evaluations", budget // 100, budget // 100, first=1),
    )
