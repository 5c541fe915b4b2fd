import subprocess
import sys

import nbformat
from lessons import reading
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

TOOL = reading.FOLDER.parent / "tools" / "run_lessons.py"
NOISY = """
import sys, ipywidgets
from labkit.explorers import Explorer, slider
print("kept"); print("dropped", file=sys.stderr); display(ipywidgets.IntProgress())
Explorer(lambda ax, n: f"<n> is {n}.", alt="An empty panel.", n=slider("n", 1, 3))
"""


def test_a_lesson_is_stored_clean_and_a_failing_one_is_left_alone(tmp_path):
    good, bad = tmp_path / "good.ipynb", tmp_path / "bad.ipynb"
    predict = "> **Predict.** What is n?"
    cells = [
        new_code_cell(NOISY),
        new_markdown_cell(predict),
        new_code_cell(NOISY),
        new_code_cell("'in view'", metadata={"tags": ["in-view"]}),
        new_markdown_cell(f"{predict}\n\n## Another section"),
        new_code_cell("'another section'"),
        new_code_cell("'secret'", metadata={"tags": ["answer"]}),
    ]
    nbformat.write(new_notebook(cells=cells), good)
    nbformat.write(new_notebook(cells=[new_code_cell("1 / 0")]), bad)
    before = bad.read_bytes()

    run = subprocess.run([sys.executable, TOOL, bad, good], capture_output=True)

    assert run.returncode == 1
    assert b"ZeroDivisionError" in run.stderr
    assert bad.read_bytes() == before
    assert b"jupyter.widget" not in good.read_bytes()
    printed, still, note, fold, *rest = reading.outputs(good)
    assert printed["text"] == ["kept\n"]
    assert still["metadata"]["image/png"]["alt"] == "An empty panel."
    assert "&lt;n&gt; is 1." in "".join(note["data"]["text/html"])
    hidden, in_view = "".join(fold["data"]["text/html"]).split("</details>")
    assert all(part in hidden for part in ("kept", 'alt="An empty panel."', "&lt;n&gt; is 1."))
    assert "Run the notebook down to here" in in_view
    texts = [output["data"]["text/plain"] for output in rest]
    assert texts == [["'in view'"], ["'another section'"], ["(folded)"]]
