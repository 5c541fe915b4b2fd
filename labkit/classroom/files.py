"""The records, zips and locks that a release and its results are made of."""

import hashlib
import json
import sqlite3
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from labkit._files import replacing, write_text
from labkit.classroom import ClassroomError

FORMAT = 3
UPLOAD_BYTES = 2_000_000  # PHP takes 2 MiB, unless a site has raised that
LOCK_SECONDS = 20


def digest(data: object) -> str:
    """Name bytes, or anything that JSON can hold, by its contents."""
    raw = data if isinstance(data, bytes) else json.dumps(data, sort_keys=True).encode()
    return hashlib.sha256(raw).hexdigest()[:32]


def write_record(path: Path, record: dict[str, Any], mode: int = 0o666) -> None:
    """Write a JSON record with its format."""
    text = json.dumps({"format": FORMAT, **record}, ensure_ascii=False, indent=1)
    write_text(path, text + "\n", mode)


@contextmanager
def reading_record(path: Path) -> Iterator[dict[str, Any]]:
    """Give a JSON record, refusing one that a later labkit wrote or that lacks a part."""
    try:
        record = json.loads(path.read_bytes())
        if record["format"] > FORMAT:
            raise ClassroomError(
                f"{path} is in format {record['format']}. Upgrade labkit to read it."
            )
        yield record
    except (json.JSONDecodeError, UnicodeError, KeyError, TypeError) as error:
        raise ClassroomError(f"{path} is damaged ({error}). Restore it from a backup.") from None


def write_zips(path: Path, members: Iterable[tuple[str, Path]]) -> list[Path]:
    """Zip (name inside, file) pairs into `path`, `path-2` and so on, each fit to be uploaded."""
    waiting, written = list(members)[::-1], list[Path]()
    while waiting:
        written.append(path.with_stem(f"{path.stem}-{len(written) + 1}") if written else path)
        with replacing(written[-1]) as file, zipfile.ZipFile(file, "w") as archive:
            used = 0
            while waiting:
                name, source = waiting[-1]
                headers = 2 * len(name.encode()) + 100
                if used and used + headers + source.stat().st_size > UPLOAD_BYTES:
                    break
                # With no date, the same pages make the same zip.
                archive.writestr(zipfile.ZipInfo(name), source.read_bytes(), zipfile.ZIP_DEFLATED)
                used += headers + archive.getinfo(name).compress_size
                waiting.pop()
    return written


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Let one command at a time write in a folder.

    SQLite's lock works on every system, and ends with its process, however that ends.
    """
    folder.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(folder / ".lock", timeout=LOCK_SECONDS)) as lock:
        try:
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.Error as error:
            raise ClassroomError(
                f"Cannot write in {folder.parent} ({error}). "
                "If another labkit command is at work there, let it finish first."
            ) from None
        yield
