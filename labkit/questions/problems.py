"""A problem is a question with its numbers drawn: a text, and parts that each have one answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from string import ascii_lowercase
from typing import Any, NamedTuple

import numpy as np

from labkit.questions import typed
from labkit.questions.writing import number

#: A rounded answer may be off by this much of its last place, as people round on the way too.
SLACK = 0.9
EXACT = 1e-6


class Known(NamedTuple):
    """What a known mistake leads to, and the hint that names it. A plain pair will do too."""

    answer: Any
    hint: str
    label: str = "known-mistake"


@dataclass(frozen=True)
class Part:
    """One thing to work out. All its texts are Markdown.

    Args:
        ask: What to work out.
        answer: A number, a row of numbers, or a row of `signs`.
        working: How to get there.
        wrong: The `Known` mistakes. Numbers on which one of them is right are drawn again.
        places: The decimal places to round to. Without them the answer is exact.
        signs: What the answer is written with, such as `"01"` for bits, if it is not numbers.
    """

    ask: str
    answer: Any
    working: str
    wrong: Sequence[tuple[Any, ...]] = ()
    places: int | None = None
    signs: str = ""

    @cached_property
    def items(self) -> list[Any]:
        """The answer as one flat list of numbers or of signs."""
        return self.flat(self.answer)

    @cached_property
    def mistakes(self) -> list[Known]:
        """The known mistakes, each once."""
        every = (Known(*mistake) for mistake in self.wrong)
        return list({(self.written(known.answer), known.hint): known for known in every}.values())

    @cached_property
    def named_mistakes(self) -> list[Known]:
        """The known mistakes that their answers give away, because no other leads to the same."""
        return [known for known in self.mistakes if self.cause(known.answer)]

    @property
    def whole(self) -> bool:
        """Whether the answer is whole numbers by its nature, and not just by luck."""
        return self.places is None and all(isinstance(item, int) for item in self.items)

    @property
    def tolerance(self) -> float:
        """How far from the exact answer a right one may be."""
        return EXACT if self.places is None else SLACK / 10**self.places

    @property
    def prompt(self) -> str:
        """What is asked, and how to round it."""
        rounding = f" Round to {self.places} decimal place{'s' * (self.places != 1)}."
        return self.ask + rounding * (self.places is not None)

    @property
    def key(self) -> str:
        """The right answer, as plain text."""
        return self.written(self.answer)

    def written(self, answer: Any) -> str:
        """Write an answer as plain text, rounded as was asked."""
        items = self.flat(answer)
        if self.signs:
            return "".join(items)
        if self.places is None:
            return ", ".join(number(item, 6) for item in items)
        rounded = (round(item, self.places) + 0.0 for item in items)
        return ", ".join(f"{item:.{self.places}f}" for item in rounded).replace("-", "−")

    def flat(self, answer: Any) -> list[Any]:
        """Turn any form of an answer into one flat list."""
        items = list(answer) if isinstance(answer, str) else np.ravel(answer).tolist()
        return [str(item) for item in items] if self.signs else items

    def read(self, text: str) -> Any:
        """Read a typed answer, or raise `Unreadable`."""
        if self.signs:
            return typed.read_signs(text, self.signs, len(self.items))
        return typed.read_numbers(text, len(self.items), self.whole)

    def is_right(self, answer: Any) -> bool:
        """Judge an answer."""
        return self._near(answer, self.answer, self.tolerance)

    def cause(self, answer: Any) -> str:
        """Name the known mistake that leads to this answer, if only one does."""
        hints = {m.hint for m in self.mistakes if self._near(answer, m.answer, self.tolerance)}
        return hints.pop() if len(hints) == 1 else ""

    def tells_apart(self, answer: Any) -> bool:
        """Say whether this answer is wrong, however it is rounded."""
        return not self._near(answer, self.answer, 2 * self.tolerance)

    @property
    def is_fair(self) -> bool:
        """Whether every known mistake shows, and rounding leaves no doubt."""
        if self.places is not None:
            rests = (abs(item) * 10**self.places % 1 for item in self.items)
            if any(abs(rest - 0.5) < 0.02 for rest in rests):
                return False
        return all(self.tells_apart(mistake.answer) for mistake in self.mistakes)

    def _near(self, one: Any, other: Any, tolerance: float) -> bool:
        one, other = self.flat(one), self.flat(other)
        if self.signs or len(one) != len(other):
            return bool(one == other)
        return all(abs(a - b) <= tolerance for a, b in zip(one, other, strict=True))


class Picture(NamedTuple):
    """A drawing in SVG, and the same facts in words for a reader who cannot see it."""

    svg: str
    alt: str


@dataclass(frozen=True)
class Problem:
    """A text in Markdown, perhaps a picture under it, and the parts to answer."""

    text: str
    parts: Sequence[Part]
    picture: Picture | None = None

    @property
    def labels(self) -> list[str]:
        """What the parts are called: (a), (b) and so on, or nothing if there is only one."""
        if len(self.parts) == 1:
            return [""]
        return [f"({letter}) " for letter in ascii_lowercase[: len(self.parts)]]

    @property
    def statement(self) -> str:
        """All that a student is shown, but for the picture, in Markdown."""
        pairs = zip(self.labels, self.parts, strict=True)
        return "\n\n".join([self.text, *(label + part.prompt for label, part in pairs)])

    @property
    def solution(self) -> str:
        """The answers with their workings, in Markdown."""
        pairs = zip(self.labels, self.parts, strict=True)
        return "\n\n".join(f"{label}**`{part.key}`** {part.working}" for label, part in pairs)
