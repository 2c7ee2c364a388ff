"""Edits of a syntax tree, and those of whole lines: one is moved, dropped or rewritten."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from typing import Any

Change = tuple[ast.AST, str, Any]  # A node, one of its fields, and the field's new value.
LOOPS = (ast.For, ast.While)
OPERATORS: dict[type, list[type]] = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Add, ast.Div],
    ast.Div: [ast.FloorDiv, ast.Mult],
    ast.FloorDiv: [ast.Div, ast.Mod],
    ast.Mod: [ast.FloorDiv],
}


class Rank(IntEnum):
    """How far we trust an edit that works to be where the fault is. The best are tried first."""

    SLIP = 1  # It undoes a well-known slip.
    LIKELY = 2
    LONG_SHOT = 3


SLIP, LIKELY, LONG_SHOT = Rank


@dataclass(frozen=True)
class Edit:
    line: int
    rank: Rank
    changes: list[Change]
    needs_line_run: bool = True  # Whether it can only affect a call that reaches its line.
    below: bool = False  # It adds a line below `line`.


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


def statement_edits(tree: ast.FunctionDef) -> Iterator[Edit]:
    nodes = list(ast.walk(tree))
    for owner in nodes:
        for field in ("body", "orelse"):
            block = getattr(owner, field, None)
            for index in range(len(block)) if isinstance(block, list) else ():
                yield from _in_block(owner, field, index)
    last = tree.body[-1]
    if not isinstance(last, ast.Return):
        stored = [n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
        variables = dict.fromkeys([argument.arg for argument in tree.args.args] + stored)
        results = [*variables, *(f"len({name})" for name in variables), "True", "False"]
        line = _last_statement(last).lineno
        for result in results:
            body = [*tree.body, build(f"return {result}", last)]
            yield Edit(line, LIKELY, [(tree, "body", body)], needs_line_run=False, below=True)


def _last_statement(node: ast.stmt) -> ast.stmt:
    block = getattr(node, "orelse", None) or getattr(node, "body", None)
    return _last_statement(block[-1]) if block else node


def _in_block(owner: ast.AST, field: str, index: int) -> Iterator[Edit]:
    block = getattr(owner, field)
    node, before, after = block[index], block[:index], block[index + 1 :]

    def edit(rank: Rank, at: ast.stmt, new: list[ast.stmt], *others: Change) -> Edit:
        return Edit(at.lineno, rank, [(owner, field, _or_pass(new, node)), *others], False)

    for rank, other in _rewritten(node):
        yield Edit(node.lineno, rank, [(owner, field, [*before, other, *after])])
    if not hasattr(node, "body") or (isinstance(node, ast.If) and not node.orelse):
        rank = LONG_SHOT if isinstance(node, ast.If) else LIKELY
        yield Edit(node.lineno, rank, [(owner, field, _or_pass(before + after, node))])
    if after and not hasattr(node, "body"):
        yield edit(LONG_SHOT, node, [*before, after[0], node, *after[1:]])
    for inner, inner_field in _blocks_at_the_end(node):
        lines = getattr(inner, inner_field)
        for count in range(1, min(len(lines), 2) + 1):  # The last lines are indented too far.
            shorter = (inner, inner_field, _or_pass(lines[:-count], node))
            yield edit(SLIP, lines[-count], [*before, node, *lines[-count:], *after], shorter)
        if after:  # The next line isn't indented far enough.
            longer = (inner, inner_field, [*lines, after[0]])
            yield edit(SLIP, after[0], [*before, node, *after[1:]], longer)
    if isinstance(node, LOOPS) and isinstance(first := node.body[0], ast.Assign):
        shorter = (node, "body", _or_pass(node.body[1:], node))
        yield edit(SLIP, first, [*before, first, node, *after], shorter)
    if isinstance(node, ast.Assign) and after and isinstance(loop := after[0], LOOPS):
        yield edit(LIKELY, node, before + after, (loop, "body", [node, *loop.body]))


def _or_pass(block: list[ast.stmt], at: ast.stmt) -> list[ast.stmt]:
    return block or [build("pass", at)]


def _blocks_at_the_end(node: Any) -> Iterator[tuple[ast.AST, str]]:
    """The blocks that the last line of `node` lies in, from the outside in."""
    while isinstance(node, (*LOOPS, ast.If, ast.With)):
        field = "orelse" if getattr(node, "orelse", None) else "body"
        yield node, field
        node = getattr(node, field)[-1]


def _rewritten(node: ast.stmt) -> Iterator[tuple[Rank, ast.stmt]]:
    """What else the student may have meant by this line."""
    if isinstance(node, ast.Expr):
        yield from _unused_value(node, node.value)
    elif isinstance(node, ast.Assign):
        if isinstance(node.value, ast.Call):  # As in `items = items.append(item)`.
            yield SLIP, build("x", node, x=node.value)
        if isinstance(target := node.targets[0], ast.Name | ast.Subscript):
            yield LIKELY, ast.copy_location(ast.AugAssign(target, ast.Add(), node.value), node)
    elif isinstance(node, ast.AugAssign):
        yield LIKELY, ast.copy_location(ast.Assign([node.target], node.value), node)
        for operator in OPERATORS.get(type(node.op), []):
            yield SLIP, ast.copy_location(ast.AugAssign(node.target, operator(), node.value), node)
    elif isinstance(node, ast.If) and not node.orelse:
        yield LIKELY, ast.copy_location(ast.While(node.test, node.body, []), node)
    elif isinstance(node, ast.Break | ast.Continue | ast.Pass):
        yield LIKELY, build("continue" if isinstance(node, ast.Break) else "break", node)


def _unused_value(node: ast.stmt, value: ast.expr) -> Iterator[tuple[Rank, ast.stmt]]:
    function = getattr(value, "func", None)
    if isinstance(value, ast.Call) and getattr(function, "id", "") == "print":
        if len(value.args) == 1:
            yield SLIP, build("return x", node, x=value.args[0])
        return
    yield SLIP, build("return x", node, x=value)
    if isinstance(value, ast.Compare) and isinstance(value.left, ast.Name | ast.Subscript):
        target = altered(value.left, ctx=ast.Store())
        yield SLIP, build("x = y", node, x=target, y=value.comparators[0])
        return
    subject = function.value if isinstance(function, ast.Attribute) else value
    for name in dict.fromkeys(n.id for n in ast.walk(subject) if isinstance(n, ast.Name)):
        yield SLIP, build("x = y", node, x=name, y=value)  # As in `word.lower()`.
