"""Find the global names that a statement binds, uses and changes."""

import ast
import symtable
import warnings
from dataclasses import dataclass

ARGUMENTS = "()"  # Among a function's `fills`: it changes an object that it is given.


@dataclass(frozen=True)
class Statement:
    source: str
    binds: frozenset[str]
    uses: frozenset[str] = frozenset()
    fills: frozenset[str] = frozenset()  # Names whose objects it changes, or would if called.
    calls: frozenset[str] = frozenset()
    # Or "definition", "import", "assignment", "broken" for bad syntax, or "empty" for a function
    # that does nothing.
    kind: str = "other"
    line: int = 1  # Where it starts in its cell.
    cell: int = 0


def describe(node: ast.AST, source: str, line: int = 1) -> Statement:
    """What `source`, which parses to `node`, does with global names."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        module = symtable.symtable(source, "cell", "exec")
    binds = {s.get_name() for s in module.get_symbols() if s.is_assigned() or s.is_imported()}
    uses = {s.get_name() for s in module.get_symbols() if s.is_referenced()}
    fills: set[str] = set()
    scopes = module.get_children()
    for scope in scopes:
        scopes += scope.get_children()
        uses.update(s.get_name() for s in scope.get_symbols() if s.is_global())
        fills.update(s.get_name() for s in scope.get_symbols() if s.is_declared_global())
    calls = set()
    for part in ast.walk(node):
        if isinstance(part, ast.Call) and isinstance(part.func, ast.Name):
            calls.add(part.func.id)
        elif isinstance(part, ast.Expr) and isinstance(part.value, ast.Call):
            if isinstance(part.value.func, ast.Attribute):
                fills.add(_root(part.value.func))
        elif isinstance(part, (ast.Subscript, ast.Attribute)) and type(part.ctx) is not ast.Load:
            fills.add(_root(part))
        elif isinstance(part, ast.alias) and part.name == "*":
            binds.add("*")
    kind = {
        ast.FunctionDef: "definition",
        ast.ClassDef: "definition",
        ast.Import: "import",
        ast.ImportFrom: "import",
        ast.Assign: "assignment",
        ast.AnnAssign: "assignment",
    }.get(type(node), "other")
    changes = fills & uses
    if isinstance(node, ast.FunctionDef):
        if any(argument.arg in fills for argument in node.args.args):
            changes.add(ARGUMENTS)
        if all(map(does_nothing, node.body)):
            kind = "empty"
    return Statement(
        source,
        frozenset(binds),
        frozenset(uses),
        frozenset(changes),
        frozenset(calls),
        kind,
        line,
    )


def does_nothing(step: ast.stmt) -> bool:
    """Whether this is `pass`, `...` or a docstring."""
    return isinstance(step, ast.Pass) or (
        isinstance(step, ast.Expr) and isinstance(step.value, ast.Constant)
    )


def _root(node: ast.expr) -> str:
    """`table` in `table[key].append`."""
    while isinstance(node, (ast.Attribute, ast.Subscript, ast.Call)):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""
