"""Let a notebook run on where a package is absent, and find out whether an answer needs it.

The import of an absent package gives an `Absent` in its place, and so does whatever was to be made
with it. Nothing fails until one is really used.
"""

import ast
import contextlib
import importlib.util
import re
import sys
from typing import Any, NoReturn

#: What every installation of the course has, besides the standard library.
COURSE_PACKAGES = frozenset(
    {"labkit", "numpy", "scipy", "matplotlib", "mpl_toolkits", "pylab", "PIL"}
    | {"IPython", "ipywidgets", "joblib", "tqdm"}
)
_GROWERS = {"append", "extend", "insert", "add", "update"}

#: Whether packages from outside the course count as absent, as they may be for the grader.
course_only = False
#: The absent packages that were used, even if the error was caught. The worker empties it.
used: set[str] = set()
#: Those from which `*` was imported: any undefined name may be theirs.
_starred: set[str] = set()


def is_outside_course(package: str) -> bool:
    """Say whether the grader may lack a package."""
    return package not in COURSE_PACKAGES and package not in sys.stdlib_module_names


def needed(error: dict[str, Any]) -> set[str]:
    """Name the absent packages that an error, as `isolation.describe` gives it, comes from."""
    if error["kind"] in ("NameError", "Undefined"):
        return set(_starred)
    found = re.match(r"No module named '([\w.]+)'", error["text"])
    return {package} if found and _is_absent(package := _package_of(found[1])) else set()


class Absent:
    """Stands for an absent package, or a part or product of one."""

    def __init__(self, package: str) -> None:
        self.__package = package

    def __getattr__(self, name: str) -> "Absent":
        if name.startswith("_"):
            raise AttributeError(name)
        return self

    def __or__(self, other: object) -> "Absent":
        return self  # as in the annotation `pd.Series | list`

    __ror__ = __or__

    def use(self, *arguments: object, **options: object) -> NoReturn:
        """Fail as the import would have."""
        used.add(self.__package)
        raise ModuleNotFoundError(f"No module named {self.__package!r}", name=self.__package)


_OPERATORS = ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "matmul", "and", "xor")
for _use in (
    *("call", "getitem", "setitem", "iter", "len", "bool", "int", "float", "index", "str"),
    *("array", "enter", "exit", "instancecheck", "mro_entries", "neg", "abs", "round", "format"),
    *("lt", "le", "gt", "ge", "eq", "ne", *_OPERATORS, *(f"r{name}" for name in _OPERATORS)),
):
    setattr(Absent, f"__{_use}__", Absent.use)


def _package_of(module: str) -> str:
    # Many unrelated packages share the name `google`.
    return ".".join(module.split(".")[: 2 if module.startswith("google.") else 1])


def _is_absent(package: str) -> bool:
    if course_only and is_outside_course(package):
        return True
    with contextlib.suppress(ImportError):
        return package not in sys.modules and importlib.util.find_spec(package) is None
    return True


class ExcuseImports(ast.NodeTransformer):
    """Rewrites each import of an absent package, at any depth, to give an `Absent`."""

    def visit_Try(self, node: ast.Try) -> ast.AST:
        """Leave the imports alone for which the student has a fallback."""
        guarded, node.body = node.body, []
        self.generic_visit(node)
        node.body = guarded
        return node

    def visit_Import(self, node: ast.Import) -> list[ast.stmt]:
        """Take `import a, b` apart, so that the absence of one does not cost the other."""
        return [
            self._stand_in(alias.asname or alias.name.partition(".")[0], package, node)
            if _is_absent(package := _package_of(alias.name))
            else ast.copy_location(ast.Import([alias]), node)
            for alias in node.names
        ]

    def visit_ImportFrom(self, node: ast.ImportFrom) -> list[ast.stmt]:
        """Give an `Absent` for each name."""
        package = _package_of(f"{node.module}.{node.names[0].name}")
        if node.level or not _is_absent(package):
            return [node]
        if node.names[0].name == "*":
            _starred.add(package)
            return [ast.copy_location(ast.Pass(), node)]
        return [self._stand_in(alias.asname or alias.name, package, node) for alias in node.names]

    def _stand_in(self, name: str, package: str, place: ast.stmt) -> ast.stmt:
        code = f"{name} = __import__('sys').modules[{__name__!r}].Absent({package!r})"
        statement = ast.parse(code).body[0]
        for node in ast.walk(statement):
            ast.copy_location(node, place)
        return statement


def products(statement: ast.stmt) -> set[str]:
    """Name the variables that a statement was to set or fill."""
    if isinstance(statement, (ast.FunctionDef, ast.ClassDef)):
        return {statement.name}
    names = set()
    for node in ast.walk(statement):
        match node:
            case ast.Name(name, ast.Store()) | ast.Subscript(ast.Name(name), _, ast.Store()):
                names.add(name)
            case ast.Attribute(ast.Name(name), method) if method in _GROWERS:
                names.add(name)
    # These belong to a comprehension, and not to the notebook.
    loops = (node.target for node in ast.walk(statement) if isinstance(node, ast.comprehension))
    return names - {part.id for loop in loops for part in ast.walk(loop) if type(part) is ast.Name}
