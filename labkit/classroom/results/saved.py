"""Read a notebook that is not run, such as a term project, with its saved outputs."""

import re
from typing import Any

from labkit.classroom.release.project import parts_of
from labkit.classroom.sandbox.checks import Job, Result, save_report
from labkit.grading.lab.labs import Lab
from labkit.grading.lab.notebooks import code_cells, read_notebook
from labkit.grading.lab.written import written_answers
from labkit.grading.reports import CellError, CellRun, Output, Report
from labkit.grading.running.outputs import Outputs

MAX_CHARACTERS, MAX_FIGURES = 100_000, 20  # for each cell


def save_as_it_is(job: Job, lab: Lab) -> None:
    """Store a result with no verdicts."""
    notebook, variant = read_notebook(job.notebook), lab.variant_from(job.student.variant)
    saved = [cell.get("outputs") for cell in notebook["cells"]]
    cells = [_cell(number, source, saved[number - 1]) for number, source in code_cells(notebook)]
    report = Report([], cells, written_answers(notebook, lab, variant))
    save_report(job, Result(), report, parts_of(lab, variant))


def _cell(number: int, source: str, saved: Any) -> CellRun:
    outputs, error = Outputs(MAX_CHARACTERS, MAX_FIGURES), None
    try:
        for each in saved or []:
            if each["output_type"] == "stream":
                outputs.write("".join(each["text"]))
            elif each["output_type"] == "error":
                error = CellError(number, None, f"{each['ename']}: {each['evalue']}"[:1000])
            else:
                outputs.show(_forms(each["data"]))
    except (TypeError, KeyError, AttributeError):  # A file may hold anything.
        outputs.cut = True
    shown = [Output(kind, data) for kind, data in outputs.kept]
    return CellRun(number, source[:MAX_CHARACTERS], shown, error, outputs.cut)


def _forms(data: dict[str, Any]) -> dict[str, str]:
    forms = {kind: "".join(text) for kind, text in data.items() if not kind.endswith("json")}
    for kind in forms.keys() & {"image/png", "image/jpeg"}:
        forms[kind] = re.sub(r"[^A-Za-z0-9+/=]", "", forms[kind])
    if "image/jpeg" in forms:  # Browsers tell a picture's kind from its contents.
        forms.setdefault("image/png", forms["image/jpeg"])
    return forms
