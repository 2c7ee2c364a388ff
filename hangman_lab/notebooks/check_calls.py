"""Recognise `with check(task, behaviour)` in a cell, however it is quoted or laid out."""

import ast
from dataclasses import dataclass


@dataclass(frozen=True)
class CheckCall:
    """Either text is empty if the code works it out, and doesn't just write it."""

    task: str
    behaviour: str


def as_check(node: ast.AST) -> CheckCall | None:
    """What this statement checks, if it is a `with check(...)`."""
    for item in node.items if isinstance(node, ast.With) else []:
        call = item.context_expr
        if isinstance(call, ast.Call) and ast.unparse(call.func).split(".")[-1] == "check":
            given = dict(zip(("task", "behaviour"), call.args, strict=False))
            given |= {keyword.arg or "": keyword.value for keyword in call.keywords}
            return CheckCall(_text(given.get("task")), _text(given.get("behaviour")))
    return None


def checks_in(source: str) -> list[CheckCall]:
    """Every check in a cell. One that Python can't read has none."""
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []
    return [check for node in ast.walk(tree) if (check := as_check(node))]


def _text(node: ast.expr | None) -> str:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else ""
