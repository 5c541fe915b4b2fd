"""What a student's `evolve` does in one generation of five drivers, with no cars."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from labkit.grading.authoring import RNG, Function, Student

TASK = "evolve"
SIZE, SHOWN = 5, 10
_SUMS = Function("fitness", "lambda population: np.sum(population, axis=1)")
_PARTS = ("fitness", "tournament", "crossover", "mutate")


def _picture(rows: Any, labels: list[str], changed: Any = None) -> tuple[Any, str]:
    from labkit import plots

    rows = np.array(rows, float)
    notes = [f"score {total:.1f}" for total in rows.sum(axis=1)]
    told = "; ".join(f"{label}: {note}" for label, note in zip(labels, notes, strict=True))
    frames = None if changed is None else changed[:, :SHOWN]
    drawn = plots.chromosomes(rows[:, :SHOWN].round(1) + 0, labels, notes=notes, highlight=frames)
    return drawn, f"Drivers. {told}."


def step(student: Student) -> Iterator[Any]:
    call = student.call(TASK, _SUMS, SIZE, 1, RNG, watch=_PARTS, max_calls=200, tolerate=True)
    scored = [seen.arguments[0] for seen in call.seen("fitness") if seen.value is not None]
    yield (
        f"Your `evolve` with {SIZE} drivers, for one generation. Here a score is just the sum of"
        f" the weights. The pictures show the first {SHOWN} of the 38."
    )
    if not scored:
        call.expect_no_crash()
        yield "Your loop did not call `fitness`."
        return
    yield "**The first population,** as `fitness` got it."
    yield _picture(scored[0], [f"position {at}" for at in range(len(scored[0]))])
    winners = [seen.value for seen in call.seen("tournament")]
    yield f"**Selection.** The tournaments were won by the positions `{winners}`."
    for part, title, labels in (
        ("crossover", "Crossover", ["mother", "father", "child"]),
        ("mutate", "Mutation", ["child", "mutant"]),
    ):
        made = [seen for seen in call.seen(part) if seen.value is not None]
        if not made:
            call.expect_no_crash()
            yield f"**{title}.** Your loop did not call `{part}`."
            continue
        seen = max(made, key=lambda seen: seen.value[:SHOWN] != seen.arguments[0][:SHOWN])
        rows = np.array([*seen.arguments[: len(labels) - 1], seen.value])
        changed = np.zeros(rows.shape, bool)
        changed[-1] = rows[-1] != rows[0]
        yield f"**{title}:** one call to `{part}`. Frames show what differs from the top row."
        yield _picture(rows, labels, changed)
    call.expect_no_crash()
    if len(scored) < 2:
        yield "**The new population.** Your loop did not give it to `fitness`."
        return
    best, mutants = max(scored[0], key=sum), [seen.value for seen in call.seen("mutate")]
    yield "**The new population.** It should hold the old best, and four mutants."
    origins = [
        "old best" if row == best else "mutant" if row in mutants else "not from mutate"
        for row in scored[1]
    ]
    yield _picture(scored[1], origins)
