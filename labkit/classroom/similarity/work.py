"""What the search for copies is given."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from labkit.grading.lab.notebooks import Notebook

Strength = Literal["strong", "weak", "chance"]


@dataclass
class Work:
    """One student. Without a `notebook`, their ID and numbers can still turn up in another's.

    Work of an `earlier` class is only a possible source: this class alone is compared with it.
    """

    id: str
    name: str
    notebook: Notebook | None
    handout: Notebook
    variant: dict[str, Any] = field(default_factory=dict)
    aliases: Sequence[str] = ()
    earlier: bool = False

    def is_same_person(self, other: "Work") -> bool:
        """Whether both are one student's, as at a resit. IDs alone can recur from year to year."""
        ids = {self.id, *self.aliases} & {other.id, *other.aliases}
        return bool(ids) and (self.name == other.name or any("@" in each for each in ids))


@dataclass(frozen=True)
class Finding:
    """Something of `other_id`'s in the work of `id`. The `text` says what, as a whole sentence.

    It makes a lead of that `strength`. One that may be "chance" only adds to an existing lead.
    """

    id: str
    other_id: str
    text: str
    strength: Strength = "strong"
