"""A lab is a folder with a master notebook, variants and checks. This module loads one."""

import base64
import copy
import functools
import hashlib
import importlib
import importlib.machinery
import importlib.util
import io
import json
import sys
import tempfile
import zipfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from labkit import material
from labkit.grading.lab.cutting import public_files
from labkit.grading.lab.variants import FORMAT, NUMBERS, Draws, Variant, normalise_id

if TYPE_CHECKING:
    from labkit.grading.checks.student import Student

_BUILT_IN = "built-in:"
_UPGRADE = "Install the version of labkit that your course uses."
_unpacked: list[tempfile.TemporaryDirectory[str]] = []  # removed when Python ends


class LabError(ValueError):
    """A request that cannot be met; the message is ready to show."""


@dataclass(frozen=True)
class Task:
    """One marked task, named after the function or variable that answers it.

    `check` raises `Mistake` to fail it. `uses` names the earlier tasks that the answer builds on:
    while one of them is wrong, its stand-in takes its place. `allow` lists the parts of labkit
    that the answer may call, such as `"labkit.ga"`.
    """

    name: str
    title: str
    points: float
    check: Callable[["Student"], None]
    uses: tuple[str, ...] = ()
    allow: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        # A definition from the catalogue learns here which of the student's functions it checks.
        if for_task := getattr(self.check, "for_task", None):
            object.__setattr__(self, "check", for_task(self.name))


