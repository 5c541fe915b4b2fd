import subprocess
import sys

import nbformat
from lessons import reading
from nbformat.v4 import new_code_cell, new_notebook

TOOL = reading.FOLDER.parent / "tools" / "run_lessons.py"
NOISY = """
import sys, ipywidgets
from labkit.explorers import Explorer, slider
print("kept"); print("dropped", file=sys.stderr); display(ipywidgets.IntProgress())
Explorer(lambda ax, n: f"<n> is {n}.", alt="An empty panel.", n=slider("n", 1, 3))
"""


def test_a_lesson_is_stored_clean_and_a_failing_one_is_left_alone(tmp_path):
    good, bad = tmp_path / "good.ipynb", tmp_path / "bad.ipynb"
    nbformat.write(new_notebook(cells=[new_code_cell(NOISY)]), good)
    nbformat.write(new_notebook(cells=[new_code_cell("1 / 0")]), bad)
    before = bad.read_bytes()

    run = subprocess.run([sys.executable, TOOL, bad, good], capture_output=True)

    assert run.returncode == 1
    assert b"ZeroDivisionError" in run.stderr
    assert bad.read_bytes() == before
    assert b"jupyter.widget" not in good.read_bytes()
    printed, still, note = reading.outputs(good)
    assert printed["text"] == ["kept\n"]
    assert still["metadata"]["image/png"]["alt"] == "An empty panel."
    assert "&lt;n&gt; is 1." in "".join(note["data"]["text/html"])
