"""What a student's `evolve` does in one birth, on the first twenty of their towns."""

from collections.abc import Iterator
from typing import Any

from labkit import tsp
from labkit.grading.authoring import RNG, Call, Function, Student

TASK = "evolve"
_PARTS = ("pmx", "move_stretch", "two_opt")
_TOWNS, _SIZE, _TRIES = 25, 4, 8


def step(student: Student) -> Iterator[Any]:
    from labkit import plots

    towns = tsp.Towns(student.variant.towns[:_TOWNS], "EUC_2D")
    call = _telling_run(student, towns)
    if not call.log:
        call.expect_no_crash()
    counts = ", ".join(f"`{name}` {call.counts[name]}" for name in _PARTS)
    yield f"Your `evolve` on {_TOWNS} of your towns: four tours and one birth. Calls: {counts}."

    def picture(tours: dict[str, Any]) -> tuple[Any, str]:
        *earlier, last = tours
        panels = plots.panels(len(tours), size=(3.2 * len(tours), 3.4))
        for ax, (name, tour) in zip(panels, tours.items(), strict=True):
            unlike = [tours[each] for each in earlier] if name == last else None
            plots.tsp.tour(towns, tour, unlike=unlike, title=name, ax=ax)
        return panels[0], f"Maps of these tours: {', '.join(tours)}."

    # Only what comes after the crossover belongs to the birth: `improve` makes the first tours too.
    names = [seen.name for seen in call.log]
    start = names.index("pmx") if "pmx" in names else len(names)
    birth = {seen.name: seen for seen in reversed(call.log[start:]) if seen.value is not None}
    if seen := birth.get("pmx"):
        mother, father, low, high = seen.arguments
        yield f"**1. Crossover**, with the stretch `{low}:{high}`. New edges are red and dashed."
        yield picture({"Mother": mother, "Father": father, "Child": seen.value})
    if seen := birth.get("move_stretch"):
        yield "**2. Mutation.** The first map should show the child from above."
        yield picture({"Before": seen.arguments[0], "Mutant": seen.value})
    if seen := birth.get("two_opt"):
        yield "**3. `improve`.** The first map should show the mutant."
        yield picture({"Before": seen.arguments[0], "Improved": seen.value})
    call.expect_no_crash()
    if missing := [name for name in _PARTS if name not in birth]:
        yield f"Your loop did not call `{missing[0].replace('two_opt', 'improve')}` in this birth."
        return
    lengths = sorted(int(towns.length(seen.value)) for seen in call.seen("two_opt")[:_SIZE])
    yield _replacement(lengths, int(towns.length(birth["two_opt"].value)), call.value)


def _telling_run(student: Student, towns: tsp.Towns) -> Call:
    """Pick a run that has something to show: 2-opt often makes twins, and cuts may copy one."""

    def novelty(call: Call) -> int:
        tours = [
            tour for seen in call.seen("pmx")[:1] for tour in (*seen.arguments[:2], seen.value)
        ]
        return len({towns.length(tour) for tour in tours})

    arguments = towns.distances.astype(int).tolist(), _SIZE, 1, Function("two_opt"), RNG
    calls = []
    for _ in range(_TRIES):
        calls.append(
            call := student.call(TASK, *arguments, watch=_PARTS, max_calls=200, tolerate=True)
        )
        if call.crash or novelty(call) == 3:
            return call
    return max(calls, key=novelty)


def _replacement(lengths: list[int], child: int, result: Any) -> str:
    after, fate = lengths, "It is not shorter than the longest, so it stays out."
    if child in lengths:
        fate = "A tour has that length already, so it stays out."
    elif child < lengths[-1]:
        after, fate = sorted([*lengths[:-1], child]), f"It replaces the longest, {lengths[-1]}."
    history = result[1] if isinstance(result, list) and len(result) == 2 else "missing"
    return (
        f"**4. Replacement.** The first tours have the lengths `{lengths}`, and the child has"
        f" {child}. {fate} So the lengths should now be `{after}`, and the history"
        f" `{[lengths[0], after[0]]}`. Your history is `{history}`."
    )
