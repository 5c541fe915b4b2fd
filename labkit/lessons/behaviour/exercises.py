"""Exercises and quiz of lesson 17, on evolving behaviour."""

from typing import Any

import numpy as np

from labkit.exercises import (
    Question,
    Quiz,
    exercise,
    expect_typed,
    require,
    right,
    typed_numbers,
    wrong,
)
from labkit.grading.authoring import Student, Wrong, expect_values
from labkit.simulations import pole


@exercise(mistake=[0, 0, 5, 0, 0])
def balancer(answer: Any) -> str:
    """Keep the pole up for 100 steps, from a lean to either side."""
    weights = typed_numbers(answer, (5,), "The neuron has four weights and a bias.")
    steps = pole.balance([weights, weights], [(0, 0, 0.05, 0), (0, 0, -0.05, 0)])
    if weights[2] <= 0:
        hint = "When the pole leans to the right, the neuron should fire. Look at the third weight."
    elif weights[3] <= 0:
        hint = "The cart reacts too late. Let it also follow the way that the pole is turning."
    elif weights[[0, 1, 4]].any():
        hint = "Begin with 0 for the place, the speed and the bias, and tune the other two."
    else:
        hint = "Give the angle and the turning weights of a more similar size."
    side = ("right", "left")[steps.argmin()]
    got = f"{steps.min()} steps, when the pole starts leaning to the {side}"
    require(steps.min() >= 100, hint, expected="at least 100 steps", got=got)
    return f"Your neuron lasts {steps.min()} steps, of the 500 that are possible."


@exercise(mistake=lambda progress, crashed: np.where(crashed, progress, progress / 2))
def careful(student: Student, answer: Any) -> str:
    """Halve the progress of the cars that crashed."""
    mistakes = [
        Wrong(
            "swapped",
            lambda progress, crashed: np.where(crashed, progress, progress / 2),
            "That halves the cars that did not crash.",
        ),
        Wrong(
            "nothing-for-a-crash",
            lambda progress, crashed: progress * ~crashed,
            "A car that crashed keeps half of its progress.",
        ),
        Wrong("all-halved", lambda progress, _: progress / 2, "Halve only those that crashed."),
        Wrong(
            "rounded-down",
            lambda progress, crashed: np.where(crashed, progress // 2, progress),
            "`//` rounds down. Divide with `/`.",
        ),
    ]
    rows = student.inputs.rows(0, 300, (2, 3, 6), whole=False)
    cases = [(np.array(row, float), np.arange(len(row)) % 3 == n % 3) for n, row in enumerate(rows)]
    expect_values(
        student,
        answer,
        cases,
        lambda progress, crashed: np.where(crashed, progress / 2, progress),
        "Return one number for each car: half of its progress if it crashed, or else all of it.",
        mistakes,
        examples=[(np.array([200.0, 75.0, 120.0]), np.array([True, True, False]))],
        may_change=True,
    )
    return "A safe 120 metres now beats a crash after 200."


@exercise(mistake=lambda scores: scores.max(axis=1).argmax())
def most_reliable(student: Student, answer: Any) -> str:
    """Find the driver with the best mean over its drives."""
    mistakes = [
        Wrong(
            "luckiest",
            lambda scores: scores.max(axis=1).argmax(),
            "That driver had the best single drive, which may be luck. Compare the means.",
        ),
        Wrong(
            "columns",
            lambda scores: scores.mean(axis=0).argmax(),
            "A driver is a row, so the mean must run across the columns: axis=1.",
        ),
        Wrong(
            "value",
            lambda scores: scores.mean(axis=1).max(),
            "That is the highest mean itself. Return its position.",
        ),
        Wrong("lowest", lambda scores: scores.mean(axis=1).argmin(), "More metres are better."),
        Wrong(
            "worst-drive",
            lambda scores: scores.min(axis=1).argmax(),
            "That compares the worst drives. Compare the means.",
        ),
    ]
    rng = np.random.default_rng(17)
    cases = [(rng.uniform(0, 280, shape).round(1),) for shape in [(3, 4), (5, 2), (4, 4)] * 4]
    expect_values(
        student,
        answer,
        cases,
        lambda scores: scores.mean(axis=1).argmax(),
        "Take the mean of each row, and return the position of the highest.",
        mistakes,
        examples=[(np.array([[280.0, 60, 80], [220, 230, 210]]),)],
    )
    return "One lucky drive no longer decides."


@exercise(mistake=20)
def hours(answer: Any) -> str:
    """Work out how long a real car would drive."""
    episodes = 40 * 25 * 5
    mistakes = [
        (episodes * 15 / 3600 * 24 / 25, "Generation 0 drives too, so there are 25 generations."),
        (episodes * 15 / 3600 / 5, "Every individual drives on each of the 5 tracks."),
        (episodes * 15, "Those are seconds. Turn them into hours."),
        (episodes * 15 / 60, "Those are minutes. Turn them into hours."),
        (episodes, "Those are the episodes. Each takes 15 seconds."),
    ]
    hint = "Multiply the individuals, generations, tracks and seconds. Then turn that into hours."
    expect_typed(answer, episodes * 15 / 3600, hint, mistakes, within=0.2)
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
