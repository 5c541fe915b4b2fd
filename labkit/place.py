"""Where the notebook is open: what its menus are called, where its text is, which buttons work.

No other module asks an editor about itself. An instruction on screen takes its words from `here()`:

>>> f"It may never end. To stop it, {COLAB.interrupt}."
'It may never end. To stop it, choose Runtime ▸ Interrupt execution.'
"""

import json
import os
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any

COLAB_PATIENCE = 30  # seconds for the browser to send a notebook, with its pictures
_CHOICE = (
    "<style>.jp-NotebookPanel .labkit-otherwise {display: none}"
    " .jp-NotebookPanel .labkit-button {display: inline-block !important}</style>"
)
# JupyterLab sends a command to the document that last had the focus, so both scripts follow that.
_ON_RETURN = """<img hidden alt="" src="data:," onerror="
const button = this.previousSibling;
let away = false;
window.addEventListener('blur', () => (away = true));
window.addEventListener('focusin', ({ target }) => {
  const panel = target.closest('.jp-MainAreaWidget');
  if (panel?.contains(button) && away) button.click();
  if (panel) away = !panel.contains(button);
})">"""
_COMMANDS = """
const notebook = this.closest('.jp-Notebook');
const pause = (time = 15) => new Promise((go) => setTimeout(go, time));
let inFront = true;
window.addEventListener('focusin', ({ target }) => {
  inFront = target.closest('.jp-MainAreaWidget')?.contains(notebook) ?? inFront;
});
const command = async (name) => {
  while (!inFront) await pause(200);
  const link = document.createElement('i');
  link.dataset.commandlinkerCommand = name;
  (this.isConnected ? this.parentNode : notebook).appendChild(link).click();
  link.remove();
};
"""


@dataclass(frozen=True)
class Place:
    """An editor of notebooks. Each instruction is a clause that can follow "To do that, "."""

    name: str
    run_above: str
    interrupt: str
    restart_and_run: str
    save: str = "press Ctrl+S, or Cmd+S on a Mac"
    hand_in: str = "hand the file in"
    keeps_files: bool = True  # whether notebooks are files in a folder that is there tomorrow


JUPYTERLAB = Place(  # and Notebook 7, which is made of the same parts, on a hub or not
    "JupyterLab",
    run_above="choose Run ▸ Run All Above Selected Cell",
    interrupt="choose Kernel ▸ Interrupt Kernel",
    restart_and_run="choose Kernel ▸ Restart Kernel and Run All Cells",
)
COLAB = Place(
    "Colab",
    run_above="choose Runtime ▸ Run before",
    interrupt="choose Runtime ▸ Interrupt execution",
    restart_and_run="choose Runtime ▸ Restart session and run all",
    hand_in="choose File ▸ Download ▸ Download .ipynb, and hand that file in",
    keeps_files=False,
)
VS_CODE = Place(
    "VS Code",
    run_above="press Execute Above Cells, in the cell's toolbar",
    interrupt="press Interrupt, above the notebook",
    restart_and_run="press Restart and then Run All, above the notebook",
)
ELSEWHERE = Place(
    "your editor",
    run_above="run the cells above, from the top",
    interrupt="press the stop button",
    restart_and_run="restart the kernel and run all the cells",
)


def here() -> Place:
    """Tell where the cell that is running was started."""
    if "__vsc_ipynb_file__" in _names():  # first, because VS Code can use a kernel of Colab's
        return VS_CODE
    if type(_shell()).__module__.startswith("google.colab"):
        return COLAB
    return JUPYTERLAB if "deletedCells" in _request().get("metadata", {}) else ELSEWHERE


def has_kernel() -> bool:
    """Tell a notebook from a script, a terminal and the plain IPython shell that grading uses."""
    return hasattr(_shell(), "kernel")


def running_cell() -> tuple[str, str] | None:
    """Identify the cell that is running, and this run of it, if the editor says."""
    request = _request()
    about = request.get("metadata", {})
    cell = about.get("cellId") or about.get("colab", {}).get("cell_id")
    return (cell, request["header"]["msg_id"]) if cell else None


def after_this_cell(action: Callable[[], None]) -> None:
    """Do something once, when the running cell or widget has ended and shown its result."""
    events = _shell().events

    def once() -> None:
        events.unregister("post_execute", once)
        action()

    events.register("post_execute", once)


def notebook_file(names: dict[str, Any] | None = None) -> Path | None:
    """Find the file that the editor says it has open. `names` are the notebook's variables.

    Jupyter says so only when the kernel starts, so a file that was renamed since is not found.
    """
    if not here().keeps_files:
        return None
    names = _names() if names is None else names
    said = names.get("__vsc_ipynb_file__") or names.get("__session__")
    path = Path(said or os.environ.get("JPY_SESSION_NAME", ""))
    # Some servers give the path from their own folder, and the kernel starts in the notebook's.
    return next((file.resolve() for file in (path, Path(path.name)) if file.is_file()), None)


def notebook_without_file() -> bytes | None:
    """Ask Colab for the notebook as a download would hold it. None if it does not answer."""
    try:
        ask = sys.modules["google.colab._message"].blocking_request
        return json.dumps(ask("get_ipynb", timeout_sec=COLAB_PATIENCE)["ipynb"]).encode()
    except Exception:  # Colab does not promise this request, nor how it fails
        return None


def button(text: str, otherwise: str, script: str, on_return: bool = False) -> str:
    """Write a button for JupyterLab, and the words (in HTML) that stand for it everywhere else.

    A stored output cannot know where it will be opened, so a style chooses between the two.
    JupyterLab drops the styles of a notebook that it does not trust, which leaves the words.
    `script` is JavaScript that can use the names of `_COMMANDS`. With `on_return`, the button
    also presses itself whenever the reader comes back to its notebook from another tab.
    """
    code = re.sub(r"^\s*(//.*\s*)*", "", _COMMANDS + script, flags=re.M)  # it is stored many times
    return (
        f'{_CHOICE}<span class="labkit-otherwise">{otherwise}</span>'
        '<button class="labkit-button" style="display: none; font: inherit; cursor: pointer" '
        f'onclick="(async () => {{{escape(code)}}})()">{text}</button>{_ON_RETURN * on_return}'
    )


def _shell() -> Any:
    ipython = sys.modules.get("IPython")  # slow to import, and a notebook has it already
    return ipython.get_ipython() if ipython else None


def _names() -> dict[str, Any]:
    return getattr(_shell(), "user_ns", {})


def _request() -> dict[str, Any]:
    return getattr(_shell(), "parent_header", None) or {}
