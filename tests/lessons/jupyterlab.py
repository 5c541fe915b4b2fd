"""Drive a real JupyterLab in Chromium, for the browser tests and the explorer benchmark."""

import json
import os
import secrets
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Page, sync_playwright

PATIENCE = 120  # seconds; only a broken run waits this long
NOTEBOOK = "jupyterapp.shell.currentWidget"


@dataclass
class JupyterLab:
    page: Page
    url: str
    token: str

    def open(self, name):
        self.page.goto(f"{self.url}lab/tree/{name}?reset&token={self.token}")
        self.page.wait_for_function(
            f"window.jupyterapp && {NOTEBOOK}?.sessionContext?.session?.kernel?.status === 'idle'"
        )
        if self.page.evaluate("!jupyterapp.shell.leftCollapsed"):
            self.command("application:toggle-left-area")

    def command(self, name):
        self.page.evaluate("async name => { await jupyterapp.commands.execute(name) }", name)

    def run_all(self):
        self.command("notebook:run-all-cells")

    def run_cell(self, index):
        self.page.evaluate(f"{NOTEBOOK}.content.deselectAll()")
        self.page.evaluate(f"{NOTEBOOK}.content.activeCellIndex = {index}")
        self.command("notebook:run-cell")

    def cell(self, index):
        cell = self.page.locator(".jp-Notebook .jp-Cell").nth(index)
        cell.scroll_into_view_if_needed()
        return cell


@contextmanager
def open_jupyterlab(folder, chromium, dark=False, size=(1200, 900)):
    """Serve `folder` on the loopback address, untouched by the user's own Jupyter settings."""
    token = secrets.token_hex()
    with TemporaryDirectory() as scratch:
        home = Path(scratch)
        write_settings(home / "config/lab/user-settings/@jupyterlab", dark)
        environment = os.environ | {
            "JUPYTER_CONFIG_DIR": str(home / "config"),
            "JUPYTER_DATA_DIR": str(home / "data"),
            "JUPYTER_RUNTIME_DIR": str(home / "runtime"),
            "JUPYTER_TOKEN": token,
        }
        options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--expose-app-in-browser"]
        options += ["--ServerApp.port=0", "--LabApp.extension_manager=readonly"]
        command = [sys.executable, "-m", "jupyterlab", *options]
        with (home / "log").open("wb") as log:
            server = subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
        try:
            url = wait_for_address(server, home)
            with sync_playwright() as playwright:
                browser = playwright.chromium.launch(executable_path=chromium)
                page = browser.new_page(viewport={"width": size[0], "height": size[1]})
                page.set_default_timeout(PATIENCE * 1000)
                yield JupyterLab(page, url, token)
        finally:
            server.terminate()
            server.wait(PATIENCE)


def write_settings(folder, dark):
    settings = {
        "apputils-extension/themes": {"theme": f"JupyterLab {'Dark' if dark else 'Light'}"},
        "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
        "notebook-extension/tracker": {"windowingMode": "none"},  # every cell is in the page
    }
    for name, values in settings.items():
        path = folder / f"{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values), encoding="utf-8")


def wait_for_address(server, home):
    deadline = time.monotonic() + PATIENCE
    while server.poll() is None and time.monotonic() < deadline:
        # The server writes this page once it listens, just after the file with its address.
        if any(home.glob("runtime/jpserver-*-open.html")):
            (info,) = home.glob("runtime/jpserver-*.json")
            return json.loads(info.read_text(encoding="utf-8"))["url"]
        time.sleep(0.1)
    raise RuntimeError("JupyterLab did not start:\n" + (home / "log").read_text(encoding="utf-8"))
