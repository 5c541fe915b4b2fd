"""Put the course's notebooks in a learner's folder, and later their new editions.

A notebook that the learner has changed is never written to. To tell, we keep the fingerprint of
each as it was handed out: `.labkit-course/editions.json` holds
`{"format": 2, "files": {NAME: FINGERPRINT}}`.
"""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from hashlib import sha256
from itertools import count, takewhile
from pathlib import Path

from labkit import _files, material, progress
from labkit.grading.lab.handout import student_copy
from labkit.grading.lab.installing import with_install_cell
from labkit.grading.lab.labs import LabError, load_lab
from labkit.grading.lab.notebooks import dumps, parse_notebook, read_notebook, recorded_variant
from labkit.home.contents import lab_file

FIRST_RELEASE = Path(__file__).with_name("editions-0.1.json")  # it kept no record of its own


def course_files(install_from: str | None = None) -> dict[str, bytes]:
    """Give the lessons, and the student's copy of each lab's first variant."""
    files = {path.name: path.read_bytes() for path in material.lessons_folder().glob("*.ipynb")}
    for lab in map(load_lab, material.lab_names()):
        notebook = student_copy(lab, lab.variant(number=1))
        files[lab_file(lab.name)] = dumps(notebook).encode("utf-8")
    for name, data in files.items() if install_from else ():
        files[name] = dumps(with_install_cell(parse_notebook(data), install_from)).encode("utf-8")
    return files


def install_address(folder: Path, given: str | None) -> str | None:
    """Remember the address that `folder`'s notebooks install from, so that updates keep it."""
    record = folder / progress.RECORDS / "installing.json"
    if given:
        progress.store(record, "install", {"from": given})
    return progress.load(record, "install").get("from") if record.exists() else None


def copy(files: Mapping[str, bytes], folder: Path) -> Counter[str]:
    """Bring `folder` up to date. Count the files "added", "renewed", "beside" and "kept"."""
    record = folder / progress.RECORDS / "editions.json"
    before = progress.load(record if record.exists() else FIRST_RELEASE, "files")
    handed_out = dict(before)
    outcomes = Counter(_place(name, data, folder, handed_out) for name, data in files.items())
    if handed_out != before or not record.exists():
        progress.store(record, "files", handed_out)
    return outcomes


def editions(folder: Path, name: str) -> list[str]:
    """List the learner's editions of a notebook, oldest first."""
    return [*takewhile(lambda file: (folder / file).exists(), _names(name))] or [name]


def own_labs(folder: Path) -> dict[str, list[str]]:
    """Find each lab's notebooks in a learner's folder. One that was issued to them comes last."""
    found = []
    for path in [*folder.glob("[!.]*.ipynb"), *folder.glob("[!.]*/[!.]*.ipynb")]:
        with suppress(LabError):
            if record := recorded_variant(read_notebook(path)):
                order = bool(record.get("issued_to")), path.stat().st_mtime
                found.append((order, record["lab"], path.relative_to(folder).as_posix()))
    labs: dict[str, list[str]] = {}
    for _, lab, file in sorted(found):
        labs.setdefault(lab, []).append(file)
    return labs


def fingerprint(notebook: bytes) -> str | None:
    """Sum up what is typed in a notebook. Running and saving it does not change this."""
    try:
        sources = ["".join(cell["source"]).strip() for cell in json.loads(notebook)["cells"]]
    except (ValueError, KeyError, TypeError):
        return None
    return sha256(json.dumps([text for text in sources if text]).encode()).hexdigest()[:16]


def _place(name: str, notebook: bytes, folder: Path, handed_out: dict[str, str | None]) -> str:
    newest = fingerprint(notebook)
    for file in _names(name):
        path = folder / file
        if not path.exists():
            outcome = "added" if file == name else "beside"
            break
        found = fingerprint(path.read_bytes())
        if newest == found or (found and newest == handed_out.get(file)):
            handed_out[file] = newest
            return "kept"
        if found and found == handed_out.get(file):
            outcome = "renewed"
            break
    _files.write_bytes(path, notebook)
    handed_out[file] = newest
    return outcome


def _names(name: str) -> Iterator[str]:
    yield name
    for number in count(2):
        yield f"{name.removesuffix('.ipynb')}-edition-{number}.ipynb"
