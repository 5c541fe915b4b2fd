"""The check of 2-opt. If it fails, the calls that it made to `gain` tell why."""

from collections.abc import Sequence
from itertools import combinations, groupby, pairwise
from typing import Any

from labkit.catalogue.moves import expect_orders
from labkit.catalogue.tours import random_table
from labkit.catalogue.tours import ring_length as length
from labkit.grading.authoring import WORKS, Call, Student, expect_unchanged, refuse, show

#: A tour, and the pairs of places that `gain` was asked about until the tour changed.
Stage = tuple[list[int], list[tuple[int, int]]]
_SLICE = "A slice leaves out its end, so the stretch is `tour[first : last + 1]`."
_UNMOVED = "All of `tour[first : last + 1]` must turn round, in the tour and not in a copy."


def reversal(tour: Sequence[int], first: int, last: int) -> list[int]:
    return [*tour[:first], *reversed(tour[first : last + 1]), *tour[last + 1 :]]


def saving(tour: Sequence[int], table: Any, first: int, last: int) -> float:
    return length(tour, table) - length(reversal(tour, first, last), table)


def _watched(student: Student, cases: list[Any], log: bool = False) -> list[Call]:
    limit = len(cases[0][0]) ** 4
    options: dict[str, Any] = {"watch": ["gain"], "log": limit * log, "max_calls": limit}
    return student.calls("two_opt", cases, tolerate=True, **options)


def _stages(student: Student, case: Any) -> list[Stage]:
    (again,) = _watched(student, [case], log=True)
    asked = groupby((seen.arguments for seen in again.seen("gain")), key=lambda given: given[0])
    return [(tour, [(first, last) for _, _, first, last in group]) for tour, group in asked]


def _why_endless(student: Student, call: Call) -> tuple[str, str]:
    stages, table = _stages(student, call.arguments), call.arguments[1]
    # On a tour with long reversals to make, even a wrong slice would change something.
    zigzag = [0, 4, 1, 5, 2, 6, 3, 7], [[abs(a - b) for a in range(8)] for b in range(8)]
    if len(stages) == 1 and len(_stages(student, zigzag)) == 1:
        return "stale-tour", (
            "`gain` only ever gets the tour as it came in, so the same move gains for ever. Make"
            " each reversal in your copy, and give `gain` that copy."
        )
    for (tour, pairs), (changed, _) in pairwise(stages):
        gains = [saving(tour, table, *pair) for pair in pairs if reversal(tour, *pair) == changed]
        if not gains:
            move = f"{show(tour)} became {show(changed)}"
            return "wrong-reversal", f"{move}, which is no move that `gain` judged. {_SLICE}"
        if gains[0] <= 0:
            return "never-stops", f"It makes a reversal whose gain is {gains[0]}. Ask for above 0."
    for tour, pairs in stages[-1:]:
        for first, last in pairs:
            if saving(tour, table, first, last) > 0:
                move = f"Reversing places {first} to {last} of {show(tour)} gains"
                return "wrong-reversal", f"{move}, but your tour stays as it is. {_UNMOVED}"
    return "never-stops", "End the loop after a whole round in which no reversal was made."


def _why_left(student: Student, label: str, why: str) -> tuple[str, str]:
    """Give it tours that just one reversal shortens, and see which of those it never makes."""
    size, never = 7, []
    for first, last in combinations(range(1, size), 2):
        # Only the edges of this tour and of the best are short, and the best's are shortest.
        tour = reversal(range(size), first, last)
        table = [[0 if a == b else 90 for b in range(size)] for a in range(size)]
        for ring, distance in (tour, 5), (range(size), 1):
            for a, b in pairwise([*ring, ring[0]]):
                table[a][b] = table[b][a] = distance
        if length(tour, table) > size and student.call("two_opt", tour, table).value == tour:
            never.append((first, last))
    if never:
        return "pairs-left-out", f"Of {size} towns, it never reverses the places {show(never)}."
    return label, why


