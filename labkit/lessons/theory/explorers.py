"""Explorers for the theory: a schema, its theorem, building blocks, a jump, and epistasis."""

from functools import cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.ticker import PercentFormatter

from labkit import ga, landscapes, plots
from labkit.explorers import Explorer, cells, dropdown, play, slider, steps
from labkit.lessons.theory import jumping, schemata
from labkit.plots import colours


def schema() -> Explorer:
    """Let the reader build a schema of eight bits, and show its members and its weak spots."""
    strings = schemata.all_strings(8)
    pattern_ax, map_ax = panels = plots.panels(2, size=(8, 3), widths=[4, 3])
    halves = {"ticks": [0, 5, 10, 15], "labels": ["0000", "0101", "1010", "1111"]}
    map_ax.set_xticks(**halves)
    map_ax.set_yticks(**halves)
    map_ax.set(xlabel="Last four bits", ylabel="First four bits", title="Its members, of all 256")
    map_ax.grid(False)
    shades = ListedColormap([colours.PALE, colours.BLUE])

    def draw(_: list[Axes], fixed: np.ndarray, values: np.ndarray) -> str:
        pattern = "".join(np.where(fixed, values.astype(str), "*"))
        plots.theory.schema(pattern, pattern_ax).set(ylim=(2.5, -2.5))
        pattern_ax.set_title("The schema, and the cuts that can break it")
        members = schemata.matches(pattern, strings).reshape(16, 16)
        places = np.arange(16)
        map_ax.pcolormesh(places, places, members, cmap=shades, vmin=0, vmax=1, ec="white", lw=0.5)
        map_ax.set(xlim=(-0.5, 15.5), ylim=(15.5, -0.5), aspect="equal")
        span = schemata.defining_length(pattern)
        return (
            f"Order {schemata.order(pattern)}, so it matches {members.sum()} of the 256 strings. "
            f"Defining length {span}, so {span} of the 7 cuts can break it."
        )

    return Explorer(
        draw,
        panels,
        alt="A schema of eight genes, beside a map of all 256 strings with its members marked.",
        fixed=cells("Which genes are fixed?", [0, 1, 0, 0, 1, 0, 0, 0]),
        values=cells("To which values?", [1, 1, 1, 1, 0, 1, 1, 1], digits=True),
    )


def theorem() -> Explorer:
    """Follow one schema through a run on OneMax, beside the bound of the schema theorem."""
    problem, size, last, flips = landscapes.onemax(12), 200, 40, 0.005
    ax = plots.panels(size=(8.5, 3.4))
    lines: dict[str, dict[str, Any]] = {
        "counted": {"color": colours.BLUE, "marker": "o", "markersize": 3.5},
        "the bound, one step at a time": {"color": colours.ORANGE},
        "the first step's factor, repeated": {"color": colours.GREY, "linestyle": "--"},
    }
    for label, look in lines.items():
        ax.plot([], [], label=label, **look)
    ax.set(xlim=(0, last), ylim=(-4, 205), xlabel="Generation", ylabel=f"Members, of {size}")
    ax.legend(loc=(0, 1.01), ncols=3)

    @cache
    def evolve(rate: float, seed: int) -> ga.History:
        return ga.evolve(
            problem,
            problem.encoding,
            population=size,
            generations=last,
            selection=ga.Roulette(),
            crossover=ga.OnePoint(rate),
            mutation=ga.BitFlip(flips),
            survivors="children",
            record=True,
            progress=False,
            seed=seed,
        ).history

    def draw(ax: Axes, pattern: str, rate: float, seed: int) -> str:
        history = evolve(rate, seed)
        assert history.populations is not None and history.fitness is not None
        counts = schemata.matches(pattern, history.populations).sum(axis=1)
        generations = zip(history.populations[:-1], history.fitness[:-1], strict=True)
        bounds = np.array([schemata.bound(pattern, *pair, rate, flips) for pair in generations])
        repeated = counts[0] * (bounds[0] / counts[0]) ** np.arange(last + 1)
        curves = counts, np.append(np.nan, bounds), np.minimum(repeated, 2 * size)
        for curve, look in zip(curves, lines.values(), strict=True):
            ax.plot(curve, **look)
        below = np.sum(counts[1:] < bounds)
        return f"The count fell below the bound in {below} of {last} generations."

    patterns = {
        "short and good: 11**********": "11**********",
        "long and good: 1**********1": "1**********1",
        "short and poor: 00**********": "00**********",
    }
    return Explorer(
        draw,
        ax,
        alt="A schema's count follows the bound and levels off, while repeated growth shoots up.",
        pattern=dropdown("Schema", patterns),
        rate=steps("Crossover rate", [0.0, 0.25, 0.5, 0.75, 1.0], 0.5),
        seed=slider("Seed", 1, 20),
    )