class Lab:
    """One edition of a lab. `load_lab` gives the newest, and `edition_of` an earlier one.

    `checks.py` and `master.ipynb` are the newest edition. What edition N issued is frozen in
    `edition_N.py`: its `POINTS` by task, its written points, and whatever of `personal`,
    `numbered`, `by_hand` and `TASKS` has since changed or gone. Its text is `edition_N.ipynb` or,
    without that file, the next edition's. All editions share the checks.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.name = folder.name
        self._package = "_lab_" + hashlib.sha256(bytes(folder)).hexdigest()[:16]
        spec = importlib.machinery.ModuleSpec(self._package, None, is_package=True)
        spec.submodule_search_locations = [str(folder)]
        sys.modules[self._package] = importlib.util.module_from_spec(spec)
        variants = self._module("variants", "personal")
        self._personal, self._numbered = variants.personal, getattr(variants, "numbered", None)
        self._by_hand = getattr(variants, "by_hand", None)
        checks = self._module("checks", "TASKS")
        self.title: str = getattr(checks, "TITLE", self.name)
        self.edition: int = getattr(checks, "EDITION", 1 + len(list(folder.glob("edition_*.py"))))
        self.master = folder / "master.ipynb"
        stand_ins = folder / "stand_ins.py"
        own = stand_ins.read_text(encoding="utf-8-sig") if stand_ins.exists() else ""
        lent = (getattr(task.check, "stand_in_source", "") for task in checks.TASKS)
        self.stand_ins = "\n".join([own, *lent])
        self.newest = self
        self._set_tasks(checks.TASKS)
        self._set_written_points(checks)

    def _module(self, name: str, needed: str) -> Any:
        path = self.folder / f"{name}.py"
        if not path.is_file():
            raise LabError(f"{self.folder} is not a lab: it has no {path.name}.")
        module = importlib.import_module(f"{self._package}.{name}")
        if not hasattr(module, needed):
            raise LabError(f"{path} must define `{needed}`.")
        return module

    def _set_tasks(self, tasks: Sequence[Task]) -> None:
        names = [task.name for task in tasks]
        for position, task in enumerate(tasks):
            if task.name in names[:position]:
                raise LabError(f"The lab {self.name} has two tasks named {task.name}.")
            for name in task.uses:
                source = self.stand_ins if name in names else self.master.read_text("utf-8")
                if name in names[position:] or f"def {name}(" not in source:
                    raise LabError(
                        f"The task {task.name} uses {name}, which must be an earlier task "
                        "that is from the catalogue, or has a function in stand_ins.py."
                    )
        # A function that is no longer a task is given in the notebook, and needs no stand-in.
        self.tasks = [replace(t, uses=tuple(n for n in t.uses if n in names)) for t in tasks]
        self.max_score = sum(task.points for task in tasks)

    def _set_written_points(self, module: Any) -> None:
        #: The points of each written question by its name; empty if they are marked as a whole.
        self.question_points: dict[str, float] = dict(getattr(module, "QUESTIONS", {}))
        if self.question_points and hasattr(module, "WRITTEN_POINTS"):
            raise LabError(
                f"{module.__file__} states the written points twice. Delete WRITTEN_POINTS: "
                "it is the sum of QUESTIONS."
            )
        whole = getattr(module, "WRITTEN_POINTS", 0)
        self.written_points: float = whole + sum(self.question_points.values())

    def _with_points(self, points: Mapping[str, float], retired: Sequence[Task] = ()) -> "Lab":
        known = {task.name: task for task in (*self.tasks, *retired)}
        if lost := [name for name in points if name not in known]:
            raise LabError(
                f"The lab was issued with the task {lost[0]}, which {self.folder / 'checks.py'} "
                "no longer has. Put it back to grade this work."
            )
        lab = copy.copy(self)
        lab._set_tasks([replace(known[name], points=each) for name, each in points.items()])
        return lab

    def edition_of(self, record: Mapping[str, Any]) -> "Lab":
        """Return the edition that a variant's record, or a release's `terms`, names."""
        number, newest = record.get("edition", 1), self.newest
        if type(number) is not int or not 1 <= number <= newest.edition:
            raise LabError(f"The lab {self.name} has no edition {number!r} here. {_UPGRADE}")
        if number in (self.edition, newest.edition):
            return self if number == self.edition else newest
        frozen = self._module(f"edition_{number}", "POINTS")
        lab = newest._with_points(frozen.POINTS, getattr(frozen, "TASKS", ()))
        texts = (self.folder / f"edition_{n}.ipynb" for n in range(number, newest.edition))
        lab.edition, lab.master = number, next(filter(Path.exists, texts), newest.master)
        lab._personal = getattr(frozen, "personal", lab._personal)
        lab._numbered = getattr(frozen, "numbered", lab._numbered)
        lab._by_hand = getattr(frozen, "by_hand", lab._by_hand)
        lab._set_written_points(frozen)
        return lab

    @property
    def terms(self) -> dict[str, Any]:
        """The edition, tasks and points, as data that a release records for `as_issued`."""
        return {
            "edition": self.edition,
            "tasks": {task.name: task.points for task in self.tasks},
            "questions": dict(self.question_points),
            "written_points": self.written_points,
        }

    def as_issued(self, terms: Mapping[str, Any] | None) -> "Lab":
        """Return the lab as a release recorded its `terms`. Format 1 recorded None."""
        if terms is None:
            return self.edition_of({})
        lab = self.edition_of(terms)._with_points(terms["tasks"])
        lab.question_points, lab.written_points = dict(terms["questions"]), terms["written_points"]
        return lab

    @property
    def built_in(self) -> bool:
        """Whether every installation of labkit has this lab."""
        return self.folder.parent == material.labs_folder()

    @functools.cached_property
    def fingerprint(self) -> str:
        """A hash that changes when the checks or the variants do."""
        return hashlib.sha256(
            b"\0".join(p.read_bytes() for p in public_files(self.folder))
        ).hexdigest()

    def steps(self) -> Any:
        """Return the lab's `steps.py`, which draws a round of the student's loop, or None."""
        return self._module("steps", "step") if (self.folder / "steps.py").exists() else None

    def task(self, name: str) -> Task:
        """Return the task of this name."""
        for task in self.tasks:
            if task.name == name:
                return task
        names = ", ".join(task.name for task in self.tasks)
        raise LabError(f"This lab has no task {name!r}. Its tasks are: {names}.")

    def variant(
        self, number: int | None = None, student: str | None = None, issued_to: str | None = None
    ) -> Variant:
        """Return a numbered variant, or the personal variant of a student's ID."""
        if (number is None) == (student is None):
            raise LabError("Give either a variant's number or a student's ID, not both or neither.")
        if student is not None:
            student = normalise_id(str(student))
            if not 0 < len(student) <= 200:
                raise LabError("A student's ID must have from 1 to 200 characters.")
            data = self._personal(Draws(f"{self.name}/student/{student}"))
        elif type(number) is not int or number not in NUMBERS:
            raise LabError(f"There is no variant {number!r}: they run from 1 to {NUMBERS[-1]}.")
        elif self._numbered:
            data = self._numbered(number)
        else:
            data = self._personal(Draws(f"{self.name}/variant/{number}"))
        recipient = normalise_id(str(issued_to)) if issued_to else student
        if self._by_hand and any(task.name == "by_hand" for task in self.tasks):
            # These numbers are the recipient's alone, even where a numbered variant is shared.
            key = f"{self.name}/by hand/{student or number}/{recipient}"
            data = data | self._by_hand(Draws(key), data)
        # Through JSON, so that the kernel and a worker see exactly the same types.
        data = json.loads(json.dumps(data))
        return Variant(self.name, number, student, data, self.edition, recipient)

    def variant_from(self, record: Mapping[str, Any]) -> Variant:
        """Return the variant that a `Variant.record` names, which must be of this edition."""
        if record.get("format") not in range(1, FORMAT + 1):
            raise LabError(
                f"This notebook has format {record.get('format')!r}, but this labkit reads formats "
                f"1 to {FORMAT}. {_UPGRADE}"
            )
        if record.get("edition", 1) != self.edition:
            raise LabError(f"This notebook is not of edition {self.edition} of {self.name}.")
        variant = self.variant(*map(record.get, ("variant", "student", "issued_to")))
        return replace(variant, format=record["format"])


