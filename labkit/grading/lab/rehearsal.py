"""Run an author's checks on the author's own master, in this process, to learn what they do."""

import ast
import contextlib
import functools
from collections.abc import Iterator
from typing import Any

from labkit.grading.checks import keys
from labkit.grading.checks.calls import Backend
from labkit.grading.checks.marking import SELF_CHECK_SEED, in_process
from labkit.grading.checks.student import Student
from labkit.grading.feedback import opening
from labkit.grading.lab.labs import Lab, Task
from labkit.grading.lab.master import cut_master
from labkit.grading.lab.notebooks import code_cells
from labkit.grading.lab.variants import Variant
from labkit.grading.running.definitions import rebound
from labkit.grading.running.isolation import figures_discarded, isolated
from labkit.grading.running.messages import as_data
from labkit.grading.running.watchdog import TimeLimit, time_limit

#: The rest of a notebook draws and experiments, which no check of a function needs.
_DEFINING = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom, ast.Assign, ast.AnnAssign)


def statements(lab: Lab, solved: bool) -> Iterator[ast.stmt]:
    """Yield the top-level statements of a master, with or without its solutions."""
    for _, source in code_cells(cut_master(lab.master, solved)):
        lines = (line for line in source.split("\n") if not line.startswith(("%", "!")))
        with contextlib.suppress(SyntaxError):
            yield from ast.parse("\n".join(lines)).body


@functools.lru_cache(maxsize=2)
def _answers(lab: Lab, number: int | None, student: str | None, solved: bool) -> Backend:
    namespace: dict[str, Any] = {"__name__": "__main__"}
    opened = opening.Unchecked(lab.variant(number, student).data)
    with rebound(vars(opening), {"being_marked": opened}), isolated(0), figures_discarded():
        for statement in statements(lab, solved):
            if isinstance(statement, _DEFINING):
                with contextlib.suppress(Exception, TimeLimit), time_limit():
                    exec(compile(ast.Module([statement], []), "<master>", "exec"), namespace)
    return in_process(namespace, lab)


def passes_unsolved(lab: Lab, task: Task) -> bool:
    """Say whether the notebook that students get already passes a task."""
    student = Student(_answers(lab, 1, None, False), lab.variant(1), "", task.uses, task.allow)
    return student.first_mistake(task.check) is None


def rehearse(
    lab: Lab, task: Task, variant: Variant, run_as: Variant
) -> list[tuple[str, keys.Right, list[list[Any]]]]:
    """Run a task's check, and return each `expect_values`: its name, `right`, cases and values.

    Those calls are answered from `right` itself. Only for others is the master run, as `run_as`.
    """
    uses, due = [], []

    def listen(use: str, cases: keys.Cases, right: keys.Right) -> None:
        values = [as_data(right(*case)) for case in cases]
        rows = [[keys.written(case), value] for case, value in zip(cases, values, strict=True)]
        uses.append((use, right, rows))
        due.append(values)

    def answer(request: dict[str, Any]) -> dict[str, Any]:
        if due:
            return {"calls": [{"value": v} for v in due.pop()], "error": None, "borrowed": []}
        return _answers(lab, run_as.number, run_as.student, True)(request)

    seed = f"{SELF_CHECK_SEED}/{variant.label}/{task.name}"
    student = Student(answer, variant, seed, allow=task.allow)
    with rebound(vars(keys), {"listener": listen}):
        student.first_mistake(task.check)
    return uses