def _expect_local_optimum(student: Student, call: Call, tour: list[int]) -> None:
    given, table = call.arguments
    if length(tour, table) > length(given, table):
        hint = "It got longer. Start from the given tour, and make only moves with a gain above 0."
        raise call.mistake("longer", hint, f"a length of at most {length(given, table)}")
    moves = list(combinations(range(1, len(tour)), 2))
    first, last = best = max(moves, key=lambda places: saving(tour, table, *places))
    if (left := saving(tour, table, first, last)) <= 0:
        return
    stages = _stages(student, call.arguments)
    label, why = "stops-early", "Stop only after a whole round in which no pair of places helps."
    if not stages:  # it does without `gain`, so only its results can tell
        label, why = _why_left(student, label, why)
    if stages and stages[-1][0] == tour and best in stages[-1][1]:
        label, why = "wrong-reversal", f"`gain` said so, but the move was not made. {_UNMOVED}"
    elif any(best in pairs for _, pairs in stages):
        why = f"You tried that pair, but not again after the last reversal. {why}"
    elif stages and tour == given:
        never = [pair for pair in moves if pair not in stages[0][1]]
        label, why = "pairs-left-out", f"Your loops never try the pairs {show(never)}."
    hint = f"In your result, reversing places {first} to {last} would still gain {left}. {why}"
    raise call.mistake(label, hint, "a tour that no reversal shortens")


def _expect_only_reversals(student: Student, call: Call) -> None:
    """Other moves can end at a local optimum too, but on the way they make the tour longer."""
    table = call.arguments[1]
    shown = (tour for tour, _ in _stages(student, call.arguments))
    for tour, changed in pairwise(t for t in shown if sorted(t) == list(range(len(table)))):
        reversals = (reversal(tour, *pair) for pair in combinations(range(len(tour)), 2))
        if length(changed, table) > length(tour, table) and changed not in reversals:
            hint = f"{show(tour)} became {show(changed)}, which is no reversal. {_UNMOVED}"
            raise call.mistake("wrong-reversal", hint, "only reversals", "a longer tour on the way")


def _rounds(case: Any) -> int:
    """Count the rounds over all pairs of places in which some reversal gains."""
    tour, table = case
    done, before = -1, None
    while tour is not before:
        done, before = done + 1, tour
        for first, last in combinations(range(1, len(tour)), 2):
            a, b, c, d = tour[first - 1], tour[first], tour[last], tour[(last + 1) % len(tour)]
            if table[a][b] + table[c][d] > table[a][c] + table[b][d]:
                tour = reversal(tour, first, last)
    return done


def check_two_opt(student: Student) -> None:
    made = {}
    for size, count in (4, 12), (6, 40), (9, 30), (16, 60):
        tables = [random_table(student, size, top) for top in (4, 99) for _ in range(count // 2)]
        cases = [(student.rng.permutation(size).tolist(), table) for table in tables]
        # Of the long tours, try those that take most rounds, so that no fixed number will do.
        calls = _watched(student, cases if size < 16 else sorted(cases, key=_rounds)[-6:])
        last = calls[-1]
        if last.crash and last.crash.kind == "WorkLimit":
            label, why = _why_endless(student, last)
            raise last.mistake(label, f"It does not stop. {why}", "a tour", "it kept going")
        last.expect_no_crash()
        tours = expect_orders(calls, size, "A reversal must keep every town. Look at your slices.")
        # A tour that was left alone shows best which pairs are never tried, so those come first.
        results = zip(calls, tours.tolist(), strict=True)
        for call, tour in sorted(results, key=lambda each: each[1] != each[0].arguments[0]):
            _expect_local_optimum(student, call, tour)
        made[size] = calls, tours
    student.earned(WORKS)
    expect_unchanged(call for calls, _ in made.values() for call in calls)
    calls, tours = made[9]  # large enough to show these, and small enough to watch
    moved = tours[:, 0] != [call.arguments[0][0] for call in calls]
    hint = "Place 0 never moves. Start from the given tour, and let `first` start at 1."
    refuse(calls, moved, "first-town-moved", hint)
    for call in calls[-4:]:
        _expect_only_reversals(student, call)
