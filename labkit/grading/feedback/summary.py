"""The last cell of a lab: the score of the saved file, and all that is left to do."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from labkit import place
from labkit.grading.feedback.display import Box, notice_box
from labkit.grading.feedback.rendering import not_shown
from labkit.grading.lab.labs import Lab, LabError
from labkit.grading.lab.notebooks import Notebook, parse_notebook, read_notebook, recorded_variant
from labkit.grading.lab.variants import Variant
from labkit.grading.lab.written import empty_experiments
from labkit.grading.reports import Report
from labkit.grading.verdicts import Verdict

_MAX_ERRORS = 5
_NOT_RUN = "If you have changed nothing, a cell above has not been run since the kernel started."


@dataclass(frozen=True)
class Saved:
    """A notebook as it would be handed in, the words for it, and the folder in which it runs."""

    notebook: Notebook
    title: str
    folder: Path


def saved_notebook(namespace: dict[str, Any], variant: Variant) -> Saved | None:
    """Find this notebook: as the editor gives it, or as the only file of this variant."""
    if not place.here().keeps_files:  # any file here is another copy
        text = place.notebook_without_file()
        return Saved(parse_notebook(text), "This notebook", Path.cwd()) if text else None
    path = place.notebook_file(namespace)
    if not (path and _holds(path, variant)):
        found = [path for path in Path.cwd().glob("*.ipynb") if _holds(path, variant)]
        if len(found) != 1:
            return None
        path = found[0]
    return Saved(read_notebook(path), f"The saved file {path.name}", path.parent)


def _holds(path: Path, variant: Variant) -> bool:
    try:
        record = recorded_variant(read_notebook(path)) or {}
    except LabError:
        return False
    return all(record.get(key) == variant.record.get(key) for key in ("lab", "variant", "student"))


def not_found_box() -> Box:
    """Say how to be sure of the score when the saved notebook cannot be read."""
    here = place.here()
    lines = [
        "So this score is only for the cells that you have run. It does not look at your written "
        f"answers. To be sure of it, {here.save}. Then {here.restart_and_run}.",
        f"If the score is the same, {here.hand_in}.",
    ]
    return notice_box("Could not read this notebook as it is saved", lines)


def _advice(higher_here: bool) -> str:
    here = place.here()
    save = f"The file is what gets marked. To save it, {here.save}. Then run this cell again. "
    remembered = (
        "The kernel may remember code that you have since changed, moved or deleted. "
        f"To see what the marking will see, {here.restart_and_run}."
    )
    return save * here.keeps_files + (remembered if higher_here else _NOT_RUN)


def left_to_do(report: Report, notebook: Notebook, lab: Lab, variant: Variant) -> list[str]:
    """List what the score does not show: errors, what is empty, and what a marker cannot see."""
    lines = [str(error) for error in report.errors[:_MAX_ERRORS]]
    if len(report.errors) > _MAX_ERRORS:
        lines.append(f"{len(report.errors) - _MAX_ERRORS} more cells have errors.")
    if empty := empty_experiments(notebook, lab, variant):
        lines.append(f"Experiments still empty: {'; '.join(empty)}.")
    if empty := [answer.title for answer in report.answers if not answer.text]:
        lines.append(f"Written answers still empty: {'; '.join(empty)}.")
    for answer in report.answers:
        lost = not_shown(answer.text, answer.attachments)
        lost += ["its end will not be shown. Make it shorter"] * answer.cut
        lines += [f"In your answer “{answer.title}”, {what}." for what in lost]
    return lines


def remarks_box(saved: Report, live: list[Verdict], to_do: list[str]) -> Box:
    """Say what stands between the saved file and handing it in. `live` is from the kernel."""
    in_file = {verdict.name: verdict for verdict in saved.tasks}
    differing = [(now, in_file[now.name]) for now in live if now.score != in_file[now.name].score]
    risky = [f"{verdict.title}. {verdict.warning}" for verdict in saved.tasks if verdict.packages]
    remarks = [*([saved.unjudged.reason] if saved.unjudged else []), *risky, *to_do]
    if differing and not saved.unjudged:
        lines = [
            f"{now.title}: {now.score:g} here, {then.score:g} in the file. {then.hint}"
            for now, then in differing
        ]
        higher_here = any(now.score > then.score for now, then in differing)
        advice = _advice(higher_here)
        heading = "Warning: the saved file differs from what you have run here"
        return notice_box(heading, [*lines, advice, *remarks])
    if not saved.passed:
        remarks.insert(0, "Some tasks have not passed yet. The check in each one's cell says why.")
    if remarks:
        return notice_box("Before you hand in", remarks)
    ready = f"Every task passes and nothing is empty. You can {place.here().hand_in}."
    return notice_box(ready, [], True)
