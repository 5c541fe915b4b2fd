"""Record the functions in the labs' checks as published. Run it for each release.

`python tools/record_published.py [FOLDER]` reads `assignments/`, or that folder of labs.
"""

import sys
import textwrap
from pathlib import Path

from labkit import material
from labkit.grading.lab.published import RECORD, fingerprints

if __name__ == "__main__":
    labs = Path(sys.argv[1]) if sys.argv[1:] else material.labs_folder()
    known = {*RECORD.read_text(encoding="ascii").split(), *fingerprints(labs)}
    RECORD.write_text(textwrap.fill(" ".join(sorted(known)), 100) + "\n", encoding="ascii")
