"""Start a real Moodle 5.0 on this computer alone: python tools/local_moodle.py SOURCE FOLDER

SOURCE holds Moodle's source, and is only read. The site lives in FOLDER, so only the first start
spends a minute or two on installing it. It needs Linux, PHP 8.2 and PostgreSQL. On Debian:

    apt install postgresql php-cli php-pgsql php-xml php-mbstring php-curl php-zip php-gd php-intl

Other scripts use `running_moodle`. They set a course up with `Site.php`, and then act as a teacher
or a student would, through the pages and forms of `Site.visitor`.
"""

import argparse
import json
import os
import re
import secrets
import shutil
import signal
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urljoin

import requests
from bs4 import BeautifulSoup

LOOPBACK = "127.0.0.1"
PHP = ["php", "-d", "max_input_vars=5000", "-d", "memory_limit=1G"]
CONFIG = """<?php
$CFG = (object) json_decode(file_get_contents(__DIR__ . '/../config.json'), true);
require_once(__DIR__ . '/lib/setup.php');
"""
PRELUDE = """<?php
define('CLI_SCRIPT', true);
require('config.php');
require_once($CFG->libdir . '/testing/generator/lib.php');
\\core\\session\\manager::set_user(get_admin());
$make = new testing_data_generator();
$given = json_decode($argv[1]);
"""


@dataclass
class Site:
    """A running Moodle. Its code is in `folder`, and every account has the one `password`."""

    folder: Path
    address: str
    password: str

    def php(self, code: str, **given: Any) -> Any:
        """Run PHP inside Moodle as its administrator, and give what the code returns.

        The code finds the keywords in `$given`, and Moodle's maker of test data in `$make`.
        """
        body = f"(function () use ($make, $given) {{ global $CFG, $DB; {code} }})()"
        script = f"{PRELUDE}$result = {body}; echo PHP_EOL, json_encode($result);"
        said = run([*PHP, "--", json.dumps(given)], input=script, cwd=self.folder)
        return json.loads(said.splitlines()[-1])

    def course(self, people: list[dict[str, str]]) -> tuple[int, dict[str, int]]:
        """Make a course, and give its number and those of its people by user name.

        Each person has a `username` and a `role`, such as student or editingteacher, and may have
        any other field of Moodle's users. A user name that the site has already is used again.
        """
        course, users = self.php(
            """$course = $make->create_course(['shortname' => uniqid()]); $users = [];
            foreach ($given->people as $person) {
                $user = $DB->get_record('user', ['username' => $person->username])
                    ?: $make->create_user((array) $person + ['password' => $given->password]);
                $make->enrol_user($user->id, $course->id, $person->role);
                $users[$person->username] = (int) $user->id;
            }
            return [(int) $course->id, $users];""",
            people=people,
            password=self.password,
        )
        return course, users

    def visitor(self, username: str) -> "Visitor":
        """Log in."""
        visitor = Visitor(self.address)
        visitor.submit(visitor.page("login/index.php"), username=username, password=self.password)
        return visitor


class Visitor:
    """A browser without scripts. `key` is the session key that Moodle wants with each change."""

    def __init__(self, address: str) -> None:
        self.address, self.key, self._session = address, "", requests.Session()
        self._session.trust_env = False  # No proxy: nothing leaves this computer.

    def fetch(self, path: str, data: Any = None, **query: Any) -> requests.Response:
        """Get a path of the site, or post `data` to it."""
        url, method = urljoin(f"{self.address}/", path), "GET" if data is None else "POST"
        reply = self._session.request(method, url, params=query, data=data, timeout=300)
        if not reply.ok:
            problem = BeautifulSoup(reply.text, "html.parser").select_one(".errormessage")
            raise RuntimeError(f"{url}: {problem.text if problem else reply.status_code}")
        return reply

    def page(self, path: str, data: Any = None, **query: Any) -> BeautifulSoup:
        """Do as `fetch` does, and read the page."""
        text = self.fetch(path, data, **query).text
        self.key = next(iter(re.findall(r'"sesskey":"(\w+)"', text)), self.key)
        return BeautifulSoup(text, "html.parser")

    def submit(self, page: BeautifulSoup, **typed: Any) -> BeautifulSoup:
        """Send the page's last form that has the `typed` fields, by its first button."""
        forms = page.select("#region-main form[method=post]")
        form = [each for each in forms if all(each.select(f"[name={n!r}]") for n in typed)][-1]
        fields = {}
        for box in form.select("input[name], textarea[name], select[name]"):
            if box.name == "select":
                box = box.select_one("option[selected]") or box.select_one("option") or box
                name = (box.find_parent("select") or box)["name"]
            else:
                name = box["name"]
            unticked = box.get("type") in ("checkbox", "radio") and not box.has_attr("checked")
            if not unticked and box.get("type") not in ("submit", "button"):
                fields[name] = box.get("value", box.text)
        for button in form.select("[type=submit][name]")[:1]:
            fields[button["name"]] = button.get("value", "")
        return self.page(str(form["action"]), fields | typed)

    def attach(self, page: BeautifulSoup, field: str, path: Path) -> str:
        """Put a file into a form's file picker, and give the value to `submit` for that field."""
        draft = str(page.select(f'input[name="{field}"]')[0]["value"])
        uploads = re.findall(r'"id":"?(\d+)"?,"name":"[^"]*","type":"upload"', str(page))
        reply = self._session.post(
            f"{self.address}/repository/repository_ajax.php?action=upload",
            {"sesskey": self.key, "repo_id": uploads[0], "itemid": draft, "overwrite": 1},
            files={"repo_upload_file": (path.name, path.read_bytes())},
            timeout=300,
        ).json()
        if "error" in reply:
            raise RuntimeError(f"Moodle did not take {path}: {reply['error']}")
        return draft


