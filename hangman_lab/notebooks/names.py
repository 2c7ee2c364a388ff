"""The global names that a statement mentions.

They tell which code to show beside a task, and which earlier tasks it uses. They never decide
whether a statement of the student's runs.
"""

import ast
import symtable
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

ANY_NAME = "*"  # Bound by `from x import *`, `%run`, and the functions below.
REACH_ANY_NAME = frozenset({"exec", "eval", "globals", "vars"})


@dataclass(frozen=True)
class Statement:
    source: str
    binds: frozenset[str]
    uses: frozenset[str] = frozenset()
    changes: frozenset[str] = frozenset()  # As `table` in `table[key] = 1` or `table.clear()`.
    # Or "definition", "import", "broken" for bad syntax, or "empty" for a function that does
    # nothing.
    kind: str = "other"
    line: int = 1  # Where it starts in its cell.
    cell: int = 0  # Or -1, for code that we gave.
    notebook: str = ""


def describe(node: ast.AST, source: str, line: int = 1) -> Statement:
    """What `source`, which parses to `node`, does with global names."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        module = symtable.symtable(source, "cell", "exec")
    binds = {s.get_name() for s in module.get_symbols() if s.is_assigned() or s.is_imported()}
    uses = {s.get_name() for s in module.get_symbols() if s.is_referenced()}
    scopes = module.get_children()
    for scope in scopes:
        scopes += scope.get_children()
        uses.update(s.get_name() for s in scope.get_symbols() if s.is_global())
    kind, changes = "other", set()
    if isinstance(node, ast.FunctionDef) and all(map(does_nothing, node.body)):
        kind = "empty"
    elif isinstance(node, (ast.FunctionDef, ast.ClassDef)):
        kind = "definition"
    else:
        kind = "import" if isinstance(node, (ast.Import, ast.ImportFrom)) else kind
        changes = set(map(_changed_by, ast.walk(node))) & uses
        if uses & REACH_ANY_NAME or "import *" in source or "run_line_magic('run'" in source:
            binds.add(ANY_NAME)
    return Statement(source, frozenset(binds), frozenset(uses), frozenset(changes), kind, line)


def needed_for(names: Iterable[str], statements: Sequence[Statement]) -> list[Statement]:
    """The statements that bind or change these names, or the names that those statements use."""
    setting: dict[str, list[int]] = {}
    for index, statement in enumerate(statements):
        for name in statement.binds | statement.changes:
            setting.setdefault(name, []).append(index)
    waiting, chosen = [*names, ANY_NAME], set()
    while waiting:
        for index in setting.pop(waiting.pop(), []):
            chosen.add(index)
            waiting += statements[index].uses
    return [statements[index] for index in sorted(chosen)]


def bound_by(statements: Iterable[Statement]) -> set[str]:
    return {name for statement in statements for name in statement.binds}


def used_by(statements: Iterable[Statement]) -> set[str]:
    return {name for statement in statements for name in statement.uses}


def does_nothing(step: ast.stmt) -> bool:
    """Whether this is `pass`, `...` or a docstring."""
    return isinstance(step, ast.Pass) or (
        isinstance(step, ast.Expr) and isinstance(step.value, ast.Constant)
    )


def _changed_by(node: ast.AST) -> str:
    """`table`, for `table[key].append(1)` or `table[key] = 1`."""
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
        node = node.value.func
    elif isinstance(getattr(node, "ctx", ast.Load()), ast.Load):
        return ""
    if isinstance(node, ast.Name):
        return ""
    while isinstance(node, (ast.Attribute, ast.Subscript, ast.Call)):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""
