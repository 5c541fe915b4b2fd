"""The desk's web server. It listens on this computer alone, and every address holds its token."""

import asyncio
import json
import secrets
from collections.abc import Callable
from pathlib import Path
from typing import Any

from tornado import httpserver, netutil, web

from labkit.classroom import ClassroomError
from labkit.classroom.desk.actions import Desk, Refused
from labkit.classroom.desk.chores import reason
from labkit.classroom.files import digest
from labkit.grading.feedback import rendering
from labkit.grading.lab.labs import LabError

LOOPBACK = "127.0.0.1"
MAX_REQUEST_BYTES = 1_000_000
STATIC = Path(__file__).with_name("static")
# Not from `mimetypes`, which on Windows may call a script plain text.
TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
NOTHING = "default-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
# A second guard behind `rendering`: no script but ours can run, and nothing can be fetched.
DESK_POLICY = (
    f"{NOTHING}; script-src 'self'; connect-src 'self'; img-src data:; "
    "style-src 'self'; style-src-attr 'unsafe-inline'"
)
REPORT_POLICY = f"{NOTHING}; img-src data:; style-src 'unsafe-inline'"


class _Guarded(web.RequestHandler):
    """Answers only the desk's own page: other sites in the same browser can reach this port too."""

    def initialize(self, desk: Desk, token: str, port: int) -> None:
        self.desk, self._token = desk, token
        self._hosts = {f"{LOOPBACK}:{port}", f"localhost:{port}"}

    def set_default_headers(self) -> None:
        self.set_header("Content-Security-Policy", DESK_POLICY)
        self.set_header("X-Content-Type-Options", "nosniff")
        self.set_header("Referrer-Policy", "same-origin")
        self.set_header("Cache-Control", "no-store")

    def compute_etag(self) -> None:
        return None

    def prepare(self) -> None:
        request = self.request
        ours = f"http://{request.host}"
        origin = request.headers.get("Origin", ours if request.method == "GET" else "")
        token = request.path.removeprefix("/").partition("/")[0]
        known = secrets.compare_digest(token.encode(), self._token.encode())
        if not (known and request.host in self._hosts and origin == ours):
            raise web.HTTPError(403)

    def write_error(self, status_code: int, **details: Any) -> None:
        self.set_header("Content-Type", "text/plain; charset=utf-8")
        advice = " Open the whole address that `labkit mark` printed." * (status_code == 403)
        self.finish(f"{status_code}: {self._reason}.{advice}")


class _Page(_Guarded):
    """The desk's own files, and the two reports that it links to."""

    def get(self, name: str = "") -> None:
        name, folder = name or "index.html", self.desk.graded.folder
        if not self.request.path.count("/") > 1:
            return self.redirect(f"{self.request.path}/")
        if kept := self.desk.kept_file(name.removeprefix("file-")):
            self.set_header("Content-Type", "application/octet-stream")  # Saved, and never shown.
            self.set_header("Content-Disposition", "attachment")
            return self.write(kept.read_bytes())
        files = {path.name: path for path in STATIC.iterdir() if path.suffix in TYPES}
        reports = {"similar.html": folder / "similar.html"}
        if name.startswith("feedback-") and (page := self.desk.feedback_page(name[9:-5])):
            reports[name] = page
        if name in reports:
            self.set_header("Content-Security-Policy", REPORT_POLICY)
        if name == "notebook.css":
            self.write(rendering.style())
        elif (path := (files | reports).get(name)) and path.is_file():
            self.write(path.read_bytes())
        else:
            raise web.HTTPError(404)
        self.set_header("Content-Type", f"{TYPES[Path(name).suffix]}; charset=utf-8")


class _Action(_Guarded):
    """Does one of the desk's actions. A page tries again later unless the status is 400."""

    def post(self, name: str) -> None:
        try:
            reply = self.desk.act(name, json.loads(self.request.body))
        except (Refused, json.JSONDecodeError, UnicodeDecodeError) as error:
            self.set_status(400)
            reply = {"error": str(error)}
        except (LabError, OSError) as error:
            self.set_status(503)
            reply = {"error": reason(error)}
        self.write(reply)


def listen(desk: Desk, port: int | None = None) -> tuple[httpserver.HTTPServer, str]:
    """Begin to serve in the running event loop. Give the server and the desk's address."""
    # A class keeps its port, since a browser keeps unsaved marks and settings by port.
    usual = 20_000 + int(digest(str(desk.graded.folder.resolve())), 16) % 10_000
    try:
        sockets = netutil.bind_sockets(usual if port is None else port, LOOPBACK)
    except OSError as error:
        if port is not None:
            raise ClassroomError(f"Cannot use port {port}: {error.strerror}.") from None
        sockets = netutil.bind_sockets(0, LOOPBACK)
    token, port = secrets.token_hex(24), sockets[0].getsockname()[1]
    given = {"desk": desk, "token": token, "port": port}
    application = web.Application(
        [(r"/[^/]*/do/(\w+)", _Action, given), (r"/[^/]*/?(.*)", _Page, given)],
        log_function=lambda handler: None,  # A log of addresses would be a log of the token.
    )
    server = httpserver.HTTPServer(application, max_body_size=MAX_REQUEST_BYTES)
    server.add_sockets(sockets)
    return server, f"http://{LOOPBACK}:{port}/{token}/"


async def serve(desk: Desk, port: int | None, ready: Callable[[str], None]) -> None:
    """Serve until cancelled, as by Ctrl+C. `ready` is told the desk's address."""
    server, address = listen(desk, port)
    try:
        ready(address)
        await asyncio.Event().wait()
    finally:
        server.stop()
        await server.close_all_connections()