@contextmanager
def running_moodle(source: Path, folder: Path) -> Iterator[Site]:
    """Start the site in `folder`, installing it if it is not there. Stop it afterwards."""
    folder = folder.resolve()
    code, secret = folder / "moodle", folder / "password"
    if not (source / "mod/assign/version.php").is_file():
        raise SystemExit(f"{source} does not hold the source of Moodle 5.0.")
    if not code.exists():
        shutil.copytree(source, code, ignore=shutil.ignore_patterns(".git"))
        secret.touch(0o600)
        secret.write_text(f"Aa-{secrets.token_hex(12)}1", encoding="ascii")
    site = Site(code, f"http://{LOOPBACK}:{_free_port()}", secret.read_text(encoding="ascii"))
    with ExitStack() as running:
        _configure(site, running.enter_context(_database(folder / "database", site.password)))
        if not (folder / "installed").exists():
            install = ["admin/cli/install_database.php", "--agree-license", "--shortname=trial"]
            admin = [f"--adminpass={site.password}", "--adminemail=admin@example.org"]
            run([*PHP, *install, *admin], cwd=code)
            (folder / "installed").touch()
        host = site.address.removeprefix("http://")
        server = [*PHP, "-d", "opcache.enable_cli=1", "-S", host, "-t", str(code)]
        running.enter_context(_serving(server, int(host.split(":")[1]), folder / "php.log"))
        yield site


def _configure(site: Site, database_port: int) -> None:
    data = site.folder.with_name("data")
    for cache in ("cache", "localcache", "muc"):  # They hold the last start's address.
        shutil.rmtree(data / cache, ignore_errors=True)
    data.mkdir(exist_ok=True)
    settings = {
        **{"dbtype": "pgsql", "dblibrary": "native", "dbhost": LOOPBACK, "dbname": "postgres"},
        **{"dbuser": "moodle", "dbpass": site.password, "prefix": "mdl_"},
        **{"dboptions": {"dbport": database_port}, "wwwroot": site.address, "dataroot": str(data)},
        **{"timezone": "UTC", "noemailever": True, "disableupdatenotifications": True},
    }
    # Beside the code, not in it, where it would be served.
    site.folder.with_name("config.json").write_text(json.dumps(settings), encoding="utf-8")
    (site.folder / "config.php").write_text(CONFIG, encoding="ascii")


@contextmanager
def _database(folder: Path, password: str) -> Iterator[int]:
    programs = max(Path("/usr/lib/postgresql").glob("*/bin"), default=Path())
    user = "postgres" if os.geteuid() == 0 else None  # It refuses to run as root.
    if not folder.exists():
        folder.mkdir(0o700)
        given = folder.with_name("first-password")
        given.touch(0o600)
        given.write_text(password, encoding="ascii")
        for path in (folder, given) if user else ():
            shutil.chown(path, "postgres")
        create = [str(programs / "initdb"), "--username=moodle", "--auth=scram-sha-256", "-EUTF8"]
        run([*create, f"--pwfile={given}", "--no-locale", str(folder)], user=user, cwd=folder)
        given.unlink()
    port = _free_port()
    command = [str(programs / "postgres"), "-D", str(folder), "-F", "-k", "", "-h", LOOPBACK]
    with _serving([*command, "-p", str(port)], port, folder.with_suffix(".log"), user):
        ready = [str(programs / "pg_isready"), "-q", "-h", LOOPBACK, "-p", str(port)]
        while subprocess.run(ready, check=False).returncode == 1:  # It is still starting.
            time.sleep(0.1)
        yield port


@contextmanager
def _serving(command: list[str], port: int, log: Path, user: str | None = None) -> Iterator[None]:
    with (
        log.open("ab") as file,
        subprocess.Popen(command, stdout=file, stderr=file, user=user, cwd=log.parent) as server,
    ):
        try:
            while not _listens(port):
                if server.poll() is not None:
                    raise RuntimeError(f"{command[0]} did not start. See {log}.")
                time.sleep(0.1)
            yield
        finally:
            server.terminate()


def _listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((LOOPBACK, port)) == 0


def _free_port() -> int:
    with socket.create_server((LOOPBACK, 0)) as listener:
        return listener.getsockname()[1]


def run(command: list[str], **options: Any) -> str:
    """Run a command and give what it printed. If it fails, say that instead."""
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False, **options)
    if done.returncode:
        raise RuntimeError(f"{command[0]} failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
    return done.stdout


def main() -> None:
    """Run a site to look at in a browser, until Ctrl+C."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("source", type=Path)
    parser.add_argument("folder", type=Path)
    options = parser.parse_args()
    with running_moodle(options.source, options.folder) as site, suppress(KeyboardInterrupt):
        print(f"Moodle is at {site.address}. Log in as admin, with {site.password}", flush=True)
        signal.pause()


if __name__ == "__main__":
    main()
