"""Questions on lesson 12."""

from labkit.catalogue import OrderCrossover
from labkit.questions.catalogued import catalogued
from labkit.questions.faults import Fault, Listing
from labkit.questions.labs import tours
from labkit.questions.problems import Part, Problem
from labkit.questions.question import Draws, Lesson, need
from labkit.questions.writing import row, table

LESSON = Lesson(12, "Orders")
OX = OrderCrossover(
    hints={
        "read-from-start": "Begin to read the father just after the stretch.",
        "written-from-start": "Begin to fill the child just after the stretch.",
    }
)


def _beside(tour: list[int], town: int) -> set[int]:
    place = tour.index(town)
    return {tour[place - 1], tour[(place + 1) % len(tour)]}


@LESSON.question("The table of edges", minutes=3)
def edge_table(draws: Draws) -> Problem:
    mother, father = (draws.sample(range(7), 7) for _ in range(2))
    town = draws.choice([mother[0], mother[-1]])
    neighbours = _beside(mother, town) | _beside(father, town)
    shared = [(a, b) for a in range(7) for b in _beside(mother, a) & _beside(father, a) if a < b]
    need(len(neighbours) == 3 and len(shared) > 1)
    one_way = sum(father[father.index(b) - 1] == mother[at - 1] for at, b in enumerate(mother))
    return Problem(
        f"The mother is the tour `{row(mother, ' ')}` and the father is `{row(father, ' ')}`. A "
        "tour is a ring: it returns from its last town to its first. An edge has no direction.",
        [
            Part(
                f"Three towns are next to town {town} in at least one parent. Give them in rising "
                "order.",
                sorted(neighbours),
                f"The mother has {row(sorted(_beside(mother, town)), ' and ')} beside it, and the "
                f"father has {row(sorted(_beside(father, town)), ' and ')}.",
            ),
            Part(
                "How many edges do both parents have?",
                len(shared),
                f"They share {', '.join(f'{a}–{b}' for a, b in sorted(shared))}.",
                [(one_way, "An edge is the same in both directions.")],
            ),
        ],
    )


ORDER = Listing(
    "This function should do order crossover. The child keeps the mother's towns in the places "
    "`start:stop`. The other towns follow in the father's order. Both the reading and the filling "
    "begin at the place `stop`, and go on round the end of the list. Places count from 0.",
    """\
def cross(mother, father, start, stop):
    child = list(mother)
    kept = mother[start:stop]
    place = stop
    for i in range(len(father)):
        town = father[(stop + i) % len(father)]
        if town not in kept:
            child[place % len(child)] = town
            place += 1
    return child""",
    [
        Fault("list(mother)", "list(father)", "The stretch is the father's, so towns repeat."),
        Fault("= mother[start:stop]", "= father[start:stop]", "The wrong towns are left out."),
        Fault(
            "place = stop", "place = 0", "The filling begins at the front, and hits the stretch."
        ),
        Fault("range(len(father))", "range(stop)", "Only a part of the father is read."),
        Fault("(stop + i)", "(start + i)", "The father is read from the wrong place."),
        Fault("town not in kept", "i not in kept", "A counter is tested in place of the town."),
    ],
)


@LESSON.question("Find the fault: order crossover", minutes=5)
def fault_in_order_crossover(draws: Draws) -> Problem:
    def inputs(draws: Draws) -> list[object]:
        start = draws.integer(1, 3)
        return [draws.sample(range(6), 6), draws.sample(range(6), 6), start, start + 2]

    return ORDER.problem(draws, inputs)


@LESSON.question("Cross two tours", minutes=3)
def order_crossover(draws: Draws) -> Problem:
    mother, father = (draws.sample(range(8), 8) for _ in range(2))
    start = draws.integer(1, 4)
    stop = start + 3
    child, wrong = catalogued(
        OX,
        "parents-swapped read-from-start written-from-start linear-order-crossover pmx",
        lambda it: it.right(mother, father, start, stop),
    )
    return Problem(
        f"In order crossover (OX), the child keeps the mother's towns in the places {start} to "
        f"{stop - 1}, both included. The other towns follow in the father's order. "
        "Both the reading "
        f"and the filling begin at place {stop}, and go on round the end of the list."
        + table({"Place": range(8), "Mother": mother, "Father": father}),
        [
            Part(
                "Give the child, from place 0 to place 7.",
                child,
                f"From place {stop} on, the father has {row(father[stop:] + father[:stop])}. "
                "Without "
                f"the stretch's {row(mother[start:stop])}, "
                f"that is {row(child[stop:] + child[:start])}.",
                wrong,
            )
        ],
    )


LESSON.add("lab-tours", "PMX and a reversal", 7, tours.QUESTION.make)
