"""A student's function as a quiz prints it: with all that it calls, and nothing else."""

import ast
import textwrap
from collections.abc import Mapping

from hangman_lab.notebooks.names import Statement, needed_for
from hangman_lab.notebooks.statements import parse_cell

# What fits on a page of A4 or Letter beside the questions.
MAX_ROWS, MAX_COLUMNS = 30, 96


class Unsuitable(Exception):
    """Why a function isn't asked about. The message follows its name, in the key."""


def quote(task: str, answers: Mapping[str, str]) -> str:
    """`answers` holds the student's code for each task."""
    if not answers.get(task):
        raise Unsuitable("wasn't handed in")
    statements = {s.source: s for answer in answers.values() for s in parse_cell(answer)}
    needed = needed_for([task], list(statements.values()))
    if not needed or any(statement.kind == "broken" for statement in needed):
        raise Unsuitable("has a syntax error")
    if any("random" in statement.uses | statement.binds for statement in needed):
        raise Unsuitable("draws at random")
    code = "\n\n".join(map(_without_docstrings, needed))
    if any(_is_a_set(node) for node in ast.walk(ast.parse(code))):
        raise Unsuitable("uses a set, whose order can't be worked out by hand")
    rows = [textwrap.wrap(line, MAX_COLUMNS) or [""] for line in code.split("\n")]
    if sum(map(len, rows)) > MAX_ROWS:
        raise Unsuitable("is too long for a page")
    return code


def _is_a_set(node: ast.AST) -> bool:
    if isinstance(node, ast.Name):
        return node.id in ("set", "frozenset")
    return isinstance(node, (ast.Set, ast.SetComp))


def _without_docstrings(statement: Statement) -> str:
    """Nor empty lines, unless they are inside a string."""
    lines = dict(enumerate(statement.source.split("\n"), start=1))
    dropped = {number for number in lines if lines[number].strip() in ("", "# YOUR CODE HERE")}
    for node in ast.walk(tree := ast.parse(statement.source)):
        if isinstance(node, (ast.Constant, ast.JoinedStr)):
            dropped -= _lines_of(node)
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef) and ast.get_docstring(node) and node.body[1:]:
            docstring, following = node.body[:2]
            dropped |= _lines_of(docstring) - {node.lineno, following.lineno}
    return "\n".join(line.rstrip() for number, line in lines.items() if number not in dropped)


def _lines_of(node: ast.stmt | ast.expr) -> set[int]:
    return set(range(node.lineno, (node.end_lineno or node.lineno) + 1))
