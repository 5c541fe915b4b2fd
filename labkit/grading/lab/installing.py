"""A first cell that installs the course where it is absent, as it is on Colab."""

import json
import re
from importlib import metadata
from urllib.parse import quote, unquote, urlsplit

from labkit.grading.lab.labs import LabError
from labkit.grading.lab.notebooks import Notebook

# `NAME @ ADDRESS` lets pip take that one file, and never look the name up on PyPI. No shell is
# involved, so no sign in the address means anything else.
_CELL = """\
# Run this cell first. It installs the course if it is not here yet, which takes a minute.
import importlib.metadata, site, subprocess, sys

if not any(importlib.metadata.distributions(name="ga-labkit")):
    _course = {requirement}
    _pip = subprocess.run([sys.executable, "-m", "pip", "install", _course], capture_output=True)
    if _pip.returncode:
        raise RuntimeError("The install failed:\\n" + _pip.stderr.decode(errors="replace"))
    if site.ENABLE_USER_SITE:  # on a hub, pip may have made a new folder of your own
        site.addsitedir(site.getusersitepackages())
    importlib.invalidate_caches()
    print("The course is installed.")"""


def wheel_name() -> str:
    """Name the wheel of this version of the course."""
    return f"ga_labkit-{metadata.version('ga-labkit')}-py3-none-any.whl"


def checked_address(address: str) -> str:
    """Refuse an address from which pip could not install this version of the course."""
    try:
        parts = urlsplit(address.strip())
    except ValueError:
        parts = urlsplit("")
    if parts.scheme not in ("https", "http", "file"):
        raise LabError(f"--install-from needs an address that starts https://, not {address!r}.")
    if unquote(parts.path).rpartition("/")[2] != wheel_name():
        raise LabError(
            f"--install-from needs the address of the file itself, which ends in /{wheel_name()}. "
            "A sharing link, or a page about the file, will not do."
        )
    if parts.hostname == "github.com" and parts.path.split("/")[3:4] == ["blob"]:
        raise LabError("That is GitHub's page about the file. Change /blob/ to /raw/ in it.")
    return quote(address.strip(), safe="%/:=&?~#+!$,;'@()*[]")


def with_install_cell(notebook: Notebook, address: str | None) -> Notebook:
    """Put the cell above all others, if there is an address and the notebook needs the course."""
    code = (cell["source"] for cell in notebook["cells"] if cell["cell_type"] == "code")
    if not address or not any("labkit" in source for source in code):
        return notebook
    source = _CELL.format(requirement=json.dumps(f"ga-labkit @ {address}"))
    cell = {"cell_type": "code", "id": "install", "source": source, "execution_count": None}
    return notebook | {"cells": [{**cell, "metadata": {}, "outputs": []}, *notebook["cells"]]}


def address_in(notebook: Notebook) -> str | None:
    """Read the address in a notebook's install cell, if it has one."""
    found = (re.search(r'"ga-labkit @ ([^"\s]+)"', cell["source"]) for cell in notebook["cells"])
    return next((match[1] for match in found if match), None)
