"""Exercises and quiz of lesson 4, why and when it works."""

from itertools import cycle, product
from typing import Any

import numpy as np

from labkit import ga, landscapes
from labkit.exercises import (
    Question,
    Quiz,
    exercise,
    expect_typed,
    require,
    right,
    same,
    typed_numbers,
    wrong,
)
from labkit.grading.authoring import Student, Wrong, expect_values
from labkit.lessons.theory.schemata import bound, defining_length, order


@exercise(mistake=lambda schema: (len(schema.replace("*", "")), len(schema.strip("*"))))
def describe(student: Student, answer: Any) -> None:
    """Give the order and the defining length of a schema."""
    mistakes = [
        Wrong(
            "genes",
            lambda s: (order(s), defining_length(s) + 1),
            "Count the gaps from the first fixed gene to the last, not genes.",
        ),
        Wrong("exchanged", lambda s: (defining_length(s), order(s)), "The order comes first."),
        Wrong(
            "ones-only", lambda s: (s.count("1"), defining_length(s)), "A 0 is a fixed gene too."
        ),
        Wrong(
            "stars",
            lambda s: (s.count("*"), defining_length(s)),
            "That counts the stars. The order counts the fixed genes.",
        ),
        *(
            Wrong(
                "whole-length",
                lambda s, less=less: (order(s), len(s) - less),
                "Stars before the first fixed gene, or after the last, add nothing to the length.",
            )
            for less in (0, 1)
        ),
        Wrong(
            "last-position",
            lambda s: (order(s), len(s.rstrip("*")) - 1),
            "That is the position of the last fixed gene. Take off that of the first.",
        ),
        Wrong(
            "from-first",
            lambda s: (order(s), len(s.lstrip("*")) - 1),
            "You measure to the end of the schema. Stop at the last fixed gene.",
        ),
        Wrong(
            "stars-between",
            lambda s: (order(s), s.strip("*").count("*")),
            "That counts the stars inside. The defining length counts all the gaps, from first to "
            "last.",
        ),
        Wrong(
            "order-less-one",
            lambda s: (order(s), order(s) - 1),
            "Stars between the fixed genes add to the defining length too.",
        ),
        Wrong(
            "first-equal",
            lambda s: (order(s), np.ptp([s.index(gene) for gene in s if gene != "*"])),
            "`.index` finds the first 0 or the first 1, also for a later one. Go by position.",
        ),
        Wrong(
            "ones-span",
            lambda s: (order(s), s.rfind("1") - s.find("1")),
            "You measure between the 1s. A 0 is a fixed gene too.",
        ),
        Wrong(
            "only-ones",
            lambda s: (s.count("1"), s.rfind("1") - s.find("1")),
            "A 0 is a fixed gene too, for the order and for the length.",
        ),
        Wrong(
            "kinds",
            lambda s: (len(set(s) - {"*"}), defining_length(s)),
            "A set keeps each sign once. Count every fixed gene.",
        ),
    ]
    rows = [*product(range(3), repeat=3), *student.inputs.rows(0, 2, (1, 5, 9, 14))]
    cases = [("".join("*01"[gene] for gene in row),) for row in rows if any(row)]
    hint = "Count the fixed genes; then take the first one's position from the last one's."
    expect_values(
        student,
        answer,
        cases,
        lambda s: (order(s), defining_length(s)),
        hint,
        mistakes,
        examples=[("*10**",)],
    )


