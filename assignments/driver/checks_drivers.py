"""Checks of the reward, and of the two drivers that a student breeds."""

from typing import Any

import numpy as np

from labkit.grading.authoring import (
    Mistake,
    Student,
    Wrong,
    as_numbers,
    expect_values,
    show,
    succeeds,
)
from labkit.simulations import cars, tracks

#: On an unseen track, a driver succeeds if it goes so far and does not crash.
FAR_ENOUGH = 150
#: A driver that succeeds on this share of all tracks is sure to pass. The task's text asks for it.
RELIABLE = 0.9
NEEDED = 10


def right_reward(progress: Any, crashed: Any) -> float:
    return float(np.where(crashed, np.divide(progress, 2), progress).sum()) / len(progress)


def check_reward(student: Student) -> None:
    wrong = [
        Wrong(
            "crash-ignored",
            lambda metres, _: np.mean(metres),
            "No drive is ever halved. If you test with `is True`, leave that out: it never holds"
            " for an item of an array.",
        ),
        Wrong(
            "sum",
            lambda metres, crashed: np.sum(np.where(crashed, np.divide(metres, 2), metres)),
            "That is the sum over the tracks. Take the mean.",
        ),
        Wrong(
            "all-halved",
            lambda metres, crashed: np.mean(metres) / (1 + any(crashed)),
            "Halve only the drives that crashed, not the whole reward.",
        ),
        Wrong(
            "always-halved",
            lambda metres, _: np.mean(metres) / 2,
            "Every drive is halved, crash or no crash. Test each drive's own entry.",
        ),
        Wrong(
            "nothing-for-a-crash",
            lambda metres, crashed: np.where(crashed, 0, metres).mean(),
            "A drive that ends in a crash keeps half of its metres.",
        ),
        Wrong(
            "swapped",
            lambda metres, crashed: np.mean(np.where(crashed, metres, np.divide(metres, 2))),
            "That halves the drives that did not crash.",
        ),
        Wrong(
            "rounded-down",
            lambda metres, crashed: np.mean(np.where(crashed, np.floor_divide(metres, 2), metres)),
            "`//` rounds down. Divide with `/`.",
        ),
    ]
    rows = student.inputs.rows(-10, 300, (1, 2, 3, 5, 10), whole=False)
    cases = [(np.array(row), student.rng.random(len(row)) < 0.5) for row in rows]
    hint = "Halve the metres of each drive that crashed. Then take the mean of all the drives."
    example = np.array([200.0, 90.0, 155.0]), np.array([False, True, False])
    # The simulation gives arrays, so an answer that is right only for lists would train wrongly.
    options: dict[str, Any] = {"examples": [example], "as_given": True}
    expect_values(student, "reward", cases, right_reward, hint, wrong, **options)


def _driver(student: Student, name: str) -> np.ndarray:
    given = student.read(name)
    weights, count = as_numbers(given), cars.POLICY.weight_count
    if weights is None or weights.shape != (count,) or not np.isfinite(weights).all():
        hint = "Give the weights of one driver. `evolve` returns two things: take the first."
        raise Mistake("wrong-shape", hint, expected=f"a list of {count} numbers", got=show(given))
    return weights


def check_my_driver(student: Student) -> None:
    road = tracks.winding(student.variant.reaches, student.variant.clockwise)
    drove = cars.drive(_driver(student, "my_driver"), road)
    wanted = f"a lap of {road.length:.0f} metres, and no crash in the 15 seconds"
    got = f"{drove.progress[0]:.0f} metres"
    if drove.crashed[0]:
        hint = "Train on `my_track`, with your `reward`. A run can get stuck: try another seed."
        raise Mistake("crashes", hint, expected=wanted, got=f"a crash after {got}")
    if drove.progress[0] < road.length:
        hint = "It is safe, but too slow. Try more generations, or another seed."
        raise Mistake("too-short", hint, expected=wanted, got=got)


def check_all_rounder(student: Student) -> None:
    weights = _driver(student, "all_rounder")
    drives: dict[int, cars.Drives] = {}

    def attempt() -> bool:
        number = 10**6 + student.new_seed()  # far from any that a student trains on
        drove = drives[number] = cars.drive(weights, tracks.random(number))
        return _is_success(drove)

    if succeeds(student, attempt, RELIABLE, NEEDED):
        return
    failures = [number for number, drove in drives.items() if not _is_success(drove)]
    crashes = [number for number in failures if drives[number].crashed[0]]
    label, advice = "overfitted", "It crashes on new tracks. Train it on more tracks."
    if 2 * len(crashes) < len(failures):
        label, advice = "too-short", "It is too slow. Give it more generations."
    example = (crashes if label == "overfitted" else sorted({*failures} - {*crashes}))[0]
    raise Mistake(
        label,
        f"{advice} Watch one failure with `show_drive(all_rounder, tracks.random({example}))`.",
        expected=f"{FAR_ENOUGH} metres with no crash, on about 9 new tracks in 10",
        got=f"that on {len(drives) - len(failures)} of {len(drives)}, with {len(crashes)} crashes",
    )


def _is_success(drove: cars.Drives) -> bool:
    return bool(drove.progress[0] >= FAR_ENOUGH and not drove.crashed[0])
