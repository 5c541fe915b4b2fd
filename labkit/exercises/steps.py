"""What an exercise's test is written with, when it has a few chosen inputs."""

import contextlib
import inspect
from collections.abc import Iterable
from contextvars import ContextVar
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from labkit.exercises.blanks import Blank, is_blank
from labkit.grading.checks import values
from labkit.grading.checks.calls import Call, Trial, Wrong
from labkit.grading.checks.diagnosis import NO_RETURN
from labkit.grading.checks.expectations import expect_unchanged, report
from labkit.grading.running.crashes import Crash
from labkit.grading.running.isolation import describe
from labkit.grading.running.messages import as_data, collected
from labkit.grading.running.watchdog import TimeLimit
from labkit.grading.verdicts import Mistake

NOT_GIVEN: Any = object()
_TOLERANCE = 1e-6


@dataclass
class Expected:
    """The calls that `expect` has made in one check, each with its hint and its known mistakes."""

    trials: list[Trial] = field(default_factory=list)
    hints: list[str] = field(default_factory=list)
    mistakes: list[list[tuple[Any, str]]] = field(default_factory=list)

    def settle(self) -> None:
        """Fail if any was wrong. A mistake is named only if it fits every call that lists it."""
        first = next((at for at, trial in enumerate(self.trials) if not trial.passed), None)
        if first is None:
            return
        known = [
            Wrong("known-mistake", self._behaviour(hint), hint)
            for value, hint in self.mistakes[first]
            if same(self.trials[first].got, value)
        ]
        report(self.trials, self.hints[first], known)

    def _behaviour(self, hint: str) -> Any:
        results = {}
        for trial, mistakes in zip(self.trials, self.mistakes, strict=True):
            listed = [value for value, named in mistakes if named == hint]
            fits = not listed or any(same(trial.got, value) for value in listed)
            results[tuple(map(id, trial.call.arguments))] = trial.got if fits else NOT_GIVEN
        return lambda *arguments: results[tuple(map(id, arguments))]


expected_so_far: ContextVar[Expected] = ContextVar("expected_so_far")


def _called(function: Any, arguments: tuple[Any, ...], keeps_input: bool) -> tuple[Call, Any]:
    require(callable(function), "Pass the function itself, with no brackets after its name.")
    copies = [deepcopy(a) if isinstance(a, np.ndarray | list | dict) else a for a in arguments]
    # A generator is written down before it is drawn from.
    before = [deepcopy(a) if isinstance(a, np.random.Generator) else a for a in arguments]
    made = Call(getattr(function, "__name__", "answer"), before, None)
    with contextlib.suppress(TypeError, ValueError):
        made.parameters = list(inspect.signature(function).parameters)
    try:
        result = collected(function(*copies))
    except (Exception, SystemExit, TimeLimit) as error:
        made.crash = Crash.from_reply(describe(error, getattr(function, "__globals__", {})))
        made.expect_no_crash()
    if is_blank(result):
        raise Blank
    made.value = as_data(result)
    if result is None:
        raise made.mistake("no-return", NO_RETURN)
    if keeps_input:
        made.after = as_data(copies)
        expect_unchanged([made])
    return made, result


def call(function: Any, *arguments: Any, keeps_input: bool = False) -> Any:
    """Call the reader's function on copies of the arguments and return its result.

    The check ends here if the function raises, is still blank or returns nothing, or if it
    changes an argument although `keeps_input` is set. Generators are passed as they are.
    """
    return _called(function, arguments, keeps_input)[1]


def expect(
    function: Any,
    *arguments: Any,
    gives: Any,
    hint: str,
    mistakes: Iterable[tuple[Any, str]] = (),
    keeps_input: bool = False,
) -> None:
    """Fail the check unless `function(*arguments)` is the `same` as `gives`.

    `mistakes` pairs the results of known mistakes with hints that name them. The test runs on after
    a wrong result, so that a mistake is named only if the other inputs bear it out.
    """
    made, result = _called(function, arguments, keeps_input)
    expected = expected_so_far.get(None) or Expected()
    expected.trials.append(Trial(made, made.value, as_data(gives), _TOLERANCE, same(result, gives)))
    expected.hints.append(hint)
    expected.mistakes.append(list(mistakes))
    if expected_so_far.get(None) is None:
        expected.settle()


def require(
    condition: Any,
    hint: str,
    *,
    given: Any = NOT_GIVEN,
    expected: Any = NOT_GIVEN,
    got: Any = NOT_GIVEN,
) -> None:
    """End the check with `hint` unless `condition` holds. Strings are shown as they are."""
    if not condition:
        facts = [
            "" if fact is NOT_GIVEN else fact if isinstance(fact, str) else values.show(fact)
            for fact in (given, expected, got)
        ]
        raise Mistake("wrong-value", hint, *facts)


def same(got: Any, expected: Any) -> bool:
    """Compare values, taking lists, tuples and arrays alike and forgiving rounding in floats.

    >>> same([0.1 + 0.2, 1], np.array([0.3, 1])), same([1], 1)
    (True, False)
    """
    return values.same(as_data(got), as_data(expected), _TOLERANCE)
