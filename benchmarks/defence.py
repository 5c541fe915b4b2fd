"""What `labkit defence` costs beside `labkit grade`, and whether each sheet fits one page.

    python benchmarks/defence.py [LAB ...] [--students N] [--keep FOLDER]

A class hands in the reference solution and the other right solutions of tests/labs/specimens. Every
second student also has one of its mistakes. The lab `small` is the one that is quickest to
grade, from benchmarks/grading.py. Linux only; the pages are counted if Chromium is there.
"""

import argparse
import ctypes
import random
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import grading

from labkit.grading.lab.labs import load_lab


def hand_in(name: str, solved: dict) -> dict:
    from labs import harness

    if name == "small":
        return {grading.moodle_path(at): grading.plus(n) for at, n in enumerate(solved.values(), 1)}
    specimens, lot = harness.specimens(name), random.Random(1)
    styles, files = ["", *specimens.CORRECT.values()], {}
    for number, notebook in enumerate(solved.values(), 1):
        mistake = harness.source_of(load_lab(name), lot.choice(specimens.MISTAKES))
        added = [lot.choice(styles), mistake * (number % 2)]
        files[grading.moodle_path(number)] = grading.plus(notebook, *added)
    return files


def pages(html: Path) -> int | None:
    if not (chromium := shutil.which("chromium")):
        return None
    pdf = html.with_suffix(".pdf")
    options = ["--headless", "--no-sandbox", "--no-pdf-header-footer", f"--print-to-pdf={pdf}"]
    subprocess.run([chromium, *options, html.as_uri()], capture_output=True, check=True)
    return len(re.findall(rb"/Type /Page\b", pdf.read_bytes()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("labs", nargs="*", default=["diophantine"])
    parser.add_argument("--students", type=int, default=30)
    parser.add_argument("--keep", type=Path, help="a new folder in which to leave all the files")
    options = parser.parse_args()
    ctypes.CDLL(None).prctl(grading.PR_SET_CHILD_SUBREAPER, *map(ctypes.c_ulong, (1, 0, 0, 0)))
    print("lab          sheets  pages  traced  with a change  grade CPU s  defence CPU s  share")
    with tempfile.TemporaryDirectory() as scratch:
        for name in options.labs:
            folder = Path(options.keep or scratch, name).resolve()
            lab = grading.examples.write_small_lab(folder / name) if name == "small" else name
            files = hand_in(name, grading.release(folder, lab, options.students))
            graded = grading.grade(folder, files).cpu
            made = grading.run([*grading.LABKIT, "defence", "lab1-results"], folder).cpu
            sheets = folder / "lab1-results/defence.html"
            text = sheets.read_text("utf-8")
            counts = [text.count(words) for words in ("<article", "work through it", "Change line")]
            print(
                f"{name:13}{counts[0]:6}{pages(sheets)!s:>7}{counts[1]:8}{counts[2]:15}"
                f"{graded:13.1f}{made:15.1f}{made / graded:7.0%}",
                flush=True,
            )


if __name__ == "__main__":
    main()
