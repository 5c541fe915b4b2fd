"""Exercises that are stated in steps name their mistakes alone and in pairs."""

import contextlib
import inspect
from pathlib import Path

import numpy as np
import pytest

from labkit import exercises, lessons
from labkit.exercises import Summary, Worked, expect_typed
from labkit.grading.authoring import Mistake, Student
from labkit.grading.lab.variants import Variant

TOPICS = sorted(path.parent.name for path in Path(lessons.__file__).parent.glob("*/exercises.py"))
DEFINITIONS = [
    kind
    for topic in TOPICS
    for name, kind in vars(getattr(exercises, topic)).items()
    if name.startswith("_") and inspect.isclass(kind) and issubclass(kind, Worked)
]


@pytest.mark.parametrize("kind", DEFINITIONS, ids=lambda kind: kind.__name__)
def test_the_cases_show_each_of_a_definitions_own_mistakes(kind):
    definition = kind()
    student = Student(None, Variant("", None, None, {}), "cases")
    cases = list(definition.cases(student)) if kind.inputs else [()]
    shared = len(list(Summary.mistakes(definition))) if isinstance(definition, Summary) else 0
    unseen = []
    for label, behaviour, _ in definition.wrong[: -shared or None]:
        results = []
        for case in cases:
            with contextlib.suppress(ArithmeticError, IndexError), np.errstate(all="ignore"):
                results.append(exercises.same(behaviour(*case), definition.right(*case)))
        unseen += [label] * all(results)
    assert set(unseen) <= {"two-costs-only"}  # the catalogue's, for points with three costs


@pytest.mark.parametrize(
    ("exercise", "answer", "words"),
    [
        (exercises.perceptron.stalled, lambda b, n: n - b < 0.3, ["use `abs`", "not 0.3"]),
        (exercises.behaviour.hours, 40 * 24 * 5 * 15 / 60, ["Generation 0", "minutes"]),
        (
            exercises.variety.cell_number,
            lambda v, low, high, n: round((v - low) / (high - low) * (n - 1)),
            ["Round down", "`parts - 1`"],
        ),
        (
            exercises.variety.novelty,
            lambda p, o, k: np.sort(((o - p) ** 2).sum(1))[:k].max() * 1.0,
            ["squared", "last of the k"],
        ),
        (
            exercises.adaptation.cross,
            lambda p, m, rate, rng: np.where(rng.random(len(p)) > rate, m, p),
            ["No gene is sure", "for the parent's"],
        ),
        (exercises.niches.beats, lambda a, x, b, y: a - 1000 * x > b - 1000 * y, ["penalty"]),
        (exercises.perceptron.alarm, [1, 1, -1, -0.5], ["cancel the door and the window"]),
        (
            exercises.hamming.halfway,
            lambda a, b: np.concatenate([b[: len(a) // 2], a[len(a) // 2 :]]),
            ["in the middle"],
        ),
        (exercises.diophantine.three_chances, [0.7, 0.2, 0.1], ["rounded too much"]),
        (exercises.diophantine.three_chances, [10, 30, 60], ["favours the worst", "not 50"]),
    ],
)
def test_every_cause_is_named(exercise, answer, words):
    hint = exercise.check(answer).hint
    assert all(each in hint for each in words), hint


def test_a_typed_mistake_may_be_in_only_one_number():
    with pytest.raises(Mistake) as found:
        expect_typed([0.25, 1.5], [0.25, 0.75], "Halve.", [([0.5, 1.5], "Not halved.")])
    assert "number 2" in found.value.hint
    assert "Not halved." in found.value.hint
