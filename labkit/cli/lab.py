"""`labkit new`, `check`, `page` and `copy`: start a lab, check it, print it, and adapt it."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from labkit.cli.messages import refusals, say

if TYPE_CHECKING:
    from labkit.grading.lab.labs import Lab
    from labkit.grading.lab.notebooks import Notebook
    from labkit.grading.lab.variants import Variant
    from labkit.grading.reports import Report


def new(
    lab: Annotated[
        str, typer.Argument(help="A lab of the course, such as diophantine, or a lab's folder.")
    ],
    variant: Annotated[int | None, typer.Option(help="A numbered variant, 1 to 10.")] = None,
    student: Annotated[str | None, typer.Option(help="Your ID, for a personal variant.")] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="The file to write; LAB.ipynb by default.")
    ] = None,
    solved: Annotated[
        bool, typer.Option("--solved", help="For authors: keep the master's solutions in.")
    ] = False,
) -> None:
    """Write a student's notebook for a lab. An existing file is never overwritten."""
    from labkit.grading.lab.handout import reference_copy, student_copy
    from labkit.grading.lab.labs import LabError, find_lab
    from labkit.grading.lab.notebooks import write_new

    with refusals():
        found = find_lab(lab)
        if (variant is None) == (student is None):
            raise LabError("Give either --variant N (1 to 10) or --student ID.")
        chosen = found.variant(variant, student)
        if solved and not _has_solutions(found):
            raise LabError(f"This copy of the lab {found.name} holds no solutions.")
        notebook = (reference_copy if solved else student_copy)(found, chosen)
        path = output or Path()
        if path.is_dir():
            path /= found.name
        if path.suffix.lower() != ".ipynb":  # JupyterLab would open it as plain text
            path = path.with_name(f"{path.name}.ipynb")
        write_new(path, notebook)
    say(f"Wrote {path}: {found.title}, {chosen.label}. Open it in JupyterLab.")


def check(
    file: Annotated[Path, typer.Argument(help="A lab notebook.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as JSON.")] = False,
    seed: Annotated[str | None, typer.Option(help="Check on other random inputs.")] = None,
) -> None:
    """Run your notebook from the top and check every task. Exits with 0 only if all pass.

    The notebook runs with your own rights. For other people's work use `labkit grade`.
    """
    from labkit.grading.checking import check_own_notebook
    from labkit.grading.checks.marking import SELF_CHECK_SEED
    from labkit.grading.feedback.summary import left_to_do

    with refusals():
        notebook, lab, variant = _opened(file)
        folder = file.resolve().parent
        report = check_own_notebook(notebook, lab, variant, folder, seed or SELF_CHECK_SEED)
        to_do = left_to_do(report, notebook, lab, variant)
    text = f"{lab.title}, {variant.label}\n\n{_as_text(report, to_do)}"
    say(_as_json(report) if as_json else text)
    raise typer.Exit(2 if report.unjudged else 0 if report.passed else 1)


def page(
    file: Annotated[Path, typer.Argument(help="A lab notebook.")],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="The file to write; FILE.html by default.")
    ] = None,
) -> None:
    """Turn your lab into one web page that needs no other file, to print or hand in.

    It shows the saved outputs. If some cells have none, the notebook is run, with your own rights.
    """
    from labkit._files import write_text
    from labkit.grading.feedback.page import cells_not_run, page_html, with_all_outputs

    path = output or file.parent
    if path.is_dir():
        path /= f"{file.stem}.html"
    if path.suffix.lower() not in (".html", ".htm"):  # so it can never replace the notebook
        path = path.with_name(f"{path.name}.html")
    with refusals():
        notebook, lab, variant = _opened(file)
        if cells_not_run(notebook):
            say(
                "Some cells have no saved outputs, so the notebook is being run. It is not changed."
            )
            notebook = with_all_outputs(notebook, file)
        write_text(path, page_html(notebook, f"{lab.title}, {variant.label}"))
    say(f"Wrote {path}. For a PDF, open it in a browser and print it.")


def copy(
    lab: Annotated[str, typer.Argument(help="The name of one of the course's labs.")],
    folder: Annotated[Path, typer.Argument(help="A new folder. Its name becomes the lab's.")],
) -> None:
    """Copy one of the course's labs into a folder, to change its points, tasks or text."""
    from labkit.grading.lab.copying import copy_lab
    from labkit.grading.lab.labs import load_lab

    with refusals():
        found = load_lab(lab)
        copy_lab(found, folder)
    place = str(folder) if len(folder.parts) > 1 else f"./{folder}"
    say(f"Copied {found.name} to {folder}: the text is in master.ipynb, the points in checks.py.")
    if not _has_solutions(found):
        say(
            "This installation has no solutions or marking guides, so the copy has none. It can be "
            "changed, released and graded all the same. To have them, copy from a checkout."
        )
    say(f"Try it with: labkit new {place} --variant 1")


def _has_solutions(lab: "Lab") -> bool:
    from labkit.grading.lab.master import cut_master

    return cut_master(lab.master, True) != cut_master(lab.master, False)


def _opened(file: Path) -> tuple["Notebook", "Lab", "Variant"]:
    from labkit.grading.lab.labs import LabError, load_lab, open_record
    from labkit.grading.lab.notebooks import opening_arguments, read_notebook, recorded_variant

    notebook = read_notebook(file)
    record, arguments = recorded_variant(notebook), opening_arguments(notebook)
    if record is None:
        raise LabError(f"{file} is not a lab notebook. Start one with `labkit new`.")
    if file.name == "master.ipynb" and file.with_name("checks.py").exists():
        lab = load_lab(file.parent)
        return notebook, lab, lab.variant(record.get("variant"), record.get("student"))
    packed = arguments.get("checks")
    return notebook, *open_record(record, packed and str(packed))


def _as_json(report: "Report") -> str:
    fields = ("name", "score", "max_score", "message", "status", "mistake")
    result = {
        "score": report.score,
        "max_score": report.max_score,
        "tasks": [{field: getattr(task, field) for field in fields} for task in report.tasks],
        "errors": [str(error) for error in report.errors],
        "unjudged": report.unjudged and report.unjudged.reason,
    }
    return json.dumps(result, indent=2)


def _as_text(report: "Report", to_do: list[str]) -> str:
    from labkit.grading.feedback.display import verdict_box

    score = f"Score: {report.score or 0:g} of {report.max_score:g} points"
    last = f"No score. {report.unjudged.reason}" if report.unjudged else score
    parts = [[verdict_box(task).text for task in report.tasks], to_do, [last]]
    return "\n\n".join("\n".join(lines) for lines in parts if lines)
