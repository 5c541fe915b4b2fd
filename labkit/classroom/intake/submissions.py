"""Look inside each file of a download, and keep a copy of every notebook."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from labkit._files import write_bytes
from labkit.classroom.files import digest
from labkit.classroom.intake.download import File, Unreadable
from labkit.grading.lab.labs import LabError
from labkit.grading.lab.notebooks import parse_notebook, recorded_variant

NO_NOTEBOOK = "is not a Jupyter notebook (.ipynb)"
# A copy of any other kind of file ends in .txt, so that a click on it runs nothing.
HARMLESS = (
    ".pdf",
    ".png",
    ".jpg",
    ".jpeg",
    ".gif",
    ".mp4",
    ".zip",
    ".docx",
    ".xlsx",
    ".pptx",
    ".odt",
)


@dataclass
class Submission:
    """A file that was handed in, what a look inside showed, and whose it is."""

    path: str
    digest: str  # of what it says; running and saving a notebook again does not change that
    copy: str = ""  # a notebook's name among the kept copies
    claim: dict[str, Any] | None = None  # the variant that the notebook says it is
    problem: str = ""  # why it cannot be graded
    broken: bool = False  # whether it was meant to be graded all the same
    owner: str = ""
    doubt: str = ""  # why it has no owner
    suspects: tuple[str, ...] = ()  # whose it may then be
    sent_by_owner: bool = False  # whether the platform's sender is known to be the owner
    kept: str = ""  # its name among the copies, if it came beside a project
    modified: float = 0  # see `File`

    @property
    def id(self) -> str:
        """What an attempt with this notebook is called."""
        return self.digest[:12]

    @property
    def name(self) -> str:
        """The last part of its path."""
        return self.path.rpartition("/")[2]

    @property
    def place(self) -> tuple[str, str]:
        """What tells it from other files, in any download."""
        return self.path, self.digest


def look_inside(file: File, copies: Path, keep_all: bool = False) -> Submission:
    """Read one file. Its contents go to the folder of `copies`, so memory stays flat."""
    return replace(_read(file, copies, keep_all), modified=file.modified)


def _read(file: File, copies: Path, keep_all: bool) -> Submission:
    name = file.path.rpartition("/")[2]
    try:
        if keep_all and not file.is_notebook:
            return _kept(file, name, copies)
        if not file.is_notebook:
            raise Unreadable(file.refusal or NO_NOTEBOOK)
        data = file.read()
        notebook = parse_notebook(data, name)
        claim = recorded_variant(notebook)
        cells = [
            (c["cell_type"], c["source"], c.get("attachments") or 0) for c in notebook["cells"]
        ]
        found = Submission(file.path, digest(cells), f"{digest(data)}.ipynb")
    except Unreadable as error:
        problem = f"{name} {error}."
    except LabError as error:
        problem = str(error)
    except Exception as error:  # No file, however strange, may stop the batch.
        problem = f"{name} could not be read ({type(error).__name__})."
    else:
        found.claim = claim and {key: _short(value) for key, value in claim.items()}
        if not (copies / found.copy).exists():
            write_bytes(copies / found.copy, data)
        return found
    broken = file.is_notebook or bool(file.refusal) or keep_all
    return Submission(file.path, digest([name, file.size]), problem=problem, broken=broken)


def _kept(file: File, name: str, copies: Path) -> Submission:
    data, ending = file.read(), Path(name).suffix.lower()
    kept = digest(data) + (ending if ending in HARMLESS else ".txt")
    if not (copies / kept).exists():
        write_bytes(copies / kept, data)
    return Submission(file.path, digest(data), problem=f"{name} {NO_NOTEBOOK}.", kept=kept)


def _short(value: object) -> object:
    """Keep a notebook's claim to what JSON can hold; the student may have typed any literal."""
    if isinstance(value, str):
        return value[:200].encode("utf-8", "replace").decode("utf-8")
    return value if isinstance(value, int) and abs(value) < 10**9 else None
