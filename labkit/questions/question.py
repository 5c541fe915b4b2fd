"""A question is a small generator: from a seed it makes a problem with fresh numbers."""

from collections.abc import Callable
from dataclasses import dataclass, field

from labkit.grading.lab.labs import LabError
from labkit.grading.lab.variants import Draws
from labkit.questions.problems import Problem

Make = Callable[[Draws], Problem]
MOST_DRAWS = 5000


class QuestionError(LabError):
    """A request that the bank cannot meet; the message is ready to show."""


class Unsuitable(Exception):
    """These numbers would make a poor problem, so others are drawn."""


def need(condition: object) -> None:
    """Give up these numbers unless the condition holds."""
    if not condition:
        raise Unsuitable


def first_fair(make: Make, draws: Draws) -> Problem:
    """Draw until the numbers suit the question, and every known mistake shows on them."""
    for _ in range(MOST_DRAWS):
        try:
            problem = make(draws)
        except Unsuitable:
            continue
        if all(part.is_fair for part in problem.parts):
            return problem
    raise QuestionError(f"{make.__qualname__} found no suitable numbers in {MOST_DRAWS} draws.")


@dataclass(frozen=True)
class Question:
    """One question of the bank. `minutes` is what it takes on paper. Progress stores its `name`."""

    name: str
    title: str
    lesson: int
    minutes: int
    make: Make

    def draw(self, seed: object) -> Problem:
        """Make the problem of this seed, which is the same on every machine.

        The key begins as no lab's does, so no seed gives a student's own step by hand.
        """
        return first_fair(self.make, Draws(f"/question/{self.name}/{seed}"))


@dataclass(frozen=True)
class Lesson:
    """The questions on one lesson."""

    number: int
    title: str
    questions: list[Question] = field(default_factory=list)

    def add(self, name: str, title: str, minutes: int, make: Make) -> None:
        """Add a question."""
        self.questions.append(Question(name, title, self.number, minutes, make))

    def question(self, title: str, minutes: int) -> Callable[[Make], Make]:
        """Decorate a function that makes a problem. The question gets its name."""

        def added(make: Make) -> Make:
            self.add(make.__name__.replace("_", "-"), title, minutes, make)
            return make

        return added


def integers(draws: Draws, low: int, high: int, count: int) -> list[int]:
    """Draw whole numbers from `low` to `high`, both included. They may repeat."""
    return [draws.integer(low, high) for _ in range(count)]
