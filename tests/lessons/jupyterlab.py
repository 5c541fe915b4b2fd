"""Drive a real JupyterLab in a browser, for the browser tests and the explorer benchmark."""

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

import psutil
from playwright.sync_api import Page, sync_playwright

from labkit import progress

PATIENCE = 120  # seconds; only a broken run waits this long
NOTEBOOK = "jupyterapp.shell.currentWidget"
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
OFFLINE.append("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost")
PLAIN_JUPYTERLAB = ("jupyterlab", "--allow-root")


@dataclass
class JupyterLab:
    page: Page
    url: str
    token: str

    def open(self, name=None):
        """Open a notebook, or else whatever the server opens by itself."""
        place = f"lab/tree/{name}?reset&" if name else "?"
        self.page.goto(f"{self.url}{place}token={self.token}")
        self.wait_until_idle()
        if self.page.evaluate("!jupyterapp.shell.leftCollapsed"):
            self.command("application:toggle-left-area")

    def wait_until_idle(self, name=""):
        self.page.wait_for_function(
            f"name => window.jupyterapp && {NOTEBOOK}?.context?.path.endsWith(name)"
            f" && {NOTEBOOK}.sessionContext?.session?.kernel?.status === 'idle'",
            arg=name,
        )

    def command(self, name):
        self.page.evaluate("async name => { await jupyterapp.commands.execute(name) }", name)

    def run_all(self):
        self.command("notebook:run-all-cells")

    def run_cell(self, index):
        self.page.evaluate(f"{NOTEBOOK}.content.deselectAll()")
        self.page.evaluate(f"{NOTEBOOK}.content.activeCellIndex = {index}")
        self.command("notebook:run-cell")

    def sources(self):
        return self.page.evaluate(f"{NOTEBOOK}.model.sharedModel.cells.map(c => c.getSource())")

    def cell(self, index):
        cell = self.page.locator(".jp-Notebook .jp-Cell").nth(index)
        cell.scroll_into_view_if_needed()
        return cell


@contextmanager
def open_page(program, size=(1200, 900)):
    """Open a page in the installed Chromium or Firefox, whichever `program` is."""
    with sync_playwright() as playwright:
        if "firefox" in Path(program).name:  # this channel drives a stock Firefox, through BiDi
            browser = playwright.firefox.launch(channel="moz-firefox", executable_path=program)
        else:
            browser = playwright.chromium.launch(executable_path=program, args=OFFLINE)
        page = browser.new_page(viewport={"width": size[0], "height": size[1]})
        page.set_default_timeout(PATIENCE * 1000)
        yield page


@contextmanager
def serve(folder, page, home, module=PLAIN_JUPYTERLAB):
    """Serve `folder` on the loopback address, with all of Jupyter's own files in `home`."""
    token = secrets.token_hex()
    configure(home / "config", plain=module == PLAIN_JUPYTERLAB)
    with TemporaryDirectory() as runtime:
        environment = os.environ | directories(home) | {progress.SWITCH: "on"}
        environment |= {"JUPYTER_RUNTIME_DIR": runtime, "JUPYTER_TOKEN": token}
        command = [sys.executable, "-m", *module, "--no-browser", "--port=0"]
        with (home / "log").open("wb") as log:
            started = subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
        try:
            server = wait_for_server(started, Path(runtime), home / "log")
            yield JupyterLab(page, server["url"], token)
        finally:
            if started.poll() is None:
                for process in psutil.Process(started.pid).children(recursive=True):
                    process.kill()
            started.kill()
            started.wait()


def directories(home):
    names = "CONFIG", "DATA"
    return {f"JUPYTER_{name}_DIR": str(home / name.lower()) for name in names}


def configure(folder, plain):
    app = {"expose_app_in_browser": True, "extension_manager": "readonly", "news_url": None}
    app["check_for_updates_class"] = "jupyterlab.NeverCheckForUpdate"
    files = {"jupyter_server_config.json": {"LabApp": app, "ServerApp": {"ip": "127.0.0.1"}}}
    if plain:  # under `labkit start`, the page is just as a learner gets it
        setting = "lab/user-settings/@jupyterlab/{}.jupyterlab-settings".format
        files[setting("apputils-extension/notification")] = {"fetchNews": "false"}
        files[setting("notebook-extension/tracker")] = {"windowingMode": "none"}  # draw every cell
    for name, values in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(json.dumps(values), encoding="utf-8")


def wait_for_server(started, runtime, log):
    deadline = time.monotonic() + PATIENCE
    while started.poll() is None and time.monotonic() < deadline:
        # The server writes this page once it listens, just after the file with its address.
        if any(runtime.glob("jpserver-*-open.html")):
            (info,) = runtime.glob("jpserver-*.json")
            return json.loads(info.read_text(encoding="utf-8"))
        time.sleep(0.1)
    raise RuntimeError("JupyterLab did not start:\n" + log.read_text(encoding="utf-8"))
