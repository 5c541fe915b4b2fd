"""The labs' steps by hand. Each is a question of the bank too, with other numbers."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

from labkit.grading.checks.by_hand import ByHand, Step
from labkit.grading.checks.calls import Wrong
from labkit.questions.problems import EXACT, Part, Problem
from labkit.questions.question import Draws, first_fair, need

Numbers = dict[str, Any]


@dataclass(frozen=True)
class LabQuestion:
    """A step by hand, as a lab needs it and as the bank does.

    Args:
        draw: Draws the numbers, which become data of the lab's variant.
        pose: Makes the problem from those numbers, given as attributes.
        hints: For each part in turn, the name of its value in the lab, and a hint for any
            wrong answer. A lab never shows the working.
        telling: Says whether the numbers test something, beyond showing the known mistakes.
    """

    draw: Callable[[Draws], Numbers]
    pose: Callable[[Any], Problem]
    hints: Mapping[str, str]
    telling: Callable[[Any], Any] = lambda own: True

    def make(self, draws: Draws) -> Problem:
        """Make a problem for the bank."""
        return self._posed(self.draw(draws))

    def numbers(self, draws: Draws, data: Numbers) -> Numbers:
        """Draw a student's numbers, until every step tests something: a lab's `by_hand`."""
        drawn = []

        def make(draws: Draws) -> Problem:
            drawn.append(self.draw(draws))
            return self._posed(drawn[-1])

        first_fair(make, draws)
        return drawn[-1]

    def first_numbers(self, draws: Draws, data: Numbers) -> Numbers:
        """Take the first numbers that come, as the editions that are already issued did."""
        return self.draw(draws)

    @property
    def check(self) -> ByHand:
        """The check of the lab's task."""
        return ByHand(lambda own: list(map(_step, self.hints.items(), self.pose(own).parts)))

    def _posed(self, numbers: Numbers) -> Problem:
        own = SimpleNamespace(**numbers)
        need(self.telling(own))
        return self.pose(own)


def _step(named: tuple[str, str], part: Part) -> Step:
    def always(value: Any) -> Callable[[Any], Any]:
        return lambda own: value

    wrong = [Wrong(it.label, always(it.answer), it.hint) for it in part.named_mistakes]
    return Step(named[0], always(part.answer), named[1], wrong, EXACT)
