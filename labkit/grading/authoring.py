"""Everything that the author of a lab, or of a lesson's exercises, needs, in one place."""

from labkit.grading.checks.by_hand import ByHand, Step
from labkit.grading.checks.calls import Call, Seen, Wrong
from labkit.grading.checks.chance import fits, often_enough, plausible, succeeds
from labkit.grading.checks.distributions import expect_chances
from labkit.grading.checks.expectations import (
    expect_copy,
    expect_given_rng,
    expect_no_memory,
    expect_numbers,
    expect_unchanged,
    expect_values,
    refuse,
)
from labkit.grading.checks.keys import Withheld
from labkit.grading.checks.laws import Law
from labkit.grading.checks.rates import expect_rate
from labkit.grading.checks.student import WORKS, Student
from labkit.grading.checks.values import as_numbers, like, same, show
from labkit.grading.checks.wiring import (
    expect_fresh_draws,
    expect_handed_on,
    expect_passed,
    expect_settings,
    expect_used,
)
from labkit.grading.lab.labs import Task
from labkit.grading.lab.variants import Draws
from labkit.grading.running.messages import EVOLVE, RNG, Function
from labkit.grading.verdicts import Frequencies, Mistake

__all__ = [
    "EVOLVE",
    "RNG",
    "WORKS",
    "ByHand",
    "Call",
    "Draws",
    "Frequencies",
    "Function",
    "Law",
    "Mistake",
    "Seen",
    "Step",
    "Student",
    "Task",
    "Withheld",
    "Wrong",
    "as_numbers",
    "expect_chances",
    "expect_copy",
    "expect_fresh_draws",
    "expect_given_rng",
    "expect_handed_on",
    "expect_no_memory",
    "expect_numbers",
    "expect_passed",
    "expect_rate",
    "expect_settings",
    "expect_unchanged",
    "expect_used",
    "expect_values",
    "fits",
    "like",
    "often_enough",
    "plausible",
    "refuse",
    "same",
    "show",
    "succeeds",
]
