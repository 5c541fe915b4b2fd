"""Exercises and quiz of lesson 4, why and when it works."""

from collections.abc import Iterator, Sequence
from itertools import cycle, product
from typing import Any, ClassVar

import numpy as np

from labkit import ga, landscapes
from labkit.catalogue.definition import Known, mistake, step
from labkit.exercises import (
    Question,
    Quiz,
    Summary,
    Worked,
    exercise,
    require,
    right,
    same,
    typed_numbers,
    wrong,
)
from labkit.grading.authoring import Student


class _Describe(Worked):
    inputs = "schema"
    hint = "Count the fixed genes; then take the first one's position from the last one's."

    @step
    def fixed(self) -> Any:
        return [at for at, gene in enumerate(self.schema) if gene != "*"]

    @step
    def order(self) -> Any:
        return len(self.fixed)

    @step
    def first(self) -> Any:
        return min(self.fixed, default=-1)

    @step
    def last(self) -> Any:
        return max(self.fixed, default=-1)

    @step
    def length(self) -> Any:
        return self.last - self.first

    @step
    def result(self) -> Any:
        return self.order, self.length

    def cases(self, student: Student) -> Iterator[Sequence[Any]]:
        rows = [*product(range(3), repeat=3), *student.inputs.rows(0, 2, (1, 5, 9, 14))]
        return (("".join("*01"[gene] for gene in row),) for row in rows if any(row))

    def mistakes(self) -> Iterator[Known]:
        hint = "Count the gaps from the first fixed gene to the last, not genes."
        yield mistake("genes", hint, length=lambda c: c.length + 1)
        hint = "That counts the genes between the two ends. Count the gaps, which are one more."
        yield mistake("between", hint, length=lambda c: c.length - 1)
        yield mistake("exchanged", "The order comes first.", result=lambda c: c.result[::-1])
        yield mistake("ones-only", "A 0 is a fixed gene too.", order=lambda c: c.schema.count("1"))
        hint = "That counts the stars. The order counts the fixed genes."
        yield mistake("stars", hint, order=lambda c: c.schema.count("*"))
        hint = "That counts all the genes. The order counts only the fixed ones."
        yield mistake("all-genes", hint, order=lambda c: len(c.schema))
        hint = "Stars before the first fixed gene, or after the last, add nothing to the length."
        yield mistake("whole-length", hint, length=lambda c: len(c.schema))
        hint = "Stars before the first fixed gene, or after the last, add nothing to the length."
        yield mistake("whole-length", hint, length=lambda c: len(c.schema) - 1)
        hint = "That is the position of the last fixed gene. Take off that of the first."
        yield mistake("last-position", hint, first=0)
        hint = "You measure to the end of the schema. Stop at the last fixed gene."
        yield mistake("from-first", hint, last=lambda c: len(c.schema) - 1)
        hint = (
            "That counts the stars inside. The defining length counts all the gaps, from first to "
            "last."
        )
        yield mistake("stars-between", hint, length=lambda c: c.schema.strip("*").count("*"))
        hint = "Stars between the fixed genes add to the defining length too."
        yield mistake("order-less-one", hint, length=lambda c: c.order - 1)
        hint = "`.index` finds the first 0 or the first 1, also for a later one. Go by position."
        yield mistake(
            "first-equal", hint, last=lambda c: max(c.schema.find("0"), c.schema.find("1"))
        )
        hint = "`.index` finds the first 0 or the first 1, also for a later one. Go by position."
        yield mistake("first-equal", hint, last=lambda c: c.schema.index(c.schema[c.last]))
        hint = "You measure between the 1s. A 0 is a fixed gene too."
        yield mistake("ones-span", hint, length=lambda c: c.schema.rfind("1") - c.schema.find("1"))
        hint = "A 0 is a fixed gene too, for the order and for the length."
        yield mistake("only-ones", hint, schema=lambda c: c.schema.replace("0", "*"))
        hint = "`.find` gives -1 for a sign that is not there, and you take that for a position."
        yield mistake(
            "not-found", hint, first=lambda c: min(c.schema.find("0"), c.schema.find("1"))
        )
        hint = "Take the first position from the last, and not the last from the first."
        yield mistake("backwards", hint, length=lambda c: -c.length)
        hint = "A set keeps each sign once. Count every fixed gene."
        yield mistake("kinds", hint, order=lambda c: len(set(c.schema) - {"*"}))


@exercise(mistake=lambda schema: (len(schema.replace("*", "")), len(schema.strip("*"))))
def describe(student: Student, answer: Any) -> None:
    """Give the order and the defining length of a schema."""
    _Describe(examples=[("*10**",)]).check(student, answer)


