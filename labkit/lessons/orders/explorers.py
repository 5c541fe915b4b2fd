"""Explorers for the lesson on orders."""

from collections.abc import Generator
from functools import cache, partial
from itertools import combinations

import numpy as np
from matplotlib.axes import Axes

from labkit import ga, plots, tsp
from labkit.explorers import Explorer, dropdown, play, refining, route, slider
from labkit.ga.arguments import Array
from labkit.lessons.orders.villages import ROUND, TEN
from labkit.plots import colours

LAST_GENERATION = 150
MOTHER, FATHER = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9], [0, 2, 1, 3, 5, 4, 6, 7, 9, 8]
_round_trip = partial(plots.tsp.roads, ROUND, gap=3.5)
_ten_trip = partial(plots.tsp.roads, TEN, gap=4.3)


@cache
def _shortest_known() -> float:
    return tsp.solve(ROUND, population=30, patience=10, seed=1).best_fitness


def _maps(count: int, towns: tsp.Towns, height: float) -> list[Axes]:
    panels = plots.panels(count, size=(9, height))
    for ax in panels:
        _fix(plots.tsp.towns(towns, ax=ax))
    return panels


def _fix(ax: Axes) -> None:
    ax.set(xlim=(-5, 105), ylim=(-5, 105), title=" ")


def race() -> Explorer:
    """Let the reader click a tour together, and watch a GA try to beat it."""

    @refining
    def run(seed: int) -> Generator[ga.Result, None, ga.Result]:
        evolve = partial(
            ga.evolve,
            **ROUND.task,
            mutation=ga.Reversal(0.2),
            survivors="best",
            record=True,
            seed=seed,
        )
        yield evolve(generations=20)
        return evolve(generations=LAST_GENERATION)

    shortest = _shortest_known()
    ga_map, curve = panels = plots.panels(2, size=(6, 3))
    _fix(plots.tsp.towns(ROUND, names=False, ax=ga_map))
    curve.set(xlim=(0, LAST_GENERATION), ylim=(450, 1400), xlabel="Generation", ylabel="Length")
    curve.plot([], color=colours.BEST, label="the GA's best tour")
    curve.plot([], color=colours.ORANGE, linestyle="--", label="yours")
    curve.legend(loc="upper right")

    def draw(_: list[Axes], yours: tuple[int, ...], generation: int, seed: int) -> str:
        history = run(seed).history
        assert history.populations is not None and history.fitness is not None
        generation = min(generation, len(history) - 1)
        best = history.populations[generation, history.fitness[generation].argmin()]
        plots.tsp.roads(ROUND, best, title="The GA", ax=ga_map)
        lengths = history.best[: generation + 1]
        curve.plot(lengths, color=colours.BEST, marker="o", markevery=[-1], clip_on=False)
        if len(yours) < len(ROUND):
            return f"You have visited {len(yours)} of the {len(ROUND)} towns."
        length = float(ROUND.length(yours))
        curve.axhline(min(length, 1395), color=colours.ORANGE, linestyle="--")
        return f"Your tour has length {length:.1f}. {_standing(length, lengths, shortest)}"

    return Explorer(
        draw,
        panels,
        alt="A map with the GA's best tour of the 26 towns, beside a curve of its length in each "
        "generation.",
        yours=route("Your tour: click the towns, or type their letters", _points(), ROUND.names),
        seed=slider("Seed", 1, 20, 7),  # an average run
        generation=play("Generation", LAST_GENERATION, interval=80),
    )


def _points() -> Array:
    assert ROUND.points is not None
    return ROUND.points


def _standing(yours: float, theirs: Array, shortest: float) -> str:
    """Who leads, and how good the reader's tour is."""
    passed = np.flatnonzero(theirs < yours - 1e-6)
    if len(passed):
        lead = f"The GA has been ahead since generation {passed[0]}."
    else:
        lead = "You are ahead." if yours < theirs[-1] - 1e-6 else "You and the GA are equal."
    excess = yours / shortest - 1
    if excess < 1e-9:
        return f"{lead} Yours is the shortest tour that we know!"
    return f"{lead} Yours is {excess:.1%} longer than the shortest that we know."


