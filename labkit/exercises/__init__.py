"""The lessons' exercises, which check themselves, and their quizzes.

Those of a lesson live in its folder, and load when you first name them: `exercises.selection`.
"""

from functools import partial

from labkit import lessons
from labkit.exercises.checking import Exercise, exercise
from labkit.exercises.quizzes import Question, Quiz, right, wrong
from labkit.exercises.steps import call, expect, require, same
from labkit.exercises.typed import expect_typed, typed_numbers
from labkit.exercises.worked import Summary, Worked
from labkit.grading.verdicts import Verdict

__all__ = [
    "Exercise",
    "Question",
    "Quiz",
    "Summary",
    "Verdict",
    "Worked",
    "call",
    "exercise",
    "expect",
    "expect_typed",
    "require",
    "right",
    "same",
    "typed_numbers",
    "wrong",
]
__getattr__ = partial(lessons.module, "exercises")
