"""Which exercises and lab tasks a learner has done, kept in their own course folder.

Each lesson and each lab has a file of its own, so two notebooks can run at the same time. In
`.labkit-course`, `lesson-TOPIC.json` or `lab-NAME.json` holds
`{"format": 2, "done": {NAME: true}}`.
"""

import json
import os
import sys
from pathlib import Path
from typing import Any, Literal
from urllib.parse import quote

from labkit import _files, place

FORMAT = 2
RECORDS = ".labkit-course"  # `labkit start` makes it, and it marks the course folder
SWITCH = "LABKIT_PROGRESS"  # set to "off" by whatever runs notebooks in the learner's place

Kind = Literal["lesson", "lab"]


class ProgressError(ValueError):
    """A progress file is damaged, or comes from a later release."""


def course_folder() -> Path | None:
    """Find the course folder that holds the working folder."""
    here = Path.cwd()
    return next((path for path in (here, *here.parents) if (path / RECORDS).is_dir()), None)


def read(folder: Path, kind: Kind, name: str) -> dict[str, bool]:
    """Tell for each exercise or task that has been tried whether it was right the last time."""
    path = _file(folder, kind, name)
    return load(path, "done") if path.exists() else {}


def changed(folder: Path, kind: Kind, name: str) -> float:
    """Tell when a result in this lesson or lab last changed, or 0 if it has none."""
    path = _file(folder, kind, name)
    return path.stat().st_mtime if path.exists() else 0


def load(path: Path, field: str) -> dict[str, Any]:
    """Read a file of the records folder."""
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] == FORMAT:
            return dict(stored[field])
    except (ValueError, KeyError, TypeError):
        raise ProgressError(f"{path} is damaged. Delete it: it holds none of your work.") from None
    raise ProgressError(f"{path} comes from a later release of labkit. Install the newest.")


def store(path: Path, field: str, content: dict[str, Any]) -> None:
    """Write a file of the records folder, whole or not at all."""
    _files.write_text(path, json.dumps({"format": FORMAT, field: content}, indent=1) + "\n")


def record(kind: Kind, name: str, part: str, done: bool) -> None:
    """Note a verdict on `part`, an exercise of the lesson or a task of the lab called `name`.

    This does nothing unless a learner is at work in a course folder. It never raises.
    """
    try:
        if _in_a_learners_kernel() and (folder := course_folder()):
            known = read(folder, kind, name)
            if known.get(part) != done:
                store(_file(folder, kind, name), "done", known | {part: bool(done)})
    except (OSError, ProgressError) as error:
        print(f"The front page will not show this result: {error}", file=sys.stderr)


def _in_a_learners_kernel() -> bool:
    """Grading runs notebooks too, but in a plain IPython shell that has no kernel."""
    return place.has_kernel() and os.environ.get(SWITCH) != "off"


def _file(folder: Path, kind: Kind, name: str) -> Path:
    return folder / RECORDS / f"{kind}-{quote(name, safe='')}.json"
