"""One bank of questions with fresh numbers, for practice, defences, exams and Moodle.

>>> question = for_lessons("0")[0]
>>> question.draw("a seed").statement == question.draw("a seed").statement
True
"""

from labkit.questions.bank import for_lab, for_lessons
from labkit.questions.problems import Part, Problem
from labkit.questions.question import Question, QuestionError

__all__ = ["Part", "Problem", "Question", "QuestionError", "for_lab", "for_lessons"]