@exercise(mistake=2 * 116.5 / 292.5)
def expected_members(answer: Any) -> str:
    """Work out the theorem's bound for 01*** in Goldberg's population."""
    population, fitness = ["01101", "11000", "01000", "10011"], [169, 576, 64, 361]
    selected, members = (bound("01***", population, fitness, rate, 0) for rate in (0, 1))
    mistakes = [
        (selected, "That is after selection alone. Some cuts break the schema."),
        (members / 2, "That is for one member. How many members are there?"),
        (
            members * 2,
            "That is twice too much. Did you take the members' total fitness for their mean?",
        ),
        (selected * 4 / 5, "Five genes have only four cuts between them."),
        (
            selected / 2,
            "Only one cut falls inside the schema: use its defining length, not its order.",
        ),
        (selected / 4, "That is the share that crossover breaks. We want those that it spares."),
        (members / 4, "You divide by the total fitness, 1170. Divide by its mean."),
        (2 * 169 / 292.5 * 3 / 4, "The schema has two members: 01101 and 01000. Take their mean."),
        (169 / 292.5 * 3 / 4, "The schema has two members: 01101 and 01000."),
        (2 * 292.5 / 116.5 * 3 / 4, "The fraction is upside down: the schema's mean goes on top."),
    ]
    hint = "Multiply: members, their mean over 292.5, the safe share of cuts."
    expect_typed(answer, members, hint, mistakes, places=2)
    return "From two members to 0.6: short is not enough, a schema must also be fit."


@exercise(mistake=list(range(32)))
def gather(answer: Any) -> str:
    """List the genes of the scattered traps so that each block's are neighbours."""
    listed = typed_numbers(answer, (32,)).astype(int)
    hint = "List each position from 0 to 31 exactly once."
    require(same(sorted(listed), range(32)), hint, got=listed)
    places = np.argsort(listed)  # where each gene now sits
    problem = landscapes.trap(8, 4, "scattered")
    hint = "That is where each gene goes. List instead which gene comes first, second and so on."
    is_inverse = all(np.ptp(listed[genes]) == 3 for genes in problem.blocks)
    require(not is_inverse or all(np.ptp(places[g]) == 3 for g in problem.blocks), hint, got=listed)
    for genes in problem.blocks:
        hint = f"Genes {', '.join(map(str, genes))} form a block, but are not side by side."
        require(np.ptp(places[genes]) == 3, hint, got=listed)
    runs = ga.evolve_many(
        lambda bits: problem(bits[:, places]),
        problem.encoding,
        population=600,
        generations=50,
        target=problem.optimum,
        mutation=ga.BitFlip(0.003),
        survivors="children",
        runs=10,
        progress=False,
        seed=1,
    )
    return f"In your order, {sum(run.solved for run in runs)} of 10 runs open the lock."


def _excess(timetable: np.ndarray, rooms: int) -> np.ndarray:
    return np.bincount(timetable) - rooms


