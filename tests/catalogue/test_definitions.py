"""Every definition passes its own stand-in, and catches and names each of its known mistakes."""

import functools
import pickle

import pytest

from labkit import catalogue as c
from labkit.catalogue.chance import Random
from labkit.grading.authoring import WORKS, Student
from labkit.grading.checks.marking import backend_for
from labkit.grading.lab.labs import LabError
from labkit.grading.lab.variants import Variant
from labkit.grading.running.runtime import Runtime

USUAL = [getattr(c, name)() for name in c.__all__ if name[0].isupper() and name != "Definition"]
PARTICULAR = [
    c.Tournament("errors, count, rng", goal="min"),
    c.Tournament("scores, k, rng", distinct=True),
    c.Tournament(k=3, negative=True),
    c.Roulette("errors, count, rng", goal="min"),
    c.OnePointCrossover("mother, father, width, rng", bits=True),
    c.TwoPointCrossover(children=1, bits=True),
    c.UniformCrossover(children=1),
    c.BlendCrossover("mother, father, alpha, rng", children=1),
    c.GaussianMutation("point, lows, highs, rate, step, rng", relative=True),
    c.DisplacementMutation("tour, count, rng"),
    c.PointDecoder("bits, lows, highs, widths, gray"),
    c.MaxnetStep("outputs, epsilon, n"),
    c.ForwardPass("weights, inputs", hidden=3, activation="tanh", output="tanh"),
]
each = pytest.mark.parametrize("definition", USUAL + PARTICULAR, ids=repr)


def judged(definition, function, seed=""):
    """Check a function, and return its mistake and its share of the points."""
    backend = backend_for(Runtime({}))
    student = Student(backend, Variant("", 1, None, {}), seed, allow=("labkit",))
    found = student.first_mistake(lambda student: definition.check(student, function))
    return found, student.share_earned


def answer(definition, *mistakes):
    """An answer that makes these mistakes."""
    wrong = definition.making(*mistakes)
    if not isinstance(definition, Random):
        return wrong.right
    # Not a dictionary: the checker would try every call with and without what that holds.
    case_of = functools.cache(lambda given: wrong.on(*pickle.loads(given)))

    def draw(*arguments):
        *given, rng = arguments
        return case_of(pickle.dumps(given)).draw(rng)

    return draw


def known(definition, label):
    return next(known for known in definition.known if known.label == label)


@each
def test_the_stand_in_passes(definition):
    found, _ = judged(definition, definition.stand_in)
    assert found is None, (found.label, found.hint, found.call, found.got)


def mistakes_to_try():
    """Chance makes a check slow, so a random function's label is tried on the first that has it."""
    tried = set()
    for definition in {type(d): d for d in USUAL + PARTICULAR}.values():
        mistakes = definition.known
        if isinstance(definition, Random):
            family = type(definition).__module__
            first = {known.label: known for known in reversed(mistakes)}
            mistakes = [known for label, known in first.items() if (family, label) not in tried]
            tried |= {(family, label) for label in first}
        yield pytest.param(definition, mistakes, id=repr(definition))


@pytest.mark.parametrize(("definition", "mistakes"), list(mistakes_to_try()))
def test_each_known_mistake_is_caught_and_named(definition, mistakes):
    missed = []
    for mistake in mistakes:
        assert "{" not in mistake.hint
        found, _ = judged(definition, answer(definition, mistake))
        if found is None or found.label != mistake.label:
            missed.append(
                (mistake.label, mistake.hint[:50], found and (found.label, found.got[:80]))
            )
    assert not missed, "\n".join(map(str, missed))


@pytest.mark.parametrize(
    ("definition", "labels"),
    [
        (c.GreedyRepair(), ("best-removed", "limit-excluded")),
        (c.BinaryDecoder(), ("divides-by-2^n", "reversed-bits")),
        (c.Tournament("scores, k, rng", distinct=True), ("worst-wins", "drawn-twice")),
    ],
)
def test_two_mistakes_at_once_are_both_named(definition, labels):
    both = [known(definition, label) for label in labels]
    found, _ = judged(definition, answer(definition, *both))
    assert found.label == "+".join(labels)
    assert all(mistake.hint in found.hint for mistake in both)


def test_a_near_relative_is_named_as_such():
    found, _ = judged(c.PartiallyMappedCrossover(), c.OrderCrossover().right)
    assert found.hint.startswith("This is order crossover; the task asks for PMX.")


@pytest.mark.parametrize(
    ("definition", "label", "share"),
    [
        (c.GreedyRepair(), "last-of-equals", WORKS),
        (c.NearestNeighbour(), "tie", WORKS),
        (c.MaxnetStep(), "skips-equals", WORKS),
        (c.Neuron(), "fires-at-zero", WORKS),
        (c.Neuron(), "no-bias", 0),
        (c.BitFlip("bits, rate, rng"), "one-way-flip", 0),
    ],
)
def test_a_mistake_only_in_special_cases_keeps_the_same_share_everywhere(definition, label, share):
    assert judged(definition, answer(definition, known(definition, label)))[1] == share


def test_hints_use_the_tasks_own_names_and_can_be_replaced():
    definition = c.Tournament("errors, rng", hints={"worst-wins": "Менше в `{fitness}` краще."})
    assert known(definition, "worst-wins").hint == "Менше в `errors` краще."


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: c.Tournament(size=3), "no setting size"),
        (lambda: c.Total("bits"), "it needs bits, amounts"),
        (lambda: c.Total("a, b, c"), "cannot take"),
    ],
)
def test_a_definition_that_makes_no_sense_is_refused(make, words):
    with pytest.raises(LabError, match=words):
        make()
