"""Variants of a lab, and the dice that make a personal one from a student's ID."""

import hashlib
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

#: The version of the record in a notebook. Format 1 names no edition and no recipient.
FORMAT = 2
NUMBERS = range(1, 11)
Item = TypeVar("Item")


def normalise_id(student: str) -> str:
    """Return the one spelling of an ID: case, spacing and invisible marks do not matter.

    >>> normalise_id("  Student\N{NO-BREAK SPACE} 001 ")
    'student 001'
    """
    visible = "".join(sign for sign in student if unicodedata.category(sign) != "Cf")
    return " ".join(unicodedata.normalize("NFKC", visible).casefold().split())


class Draws:
    """Random choices that depend on a key alone, not on the machine, Python or NumPy.

    >>> Draws("student 001").integer(1, 1000) == Draws("student 001").integer(1, 1000)
    True
    """

    def __init__(self, key: str) -> None:
        self._key = key
        self._count = 0

    def integer(self, low: int, high: int) -> int:
        """Return a whole number from `low` to `high`, both included."""
        self._count += 1
        text = f"{self._count}:{self._key}".encode("utf-8", "replace")
        return low + int.from_bytes(hashlib.sha256(text).digest()) % (high - low + 1)

    def choice(self, items: Sequence[Item]) -> Item:
        """Return one of the items."""
        return items[self.integer(0, len(items) - 1)]

    def shuffled(self, items: Sequence[Item]) -> list[Item]:
        """Return all the items, in random order."""
        return self.sample(items, len(items))

    def sample(self, items: Sequence[Item], count: int) -> list[Item]:
        """Return `count` of the items, none twice, in random order."""
        left = list(items)
        return [left.pop(self.integer(0, len(left) - 1)) for _ in range(count)]


@dataclass(frozen=True)
class Variant:
    """One student's version of one edition of a lab: numbered or personal, with its data.

    `student` is the key that a personal variant was drawn from. `issued_to` is the ID of the person
    who was given it, which is the same unless the variant is numbered or was drawn again.
    """

    lab: str
    number: int | None
    student: str | None
    data: dict[str, Any]
    edition: int = 1
    issued_to: str | None = None
    format: int = FORMAT

    @property
    def record(self) -> dict[str, Any]:
        """What a notebook or a release stores to name this variant."""
        which = {"student": self.student} if self.student else {"variant": self.number}
        record = {"format": self.format, "lab": self.lab, **which}
        if self.format > 1:
            record |= {"edition": self.edition, "issued_to": self.issued_to}
        return record

    @property
    def label(self) -> str:
        """The variant in words."""
        return f"personal variant for {self.student}" if self.student else f"variant {self.number}"
