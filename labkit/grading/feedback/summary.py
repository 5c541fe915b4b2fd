"""The last cell of a lab: the score of the saved file, and all that is left to do."""

import os
from pathlib import Path
from typing import Any

from labkit.grading.feedback.display import Box, notice_box
from labkit.grading.feedback.rendering import not_shown
from labkit.grading.lab.labs import Lab, LabError
from labkit.grading.lab.notebooks import Notebook, read_notebook, recorded_variant
from labkit.grading.lab.variants import Variant
from labkit.grading.lab.written import empty_experiments
from labkit.grading.reports import Report
from labkit.grading.verdicts import Verdict

_MAX_ERRORS = 5
_SAVE = "The file is what gets marked. Save it (Ctrl+S) and run this cell again."
_REMEMBERED = (
    "If the warning stays, use Kernel > Restart Kernel and Run All Cells: the kernel still "
    "remembers code that you have since changed, moved or deleted."
)
_NOT_RUN = "If you have changed nothing, a cell above has not been run since the kernel started."


def saved_file(namespace: dict[str, Any], variant: Variant) -> Path | None:
    """Find this notebook's file: as the editor names it, or as the only one of this variant."""
    named = namespace.get("__vsc_ipynb_file__") or namespace.get("__session__")
    named = Path(named or os.environ.get("JPY_SESSION_NAME", ""))
    for path in (named, Path(named.name)):
        if _holds(path, variant):
            return path.resolve()
    found = [path for path in Path.cwd().glob("*.ipynb") if _holds(path, variant)]
    return found[0] if len(found) == 1 else None


def _holds(path: Path, variant: Variant) -> bool:
    try:
        record = recorded_variant(read_notebook(path)) or {}
    except LabError:
        return False
    return all(record.get(key) == variant.record.get(key) for key in ("lab", "variant", "student"))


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
        advice = f"{_SAVE} {_REMEMBERED if higher_here else _NOT_RUN}"
        heading = "Warning: the saved file differs from what you have run here"
        return notice_box(heading, [*lines, advice, *remarks])
    if not saved.passed:
        remarks.insert(0, "Some tasks have not passed yet. The check in each one's cell says why.")
    if remarks:
        return notice_box("Before you hand in", remarks)
    return notice_box("Every task passes and nothing is empty. You can hand the file in.", [], True)
