"""The exercises of lessons 0 to 11, on model-written answers in specimens.toml."""

import contextlib
import functools
import math
import tomllib
from collections import Counter
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from labkit import diophantine, exercises, experiments, ga, landscapes
from labkit.grading.authoring import Mistake

SPECIMENS = tomllib.loads(Path(__file__).with_name("specimens.toml").read_text(encoding="utf-8"))
GIVEN = SPECIMENS.pop("given")
EXERCISES = {
    f"{topic}.{name}": answers
    for topic, lesson in SPECIMENS.items()
    for name, answers in lesson.items()
}


def each(kind):
    return [
        pytest.param(name, specimen, id=f"{name}-{number}")
        for name, answers in EXERCISES.items()
        for number, specimen in enumerate(answers[kind])
    ]


def judged(name, source):
    """Run a specimen as a cell of its lesson. Its last line is the answer."""
    notebook = {"np": np, "math": math, "Counter": Counter, "Fraction": Fraction, "ga": ga}
    notebook |= {"diophantine": diophantine, "experiments": experiments, "landscapes": landscapes}
    *above, last = source.strip().splitlines()
    exec("\n".join([GIVEN.get(name.partition(".")[0], ""), *above]), notebook)
    exercise = functools.reduce(getattr, name.split("."), exercises)
    return exercise.check(eval(last, notebook)), notebook


@pytest.mark.parametrize(("name", "source"), each("right"))
def test_a_right_answer_passes_in_any_style(name, source):
    verdict, _ = judged(name, source)
    assert verdict.passed, verdict
    assert verdict.risk < 1e-4


@pytest.mark.parametrize(("name", "specimen"), each("wrong"))
def test_a_mistake_fails_with_a_true_hint(name, specimen):
    source, words = specimen
    verdict, _ = judged(name, source)
    assert verdict.status == "failed", verdict
    assert verdict.mistake != "unreadable-result", verdict
    assert words in verdict.hint, verdict


@pytest.mark.parametrize("topic", SPECIMENS)
def test_every_exercise_has_specimens(topic):
    found = vars(getattr(exercises, topic)).items()
    names = {name for name, value in found if isinstance(value, exercises.Exercise)}
    assert names == set(SPECIMENS[topic])


@pytest.mark.parametrize("topic", [*SPECIMENS, "orders", "niches", "objectives", "adaptation"])
def test_every_known_mistake_is_one_that_the_cases_can_show(topic, monkeypatch):
    def listen(student, answer, cases, right, hint, wrong=(), *more, examples=(), **options):
        cases = [*examples, *cases]
        for label, behaviour, _ in wrong:
            results = []
            for case in cases:
                with contextlib.suppress(ArithmeticError, IndexError), np.errstate(all="ignore"):
                    results.append(exercises.same(behaviour(*case), right(*case)))
            if all(results):
                unseen.append(label)
        raise Mistake("listened", "")

    module, unseen = getattr(exercises, topic), []
    monkeypatch.setattr(module, "expect_values", listen, raising=False)
    for each in list(vars(module).values()):
        calls = each.test.__code__.co_names if isinstance(each, exercises.Exercise) else ()
        if "expect_values" in calls and "check" not in calls:  # test_worked.py has the definitions
            assert each.check(lambda *given: 0).mistake == "listened", each.test.__name__
    assert set(unseen) <= {"two-costs-only"}  # the catalogue's, for points with three costs


@pytest.mark.parametrize(
    ("name", "source", "passes"),
    [
        ("variation.possible_children", "lambda a, b: 2 ** abs(a - b).sum()", True),
        ("diophantine.three_chances", "[0.67, 0.23, 0.12]", False),
        ("diophantine.three_chances", "[0.66, 0.22, 0.11]", True),
        (
            "objectives.best_within",
            "lambda costs, most: list(costs[:, 1]).index(min(b for a, b in costs if a <= most))",
            False,
        ),
        (
            "adaptation.cross",
            "def cross(parent, mutant, rate, rng):\n"
            " mask = rng.random(len(parent)) < rate; mask[rng.integers(len(parent))] = True\n"
            " child = parent.copy(); child[mask] = mutant[mask]; return child\ncross",
            True,
        ),
        (
            "orders.is_tour",
            "lambda genes, n: (genes.size == n) and (np.sort(genes) == range(n)).all()",
            True,
        ),
    ],
)
def test_an_answer_is_judged_by_what_the_text_says(name, source, passes):
    assert judged(name, source)[0].passed == passes


def test_the_call_shown_can_be_pasted():
    source = "def reach(bits, coding): return [0.5] * len(bits)\nreach"
    verdict, notebook = judged("encodings.one_flip_away", source)
    assert repr(eval(verdict.call, notebook)) == verdict.got


def test_a_right_loop_on_a_blank_breed_is_sent_back_to_it():
    verdict, _ = judged("basics.my_ga", "def breed(population, scores, rng): return ...\nloop()")
    assert verdict.status == "not attempted"
    assert "uses `breed`, which is still blank" in verdict.headline
