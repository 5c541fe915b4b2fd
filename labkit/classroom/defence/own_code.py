"""Make questions of a student's own functions. Every answer comes from running them."""

import ast
import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NoReturn

import numpy as np

from labkit.classroom.defence.functions import without_docstring
from labkit.grading.checks.calls import Backend
from labkit.grading.checks.student import Student
from labkit.grading.checks.values import show
from labkit.grading.lab.labs import Task
from labkit.grading.lab.variants import Draws, Variant
from labkit.grading.locating.edits import plain_edits
from labkit.grading.running.messages import RNG, Function, pack
from labkit.grading.verdicts import clip

#: What can be worked through on paper in about a minute.
_LONGEST_INPUT, _LONGEST_RESULT, _MOST_LINES_RUN, _MOST_VALUES = 110, 90, 70, 6
_LINES_WANTED = 25
_INPUTS_TRIED, _CHANGES_TRIED = 8, 20
_SECONDS = 0.05


@dataclass(frozen=True)
class Change:
    """One line of a function, counted from 1, as it `was` and as it `becomes`, and the `result`."""

    line: int
    was: str
    becomes: str
    result: str


@dataclass(frozen=True)
class Traced:
    """A function's `code`, the `given` arguments by name, and what running it showed.

    `values` holds what each variable was in turn. `followed` is the one to ask about, if any is.
    """

    name: str
    code: str
    given: list[tuple[str, str]]
    result: str
    values: dict[str, list[str]]
    followed: str
    change: Change | None


class _Cases(BaseException):
    """Ends a check as soon as it has said what it would try."""


class _Listener(Student):
    def calls(self, name: Any, cases: Any, **options: Any) -> NoReturn:
        raise _Cases(name, list(cases))


def small_inputs(task: Task, variant: Variant, seed: str) -> list[Sequence[Any]]:
    """Take from a task's check the inputs that involve no chance and suit paper, the best first."""
    cases: list[Sequence[Any]] = []
    try:
        task.check(_Listener(_no_notebook, variant, seed))
    except _Cases as told:
        cases = told.args[1] if told.args[0] == task.name else []
    fitting = [case for case in cases if _suits_paper(case)]
    # The check's first inputs are the worked examples, which the student has seen.
    fresh = Draws(seed).shuffled(fitting[1:] or fitting)
    fresh.sort(key=lambda case: (-min(_variety(case), 5), sum(map(str.isdigit, show(case)))))
    return fresh[:_INPUTS_TRIED]


def _no_notebook(request: dict[str, Any]) -> NoReturn:
    raise _Cases("", [])


def _suits_paper(case: Sequence[Any]) -> bool:
    if any(item is RNG or isinstance(item, Function) for item in case):
        return False
    text = show(case)
    short = all(len(word.strip("[]-")) <= 5 for word in text.split(", "))
    return short and len(text) <= _LONGEST_INPUT


def _variety(case: Sequence[Any]) -> int:
    """Count the different numbers; in a row of bits, the places where they change."""
    words = [word.strip("[]") for word in show(case).split(", ")]
    return max(len(set(words)), sum(a != b for a, b in pairwise(words)))


def traced(ask: Backend, name: str, cases: list[Sequence[Any]], seed: str) -> Traced | None:
    """Run a student's function on an input that makes a good question, and then change it."""
    sources = _asked(ask, "sources", name)
    if not sources:
        return None
    own, *helpers = (without_docstring(str(source)) for source in sources.values())
    plain = None
    runs = sorted(_runs(ask, name, cases), key=lambda each: abs(each[2]["lines"] - _LINES_WANTED))
    for case, arguments, run in runs:
        result = show(run["result"])
        if len(result) > _LONGEST_RESULT or run["lines"] > _MOST_LINES_RUN:
            continue
        parameters = [each.arg for each in _parameters(own)]
        values = {
            clip(variable, 30): [clip(show(value), _LONGEST_RESULT) for value in taken]
            for variable, taken in list(run["values"].items())[:12]
            if (len(taken) > 1 or variable not in parameters) and "'" not in show(taken)
        }
        found = Traced(
            name,
            "\n".join([own, *helpers]),
            list(zip(parameters, map(show, case), strict=False)),
            result,
            values,
            _worth_following(values),
            _changed(ask, name, own, arguments, result, seed),
        )
        if found.change and result not in map(show, case):
            return found
        plain = plain or found
    return plain


def _parameters(source: str) -> list[ast.arg]:
    function: Any = ast.parse(source).body[0]
    return [*function.args.posonlyargs, *function.args.args]


def _runs(ask: Backend, name: str, cases: list[Sequence[Any]]) -> Iterator[tuple[Any, Any, Any]]:
    """Give each input as lists or as arrays, whichever the function works with."""
    for case in cases:
        lists = [item.tolist() if isinstance(item, np.ndarray) else item for item in case]
        forms = [lists]
        with contextlib.suppress(ValueError):
            forms.append([np.array(i) if isinstance(i, list | tuple) else i for i in lists])
        for form in forms:
            arguments = list(map(pack, form))
            if run := _asked(ask, "trace", name, arguments=arguments):
                yield case, arguments, run
                break


def _worth_following(values: dict[str, list[str]]) -> str:
    """Choose the variable that changes most, other than a counter."""

    def counts(taken: list[str]) -> bool:
        return taken in ([str(start + n) for n in range(len(taken))] for start in (0, 1))

    telling = [name for name, taken in values.items() if len(taken) <= _MOST_VALUES]
    telling = [name for name in telling if not counts(values[name])]
    return max(telling, key=lambda name: len(values[name]), default="")


def _changed(
    ask: Backend, name: str, source: str, arguments: list[Any], result: str, seed: str
) -> Change | None:
    """Find a small change after which the function still comes back, but with another result."""
    lines = source.split("\n")
    for line, becomes, changed in Draws(seed).shuffled(list(plain_edits(source)))[:_CHANGES_TRIED]:
        run = _asked(ask, "trace", name, arguments=arguments, rewrite=changed)
        if run and run["lines"] <= _MOST_LINES_RUN:
            other = show(run["result"])
            odd = any(word in other and word not in result for word in ("nan", "inf", "None"))
            if other != result and len(other) <= _LONGEST_RESULT and not odd:
                return Change(line, lines[line - 1], becomes, other)
    return None


def _asked(ask: Backend, what: str, name: str, **more: Any) -> Any:
    """Ask the sandbox about a function. Give None if the student's code does not come back."""
    reply = ask({"do": what, "name": name, "seconds": _SECONDS, "noise": 0, **more})
    return None if reply["error"] else reply["calls"][0]["value"]
