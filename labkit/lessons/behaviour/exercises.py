"""Exercises and quiz of lesson 17, on evolving behaviour."""

from collections.abc import Iterator, Sequence
from typing import Any, ClassVar

import numpy as np

from labkit.catalogue.definition import Known, mistake, step
from labkit.exercises import (
    Question,
    Quiz,
    Summary,
    Worked,
    exercise,
    require,
    right,
    typed_numbers,
    wrong,
)
from labkit.grading.authoring import Student
from labkit.simulations import pole


@exercise(mistake=[0, 0, 5, 0, 0])
def balancer(answer: Any) -> str:
    """Keep the pole up for 100 steps, from a lean to either side."""
    weights = typed_numbers(answer, (5,), "The neuron has four weights and a bias.")
    steps = pole.balance([weights, weights], [(0, 0, 0.05, 0), (0, 0, -0.05, 0)])
    if weights[2] <= 0:
        hint = "When the pole leans to the right, the neuron should fire. Look at the third weight."
    elif weights[3] < 0:
        hint = "When the pole turns to the right, your fourth weight pushes the cart away from it."
    elif weights[3] == 0:
        hint = "The cart reacts too late. Let it also follow the way that the pole is turning."
    elif weights[[0, 1, 4]].any():
        hint = "Begin with 0 for the place, the speed and the bias, and tune the other two."
    else:
        hint = "Give the angle and the turning weights of a more similar size."
    side = ("right", "left")[steps.argmin()]
    got = f"{steps.min()} steps, when the pole starts leaning to the {side}"
    require(steps.min() >= 100, hint, expected="at least 100 steps", got=got)
    return f"Your neuron lasts {steps.min()} steps, of the 500 that are possible."


