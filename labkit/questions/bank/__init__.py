"""The bank: one module of questions for each lesson, found by its `LESSON`."""

import functools
import importlib
import pkgutil
import re

from labkit.questions.question import Lesson, Question, QuestionError

#: The lessons that lead up to each lab.
LAB_LESSONS = {
    "rucksack": "1-3",
    "diophantine": "5-6",
    "encodings": "7",
    "parity": "8",
    "hamming": "10",
    "tours": "12",
    "pareto": "14",
    "driver": "17",
}


@functools.cache
def lessons() -> dict[int, Lesson]:
    """Return the lessons by their numbers, in order."""
    names = (f"{__name__}.{module.name}" for module in pkgutil.iter_modules(__path__))
    found = (importlib.import_module(name).LESSON for name in names)
    return {each.number: each for each in sorted(found, key=lambda each: each.number)}


def lesson(number: int) -> Lesson:
    """Return the lesson of this number."""
    if number not in lessons():
        raise QuestionError(
            f"There is no lesson {number!r}. The lessons run from 0 to {max(lessons())}."
        )
    return lessons()[number]


def everything() -> list[Question]:
    """Return all the questions, in the order of the course."""
    return [question for each in lessons().values() for question in each.questions]


def for_lessons(typed: str) -> list[Question]:
    """Return the questions on the lessons that somebody typed, such as `1-4, 7`."""
    numbers: set[int] = set()
    for word in re.split(r"[,;\s]+", re.sub(r"\s*(?:[-–—]|\.\.)\s*", "-", typed).strip(",; ")):
        if not (match := re.fullmatch(r"(\d{1,9})(?:-(\d{1,9}))?", word)):
            raise QuestionError(
                f"Cannot read the lessons {typed!r}. Write them like 1-7 or 2,4,12."
            )
        first, last = (lesson(int(end)).number for end in (match[1], match[2] or match[1]))
        if first > last:
            raise QuestionError(f"The lessons {word} run backwards. Write {last}-{first}.")
        numbers.update(range(first, last + 1))
    return [question for question in everything() if question.lesson in numbers]


def for_lab(name: str) -> list[Question]:
    """Return the questions on a lab's subject, its step by hand first. Other labs have none."""
    asked = for_lessons(LAB_LESSONS[name]) if name in LAB_LESSONS else []
    return sorted(asked, key=lambda question: question.name != f"lab-{name}")
