"""Colab's own kernel class and widget manager, joined by a stand-in for its page."""

import time
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import KernelManager
from playwright.sync_api import Page, Route

#: What Colab's own package imports, beside those in .ci/colab-packages.txt.
ALSO_ON_COLAB = ("google-auth", "httplib2", "portpicker", "requests")


class Colab:
    """Runs cells, and carries messages between the kernel and the page."""

    def __init__(self, page: Page, client: Any) -> None:
        self.page, self.client = page, client
        self.notebook: dict[str, Any] = {}

    def run(self, notebook: dict[str, Any], cells: int | None = None) -> None:
        self.notebook = notebook
        for cell in [cell for cell in notebook["cells"] if cell["cell_type"] == "code"][:cells]:
            self._until_idle(self.client.execute(cell["source"], allow_stdin=True))

    def relay(self, seconds: float) -> None:
        """Pass on whatever the widgets send during this time."""
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            for content in self.page.evaluate("outbox.splice(0)"):
                message = self.client.session.msg("comm_msg", content)
                self.client.shell_channel.send(message)
                self._until_idle(message["header"]["msg_id"])
            time.sleep(0.05)

    def _until_idle(self, request: str) -> None:
        while True:
            message = self.client.get_iopub_msg(timeout=600)
            kind, content = message["msg_type"], message["content"]
            if kind == "error":
                raise RuntimeError("\n".join(content["traceback"]))
            if kind == "colab_request":
                self._answer(message["metadata"])
            elif content.get("execution_state") == "idle":
                if message["parent_header"].get("msg_id") == request:
                    return
            else:
                buffers = [b64encode(buffer).decode() for buffer in message["buffers"]]
                self.page.evaluate("parts => receive(...parts)", [kind, content, buffers])

    def _answer(self, request: dict[str, Any]) -> None:
        if request["colab_request_type"] == "get_ipynb":
            reply = {"type": "colab_reply", "colab_msg_id": request["colab_msg_id"]}
            self.client.input(reply | {"data": {"ipynb": self.notebook}})


@contextmanager
def colab(
    page: Page, python: Path, variables: dict[str, str], manager: Path, folder: Path
) -> Iterator[Colab]:
    """Start the kernel in `folder`. All that the page would fetch comes from local files."""

    def serve(route: Route) -> None:
        url, headers = route.request.url, {"Access-Control-Allow-Origin": "*"}
        if url.endswith("manager.min.js"):
            route.fulfill(path=manager, headers=headers)
        elif "/anywidget@" in url:
            (script,) = python.parents[1].glob("lib/*/*/anywidget/nbextension/index.js")
            route.fulfill(path=script, headers=headers)
        else:
            route.abort()

    page.route(lambda url: url.startswith("http"), serve)
    page.goto(Path(__file__).with_name("colab.html").as_uri())
    kernel = KernelManager()
    options = ["--IPKernelApp.kernel_class=google.colab._kernel.Kernel", "--ext=google.colab"]
    command = [str(python), "-m", "ipykernel_launcher", "-f", "{connection_file}", *options]
    kernel._kernel_spec = KernelSpec(argv=command)
    kernel.start_kernel(cwd=str(folder), env=variables)
    client = kernel.client()
    try:
        client.start_channels()
        client.wait_for_ready(120)
        yield Colab(page, client)
    finally:
        client.stop_channels()
        kernel.shutdown_kernel(now=True)
        page.unroute_all()
