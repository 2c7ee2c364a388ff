"""A student's function as a trace shows it: one statement, or one block's heading, at a time."""

import ast
from dataclasses import dataclass
from functools import lru_cache
from types import CodeType, FrameType

from hangman_lab.checks.own_code import definition_of, line_offset, source_of

MAX_CODE = 200
_BLOCKS = (ast.If, ast.While, ast.For, ast.With)


@dataclass(frozen=True)
class ListedStatement:
    line: int
    code: str  # On one line, and indented from its `def`.
    returns: bool = False
    is_with: bool = False
    # The lines inside an `if`, `while`, `for` or `with`, not counting any `else`.
    body: range = range(0)


@dataclass(frozen=True)
class Listing:
    heading: ListedStatement
    statements: dict[int, ListedStatement]  # By line. A statement may take up several.
    names: frozenset[str]  # Every variable that is mentioned.
    lines: dict[int, str]  # The whole function but its docstring, by line number.
    offset: int  # From Python's line numbers to the editor's, which are used here.

    def statement_at(self, frame: FrameType) -> ListedStatement | None:
        return self.statements.get(frame.f_lineno + self.offset)


def listing_of(code: CodeType) -> Listing | None:
    return _listing(code, source_of(code))


@lru_cache(maxsize=256)
def _listing(code: CodeType, source: str) -> Listing | None:
    if not (definition := definition_of(code)):
        return None
    lines = source.split("\n")
    statements: dict[int, ListedStatement] = {}
    for node in ast.walk(definition):  # Outer ones come first, and keep any line that is shared.
        if isinstance(node, (ast.stmt, ast.ExceptHandler)):
            body = getattr(node, "body", None) or [c.pattern for c in getattr(node, "cases", [])]
            last = _last_line_of_heading(node, body, lines) if body else node.end_lineno or 0
            first, *rest = lines[node.lineno - 1 : last]
            text = " ".join([first[definition.col_offset :].rstrip(), *map(str.strip, rest)])
            has_body = isinstance(node, _BLOCKS) and body[0].lineno > last
            statement = ListedStatement(
                node.lineno,
                text.expandtabs(4)[:MAX_CODE],
                any(isinstance(part, ast.Return) for part in ast.walk(node) if _on(part, last)),
                isinstance(node, ast.With),
                range(last + 1, body[-1].end_lineno + 1) if has_body else range(0),
            )
            for number in range(node.lineno, last + 1):
                statements.setdefault(number, statement)
    names = frozenset(node.id for node in ast.walk(definition) if isinstance(node, ast.Name))
    numbers = set(range(definition.lineno, (definition.end_lineno or 0) + 1))
    if ast.get_docstring(definition):
        numbers -= set(range(definition.body[0].lineno, (definition.body[0].end_lineno or 0) + 1))
    whole = {n: lines[n - 1][definition.col_offset :][:MAX_CODE] for n in sorted(numbers)}
    return Listing(statements[definition.lineno], statements, names, whole, line_offset(code))


def _on(node: ast.AST, last_line: int) -> bool:
    return getattr(node, "lineno", last_line + 1) <= last_line


def _last_line_of_heading(
    node: ast.stmt | ast.ExceptHandler, body: list[ast.stmt], lines: list[str]
) -> int:
    """The line before the block's body, not counting comments and empty lines."""
    last = max(node.lineno, body[0].lineno - 1)
    while last > node.lineno and lines[last - 1].strip()[:1] in ("", "#"):
        last -= 1
    return last
