"""The lessons' exercises, which check themselves, and their quizzes.

The exercises of one lesson live in a module of their own, which loads when you first name it.
"""

from labkit._topics import on_demand
from labkit.exercises.checking import Exercise, call, exercise, expect, require, same
from labkit.exercises.quizzes import Question, Quiz, right, wrong
from labkit.exercises.verdicts import Verdict

__all__ = [
    "Exercise",
    "Question",
    "Quiz",
    "Verdict",
    "call",
    "exercise",
    "expect",
    "require",
    "right",
    "same",
    "wrong",
]
__getattr__ = on_demand(__name__)