class _ExpectedMembers(Worked):
    hint = "Multiply: members, their mean over 292.5, the safe share of cuts."
    settings: ClassVar = {"members": 2, "own_mean": 116.5, "mean": 292.5, "length": 1, "cuts": 4}

    @step
    def advantage(self) -> Any:
        return self.own_mean / self.mean

    @step
    def spared(self) -> Any:
        return 1 - self.length / self.cuts

    @step
    def result(self) -> Any:
        return self.members * self.advantage * self.spared

    def mistakes(self) -> Iterator[Known]:
        hint = "That is after selection alone. Some cuts break the schema."
        yield mistake("no-crossover", hint, spared=1)
        hint = "That is for one member. How many members are there?"
        yield mistake("one-member", hint, members=1)
        hint = "That is twice too much. Did you take the members' total fitness for their mean?"
        yield mistake("total", hint, own_mean=233)
        yield mistake("five-cuts", "Five genes have only four cuts between them.", cuts=5)
        hint = "Only one cut falls inside the schema: use its defining length, not its order."
        yield mistake("order", hint, length=2)
        hint = "That is the share that crossover breaks. We want those that it spares."
        yield mistake("broken", hint, spared=lambda c: 1 - c.spared)
        hint = "You divide by the total fitness, 1170. Divide by its mean."
        yield mistake("by-total", hint, mean=1170)
        hint = "The schema has two members: 01101 and 01000. Take their mean."
        yield mistake("first-member", hint, own_mean=169)
        hint = "The schema has two members: 01101 and 01000."
        yield mistake("one-member", hint, members=1, own_mean=169)
        hint = "The fraction is upside down: the schema's mean goes on top."
        yield mistake("upside-down", hint, advantage=lambda c: 1 / c.advantage)
        hint = "That is after crossover alone. Selection changes the count first."
        yield mistake("no-selection", hint, advantage=1)


@exercise(mistake=2 * 116.5 / 292.5)
def expected_members(answer: Any) -> str:
    """Work out the theorem's bound for 01*** in Goldberg's population."""
    _ExpectedMembers().check_typed(answer, places=2)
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


class _Roomless(Summary):
    inputs = "timetable, rooms"
    hint = "Add up, over the slots, the exams beyond the number of rooms."
    may_change = True
    items, wanted = "exams left over in the slots", "total"

    @step
    def exams(self) -> Any:
        return np.bincount(self.timetable)

    @step
    def excess(self) -> Any:
        return self.exams - self.rooms

    @step
    def values(self) -> Any:
        return self.excess.clip(0)

    def cases(self, student: Student) -> Iterator[Sequence[Any]]:
        rows = student.inputs.rows(0, 3, (1, 4, 8, 12, 20))
        return zip(map(np.array, rows), cycle((1, 2, 3, 5)))

    def mistakes(self) -> Iterator[Known]:
        hint = "Spare rooms in one slot do not help another. Count them as 0."
        yield mistake("spare-rooms", hint, values=lambda c: c.excess)
        hint = "A spare room leaves no exam without one. Count it as 0."
        yield mistake("absolute", hint, values=lambda c: abs(c.excess))
        hint = "That counts the crowded slots. Count the exams left over."
        yield mistake("slots", hint, values=lambda c: c.excess > 0)
        hint = "That only says whether the rule is broken. Count the exams left over."
        yield mistake("yes-or-no", hint, result=lambda c: c.result > 0)
        hint = "That is only the fullest slot. Add up all of them."
        yield mistake("worst-slot", hint, way="largest")
        hint = "Even in a crowded slot, `rooms` exams do get a room."
        yield mistake("whole-slots", hint, values=lambda c: c.exams * (c.excess > 0))
        hint = "A crowded slot is counted once for each of its exams. Count each slot once."
        yield mistake("once-an-exam", hint, counted=lambda c: c.values[c.timetable])
        hint = "Spare rooms in one slot do not help another. Count each slot on its own."
        yield mistake("used-slots", hint, values=lambda c: c.excess[c.exams > 0])
        hint = "Spare rooms in one slot do not help another. Count each slot on its own."
        yield mistake("clipped-total", hint, result=lambda c: max(0, c.excess[c.exams > 0].sum()))
        hint = "Spare rooms in one slot do not help another. Cut off at 0 before you add."
        yield mistake("clipped-total", hint, result=lambda c: max(0, c.excess.sum()))
        hint = "Each slot has `rooms` rooms of its own. Count the exams slot by slot."
        yield mistake("one-slot", hint, exams=lambda c: np.array([len(c.timetable)]))
        hint = "That counts the spare rooms. Count the exams that are left over."
        yield mistake("spare", hint, excess=lambda c: -c.excess)
        hint = (
            "A gene is the slot of one exam, and not a number of exams. Count each slot's exams "
            "first."
        )
        yield mistake("slot-numbers", hint, exams=lambda c: c.timetable)
        hint = "The last slot is left out. `range` stops before its end."
        yield mistake("last-slot", hint, counted=lambda c: c.values[:-1])
        hint = "A slot with exactly `rooms` exams has a room for each of them."
        yield mistake("full-is-crowded", hint, rooms=lambda c: c.rooms - 1)
        hint = "You look only at the first `rooms` slots. There may be more slots than rooms."
        yield mistake("rooms-as-slots", hint, counted=lambda c: c.values[: c.rooms])
        hint = "You count as if each slot had one room. It has `rooms` of them."
        yield mistake("one-room", hint, rooms=1)
        yield from super().mistakes()


@exercise(
    mistake=lambda timetable, rooms: int(np.bincount(timetable).max() > rooms), lists_too=True
)
def roomless(student: Student, answer: Any) -> str:
    """Count the exams that find no room in their slot."""
    example = np.array([0, 0, 0, 0, 1, 2, 2, 2]), 2
    _Roomless(examples=[example]).check(student, answer)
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
