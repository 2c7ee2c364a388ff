"""An edit of a syntax tree, which is made in place and then undone."""

import ast
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from typing import Any

Change = tuple[ast.AST, str, Any]  # A node, one of its fields, and the field's new value.


class Rank(IntEnum):
    """How far we trust an edit that works to be where the fault is. The best are tried first."""

    SLIP = 1  # It undoes a well-known slip.
    LIKELY = 2
    LONG_SHOT = 3


Options = Iterator[tuple[Rank, ast.expr]]  # What could stand in place of one expression.


@dataclass(frozen=True)
class Edit:
    line: int
    rank: Rank
    changes: list[Change]
    needs_line_run: bool = True  # Whether it can only affect a call that reaches its line.
    below: bool = False  # It adds a line below `line`.

    @contextmanager
    def made(self) -> Iterator[None]:
        before = [(node, field, getattr(node, field)) for node, field, _ in self.changes]
        try:
            for change in self.changes:
                setattr(*change)
            yield
        finally:
            for change in before:
                setattr(*change)


def build(template: str, at: ast.stmt | ast.expr, **parts: ast.AST | str) -> Any:
    """A new node on the line of `at`: `build("len(x)", node, x=node)`. A string part is a name.

    The template is an expression if `at` is one, and otherwise a statement.
    """
    place = {"lineno": at.lineno, "end_lineno": at.lineno, "col_offset": 0, "end_col_offset": 0}

    def filled(node: Any) -> Any:
        if isinstance(node, list):
            return [filled(item) for item in node]
        if not isinstance(node, ast.AST) or (not node._attributes and not node._fields):
            return node
        if isinstance(node, ast.Name) and node.id in parts:
            part = parts[node.id]
            return ast.Name(part, node.ctx, **place) if isinstance(part, str) else part
        fields = {name: filled(value) for name, value in ast.iter_fields(node)}
        return type(node)(**fields, **(place if node._attributes else {}))

    statement = _parsed(template)
    return filled(statement.value if isinstance(at, ast.expr) else statement)


def altered(node: Any, **fields: Any) -> Any:
    """A node like `node`, but for these fields."""
    return ast.copy_location(type(node)(**{**dict(ast.iter_fields(node)), **fields}), node)


@cache
def _parsed(template: str) -> Any:
    return ast.parse(template).body[0]
