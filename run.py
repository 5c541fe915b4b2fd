"""Install the course into .venv, then open it or test it. Needs only Python and pip.

python run.py start [FOLDER]    open JupyterLab
python run.py test              run the tests and every lesson (in the project's folder)
python run.py check FILE        any other word is a `labkit` command too
"""

# This file installs what lies beside it: the project's source, or the wheel of a students' kit.
from __future__ import annotations

import ast
import hashlib
import json
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
CHECKOUT = (ROOT / "pyproject.toml").exists()
SOURCES = ("pyproject.toml", "hatch_build.py", "labkit/**/*", "notebooks/*", "assignments/**/*")
# Windows allows a path 259 characters, and the deepest installed file adds about 160 to ours.
LONGEST_FOLDER = 80
# uv installs several times faster than pip, but does not read pip's settings. So we pass them on:
# uv's variable for each, and what uv puts between the items of a list.
FOR_UV = {
    "index-url": ("UV_DEFAULT_INDEX", " "),
    "extra-index-url": ("UV_EXTRA_INDEX_URL", " "),
    "find-links": ("UV_FIND_LINKS", ","),
    "trusted-host": ("UV_INSECURE_HOST", " "),
    "constraint": ("UV_CONSTRAINT", " "),
    "proxy": ("HTTPS_PROXY HTTP_PROXY", " "),
    "cert": ("SSL_CERT_FILE", None),
    "client-cert": ("SSL_CLIENT_CERT", None),
}
NOT_FOR_UV = (  # these do not change what is installed, or from where
    *("timeout", "default-timeout", "retries", "cache-dir", "no-cache-dir", "progress-bar"),
    *("disable-pip-version-check", "root-user-action", "break-system-packages", "config-file"),
)


def environment_folder() -> Path:
    """Choose `.venv`, or a short path in the home folder where Windows could not fill `.venv`."""
    if os.name == "nt" and len(str(ROOT)) > LONGEST_FOLDER:
        return Path.home() / ".ga-labkit" / hashlib.sha256(os.fsencode(ROOT)).hexdigest()[:8]
    return ROOT / ".venv"


VENV = environment_folder()
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
RECORD = VENV / "installed.json"


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)  # unlike stdout, it takes any folder's name


def kit_wheel() -> Path:
    wheels = sorted(ROOT.glob("ga_labkit-*.whl"))
    if not wheels:
        sys.exit(
            f"The course is not in {ROOT}. Unpack the whole archive, and use the run.py there."
        )
    if len(wheels) > 1:
        names = " and ".join(wheel.name for wheel in wheels)
        sys.exit(f"{names} are both in {ROOT}. Keep the newest, and delete the rest.")
    return wheels[0]


def fingerprint(editable: bool) -> str:
    """Digest the files whose change calls for a new installation."""
    patterns = ("pyproject.toml",) if editable else SOURCES
    paths = [path for each in patterns for path in ROOT.glob(each)] if CHECKOUT else [kit_wheel()]
    digest = hashlib.sha256()
    for path in sorted(paths):
        name = path.relative_to(ROOT)
        if path.is_file() and not any(
            part[0] == "." or part == "__pycache__" for part in name.parts
        ):
            digest.update(os.fsencode(name) + path.read_bytes())
    return digest.hexdigest()


def can_run(code: str) -> bool:
    """Try the environment's Python. It may be from another system, or have been uninstalled."""
    try:
        return subprocess.run([PYTHON, "-c", code], capture_output=True).returncode == 0
    except OSError:
        return False


def last_installation() -> dict:
    try:
        return json.loads(RECORD.read_bytes())
    except (OSError, ValueError):
        return {}


def pip_install(*arguments: str) -> None:
    quiet = [] if sys.stdout.isatty() else ["--quiet"]  # a person wants to see it move
    command = [str(PYTHON), "-m", "pip", "install", "--disable-pip-version-check", *quiet]
    subprocess.run([*command, "--no-compile", *arguments], cwd=ROOT, check=True)


def settings_for_uv(python: Path | str = PYTHON) -> dict[str, str] | None:
    """Spell pip's settings as uv's variables, or give None if pip has one that uv would miss."""
    command = [str(python), "-X", "utf8", "-m", "pip", "config", "list"]
    listed = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout
    settings = {"UV_INDEX_STRATEGY": "unsafe-best-match"}  # the newest in any index, as with pip
    for section in "global.", "install.", ":env:.":  # each overrides those before it
        for line in listed.splitlines():
            name, _, value = line.removeprefix(section).partition("=")
            if not line.startswith(section) or name in NOT_FOR_UV:
                continue
            if name not in FOR_UV:
                return None
            (variables, joint), text = FOR_UV[name], ast.literal_eval(value)
            settings |= dict.fromkeys(
                variables.split(), joint.join(text.split()) if joint else text
            )
    return settings


