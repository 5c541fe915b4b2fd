"""What an import, and each command on a small job, costs from a cold start.

python benchmarks/startup.py        (Linux and macOS)
"""

import resource
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

JOBS = {
    "import numpy": ["-c", "import numpy"],
    "from labkit import ga": ["-c", "from labkit import ga"],
    **{
        f"labkit {command}": ["-m", "labkit", *command.split()]
        for command in (
            "--help",
            "solve 4a+42b+43c+14d=345670",
            "start course --no-launch",
            "new diophantine --variant 3 --solved -o lab.ipynb",
            "check lab.ipynb",
            "release diophantine --roster class-of-30.csv -o release",
        )
    },
}


def cpu_seconds(arguments, folder):
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run([sys.executable, *arguments], cwd=folder, check=True, capture_output=True)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def one_round():
    with TemporaryDirectory() as folder:
        roster = "id\n" + "".join(f"s{number}\n" for number in range(30))
        Path(folder, "class-of-30.csv").write_text(roster, encoding="utf-8")
        return [cpu_seconds(arguments, folder) for arguments in JOBS.values()]


if __name__ == "__main__":
    least = [min(times) for times in zip(*(one_round() for _ in range(3)), strict=True)]
    print("| Job | CPU s | × importing NumPy |\n|---|--:|--:|")
    for name, seconds in zip(JOBS, least, strict=True):
        print(f"| `{name}` | {seconds:.2f} | {seconds / least[0]:.1f} |")