@exercise(
    mistake=lambda timetable, rooms: int(np.bincount(timetable).max() > rooms), lists_too=True
)
def roomless(student: Student, answer: Any) -> str:
    """Count the exams that find no room in their slot."""
    mistakes = [
        Wrong(
            "spare-rooms",
            lambda *case: _excess(*case).sum(),
            "Spare rooms in one slot do not help another. Count them as 0.",
        ),
        Wrong(
            "absolute",
            lambda *case: np.abs(_excess(*case)).sum(),
            "A spare room leaves no exam without one. Count it as 0.",
        ),
        Wrong(
            "slots",
            lambda *case: (_excess(*case) > 0).sum(),
            "That counts the crowded slots. Count the exams left over.",
        ),
        Wrong(
            "yes-or-no",
            lambda *case: _excess(*case).max() > 0,
            "That only says whether the rule is broken. Count the exams left over.",
        ),
        Wrong(
            "worst-slot",
            lambda *case: max(_excess(*case).max(), 0),
            "That is only the fullest slot. Add up all of them.",
        ),
        Wrong(
            "whole-slots",
            lambda slots, rooms: sum(n for n in np.bincount(slots) if n > rooms),
            "Even in a crowded slot, `rooms` exams do get a room.",
        ),
        Wrong(
            "once-an-exam",
            lambda slots, rooms: _excess(slots, rooms).clip(0)[slots].sum(),
            "A crowded slot is counted once for each of its exams. Count each slot once.",
        ),
        Wrong(
            "used-slots",
            lambda slots, rooms: len(slots) - rooms * len(set(slots)),
            "Spare rooms in one slot do not help another. Count each slot on its own.",
        ),
        Wrong(
            "clipped-total",
            lambda slots, rooms: max(0, len(slots) - rooms * len(set(slots))),
            "Spare rooms in one slot do not help another. Count each slot on its own.",
        ),
        Wrong(
            "clipped-total",
            lambda *case: max(0, _excess(*case).sum()),
            "Spare rooms in one slot do not help another. Cut off at 0 before you add.",
        ),
        Wrong(
            "one-slot",
            lambda slots, rooms: max(0, len(slots) - rooms),
            "Each slot has `rooms` rooms of its own. Count the exams slot by slot.",
        ),
        Wrong(
            "spare",
            lambda *case: (-_excess(*case)).clip(0).sum(),
            "That counts the spare rooms. Count the exams that are left over.",
        ),
        Wrong(
            "slot-numbers",
            lambda slots, rooms: (slots - rooms).clip(0).sum(),
            "A gene is the slot of one exam, and not a number of exams. Count each slot's exams "
            "first.",
        ),
        Wrong(
            "last-slot",
            lambda *case: _excess(*case)[:-1].clip(0).sum(),
            "The last slot is left out. `range` stops before its end.",
        ),
    ]
    rows = student.inputs.rows(0, 3, (1, 4, 8, 12, 20))
    cases = [(np.array(row), rooms) for row, rooms in zip(rows, cycle((1, 2, 3, 5)))]
    hint = "Add up, over the slots, the exams beyond the number of rooms."
    example = np.array([0, 0, 0, 0, 1, 2, 2, 2]), 2
    expect_values(
        student,
        answer,
        cases,
        lambda *case: _excess(*case).clip(0).sum(),
        hint,
        mistakes,
        examples=[example],
        may_change=True,
    )
    return "Add it to `clashes`, and the GA will obey both rules."


quiz = Quiz(
    Question(
        "Which schema does one-point crossover break most often?",
        wrong("`1101****`", "Its order is the highest, but only 3 of the 7 cuts fall inside it."),
        right("`1******1`", "Every cut separates its two genes. Only the length matters here."),
        wrong("`***11***`", "Only one cut of the 7 separates them."),
    ),
    Question(
        "What does the schema theorem promise?",
        wrong("That the GA will reach the optimum.", "It holds on traps too, where the GA fails."),
        wrong(
            "That good schemata keep growing exponentially.",
            "Their advantage shrinks as the mean fitness rises. The theorem covers one step.",
        ),
        right(
            "A lower bound on the average count of a schema, one generation ahead.",
            "And no more than that: a single run may fall below it.",
        ),
    ),
    Question(
        "On the jump function, all your individuals are copies of one string at the edge of the "
        "gap. What can crossover do now?",
        wrong("Cross the gap, once in 256 tries.", "That needs parents with different mistakes."),
        right(
            "Nothing, until mutation has made them differ.",
            "Crossover searches only where the parents differ, so it needs diversity.",
        ),
        wrong("The same as mutation.", "Crossing two copies only makes two more copies."),
    ),
    Question(
        "Which of these is the best job for a GA?",
        wrong(
            "Finding a 20-character password.", "A needle: an almost right guess scores nothing."
        ),
        wrong("The shortest road route between two towns.", "Exact, fast methods exist for that."),
        right(
            "Shaping an antenna whose quality only a simulator can tell.",
            "No formula to exploit, similar shapes behave similarly, and very good is good enough.",
        ),
        wrong("Proving that no cheaper timetable exists.", "A GA never proves anything."),
    ),
    Question(
        "By the no-free-lunch theorem, is it pointless to compare search methods?",
        right(
            "No: the problems that we care about are a small and orderly part of all problems.",
            "But a comparison speaks only for problems like those on which it was made.",
        ),
        wrong("Yes: all do equally well on every problem.", "Only on average over all problems."),
        wrong(
            "No: the theorem does not cover GAs.", "It covers any method that only tries points."
        ),
    ),
)
