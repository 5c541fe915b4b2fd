"""Hand in a file of answers to lab tasks and lesson exercises, and read every message.

    python benchmarks/answers.py --list              the name of every task and exercise
    python benchmarks/answers.py --show tours        a lab or a lesson, as a student sees it
    python benchmarks/answers.py FILE [--only TEXT]  judge the answers in a file

Each answer in the file is one cell, under a line that names it and says what it is meant to be:

    # %% tours.tour_length wrong: forgets the way home
    def tour_length(tour, table):
        return sum(table[a][b] for a, b in zip(tour, tour[1:]))

    # %% basics.stripes right: with np.diff
    def stripes(population):
        return abs(np.diff(population)).sum(axis=1)

The cell runs in its own place in the notebook, with all other answers right. Labs are variant 1.
An exercise's cell may leave out the last line, which calls the check.
"""

import argparse
import ast
import contextlib
import functools
import json
import linecache
import os
import re
import sys
import time
from collections import Counter
from pathlib import Path

from labkit import material, progress
from labkit.grading.checking import Examiner
from labkit.grading.checks.marking import in_process
from labkit.grading.feedback import opening
from labkit.grading.feedback.display import verdict_box
from labkit.grading.lab.handout import reference_copy, student_copy
from labkit.grading.lab.labs import load_lab
from labkit.grading.lab.notebooks import read_notebook
from labkit.grading.running.isolation import figures_discarded, isolated
from labkit.grading.running.packages import products
from labkit.grading.running.watchdog import TimeLimit, time_limit
from labkit.grading.verdicts import Verdict

LESSONS = sorted((Path(__file__).parents[1] / "notebooks").glob("[0-9]*.ipynb"))
HEADING = re.compile(r"^# %% *(\w+)\.(\w+) +(right|wrong)\b.*\n", re.MULTILINE)
CHECK = re.compile(r"^exercises\.(\w+)\.(\w+)\.check\((?s:.*)", re.MULTILINE)
SOLUTION = re.compile(r"<summary>Solution.*?```python\n(.*?)```", re.DOTALL)


@functools.cache
def lesson_cells(path: Path) -> list[dict]:
    return read_notebook(path)["cells"]


@functools.cache
def exercises() -> dict[tuple[str, str], tuple[Path, int]]:
    return {
        found.groups(): (path, at)
        for path in LESSONS
        for at, cell in enumerate(lesson_cells(path))
        if cell["cell_type"] == "code" and (found := CHECK.search(cell["source"]))
    }


def compiled(statement: ast.stmt, source: str):
    name = f"<cell {abs(hash(source)) % 10**6}>"
    linecache.cache[name] = len(source), None, source.splitlines(keepends=True), name
    return compile(ast.Module([statement], []), name, "exec")


def run(above: list[str], source: str, wanted: set[str]) -> dict:
    """Run a cell, after those statements above it that it, or a `wanted` name, depends on."""

    def read(tree: ast.AST) -> set[str]:
        return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}

    own = [(statement, source) for statement in ast.parse(source).body]
    wanted, needed = wanted | read(ast.parse(source)), []
    for cell in reversed(above):
        with contextlib.suppress(SyntaxError):
            for statement in reversed(ast.parse(cell).body):
                imports = isinstance(statement, ast.Import | ast.ImportFrom)
                if imports or products(statement) & wanted:
                    wanted |= read(statement)
                    needed.insert(0, (statement, cell))
    namespace = {"__name__": "__main__"}
    with isolated(0), figures_discarded(), time_limit(60):
        for statement, cell in [*needed, *own]:
            exec(compiled(statement, cell), namespace)
    return namespace


def judge_task(name: str, task: str, source: str) -> Verdict:
    lab = load_lab(name)
    variant = lab.variant(1)
    cells = [c["source"] for c in reference_copy(lab, variant)["cells"] if c["cell_type"] == "code"]
    at = next(at for at, cell in enumerate(cells) if f'lab.check("{task}")' in cell)
    opening.being_marked = opening.Unchecked(variant.data)
    earlier = {each.name for each in lab.tasks[: lab.tasks.index(lab.task(task))]}
    namespace = run(cells[:at], source, {"lab", "rng", *earlier})
    examiner = Examiner(lab, variant, in_process(namespace, lab))
    return examiner.located(examiner.verdict(task))


def judge_exercise(topic: str, name: str, source: str) -> Verdict:
    path, at = exercises()[topic, name]
    cells, above = lesson_cells(path), []
    for cell in cells[:at]:
        if cell["cell_type"] != "code":
            above += SOLUTION.findall(cell["source"])
        else:
            above.append(CHECK.sub("", cell["source"]))
    check = CHECK.search(source) or CHECK.search(cells[at]["source"])
    names = set(re.findall(r"\w+", check[0]))
    return eval(check[0], run(above, CHECK.sub("", source), names))


def judge_file(text: str, only: str) -> None:
    headings, tally = list(HEADING.finditer(text)), Counter()
    if len(headings) != text.count("# %%"):
        sys.exit("Each `# %%` line must go on with NAME.NAME, and then `right` or `wrong`.")
    for heading, end in zip(headings, [*(h.start() for h in headings[1:]), None], strict=True):
        if only not in heading[0]:
            continue
        place, name, meant = heading.groups()
        judge = judge_exercise if (place, name) in exercises() else judge_task
        began = time.process_time()
        try:
            verdict = judge(place, name, text[heading.end() : end])
        except (Exception, TimeLimit) as error:
            print(f"{heading[0]}The cell itself stops: {error!r}\n")
            tally["cells that stop"] += 1
            continue
        outcome = f"{meant} answers that {'pass' if verdict.passed else 'fail'}"
        tally[outcome] += 1
        alarm = "MISJUDGED " * (verdict.passed != (meant == "right"))
        facts = f"{alarm}[{verdict.mistake or verdict.status}, {time.process_time() - began:.1f} s]"
        print(f"{heading[0].strip()}  {facts}\n{verdict_box(verdict).text}\n", flush=True)
    print(json.dumps(tally, indent=1, sort_keys=True))


def show(name: str) -> None:
    notebooks = [
        lesson_cells(p) for p in {p for (t, _), (p, _) in exercises().items() if t == name}
    ]
    if name in material.lab_names():
        lab = load_lab(name)
        notebooks.append(student_copy(lab, lab.variant(1))["cells"])
    if not notebooks:
        sys.exit(f"There is no {name}. Give the part before the dot of a name in --list.")
    for cell in (cell for cells in notebooks for cell in cells):
        text = re.sub(r"<details><summary>Solution.*?</details>", "", cell["source"], flags=re.S)
        print(f"```python\n{text}\n```" if cell["cell_type"] == "code" else text, end="\n\n")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("file", nargs="?", type=Path)
    parser.add_argument(
        "--only", default="", help="only the answers with this text in their heading"
    )
    parser.add_argument("--show", metavar="NAME")
    parser.add_argument("--list", action="store_true")
    options = parser.parse_args()
    os.environ.update({progress.SWITCH: "off", "MPLBACKEND": "agg"})
    if options.list:
        for name in material.lab_names():
            print("lab:", *(f"{name}.{task.name}" for task in load_lab(name).tasks))
        for path in LESSONS:
            print(f"{path.stem}:", *(".".join(k) for k, (p, _) in exercises().items() if p == path))
    elif options.show:
        show(options.show)
    elif options.file:
        judge_file(options.file.read_text("utf-8"), options.only)
    else:
        parser.print_help()


if __name__ == "__main__":
    main()
