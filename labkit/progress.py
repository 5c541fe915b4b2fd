"""Which exercises and lab tasks a learner has done, kept in their own course folder.

Each lesson and each lab has a file of its own, so two notebooks can run at the same time. In
`.labkit-course`, `lesson-TOPIC.json` or `lab-NAME.json` holds
`{"format": 2, "done": {NAME: true}}`. Where the editor names the notebook, `"notebook"` says in
which one that was done, and `"others"` holds the same results for each other copy of it.
"""

import json
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal
from urllib.parse import quote

from labkit import _files, place

FORMAT = 2
RECORDS = ".labkit-course"  # `labkit start` makes it, and it marks the course folder
SWITCH = "LABKIT_PROGRESS"  # set to "off" by whatever runs notebooks in the learner's place

Kind = Literal["lesson", "lab"]

#: Each is called with the course folder once a cell that changed the records has ended.
watchers: list[Callable[[Path], None]] = []
_changed_folders: set[Path] = set()


class ProgressError(ValueError):
    """A progress file is damaged, or comes from a later release."""


def course_folder() -> Path | None:
    """Find the course folder that holds the working folder."""
    here = Path.cwd()
    return next((path for path in (here, *here.parents) if (path / RECORDS).is_dir()), None)


def learners_folder() -> Path | None:
    """Find the course folder, but only where a learner is at work in it.

    Grading runs notebooks too, but in a plain IPython shell that has no kernel.
    """
    return course_folder() if place.has_kernel() and os.environ.get(SWITCH) != "off" else None


def damaged(path: Path) -> ProgressError:
    """Make the error for a file of the records folder that cannot be understood."""
    return ProgressError(f"{path} is damaged. Delete it: it holds none of your work.")


def read(folder: Path, kind: Kind, name: str) -> dict[str, bool]:
    """Tell for each exercise or task that has been tried whether it was right the last time."""
    path = _file(folder, kind, name)
    return load(path, "done") if path.exists() else {}


def notebook(folder: Path, kind: Kind, name: str) -> str | None:
    """Name the notebook, within `folder`, that those results come from, if it is still there."""
    path = _file(folder, kind, name)
    file = _stored(path, "done").get("notebook") if path.exists() else None
    return file if file and (folder / file).is_file() else None


def changed(folder: Path, kind: Kind, name: str) -> float:
    """Tell when a result in this lesson or lab last changed, or 0 if it has none."""
    path = _file(folder, kind, name)
    return path.stat().st_mtime if path.exists() else 0


def load(path: Path, field: str) -> dict[str, Any]:
    """Read a file of the records folder."""
    return _stored(path, field)[field]


def store(path: Path, field: str, content: dict[str, Any], **more: Any) -> None:
    """Write a file of the records folder, whole or not at all."""
    _files.write_text(path, json.dumps({"format": FORMAT, field: content} | more, indent=1) + "\n")


def record(kind: Kind, name: str, part: str, done: bool) -> None:
    """Note a verdict on `part`, an exercise of the lesson or a task of the lab called `name`.

    This does nothing unless a learner is at work in a course folder. It never raises.
    """
    try:
        if folder := learners_folder():
            path = _file(folder, kind, name)
            before = _stored(path, "done") if path.exists() else {"format": FORMAT, "done": {}}
            after = _for_this_notebook(before, folder)
            after["done"] = after["done"] | {part: bool(done)}
            if after != before:
                store(path, "done", after.pop("done"), **after)
                announce(folder)
    except (OSError, ProgressError) as error:
        _complain(error)


def announce(folder: Path) -> None:
    """Have the watchers told of a change. They wait for the cell, so its verdict shows first."""
    if not _changed_folders:
        place.after_this_cell(_tell_watchers)
    _changed_folders.add(folder)


def _tell_watchers() -> None:
    while _changed_folders:
        folder = _changed_folders.pop()
        for watcher in watchers:
            try:
                watcher(folder)
            except OSError as error:
                _complain(error)


def _complain(error: Exception) -> None:
    print(f"The front page will not show this result: {error}", file=sys.stderr)


def _stored(path: Path, field: str) -> dict[str, Any]:
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] == FORMAT:
            return stored | {field: dict(stored[field])}
    except (ValueError, KeyError, TypeError):
        raise damaged(path) from None
    raise ProgressError(f"{path} comes from a later release of labkit. Install the newest.")


def _for_this_notebook(stored: dict[str, Any], folder: Path) -> dict[str, Any]:
    """Bring the running notebook's results to the front: another variant has results of its own."""
    path, last = place.notebook_file(), stored.get("notebook")
    if path is None or not path.is_relative_to(folder.resolve()):
        return dict(stored)
    file = path.relative_to(folder.resolve()).as_posix()
    if last in (None, file) or not (folder / last).exists():  # the same one, perhaps renamed
        return stored | {"notebook": file}
    others = stored.get("others", {}) | {last: stored["done"]}
    return stored | {"done": others.pop(file, {}), "notebook": file, "others": others}


def _file(folder: Path, kind: Kind, name: str) -> Path:
    return folder / RECORDS / f"{kind}-{quote(name, safe='')}.json"
