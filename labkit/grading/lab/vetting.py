"""Refuse to hand out a master that would give an answer away, or that disagrees with its checks."""

import ast
import functools
import re
from collections.abc import Iterable, Iterator

from labkit.grading.lab.cutting import answer_mark
from labkit.grading.lab.labs import Lab, LabError
from labkit.grading.lab.master import cut_master
from labkit.grading.lab.notebooks import code_cells, read_notebook
from labkit.grading.lab.packing import expect_packable
from labkit.grading.lab.published import shape
from labkit.grading.lab.rehearsal import passes_unsolved, statements

#: A heading such as `**Your answer: Title**`, in any language, with more text under it.
_HEADING = re.compile(r"\A\s*(?:#+ *)?[*_]{2}([^*_:\d\n]+)[:：] *[^*\s][^*\n]*[*_]{2}\s*\S")
_BOLD_LINE = re.compile(r"\A\s*(?:#+ *)?[*_]{2}[^*\n]+[*_]{2}:? *\n\s*\S")
_MARK_IT = (
    "Put a line `<!-- ANSWER name -->` above each model answer, and give each name its points in "
    "checks.py, as in `QUESTIONS = {'name': 5}`, in place of WRITTEN_POINTS"
)


@functools.cache
def vet(lab: Lab) -> None:
    """Raise `LabError` for the first fault in a lab that is about to be handed out."""
    cut_master(lab.master, False)  # a broken marker in the code is named first
    texts = {
        number: cell["source"]
        for number, cell in enumerate(read_notebook(lab.master)["cells"], 1)
        if cell["cell_type"] != "code"
    }
    for faults in (_unmarked_answers(lab, texts), _strangers(lab, texts), _solved_tasks(lab)):
        for fault in faults:
            raise LabError(f"{lab.master}: {fault}.")
    if not lab.built_in:
        expect_packable(lab)


def _unmarked_answers(lab: Lab, texts: dict[int, str]) -> Iterator[str]:
    marks = {number: mark[1] for number, text in texts.items() if (mark := answer_mark(text))}
    labels = {found[1] for number in marks if (found := _HEADING.match(texts[number]))}
    unnamed = lab.written_points and not lab.question_points
    for number, text in texts.items():
        heading = None if number in marks else _HEADING.match(text)
        nothing_marked = unnamed and not marks and _BOLD_LINE.match(text)
        if nothing_marked or (heading and (unnamed or heading[1] in labels)):
            yield f"cell {number} looks like a model answer, and students would get it. {_MARK_IT}"
        if number not in marks and re.search(r"(BEGIN|END) SOLUTION|<!--\W*(?i:answer)", text):
            yield f"the marker in text cell {number} cuts nothing there. {_MARK_IT}"
    names = list(marks.values())
    for name in lab.question_points:
        if name not in names:
            yield (
                f"no cell has the line `<!-- ANSWER {name} -->`, so students could get that model "
                "answer. Put the line above it, or take the question out of QUESTIONS"
            )
    for number, name in marks.items():
        if names.count(name) > 1 and lab.question_points:
            yield f"cell {number} answers the question {name}, and so does another"
        if lab.question_points and name not in lab.question_points:
            yield f"cell {number} answers {name!r}, which has no points in QUESTIONS. {_MARK_IT}"


def _strangers(lab: Lab, texts: dict[int, str]) -> Iterator[str]:
    """Find what is left in the notebook of a task or a question that was dropped or renamed."""
    tasks = {task.name for task in lab.tasks}
    for number, text in texts.items():
        for name in re.findall(r"\{\{ *points\.(\w+) *\}\}", text):
            if name not in tasks and name not in lab.question_points:
                yield f"cell {number} gives the points of {name}, which checks.py does not list"
    for number, source in code_cells(read_notebook(lab.master)):
        for name in re.findall(r"""^lab\.check\(["'](\w+)["']\)""", source, re.MULTILINE):
            if name not in tasks:
                yield f"cell {number} checks {name}, which is not among the TASKS of checks.py"


def _solved_tasks(lab: Lab) -> Iterator[str]:
    if lab.built_in:  # their tests see to this
        return
    given = "\n".join(map(ast.unparse, statements(lab, solved=False)))
    for task in lab.tasks:
        body = re.findall(rf"^(?:def {task.name}\(.*(?:\n(?: .*)?)*|{task.name} = .*)", given, re.M)
        blank = body and re.search(r"NotImplementedError|\.\.\.", body[-1])
        if body and not blank and passes_unsolved(lab, task):
            yield (
                f"students would get `{task.name}` already solved. Put `# BEGIN SOLUTION` and "
                "`# END SOLUTION`, in these very words, around its solution"
            )
    solutions = _shapes(statements(lab, solved=True))
    for name, code in _shapes(ast.parse(lab.stand_ins).body).items():
        if code == solutions.get(name) and any(task.name == name for task in lab.tasks):
            yield (
                f"`{name}` in stand_ins.py, which students get, is the solution itself. "
                "Build it on labkit or NumPy, or take it out of that file and of every `uses`"
            )


def _shapes(nodes: Iterable[ast.stmt]) -> dict[str, str]:
    return {node.name: shape(node) for node in nodes if isinstance(node, ast.FunctionDef)}
