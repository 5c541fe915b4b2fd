"""A small lab, the sheets of the platforms and broken notebooks, for tests and benchmarks."""

import csv
import io
import json
import re
import zipfile

from labkit.classroom.release.record import load_release
from labkit.grading.lab.handout import reference_copy
from labkit.grading.lab.notebooks import dumps

# Name: (parameters, body).
FUNCTIONS = {
    "error": ("genes, target", "return abs(sum(genes) - target)"),
    "chances": ("errors", "return (1 / np.array(errors)) / np.sum(1 / np.array(errors))"),
    "cross": ("mother, father, cut", "return [*mother[:cut], *father[cut:]]"),
    "flip": ("bits, at", "return [1 - bit if i == at else bit for i, bit in enumerate(bits)]"),
}
IMPORTS = "import matplotlib.pyplot as plt\nimport numpy as np"
PLOT = "plt.plot([error([1, 2, gene], 30) for gene in range(60)])\nplt.show()"
CHECKS = """\
import numpy as np

from labkit.grading.authoring import Task, expect_values

TITLE = "A small lab"
QUESTIONS = {"method": 4, "results": 6}


def task(name, title, draw, right):
    def check(student):  # SECRET OF THE CHECKS
        cases = [draw(student.rng, size) for size in [*range(2, 7)] * 4]
        expect_values(student, name, cases, right, "Read the task again.")

    return Task(name, title, 5, check)


def genes(rng, size, high=30):
    return rng.integers(1, high, size).tolist()


TASKS = [
    task("error", "The error", lambda r, n: (genes(r, n), 30), lambda g, t: abs(t - sum(g))),
    task(
        "chances",
        "The wheel",
        lambda r, n: (genes(r, n),),
        lambda errors: [1 / e / sum(1 / other for other in errors) for e in errors],
    ),
    task(
        "cross",
        "Crossover",
        lambda r, n: (genes(r, n), genes(r, n), n // 2),
        lambda a, b, cut: a[:cut] + b[cut:],
    ),
    task(
        "flip",
        "Mutation",
        lambda r, n: (r.integers(0, 2, n).tolist(), n - 1),
        lambda bits, at: (np.array(bits) ^ (np.arange(len(bits)) == at)).tolist(),
    ),
]
"""
WORKSHEET_HEADER = [
    *("Identifier", "Full name", "Email address", "Status", "Grade", "Maximum grade"),
    *("Grade can be changed", "Last modified (submission)", "Last modified (grade)"),
    "Feedback comments",
]
GERMAN = [
    *("ID", "Vollständiger Name", "E-Mail-Adresse", "Status", "Bewertung", "Bestwertung"),
    *("Bewertung kann geändert werden", "Zuletzt geändert (Abgabe)"),
    *("Zuletzt geändert (Bewertung)", "Feedback als Kommentar"),
]


def cell(source, kind="code"):
    unrun = {"outputs": [], "execution_count": None} if kind == "code" else {}
    return {"cell_type": kind, "source": source, "metadata": {}, **unrun}


def definition(name):
    parameters, body = FUNCTIONS[name]
    return f"def {name}({parameters}):\n    ### BEGIN SOLUTION\n    {body}\n    ### END SOLUTION"


def write_small_lab(folder, variants=10**6, by_question=True):
    """Four functions worth 5 points each, a plot, and two questions worth 4 and 6."""
    cells = [cell(f'{IMPORTS}\nfrom labkit.grading import open_lab\nlab = open_lab("small", 1)')]
    for name in FUNCTIONS:
        cells += [cell(definition(name)), cell(f'lab.check("{name}")')]
    cells.append(cell(PLOT))
    for name in ("method", "results"):
        marker = f"<!-- ANSWER {name} -->\n" * by_question
        answer = f"**Your answer: The {name}**\n\n{marker}Look for the {name}."
        cells += [cell(f"Describe the {name}.", "markdown"), cell(answer, "markdown")]
    files = {
        "master.ipynb": json.dumps({"cells": cells}),
        "checks.py": CHECKS
        if by_question
        else re.sub("QUESTIONS.*", "WRITTEN_POINTS = 10", CHECKS),
        "variants.py": f"def personal(draws):\n    return {{'n': draws.integer(1, {variants})}}\n",
    }
    folder.mkdir(parents=True)
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def solutions(release_folder):
    """Give each student's notebook, solved, by ID."""
    release = load_release(release_folder)
    lab = release.as_issued()
    return {s.id: reference_copy(lab, lab.variant_from(s.variant)) for s in release.students}


def plus(notebook, *sources, kind="code"):
    """Give the text of a notebook with more cells at its end."""
    return dumps(notebook | {"cells": notebook["cells"] + [cell(s, kind) for s in sources]})


def answering(notebook, *sources, **answers):
    """Give the text of a notebook with these written answers, and more code at its end."""
    cells = []
    for each in notebook["cells"]:
        text = answers.get(each["metadata"].get("labkit", {}).get("answer"))
        heading = each["source"].partition("\n")[0]
        cells.append(each if text is None else each | {"source": f"{heading}\n\n{text}"})
    return plus(notebook | {"cells": cells}, *sources)


def as_csv(rows, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue()


def worksheet_rows(count, header=WORKSHEET_HEADER, word="Participant ", maximum="100.00"):
    """Student 001 is participant 501, and so on."""
    unmarked = ["No submission -  - ", "", maximum, "Yes", "-", "-", ""]
    return [list(header)] + [
        [f"{word}{500 + n}", f"Student {n:03}", f"s{n:03}@example.org", *unmarked]
        for n in range(1, count + 1)
    ]


def moodle_path(number, name="small.ipynb"):
    return f"Student {number:03}_{500 + number}_assignsubmission_file/{name}"


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def write_files(folder, files):
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def read_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def read_grades(out):
    header, *rows = read_rows(out / "grades.csv")
    return {row[0]: dict(zip(header, row, strict=True)) for row in rows}