class _Careful(Worked):
    inputs = "progress, crashed"
    hint = "Return one number for each car: half of its progress if it crashed, or else all of it."
    may_change = True

    @step
    def punished(self) -> Any:
        return self.crashed

    @step
    def left(self) -> Any:
        return self.progress / 2

    @step
    def result(self) -> Any:
        return np.where(self.punished, self.left, self.progress)

    def cases(self, student: Student) -> Iterator[Sequence[Any]]:
        for n, row in enumerate(student.inputs.rows(0, 300, (2, 3, 6), whole=False)):
            yield np.array(row, float), np.arange(len(row)) % 3 == n % 3
            yield np.array(row, float), np.full(len(row), n % 2 == 0)

    def mistakes(self) -> Iterator[Known]:
        hint = "That halves the cars that did not crash."
        yield mistake("swapped", hint, punished=lambda c: ~c.crashed)
        hint = "A car that crashed keeps half of its progress."
        yield mistake("nothing-for-a-crash", hint, left=0)
        yield mistake("all-halved", "Halve only those that crashed.", punished=True)
        hint = "`//` rounds down. Divide with `/`."
        yield mistake("rounded-down", hint, left=lambda c: c.progress // 2)
        hint = "One crash halves the progress of every car. Decide for each car on its own."
        yield mistake("any-crash", hint, punished=lambda c: c.crashed.any())
        hint = "You halve only if all the cars crashed. Decide for each car on its own."
        yield mistake("all-crash", hint, punished=lambda c: c.crashed.all())
        hint = (
            "No car is halved. Do you keep the result of the division? And `crashed` is an array, "
            "so `crashed is True` never holds."
        )
        yield mistake("none-halved", hint, punished=False)
        hint = "You take off half a metre. Take off half of the progress."
        yield mistake("half-a-metre", hint, left=lambda c: c.progress - 0.5)
        hint = "A crash doubles the reward here. It should halve it."
        yield mistake("doubled", hint, left=lambda c: c.progress * 2)
        hint = "A car that did not crash gets 0. It earns all of its progress."
        yield mistake("safe-get-nothing", hint, result=lambda c: c.left * c.punished)
        hint = "Those are only the cars that crashed. Return a number for every car."
        yield mistake("only-crashed", hint, result=lambda c: c.left[c.punished])
        hint = "That is one total for all the cars. Return a number for each."
        yield mistake("total", hint, result=lambda c: c.result.sum())


@exercise(mistake=lambda progress, crashed: np.where(crashed, progress, progress / 2))
def careful(student: Student, answer: Any) -> str:
    """Halve the progress of the cars that crashed."""
    _Careful(examples=[(np.array([200.0, 75.0, 120.0]), np.array([True, True, False]))]).check(
        student, answer
    )
    return "A safe 120 metres now beats a crash after 200."


class _MostReliable(Summary):
    inputs = "scores"
    hint = "Take the mean of each row, and return the position of the highest."
    items, wanted = "drivers' means", "position of the largest"

    @step
    def values(self) -> Any:
        return self.scores.mean(axis=1)

    def cases(self, student: Student) -> Iterator[Sequence[Any]]:
        for shape in [(3, 4), (5, 2), (4, 4), (6, 5)] * 6:
            yield (student.rng.uniform(0, 280, shape),)

    def mistakes(self) -> Iterator[Known]:
        hint = "That driver had the best single drive, which may be luck. Compare the means."
        yield mistake("luckiest", hint, values=lambda c: c.scores.max(axis=1))
        hint = "A driver is a row, so the mean must run across the columns: axis=1."
        yield mistake("columns", hint, scores=lambda c: c.scores.T)
        hint = "That is the highest mean itself. Return its position."
        yield mistake("value", hint, way="largest")
        yield mistake("lowest", "More metres are better.", way="position of the smallest")
        hint = "That compares the worst drives. Compare the means."
        yield mistake("worst-drive", hint, values=lambda c: c.scores.min(axis=1))
        hint = "That compares the middle drives. Compare the means."
        yield mistake("median", hint, values=lambda c: np.median(c.scores, axis=1))
        hint = "That driver varies least, but may be slow. Compare the means."
        yield mistake("steadiest", hint, values=lambda c: -c.scores.std(axis=1))
        hint = "That compares only the first drives. Compare the means."
        yield mistake("one-drive", hint, values=lambda c: c.scores[:, 0])
        hint = "That is where the best single drive is in the whole table. Take the means first."
        yield mistake("flat", hint, values=lambda c: c.scores.ravel())
        hint = "Without `axis`, there is one mean for the whole table, at position 0."
        yield mistake("no-axis", hint, values=lambda c: [c.scores.mean()])
        hint = "Those are the driver's scores. Return its position."
        yield mistake("the-row", hint, result=lambda c: c.scores[c.result])
        yield from super().mistakes()


@exercise(mistake=lambda scores: scores.max(axis=1).argmax())
def most_reliable(student: Student, answer: Any) -> str:
    """Find the driver with the best mean over its drives."""
    example = np.array([[280.0, 60, 80], [220, 230, 210]])
    _MostReliable(examples=[(example,)]).check(student, answer)
    return "One lucky drive no longer decides."


class _Hours(Worked):
    hint = "Multiply the individuals, generations, tracks and seconds. Then turn that into hours."
    settings: ClassVar = {
        "individuals": 40,
        "generations": 25,
        "tracks": 5,
        "seconds": 15,
        "unit": 3600,
    }

    @step
    def result(self) -> Any:
        return self.individuals * self.generations * self.tracks * self.seconds / self.unit

    def mistakes(self) -> Iterator[Known]:
        hint = "Generation 0 drives too, so there are 25 generations."
        yield mistake("start-left-out", hint, generations=24)
        yield mistake("one-track", "Every individual drives on each of the 5 tracks.", tracks=1)
        yield mistake("seconds", "Those are seconds. Turn them into hours.", unit=1)
        yield mistake("minutes", "Those are minutes. Turn them into hours.", unit=60)
        hint = "Those are the episodes. Each takes 15 seconds."
        yield mistake("episodes", hint, seconds=1, unit=1)
        yield mistake("one-generation", "That is for one generation. There are 25.", generations=1)
        hint = "There is only one car, so the 40 individuals drive one after another."
        yield mistake("one-individual", hint, individuals=1)
        yield mistake("unit", "An hour has 60 × 60 seconds, which is 3,600.", unit=360)


@exercise(mistake=20)
def hours(answer: Any) -> str:
    """Work out how long a real car would drive."""
    _Hours().check_typed(answer, within=0.2)
    return "The simulation does it in about a second."


quiz = Quiz(
    Question(
        "What must we know to evolve a driver?",
        wrong("The right action in each state", "That would be a truth table. We have none."),
        right("How to score a whole episode", "One number for each network is all that a GA uses."),
        wrong("The slope of the reward", "A GA only compares scores."),
    ),
    Question(
        "A cleaning robot is rewarded for each gram of dust that it picks up. What may evolve?",
        wrong("A robot that stands still", "It would pick up nothing, and earn nothing."),
        wrong("Only robots that clean the room", "Is there a quicker way to pick up dust?"),
        right(
            "A robot that drops its dust and picks it up again",
            "Like the cars on the start line. Reward a clean floor instead.",
        ),
    ),
    Question(
        "With noisy sensors, the highest fitness of a run is 270. What belongs in your report?",
        right("The winner's mean over new episodes", "New episodes do not share the old luck."),
        wrong("270", "That is the luckiest of many episodes."),
        wrong(
            "The mean of the last generation", "That describes other drivers, most of them worse."
        ),
    ),
    Question(
        "You try 40 settings, and keep the one that does best on the test tracks. What now?",
        wrong("Report its score on those tracks", "It was chosen for that score, luck included."),
        right(
            "Measure it on tracks that are new again",
            "Tracks that took part in a choice are no longer a test.",
        ),
        wrong("Report its training score", "That is usually even further from the truth."),
    ),
)
