"""One bank of questions with fresh numbers, for practice, defences, exams and Moodle.

>>> question = for_lessons("0")[0]
>>> question.draw("a seed").statement == question.draw("a seed").statement
True
"""

from typing import TYPE_CHECKING

from labkit.questions.bank import for_lab, for_lessons
from labkit.questions.problems import Part, Problem
from labkit.questions.question import Question, QuestionError

if TYPE_CHECKING:
    from labkit.questions.practising import Practice

__all__ = ["Part", "Problem", "Question", "QuestionError", "for_lab", "for_lessons", "practice"]


def practice(lesson: int | None = None) -> "Practice":
    """Practise a lesson, or go on with the latest one. Put this last in a cell."""
    from labkit.questions.practising import Practice  # widgets are slow to import

    return Practice(lesson)