def blocks() -> Explorer:
    """Play a run on eight traps, whose genes lie together or far apart."""
    last, shown = 40, 50
    genes_ax, share_ax = panels = plots.panels(2, size=(9, 3.6))
    share_ax.set(xlim=(0, last), ylim=(-0.02, 1.02), title="One line for each block")
    share_ax.set(xlabel="Generation", ylabel="Individuals with 1111")
    share_ax.yaxis.set_major_formatter(PercentFormatter(1))
    hues = np.array([*colours.CYCLE[:7], colours.GREY])

    @cache
    def evolve(order: Any, crossover: ga.Crossover | None) -> tuple[Any, ...]:
        problem = landscapes.trap(8, 4, order)
        history = ga.evolve(
            problem,
            problem.encoding,
            population=600,
            generations=last,
            crossover=crossover,
            mutation=ga.BitFlip(0.003),
            survivors="children",
            record=True,
            progress=False,
            seed=1,
        ).history
        assert history.populations is not None
        complete = history.populations[:, :, problem.blocks].all(axis=-1)
        block_of_gene = problem.blocks.ravel().argsort() // 4
        return history, complete.mean(axis=1), hues[block_of_gene]

    def draw(_: list[Axes], order: str, crossover: ga.Crossover | None, generation: int) -> str:
        history, shares, paint = evolve(order, crossover)
        sample = history.populations[generation, :shown]
        plots.chromosomes(sample, colours=[paint], title="A colour for each block", ax=genes_ax)
        genes_ax.set(xlabel="Gene (dark: 1)", ylabel=f"{shown} of the individuals")
        for share, hue in zip(shares[: generation + 1].T, hues, strict=True):
            share_ax.plot(share, color=hue)
        return (
            f"Generation {generation}. Blocks that are right in most individuals: "
            f"{np.sum(shares[generation] > 0.5)} of 8. "
            f"Best so far: {history.best_so_far[generation]:.0f} of 32."
        )

    crossovers = {"one-point": ga.OnePoint(), "uniform": ga.Uniform(), "none": None}
    return Explorer(
        draw,
        panels,
        alt="Blocks of four ones spreading through a population, as pixels and as rising curves.",
        order=dropdown("A block's genes are", {"neighbours": "tight", "scattered": "scattered"}),
        crossover=dropdown("Crossover", crossovers),
        generation=play("Generation", last, 13, interval=250),
    )


def jump() -> Explorer:
    """Show where mutation and uniform crossover send the children of parents at a gap's edge."""
    length, gap, first = 64, 4, 50
    ax = plots.panels(size=(8.5, 3.3))
    ax.axvspan(length - gap + 0.5, length - 0.5, color=colours.GREY, alpha=0.2, label="the gap")
    looks: dict[str, dict[str, Any]] = {
        "mutation": {"color": colours.ORANGE, "marker": "s"},
        "uniform crossover": {"color": colours.BLUE, "marker": "o"},
    }
    for label, look in looks.items():
        ax.plot([], [], label=label, **look)
    ax.legend(loc=(0, 1.01), ncols=3)
    ax.set(yscale="log", xlim=(first - 0.5, length + 0.5), ylim=(1e-10, 2), ylabel="Children")
    ax.set(xticks=range(first, length + 1), xlabel="Right switches in the child (its parents: 60)")
    rarities = {1: "all", 1e-2: "1 in 100", 1e-4: "1 in 10,000", 1e-6: "1 in a million"}
    rarities |= {1e-8: "1 in 100 million", 1e-10: "1 in 10 billion"}
    ax.set_yticks(list(rarities), list(rarities.values()))
    ax.minorticks_off()

    def draw(ax: Axes, flips: int, shared: int) -> str:
        children = (
            jumping.mutants(length, gap, flips / length),
            jumping.crosses(length, gap, shared),
        )
        verdicts = []
        for (name, look), chances in zip(looks.items(), children, strict=True):
            possible = np.flatnonzero(chances)
            ax.plot(possible, chances[possible], **look)
            odds = f"1 in {1 / chances[-1]:,.0f}" if chances[-1] else "none"
            verdicts.append(f"By {name}: {odds}.")
        return f"Perfect children. {' '.join(verdicts)}"

    return Explorer(
        draw,
        ax,
        alt="Two curves give the chances of each kind of child. At 64 right switches, the curve "
        "for crossover is far above the curve for mutation.",
        flips=slider("Flips in an average mutation", 1, 10),
        shared=slider("Mistakes that the parents share", 0, gap),
    )


def ruggedness() -> Explorer:
    """Show how epistasis roughens an NK landscape and weakens heredity."""
    length, limits = 11, (0.15, 0.85)
    strings = schemata.all_strings(length)
    numbers = np.arange(len(strings))
    neighbours = numbers[:, None] ^ 2 ** np.arange(length)  # XOR with a power of 2 flips one bit
    rng = np.random.default_rng(1)
    walk = np.bitwise_xor.accumulate(2 ** rng.integers(length, size=100))
    mutants = neighbours[numbers, rng.integers(length, size=len(numbers))]
    heights = [landscapes.nk(length, k, seed=11)(strings) for k in range(length)]
    panels = plots.panels(2, 2, size=(8, 4.8), widths=[5, 2])

    def draw_row(walk_ax: Axes, family_ax: Axes, k: int) -> int:
        fitness = heights[k]
        walk_ax.plot(fitness[walk], color=colours.BLUE, linewidth=1.5)
        walk_ax.set(xlim=(0, 99), ylim=limits, xlabel="Flips so far", ylabel="Fitness")
        walk_ax.set_title(f"K = {k}: a random walk, one flip at a time")
        plots.theory.agreement(fitness, fitness[mutants], limits, family_ax)
        family_ax.set(xlabel="Parent's fitness", ylabel="Child's fitness", title="After one flip")
        return int(np.sum(fitness > fitness[neighbours].max(axis=1)))

    smooth_peaks = draw_row(panels[0], panels[1], k=0)  # stays, for comparison

    def draw(_: list[Axes], k: int) -> str:
        peaks = draw_row(panels[2], panels[3], k)
        return (
            f"Local optima among {len(strings):,} strings: "
            f"{smooth_peaks} in the upper landscape, and {peaks} in the lower."
        )

    return Explorer(
        draw,
        panels,
        alt="Fitness along a random walk, beside a scatter of children's fitness against parents'.",
        k=slider("Other genes that matter, K", 0, length - 1, 7),
    )
