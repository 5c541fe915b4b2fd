"""What the tests and benchmarks/checker.py need to try any lab of the course.

A lab plugs in with one module, specimens/<lab>.py, that defines:

CORRECT   {name: source}: at least three differently written solutions. Each is run on top of the
          reference notebook and must define the answer to every task but `by_hand`.
MISTAKES  a list of `Specimen`, each a wrong answer and the label that it must get. An unusual right
          answer has the label "".
effort    (namespace, seed) -> float: the work that the reference solution needs on its variant.
INPUTS    optional, {task: rng -> arguments}: random inputs that follow the task's text and owe
          nothing to the checks. benchmarks/mutants.py compares mutants on them.

Master cells tagged "experiment" are skipped here, so no task may depend on them.
"""

import ast
import contextlib
import functools
import importlib
import linecache
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

from labkit.grading.checks.marking import Marker, in_process
from labkit.grading.feedback import opening
from labkit.grading.lab.handout import reference_copy, student_copy
from labkit.grading.lab.labs import load_lab
from labkit.grading.lab.notebooks import code_cells
from labkit.grading.running.isolation import figures_discarded, isolated
from labkit.grading.running.watchdog import SECONDS_ALLOWED

LABS = sorted(path.stem for path in Path(__file__).with_name("specimens").glob("*.py"))


@dataclass(frozen=True)
class Specimen:
    """A wrong answer: `source` alone, or put in place of `was` in the reference's function."""

    task: str
    label: str
    source: str
    was: str | None = None
    variant: int = 3


def specimens(name):
    return importlib.import_module(f"labs.specimens.{name}")


def run_cells(notebook, variant):
    namespace = {"__name__": "__main__"}
    with mock.patch.object(opening, "being_marked", opening.Unchecked(variant.data)):
        for number, source in code_cells(notebook):
            if "experiment" not in notebook["cells"][number - 1]["metadata"].get("tags", ()):
                _run(source, f"<cell {number}>", namespace)
    return namespace


def _run(source, name, namespace):
    linecache.cache[name] = len(source), None, source.splitlines(keepends=True), name
    with isolated(0), figures_discarded():
        exec(compile(source, name, "exec"), namespace)


@functools.lru_cache(maxsize=12)
def _reference(name, edition, number, student):
    lab = load_lab(name).edition_of({"edition": edition})
    variant = lab.variant(number, student)
    return run_cells(reference_copy(lab, variant), variant)


@contextlib.contextmanager
def solved(lab, variant, source=""):
    """The namespace of the reference notebook, with `source` run on top of it for a while."""
    namespace = _reference(lab.name, lab.edition, variant.number, variant.student)
    with mock.patch.dict(namespace):
        _run(source, "<specimen>", namespace)
        yield namespace


def blank(lab, variant):
    return run_cells(student_copy(lab, variant), variant)


def marker(lab, variant, namespace, seed=0):
    return Marker(lab, variant, in_process(namespace, lab), seed)


def source_of(lab, specimen):
    if specimen.was is None:
        return specimen.source
    notebook = reference_copy(lab, lab.variant(specimen.variant))
    (function,) = (
        ast.get_source_segment(source, node)
        for _, source in code_cells(notebook)
        for node in ast.parse(source).body
        if isinstance(node, ast.FunctionDef) and node.name == specimen.task
    )
    assert specimen.was in function, f"{specimen.task} has no {specimen.was!r}"
    return function.replace(specimen.was, specimen.source)


def judge_mistake(lab, specimen, seed=0):
    variant = lab.variant(specimen.variant)
    source = source_of(lab, specimen)
    with solved(lab, variant, source) as namespace:
        return judge(lab, variant, namespace, specimen.task, seed, changed=source)


def judge(lab, variant, namespace, task, seed=0, changed="", seconds=SECONDS_ALLOWED):
    """Check one task. Parts that are not `changed` are right, so they are not checked again."""
    ask = in_process(namespace, lab)
    marker = Marker(lab, variant, lambda request: ask(request | {"seconds": seconds}), seed)
    right = [name for name in lab.task(task).uses if f"def {name}(" not in changed]
    marker._verdicts = dict.fromkeys(right, mock.Mock(passed=True))
    return marker.verdict(task)
