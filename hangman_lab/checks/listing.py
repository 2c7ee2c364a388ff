"""A student's function as a trace shows it: one statement, or one block's heading, at a time."""

import ast
from dataclasses import dataclass
from functools import lru_cache
from types import CodeType, FrameType
from typing import Any

from hangman_lab.checks.own_code import definition_of, line_offset, source_of

MAX_CODE = 200


@dataclass(frozen=True)
class ListedStatement:
    line: int
    code: str  # On one line, and indented from its `def`.
    keyword: str  # Such as "for", "with" or "return".
    returns: bool  # Also for `if done: return`, on one line.
    body: range  # The lines inside an `if`, `while`, `for` or `with`, not counting any `else`.


class Listing:
    def __init__(self, code: CodeType, definition: ast.FunctionDef) -> None:
        self.offset = line_offset(code)  # From Python's line numbers to the editor's, used here.
        self._source, self._indent = source_of(code).split("\n"), definition.col_offset
        docstring = _line_numbers(definition.body[0]) if ast.get_docstring(definition) else ()
        self.lines = {  # The whole function but its docstring.
            number: self._source[number - 1][self._indent :][:MAX_CODE]
            for number in _line_numbers(definition)
            if number not in docstring
        }
        nodes = list(ast.walk(definition))
        mentioned = {node.id for node in nodes if isinstance(node, ast.Name)}
        self.outside_names = sorted(mentioned.intersection(code.co_names) - {*code.co_varnames})
        self.statements: dict[int, ListedStatement] = {}  # By line. One may take up several.
        for node in nodes:
            if isinstance(node, (ast.stmt, ast.ExceptHandler)):
                self._add(node)
        self.heading = self.statements[definition.lineno]

    def statement_at(self, frame: FrameType) -> ListedStatement | None:
        return self.statements.get(frame.f_lineno + self.offset)

    def _add(self, node: Any) -> None:
        inside = getattr(node, "body", None) or [c.pattern for c in getattr(node, "cases", [])]
        last = max(node.lineno, inside[0].lineno - 1) if inside else node.end_lineno
        while inside and last > node.lineno and self._source[last - 1].strip()[:1] in ("", "#"):
            last -= 1  # A block's heading ends before any comments and empty lines.
        own = range(node.lineno, last + 1)
        first, *rest = self._source[node.lineno - 1 : last]
        text = " ".join([first[self._indent :].rstrip(), *map(str.strip, rest)]).expandtabs(4)
        keyword = type(node).__name__.lower()
        returns = any(type(part) is ast.Return and part.lineno in own for part in ast.walk(node))
        has_body = keyword in ("if", "while", "for", "with") and inside[0].lineno > last
        body = range(last + 1, inside[-1].end_lineno + 1) if has_body else range(0)
        statement = ListedStatement(node.lineno, text[:MAX_CODE], keyword, returns, body)
        for number in own:
            self.statements.setdefault(number, statement)  # The outer one keeps a shared line.


def listing_of(code: CodeType) -> Listing | None:
    return _listing(code, source_of(code))


@lru_cache(maxsize=256)
def _listing(code: CodeType, source: str) -> Listing | None:
    """`source` is here for the cache: code can be equal though its text differs."""
    definition = definition_of(code)
    return Listing(code, definition) if definition else None


def _line_numbers(node: ast.stmt) -> range:
    return range(node.lineno, (node.end_lineno or 0) + 1)