_load_folder = functools.cache(Lab)


def load_lab(name: str | Path) -> Lab:
    """Load one of the course's labs by its name, or any lab by the path of its folder."""
    if isinstance(name, str) and name.lower() in material.lab_names():
        return _load_folder(material.labs_folder() / name.lower())
    if Path(name).is_dir():
        return _load_folder(Path(name).resolve())
    names = ", ".join(material.lab_names())
    raise LabError(f"There is no lab {str(name)!r}. Give one of {names}, or a lab's folder.")


def find_lab(typed: str) -> Lab:
    """Load the lab that somebody typed, unless that could mean either a folder or a course lab."""
    if typed.startswith(_BUILT_IN):
        return load_lab(typed.removeprefix(_BUILT_IN))
    lab = load_lab(typed)
    if Path(typed, "checks.py").is_file() and Path(typed).resolve() != lab.folder:
        raise LabError(
            f"{typed!r} is both a lab of the course and a folder here. Write ./{typed} for your "
            f"folder, or {_BUILT_IN}{typed} for the course's lab."
        )
    return lab


def open_record(record: Mapping[str, Any], packed: str | None) -> tuple[Lab, Variant]:
    """Return the edition of a lab, and the variant, that a notebook's record names."""
    name = record["lab"]
    if packed is None and name not in material.lab_names():
        raise LabError(
            f"The course has no lab {name!r}, and this notebook does not carry its checks. "
            "Restore its first code cell from a fresh copy."
        )
    lab = (load_lab(name) if packed is None else unpacked(name, packed)).edition_of(record)
    return lab, lab.variant_from(record)


@functools.cache
def unpacked(name: str, packed: str) -> Lab:
    """Load the lab that a notebook carries in its first cell."""
    _unpacked.append(tempfile.TemporaryDirectory(prefix="labkit-"))
    try:
        with zipfile.ZipFile(io.BytesIO(base64.b64decode(packed))) as archive:
            archive.extractall(_unpacked[-1].name)
    except (ValueError, zipfile.BadZipFile) as error:
        raise LabError(
            "This notebook's checks are damaged. Restore its first code cell from a fresh copy."
        ) from error
    return load_lab(Path(_unpacked[-1].name, Path(name).name))
