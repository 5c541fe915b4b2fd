"""The students' kit: `run.py`, and a wheel of this very labkit with the labs' solutions cut out.

The wheel is put together here, from the installed files, so no build tool or network is needed
and students check their work with the same code that will grade it.
"""

import base64
import hashlib
from importlib import metadata
from pathlib import Path

import labkit
from labkit import material
from labkit._files import write_bytes, zipped
from labkit.classroom import ClassroomError
from labkit.grading.lab.cutting import course_files
from labkit.grading.lab.installing import wheel_name

KIT = "student-kit.zip"
WHEEL = "Wheel-Version: 1.0\nGenerator: labkit\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
README = """\
The genetic algorithms course

1. Install Python 3.11 or newer, from python.org.
2. Unpack this whole archive, and open a terminal in the folder that holds run.py.
3. Type one command:

       py run.py start         on Windows
       python3 run.py start    on macOS and Linux

The first time, it needs the internet and takes a minute or two. Then it opens JupyterLab.
Drag the lab notebook that you were given into JupyterLab's list of files, and open it.
Next time, type the same command.
"""


def write_kit(folder: Path) -> Path:
    """Write the kit into a release's folder."""
    name, wheel = _wheel()
    files = {
        "run.py": material.installer().read_bytes(),
        name: wheel,
        "README.txt": README.encode(),
    }
    write_bytes(folder / KIT, zipped({f"ga-kit/{n}": data for n, data in files.items()}))
    return folder / KIT


def write_wheel(folder: Path) -> Path:
    """Write the kit's wheel alone, for the instructor to put at an address."""
    name, wheel = _wheel()
    write_bytes(folder / name, wheel)
    return folder / name


def _wheel() -> tuple[str, bytes]:
    try:
        installed = metadata.distribution("ga-labkit")
    except metadata.PackageNotFoundError:
        raise ClassroomError("The students' kit needs labkit installed. Use run.py.") from None
    package, name = Path(labkit.__file__).parent, f"ga_labkit-{installed.version}"
    places = {path.relative_to(package.parent): path for path in sorted(package.rglob("*"))}
    files = {
        place.as_posix(): path.read_bytes()
        for place, path in places.items()
        if path.is_file() and not any(p[0] == "." or p == "__pycache__" for p in place.parts)
    }
    if not (
        package / "course"
    ).is_dir():  # A wheel has these already, and a checkout has them uncut.
        files |= course_files(package.parent)
    for part in ("METADATA", "entry_points.txt", "licenses/LICENSE"):
        if text := installed.read_text(part):
            files[f"{name}.dist-info/{part}"] = text.encode()
    files[f"{name}.dist-info/WHEEL"] = WHEEL.encode()
    record = "".join(f'"{path}",{_hash(data)},{len(data)}\n' for path, data in files.items())
    files[f"{name}.dist-info/RECORD"] = f"{record}{name}.dist-info/RECORD,,\n".encode()
    return wheel_name(), zipped(files)


def _hash(data: bytes) -> str:
    return "sha256=" + base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
