"""Compare written answers in JupyterLab and on our pages: python benchmarks/written.py [FOLDER].

The answers are model-written, in tests/grading/typed_answers.txt. With a folder, the two are also
saved there side by side, as compared.png.
"""

import base64
import re
import shutil
import sys
import tempfile
from pathlib import Path

import nbformat

from labkit.grading.feedback import rendering

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "lessons"))
import jupyterlab

ANSWERS = Path(__file__).parents[1] / "tests/grading/typed_answers.txt"
#: The formulas that are drawn in an element, and the text outside them.
SEEN = """(element, formula) => {
    const BROKEN = "mjx-merror";
    const drawn = [...element.querySelectorAll(formula)].filter(f => !f.querySelector(BROKEN));
    const copy = element.cloneNode(true);
    copy.querySelectorAll(formula).forEach(f => f.replaceWith(" "));
    return [drawn.length, copy.textContent];
}"""


def in_jupyterlab(page, answers: list[str]) -> list[tuple[int, str, bytes]]:
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as home:
        cells = list(map(nbformat.v4.new_markdown_cell, answers))
        notebook = nbformat.v4.new_notebook(cells=cells)
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        nbformat.write(notebook, Path(folder, "answers.ipynb"))
        with jupyterlab.serve(Path(folder), page, Path(home)) as lab:
            lab.open("answers.ipynb")
            page.wait_for_function(
                f"document.querySelectorAll('.jp-MarkdownOutput').length == {len(answers)}"
            )
            page.wait_for_timeout(8000)  # MathJax works in the background
            shown = page.locator(".jp-MarkdownOutput").all()
            return [(*each.evaluate(SEEN, "mjx-container"), each.screenshot()) for each in shown]


def main() -> None:
    answers = ANSWERS.read_text("utf-8").strip().split("\n----\n")
    with jupyterlab.open_page(shutil.which("chromium"), (700, 5000)) as page:
        theirs = in_jupyterlab(page, answers)
        rows = [
            f'<tr><td><img src="data:image/png;base64,{base64.b64encode(picture).decode()}">'
            f'<td width="450">{rendering.text_html(answer)}'
            for answer, (_, _, picture) in zip(answers, theirs, strict=True)
        ]
        page.goto("about:blank")
        page.set_viewport_size({"width": 1100, "height": 800})
        page.set_content(f"<style>{rendering.style()}</style><table border>{''.join(rows)}</table>")
        ours = [each.evaluate(SEEN, "math") for each in page.locator(".nb-text").all()]
        if sys.argv[1:]:
            page.screenshot(path=Path(sys.argv[1], "compared.png"), full_page=True)
    whole = 0
    for answer, (formulas, text, _), (drawn, our_text) in zip(answers, theirs, ours, strict=True):
        missing = [
            word for word in re.findall(r"\w+", text) if word in answer and word not in our_text
        ]
        whole += drawn >= formulas and not missing
        if drawn != formulas or missing:
            print(f"{answer!r}: {drawn} formulas for {formulas}; words missing: {missing}")
    print(f"{whole} of {len(answers)} answers keep every word and formula that JupyterLab shows")
    print(f"JupyterLab drew {sum(each[0] for each in theirs)} formulas")


if __name__ == "__main__":
    main()
