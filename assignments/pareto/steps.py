"""What a student's `nsga2` does with their parts in one generation."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from labkit.grading.authoring import RNG, Function, Student, show

TASK = "nsga2"
_LENGTH, _SIZE = 10, 6


def step(student: Student) -> Iterator[Any]:
    from labkit import plots

    prices, savings = student.variant.prices[:_LENGTH], student.variant.savings[:_LENGTH]
    source = (
        f"lambda plan: [sum(p for bit, p in zip(plan, {prices}) if bit), "
        f"sum(s for bit, s in zip(plan, {savings}) if not bit)]"
    )
    arguments = Function("function", source), _LENGTH, _SIZE, 1, RNG
    parts = "function", "tournament", "breed", "survivors"
    run = student.call(TASK, *arguments, watch=parts, max_calls=500, tolerate=True)
    if not run.log:
        run.expect_no_crash()
    yield f"Your `nsga2` on your first {_LENGTH} measures, with {_SIZE} plans, for one generation."
    if start := run.seen("function")[:_SIZE]:
        yield "**1. The start:** the first plans that were evaluated, each with its two costs."
        notes = [show(seen.value) for seen in start]
        picture = plots.chromosomes([seen.arguments[0] for seen in start], notes=notes)
        yield picture, "The first plans and their costs."
    else:
        yield "**1. The start:** your loop did not call `function`."
    winners = [seen.value for seen in run.seen("tournament")]
    yield f"**2. The parents:** the tournaments were won by the positions `{show(winners)}`."
    yield f"**3. The children:** `breed` made {len(run.seen('breed'))}."
    if survivals := run.seen("survivors"):
        points, kept = np.array(survivals[0].arguments[0]), survivals[0].value
        yield f"**4. Survival:** `survivors` was given {len(points)} points, and kept {len(kept)}."
        ax = plots.panels()
        ax.plot(*points.T[:2], "x", color=plots.colours.GREY, label="offered")
        ax.plot(*points[kept].T[:2], "o", fillstyle="none", markersize=11, label="kept")
        ax.set(xlabel="Price", ylabel="Damage that remains")
        ax.legend()
        yield ax, "The points that competed, with a ring round each survivor."
    else:
        yield "**4. Survival:** no call of `survivors` came back."
    run.expect_no_crash()