def uv_install(*arguments: str) -> bool:
    """Install the quick way, and tell whether that worked."""
    try:
        if (settings := settings_for_uv()) is None:
            return False
        if not can_run("import uv"):
            pip_install("--only-binary=:all:", "uv")
        command = [str(PYTHON), "-m", "uv", "pip", "install", "--python", str(PYTHON)]
        # A cache would double the space, and OneDrive refuses links to one.
        command += ["--no-config", "--no-cache", "--link-mode=copy"]
        command += ["--reinstall-package=ga-labkit", *["--quiet"] * (not sys.stdout.isatty())]
        subprocess.run([*command, *arguments], cwd=ROOT, env=os.environ | settings, check=True)
    except subprocess.CalledProcessError:
        say("The quick way to install did not work here. Trying with pip.")
        return False
    return True


def install_package(editable: bool) -> None:
    """Students get a copy: the .pth file of an editable install fails on too many machines."""
    course = ["." if CHECKOUT else kit_wheel().name]
    course = ["--editable", ".[test,lint,cluster]"] if editable else course
    if not uv_install(*course):
        if not CHECKOUT:  # the wheel may have changed, and its version not
            pip_install("--force-reinstall", "--no-deps", *course)
        pip_install(*course)
    if editable:
        # It is written in UTF-8, which Python 3.11 on Windows misreads. ASCII is always safe.
        for link in VENV.rglob("*ga_labkit.pth"):
            link.write_text(f"import sys; sys.path.append({str(ROOT)!a})\n", encoding="ascii")


def compile_meanwhile() -> None:
    """Make the packages quick to import. Nobody waits for this: they work without it."""
    command = [str(PYTHON), "-m", "compileall", "-qq", "-x", r"[\\/]tests[\\/]", str(VENV)]
    subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def install(testing: bool) -> None:
    """Install once, and again only if the course changes or its folder moves."""
    last = last_installation()
    editable = testing or (CHECKOUT and last.get("editable", False))  # a developer's stays so
    wanted = {"folder": str(VENV), "editable": editable, "files": fingerprint(editable)}
    # An environment's programs hold its full path, so one that has moved is made again.
    in_place = last.get("folder", str(VENV)) == str(VENV)
    if in_place and can_run("import pip"):
        if last == wanted:
            return
        say(f"Updating the installation in {VENV}.")
    else:
        say(f"Installing into {VENV}. This needs the internet and may take a few minutes.")
        clear = [] if in_place and can_run("pass") else ["--clear"]
        subprocess.run([sys.executable, "-m", "venv", *clear, str(VENV)], check=True)
        RECORD.write_text('{"folder": null}', encoding="ascii")  # if cut short, it starts afresh
    install_package(editable)
    RECORD.write_text(json.dumps(wanted), encoding="ascii")
    compile_meanwhile()


def call(*arguments: str, cwd: Path | None = None) -> int:
    environment = dict(os.environ)
    if CHECKOUT:  # tests need the working tree, and instructors the labs' uncut masters
        paths = [str(ROOT), os.environ.get("PYTHONPATH")]
        environment["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
    process = subprocess.Popen([PYTHON, "-m", *arguments], cwd=cwd, env=environment)
    while True:
        try:
            return process.wait()
        except KeyboardInterrupt:
            continue  # the child got it too, and decides when to stop


def main(arguments: list[str]) -> int | str:
    if sys.version_info < (3, 11):  # noqa: UP036 - this file must explain itself to an old Python
        return (
            f"The course needs Python 3.11 or newer; this is {sys.version.split()[0]}. "
            "Install one from python.org, then open a new terminal."
        )
    if not arguments:
        return __doc__
    testing = arguments[0] == "test"
    if testing and not CHECKOUT:
        return "This folder has no tests. To check a lab, type: python run.py check FILE"
    try:
        install(testing)
    except subprocess.CalledProcessError:
        return "The installation failed; the message above says why. Your notebooks are unchanged."
    except OSError as error:
        return f"The installation failed: {error}"
    except KeyboardInterrupt:
        return "The installation was stopped. Type the same command to start it again."
    if testing:
        return call("pytest", "-n", "auto", "--maxprocesses=4", *arguments[1:], cwd=ROOT)
    return call("labkit", *arguments)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
