"""The file of a checkpoint.

It is a NumPy .npz archive. Its member `index` is JSON with the format's number, the settings, and
the state, in which {"array": name} stands for another member. Nothing is pickled.
"""

import hashlib
import json
import zipfile
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.random import Generator, SeedSequence

from labkit._files import replacing
from labkit.ga._engine.best import Best
from labkit.ga._engine.endings import Ending
from labkit.ga.encoding import Encoding
from labkit.ga.population import Population

FORMAT = 2
_RECORDS: dict[str, Any] = {kind.__name__: kind for kind in (Population, Best, Ending)}


def write(path: Path, state: dict[str, Any], **index: Any) -> None:
    """Write the file whole, or leave it as it was."""
    arrays: dict[str, Any] = {}
    text = json.dumps({"format": FORMAT, **index, "state": _stored(state, arrays)})
    with replacing(path) as file:
        np.savez(file, index=np.frombuffer(text.encode(), np.uint8), **arrays)


def read(path: Path, with_state: bool = True) -> dict[str, Any]:
    """The index, with the arrays put back into its `state`."""
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file) as archive:
            index = json.loads(archive["index"].tobytes())
            if (number := index["format"]) <= FORMAT:
                return index | {"state": _loaded(index["state"], archive) if with_state else None}
    except (OSError, ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile):
        raise refusal(path, "is not a checkpoint, or is damaged") from None
    raise refusal(path, f"has format {number}, which needs a newer labkit")


def refusal(path: Path, why: str, advice: str = "") -> ValueError:
    """The error that says why a checkpoint cannot be used."""
    return ValueError(
        f"{path} {why}. It was left as it is. To start afresh, name another file.{advice}"
    )


def described(value: Any) -> Any:
    """A setting as data that is equal when the setting is the same, in any process."""
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, np.ndarray):
        listed = str(described(value.tolist()) if value.dtype == object else value.tolist())
        return listed if len(listed) < 80 else hashlib.sha256(listed.encode()).hexdigest()
    if isinstance(value, list | tuple):
        return [described(item) for item in value]
    if isinstance(value, dict):
        return {str(name): described(item) for name, item in value.items()}
    if isinstance(value, Generator):
        return described(value.bit_generator.state)
    if isinstance(value, SeedSequence):
        return described(value.state)
    if is_dataclass(value) and not isinstance(value, type):
        details = {field.name: getattr(value, field.name) for field in fields(value)}
    elif isinstance(value, Encoding):  # but for what it has worked out and kept
        details = {
            n: v for n, v in vars(value).items() if n[0] != "_" and not hasattr(type(value), n)
        }
    else:
        return getattr(value, "__qualname__", type(value).__qualname__)
    return {type(value).__name__: described(details)}


def _stored(value: Any, arrays: dict[str, Any]) -> Any:
    """`value` as JSON can hold it, with its arrays moved to `arrays`."""
    if isinstance(value, np.ndarray):
        arrays[name := f"array{len(arrays)}"] = value
        return {"array": name}
    if type(value) in _RECORDS.values():
        return {"record": type(value).__name__, "fields": _stored(value._asdict(), arrays)}
    if isinstance(value, dict):
        return {"dict": {name: _stored(item, arrays) for name, item in value.items()}}
    if isinstance(value, list | tuple):
        return [_stored(item, arrays) for item in value]
    return value.item() if isinstance(value, np.generic) else value


def _loaded(value: Any, archive: Any) -> Any:
    """Undo `_stored`."""
    if isinstance(value, list):
        return [_loaded(item, archive) for item in value]
    if not isinstance(value, dict):
        return value
    if "array" in value:
        return archive[value["array"]]
    if "record" in value:
        return _RECORDS[value["record"]](**_loaded(value["fields"], archive))
    return {name: _loaded(item, archive) for name, item in value["dict"].items()}
