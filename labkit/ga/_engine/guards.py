"""The guards around a part: 64-bit genes on the way in, and a check of what comes out.

Guards never change which code runs, what it draws or what it finds. They only take time. So a
class may say `trusted = True` to do without them. It then promises that its methods leave the
arrays that they get unchanged, make only valid chromosomes, and are right if a bit is one byte.
"""

from dataclasses import fields, is_dataclass
from functools import lru_cache
from typing import Any

from labkit.ga.arguments import Array, Shape

_RULES = {
    "crossover": "The crossover must return two valid children for each couple.",
    "mutation": "The mutation must return one valid chromosome for each that it gets.",
    "encoding": "The encoding must draw chromosomes that it accepts itself.",
}


#: These methods never get a gene, so a subclass may write its own and stay trusted.
_HARMLESS = {"genes_to_swap", "check", "needs_encoding", "default_crossover", "default_mutation"}


def is_trusted(part: object) -> bool:
    """Whether `part`, and every part within it, can do without the guards."""
    if isinstance(part, tuple):
        return all(map(is_trusted, part))
    if not hasattr(part, "trusted"):  # a number, or a function, which its wrapper guards
        return True
    within = [getattr(part, field.name) for field in fields(part)] if is_dataclass(part) else []
    return _promises(type(part)) and all(map(is_trusted, within))


def _promises(kind: type) -> bool:
    """A class answers for its own methods and its parents', but not for those of a subclass."""
    for each in kind.__mro__:
        if "trusted" in vars(each):
            return vars(each)["trusted"]
        if {name for name in vars(each) if not name.startswith(("__", "_abc"))} - _HARMLESS:
            break
    return False


@lru_cache(maxsize=64)
def vouches_for(kind: type, method: str) -> bool:
    """Whether the very class that wrote this `method` says that it is trusted."""
    return next(vars(each) for each in kind.__mro__ if method in vars(each)).get("trusted", False)


def checked_chromosomes(made: Any, shape: Shape, encoding: Any, role: str) -> Array:
    """What a part `made`, as chromosomes of `shape`, or an error that names the part's role."""
    try:
        if made is None or (isinstance(made, list) and any(item is None for item in made)):
            raise ValueError("It returned None: is a `return` missing?")
        chromosomes = encoding.chromosomes(made)
        if chromosomes.shape != shape:
            raise ValueError(f"It gave shape {chromosomes.shape}, not {shape}.")
    except ValueError as error:
        raise ValueError(f"{_RULES[role]} {error}") from None
    return chromosomes