def moves() -> Explorer:
    """Show what swap, insert and reversal do to one tour, at the same two places."""
    kinds = {"Swap": ga.Swap(), "Insert": ga.Insert(), "Reversal": ga.Reversal()}

    def draw(panels: list[Axes], one: int, other: int) -> str:
        counts = []
        for ax, (name, kind) in zip(panels, kinds.items(), strict=True):
            (mutant,) = kind.reorder(np.array([MOTHER]), np.array([one]), np.array([other]))
            _ten_trip(mutant, unlike=MOTHER, ax=ax)
            ax.set_title(f"{name}: {' '.join(map(str, mutant))}")
            counts.append(f"{name.lower()} {len(tsp.edges(mutant) - tsp.edges(MOTHER))}")
        return f"New edges, which are red and dashed: {', '.join(counts)}."

    return Explorer(
        draw,
        _maps(3, TEN, 3.1),
        alt="Three maps of ten towns: one tour after a swap, after an insert and after a reversal.",
        one=slider("One place", 0, 9, 2),
        other=slider("The other place", 0, 9, 2),
    )


def crossing() -> Explorer:
    """Show the child of two tours, and what happens if one parent is only written another way."""
    kinds = {"order (OX)": "OX", "partially mapped (PMX)": "PMX", "edge": "edge"}

    def draw(panels: list[Axes], kind: str, start: int, kept: int, turn: int) -> str:
        father, stop = np.roll(FATHER, -turn), min(start + kept, len(TEN))
        couple, stretch = (np.array([MOTHER]), father[None]), np.array([[start], [stop]])
        if kind == "edge":
            (child,) = ga.EdgeCrossover().children(*couple, np.random.default_rng(1))
            note = "Edge crossover keeps no stretch."
        else:
            crossover = ga.OrderCrossover() if kind == "OX" else ga.PartiallyMapped()
            (child,) = crossover.children(*couple, *stretch)
            note = f"The mother's stretch is {' '.join(map(str, MOTHER[start:stop]))}."
        family = {"Mother": MOTHER, "Father": father, "Child": child}
        inks = colours.MOTHER, colours.FATHER, colours.GREY
        for ax, (name, tour), ink in zip(panels, family.items(), inks, strict=True):
            _ten_trip(tour, unlike=[MOTHER, father], colour=ink, ax=ax)
            ax.set_title(f"{name}: {' '.join(map(str, tour))}")
        new = len(tsp.edges(child) - tsp.edges(MOTHER) - tsp.edges(father))
        return f"{note} Edges of the child that neither parent has: {new}."

    return Explorer(
        draw,
        _maps(3, TEN, 3.1),
        alt="Three maps of ten towns, with the tours of a mother, a father and their child.",
        kind=dropdown("Crossover", kinds),
        turn=slider("Turn the father's list by", 0, 9),
        start=slider("Stretch starts at place", 0, 9, 3),
        kept=slider("Towns in the stretch", 1, 10, 3),
    )


def untangling() -> Explorer:
    """Show 2-opt at work on a random tour, one move at a time."""
    starts, stops = np.array(list(combinations(range(len(ROUND)), 2))).T
    last = 30

    @cache
    def descent(seed: int) -> list[Array]:
        tours = [np.random.default_rng(seed).permutation(len(ROUND))]
        while True:
            neighbours = ga.reverse(np.tile(tours[-1], (len(starts), 1)), starts, stops)
            lengths = ROUND.fitness(neighbours)
            if lengths.min() > ROUND.fitness(tours[-1]) - 1e-9:
                return tours
            tours.append(neighbours[lengths.argmin()])

    def draw(panels: list[Axes], move: int, seed: int) -> str:
        tours = descent(seed)
        now = min(move, len(tours) - 1)
        _round_trip(tours[now], title=f"After {now} moves", ax=panels[0])
        if now < len(tours) - 1:
            _round_trip(tours[now + 1], unlike=tours[now], title="Next", ax=panels[1])
            return "The next move is the best one. Its two new edges are red and dashed."
        _round_trip(tours[now], colour=colours.GREY, title="No move helps", ax=panels[1])
        excess = max(ROUND.fitness(tours[now]) / _shortest_known() - 1, 0)
        return f"2-opt has stopped, {excess:.1%} above the shortest tour that we know."

    return Explorer(
        draw,
        _maps(2, ROUND, 4),
        alt="A tangled tour of 26 towns, beside the same tour after its best 2-opt move.",
        move=play("Moves", last, interval=400),
        seed=slider("Seed", 1, 20),
    )
