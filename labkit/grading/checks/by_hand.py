"""A step that each student works out on paper, for numbers of their own, and types in.

Code works for every variant, so it can be copied. These values cannot: they fail in another
student's notebook, and `whose_numbers` finds the student for whom they are right.
"""

import ast
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, NamedTuple

from labkit.grading.checks.calls import Wrong
from labkit.grading.checks.diagnosis import wrong_kind
from labkit.grading.checks.student import Student
from labkit.grading.checks.values import same, show
from labkit.grading.lab.variants import Variant
from labkit.grading.running.crashes import NOT_ATTEMPTED
from labkit.grading.running.messages import as_data
from labkit.grading.verdicts import Mistake, Verdict

if TYPE_CHECKING:
    from labkit.grading.lab.labs import Lab

#: The name of the task, and of the function that returns the typed values.
BY_HAND = "by_hand"
_BLANK = "<ellipsis>"
_HARMLESS = {"np", "array", "list", "tuple", "int", "float", "round", "print"}


class Step(NamedTuple):
    """One typed value. `right`, and the behaviours in `wrong`, take the variant.

    A number may be off by `tolerance`, or by that share of the right one if it is above 1.
    """

    name: str
    right: Callable[[Any], Any]
    hint: str
    wrong: Sequence[Wrong] = ()
    tolerance: float = 1e-9


@dataclass(frozen=True)
class ByHand:
    """The check of a task named `by_hand`, whose function returns one value for each step.

    `steps` is a list, or a function that makes the list for a variant.
    """

    steps: Sequence[Step] | Callable[[Any], Sequence[Step]]

    def steps_for(self, own: Any) -> Sequence[Step]:
        """Return the steps for a variant's numbers."""
        return self.steps(own) if callable(self.steps) else self.steps

    def answers(self, variant: Variant) -> dict[str, Any]:
        """Work out the right values, by the name of their step."""
        own = SimpleNamespace(**variant.data)
        return {step.name: as_data(step.right(own)) for step in self.steps_for(own)}

    def __call__(self, student: Student) -> None:
        """Give each step its share. The right values are never shown: they could be typed in."""
        call = student.call(BY_HAND, tolerate=True)
        if used := [name for name in student.names_used(BY_HAND) if name not in _HARMLESS]:
            hint = f"Type in the numbers themselves, worked out on paper. This uses `{used[0]}`."
            raise Mistake("not-typed", hint, got="code that works the values out")
        call.expect_no_crash()
        steps, values = self.steps_for(student.variant), call.value
        if len(steps) == 1 and _depth(values) <= _depth(as_data(steps[0].right(student.variant))):
            values = [values]  # `return chances` makes no tuple
        if not isinstance(values, list) or len(values) != len(steps):
            names = ", ".join(step.name for step in steps)
            raise call.mistake("wrong-shape", f"Keep the last line as `return {names}`.")
        if all(_BLANK in repr(value) for value in values):
            raise Mistake(NOT_ATTEMPTED, "Type your numbers in place of each `...`.")
        for step, typed in zip(steps, values, strict=True):
            with student.part(1 / len(steps)):
                if not same(typed, step.right(student.variant), step.tolerance):
                    label, hint = _cause(step, typed, student.variant)
                    raise Mistake(
                        label, hint, expected="the results for your own numbers", got=show(values)
                    )


def _depth(value: Any) -> int:
    """Count the lists round a lone item: a row of several, like a number, has none to spare."""
    return 1 + _depth(value[0]) if isinstance(value, list) and len(value) == 1 else 0


def _cause(step: Step, typed: Any, variant: Any) -> tuple[str, str]:
    right, start = as_data(step.right(variant)), f"`{step.name}` is not right for your numbers."
    if _BLANK in repr(typed):
        return "wrong-by-hand", f"`{step.name}` is still blank."
    for label, behaviour, hint in step.wrong:
        if same(typed, behaviour(variant), step.tolerance):
            return label, f"{start} {hint}"
    if isinstance(typed, list) and isinstance(right, list) and len(typed) == len(right):
        good = sum(same(a, b, step.tolerance) for a, b in zip(typed, right, strict=True))
        start = f"`{step.name}` has {good} of its {len(right)} items right for your numbers."
    elif isinstance(typed, list) or isinstance(right, list):
        return "wrong-shape", f"{start} {wrong_kind(typed, right)[1]}"
    return "wrong-by-hand", f"{start} {step.hint}"


def _check_of(lab: "Lab") -> ByHand | None:
    return next((task.check for task in lab.tasks if isinstance(task.check, ByHand)), None)


def worked_answers(lab: "Lab", variant: Variant) -> dict[str, Any]:
    """Return the values that a variant's owner should type in; none if the lab asks for none."""
    check = _check_of(lab)
    return check.answers(variant) if check else {}


def typed_in(source: str, lab: "Lab", variant: Variant) -> str:
    """Put a variant's values in place of each `"{{ by_hand.step }}"` in a master's solution."""
    return re.sub(
        r'"\{\{ *by_hand\.(\w+) *\}\}"',
        lambda match: show(worked_answers(lab, variant)[match[1]]),
        source,
    )


def whose_numbers(
    lab: "Lab", verdicts: Iterable[Verdict], answers: Mapping[str, Mapping[str, Any]]
) -> list[str]:
    """Name the students whose values were typed into a notebook where they are wrong.

    `answers` holds the `worked_answers` of each student by ID. The first step must be theirs,
    and most of the steps, but not all: the student who was copied may have slipped too.
    """
    check = _check_of(lab)
    verdict = next((verdict for verdict in verdicts if verdict.name == BY_HAND), None)
    if not check or not verdict or verdict.passed:
        return []
    steps = check.steps_for(SimpleNamespace(**lab.variant(1).data))
    try:
        typed = list(zip(steps, ast.literal_eval(verdict.got), strict=True))
    except (SyntaxError, TypeError, ValueError):
        return []

    def agreement(theirs: Mapping[str, Any]) -> float:
        agreed = [same(value, theirs[step.name], step.tolerance) for step, value in typed]
        return agreed[0] * sum(agreed) / len(agreed)

    own = verdict.score / verdict.max_score
    return [who for who, theirs in answers.items() if agreement(theirs) > max(own + 0.01, 0.5)]
