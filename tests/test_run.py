"""When `run.py` installs, and how. A stand-in takes the place of venv, pip and Python."""

import importlib.util
import shutil
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest

from labkit import material

WHEEL = "ga_labkit-0.2.0-py3-none-any.whl"


def load(folder):
    spec = importlib.util.spec_from_file_location("run", folder / "run.py")
    run = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(run)
    run.VENV = folder / ".venv"  # on Windows too, however long the temporary folder's path is
    run.RECORD = run.VENV / run.RECORD.name
    return run


def steps(folder, word="start", stop=None, settings="global.no-index='1'", uv_fails=False):
    """Type `run.py WORD`, and return its last message and what it asked of venv, pip and uv.

    By default pip has a setting that keeps uv out.
    """
    run, asked = load(folder), []

    def pretend(command, **options):
        if command[1] == "-c":
            return SimpleNamespace(returncode=int(not run.VENV.exists()))
        if "config" in command:
            return SimpleNamespace(stdout=settings)
        if command[2] == "uv":
            asked.append(f"uv {command[-1]} from {options['env'].get('UV_DEFAULT_INDEX')}")
            if uv_fails:
                raise subprocess.CalledProcessError(1, "uv")
            return None
        words = [word for word in command[2:] if word not in (str(run.VENV), "install", "--quiet")]
        asked.append(" ".join(words).replace(" --disable-pip-version-check --no-compile", ""))
        run.VENV.mkdir(exist_ok=True)
        if "--editable" in command:
            (run.VENV / "_ga_labkit.pth").write_text(str(folder), encoding="utf-8")
        if stop and "pip" in command:
            raise stop

    run.subprocess = SimpleNamespace(run=pretend, CalledProcessError=subprocess.CalledProcessError)
    run.compile_meanwhile = lambda: None
    run.call = lambda *arguments, **options: 0
    return run.main([word]), asked


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "мій курс/labkit").mkdir(parents=True)
    return Path(shutil.copy(material.installer(), tmp_path / "мій курс")).resolve().parent


@pytest.fixture
def checkout(folder):
    (folder / "pyproject.toml").touch()
    return folder


def test_a_copy_is_installed_once_and_again_when_the_course_changes(checkout):
    assert steps(checkout) == (0, ["venv --clear", "pip ."])
    (checkout / "labkit/.DS_Store").touch()
    assert steps(checkout) == (0, [])
    (checkout / "labkit/new.py").touch()
    assert steps(checkout) == (0, ["pip ."])


MIRRORS = ":env:.index-url='https://b.test'\nglobal.index-url='https://a.test'\nglobal.timeout='9'"


def test_uv_installs_from_the_mirror_that_pip_would_use(checkout):
    assert steps(checkout, settings=MIRRORS) == (0, ["venv --clear", "uv . from https://b.test"])


def test_pip_takes_over_when_uv_fails(checkout):
    assert steps(checkout, settings=MIRRORS, uv_fails=True)[1][-1] == "pip ."


def test_a_moved_folder_gets_a_new_environment(checkout):
    steps(checkout)
    assert steps(checkout.rename(checkout.with_name("moved"))) == (0, ["venv --clear", "pip ."])


def test_an_environment_from_elsewhere_keeps_its_packages(checkout):
    (checkout / ".venv").mkdir()
    assert steps(checkout) == (0, ["pip ."])


@pytest.mark.parametrize(
    ("stop", "said"),
    [(KeyboardInterrupt(), "was stopped"), (subprocess.CalledProcessError(1, "pip"), "failed")],
)
def test_half_an_installation_is_never_used(checkout, stop, said):
    assert said in steps(checkout, stop=stop)[0]
    assert steps(checkout) == (0, ["venv --clear", "pip ."])


def test_testing_links_the_working_tree_for_good(checkout):
    steps(checkout)
    assert steps(checkout, "test") == (0, ["pip --editable .[test,lint,cluster]"])
    (checkout / "labkit/new.py").touch()
    assert steps(checkout) == (0, [])
    link = (checkout / ".venv/_ga_labkit.pth").read_text(encoding="ascii")
    system = SimpleNamespace(path=[])
    exec(link.removeprefix("import sys; "), {"sys": system})
    assert system.path == [str(checkout)]


def test_a_kit_installs_its_wheel_again_when_it_is_replaced(folder):
    with pytest.raises(SystemExit, match="Unpack the whole archive"):
        steps(folder)
    for content in (b"old", b"new"):
        (folder / WHEEL).write_bytes(content)
        assert steps(folder)[1][-2:] == [f"pip --force-reinstall --no-deps {WHEEL}", f"pip {WHEEL}"]
    assert steps(folder) == (0, [])
    (folder / WHEEL.replace("2", "3", 1)).touch()
    with pytest.raises(SystemExit, match="Keep the newest"):
        steps(folder)


def test_a_deep_folder_on_windows_gets_a_short_environment(checkout):
    run = load(checkout)
    run.os = SimpleNamespace(name="nt", fsencode=run.os.fsencode)
    run.ROOT = Path("C:/course")
    assert run.environment_folder() == run.ROOT / ".venv"
    run.ROOT = Path("C:/", *["My documents"] * 8)
    assert run.environment_folder().parents[1] == Path.home()
