"""The files that students handed in, from a zip or a folder.

Nothing is ever unpacked to disk: a notebook is read straight into memory, so no path in an
archive can lead anywhere.
"""

import calendar
import io
import os
import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO

from labkit.classroom import ClassroomError
from labkit.grading.lab.notebooks import MAX_BYTES

MAX_FILES = 50_000
MAX_FILES_IN_STUDENT_ZIP = 500
MAX_NOTEBOOKS_IN_STUDENT_ZIP = 20
UTF8_FLAG = 0x800
CLUTTER = {"__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini", "timestamp.txt"}


class Unreadable(ValueError):
    """A file that cannot be graded. The message completes the sentence "The file ..."."""


@dataclass(frozen=True)
class File:
    """One file of the download, under its path there."""

    path: str
    size: int
    opener: Callable[[], IO[bytes]]
    refusal: str = ""
    modified: float = 0  # in seconds, by the zip that it came in; a folder's times say nothing

    @property
    def is_notebook(self) -> bool:
        """Tell whether the name is a notebook's, even after a browser added `.json` or `.txt`."""
        return bool(re.search(r"\.ipynb(\.json|\.txt)?$", self.path, re.I))

    def read(self) -> bytes:
        """Give the contents, up to 20 MB, or raise `Unreadable`."""
        if self.refusal:
            raise Unreadable(self.refusal)
        if self.size > MAX_BYTES:
            raise Unreadable(
                f"is {self.size / 10**6:,.0f} MB, over the limit of {MAX_BYTES // 10**6} MB"
            )
        try:
            with self.opener() as file:
                return file.read(self.size + 1)  # An archive may understate the size.
        except Exception as error:  # zipfile has no common error for damaged data
            raise Unreadable(f"is damaged ({error})") from None


@contextmanager
def open_download(
    path: Path, skip: tuple[Path, ...] = (), every_file: bool = False
) -> Iterator[list[File]]:
    """List up to 50,000 files of a zip or folder. Of a student's own zip, list the notebooks.

    With `every_file`, list all that is in it.
    """
    if path.is_dir():
        if (path / "submitted").is_dir():  # An nbgrader course holds other copies beside these.
            path /= "submitted"
        yield _listed(path, _walk(path, {folder.resolve() for folder in skip}), every_file)
        return
    try:
        archive = zipfile.ZipFile(path)
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        advice = "Give the folder that holds the notebooks, or the platform's download."
        if path.suffix.lower() == ".zip":
            advice = "Was the download cut short?"
        raise ClassroomError(f"{path} is neither a folder nor a whole zip file. {advice}") from None
    with archive:
        yield _listed(path, _members(archive), every_file)


def _listed(path: Path, found: Iterator[File], every_file: bool) -> list[File]:
    files = list(islice(found, MAX_FILES + 1))
    if len(files) > MAX_FILES:
        raise ClassroomError(f"{path} holds more than {MAX_FILES:,} files: too many for one lab.")
    opened = (inner for file in files for inner in _unzipped(file, every_file))
    return sorted(opened, key=lambda file: file.path)


def _is_clutter(name: str) -> bool:
    return name in CLUTTER or (name.startswith(".") and name not in (".", ".."))


def _walk(root: Path, skip: set[Path]) -> Iterator[File]:
    for parent, folders, names in os.walk(root):
        here = Path(parent)
        folders[:] = [f for f in folders if not _is_clutter(f) and (here / f).resolve() not in skip]
        for path in (here / name for name in names if not _is_clutter(name)):
            # A link could point at the solutions, or at another student's work.
            ordinary = path.is_file() and not path.is_symlink()
            refusal = "" if ordinary else "is a link or a device, not an ordinary file"
            name = _readable(os.fsencode(path.relative_to(root).as_posix()))
            yield File(name, path.lstat().st_size, partial(io.FileIO, path), refusal)


def _members(archive: zipfile.ZipFile) -> Iterator[File]:
    for member in archive.infolist():
        name = _name(member)
        parts = name.split("/")
        if not parts[-1] or any(map(_is_clutter, parts)):
            continue
        refusal = ""
        if ".." in parts or re.match(r"/|\w:/", name):
            refusal = "has a path that leads out of its folder"
        elif member.flag_bits & 1:
            refusal = "is protected by a password"
        elif member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            refusal = "is compressed by an unusual method"  # whose output zipfile cannot bound
        yield File(name, member.file_size, partial(archive.open, member), refusal, _time(member))


def _time(member: zipfile.ZipInfo) -> float:
    try:
        return calendar.timegm(member.date_time)
    except ValueError:
        return 0


def _name(member: zipfile.ZipInfo) -> str:
    """Read a name as UTF-8, which `zip -r` and Finder write without saying so."""
    stored = member.orig_filename.encode("utf-8" if member.flag_bits & UTF8_FLAG else "cp437")
    return _readable(stored.replace(b"\\", b"/"))


def _readable(name: bytes) -> str:
    return name.decode("utf-8", "backslashreplace")  # Names in other codes stay distinct.


def _unzipped(file: File, every_file: bool) -> list[File]:
    """Replace a student's zip by the notebooks in it. Zips inside that one stay shut."""
    if not file.path.lower().endswith(".zip"):
        return [file]
    try:
        with _open_zip(file) as archive:
            if len(archive.infolist()) > MAX_FILES_IN_STUDENT_ZIP:
                raise Unreadable(f"holds more than {MAX_FILES_IN_STUDENT_ZIP} files")
            members = list(_members(archive))
        notebooks = [inner for inner in members if inner.is_notebook]
        if every_file and (not notebooks or sum(inner.size for inner in members) > 5 * MAX_BYTES):
            return [file]
        if not 1 <= len(notebooks) <= MAX_NOTEBOOKS_IN_STUDENT_ZIP:
            raise Unreadable(f"holds {len(notebooks)} notebooks")
    except Unreadable as error:
        return [replace(file, refusal=str(error))]
    return [
        replace(
            file,
            path=f"{file.path}/{n.path}",
            size=n.size,
            opener=partial(_open_inner, file, n.path),
            refusal=n.refusal,
        )
        for n in (members if every_file else notebooks)
    ]


def _open_zip(file: File) -> zipfile.ZipFile:
    data = file.read()
    try:
        return zipfile.ZipFile(io.BytesIO(data))
    except Exception:
        raise Unreadable("is a damaged zip") from None


def _open_inner(outer: File, path: str) -> IO[bytes]:
    # Opened afresh each time, so that a class's zips are never all in memory at once.
    return next(inner for inner in _members(_open_zip(outer)) if inner.path == path).opener()
