"""Split a notebook's cells into statements, even if some can't be read, and find its checks."""

import ast
import re
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import takewhile

from hangman_lab.notebooks.magics import as_python
from hangman_lab.notebooks.names import Statement, describe, does_nothing

MAX_CELL_CHARACTERS = 1_000_000
_UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
_F_STRING = re.compile(
    r"""\b([fF][rR]?|[rR][fF])(["'])((?:\\.|(?!\2)[^{\\\n]|\{[^{}\n]{0,200}\}){1,120})\2"""
)
_DEFINITION_START = re.compile(r"^(?=(?:def|class|import|from) )", re.M)
_STATEMENT_START = re.compile(r"^(?=[^\s#)\]}])(?!(?:else|elif|except|finally)\b)", re.M)


@dataclass(frozen=True)
class Cell:
    source: str
    is_code: bool = True
    grade_id: str = ""
    id: str = ""
    attachments: tuple[tuple[str, str], ...] = ()  # A text cell's pasted pictures: name, base64.


def statements_in(cells: Sequence[Cell], tasks: frozenset[str]) -> list[Statement]:
    """The statements of a notebook, without its checks, predictions and the tasks' stubs."""
    found = [
        replace(statement, cell=index)
        for index, source in _code_cells(cells)
        for statement in parse_cell(source)
        if statement.kind != "empty" or statement.binds.isdisjoint(tasks)
    ]
    unanswered = tasks.difference(*(s.binds for s in found if s.kind == "definition"))
    for index, cell in enumerate(cells):
        # An answer cell that was turned into Markdown.
        if not cell.is_code and unanswered.intersection(re.findall(r"def (\w+)", cell.source)):
            for statement in parse_cell(re.sub(r"^```.*", "", cell.source, flags=re.M)):
                if statement.kind != "broken" or cell.grade_id in tasks:
                    found.append(replace(statement, cell=index))
    return sorted(found, key=lambda statement: statement.cell)


def _code_cells(cells: Sequence[Cell]) -> list[tuple[int, str]]:
    """Each code cell's source. A function that was split across cells is joined again."""
    sources: list[tuple[int, str]] = []
    for index, cell in enumerate(cells):
        if not cell.is_code or len(cell.source) > MAX_CELL_CHARACTERS:
            continue
        if sources and _carries_on(sources[-1][1], cell.source):
            sources[-1] = (sources[-1][0], f"{sources[-1][1]}\n{cell.source}")
        else:
            sources.append((index, cell.source))
    return sources


def _carries_on(before: str, source: str) -> bool:
    """Whether `source` is the rest of a function that `before` ends in."""
    start = re.match(r"\n*(?:\)|[ \t]+(\w*)\S?)", source)
    if not start or re.findall(r"^\w+", before, re.M)[-1:] != ["def"]:
        return False
    if start[1] in ("def", "class", "import", "from") and syntax_tree(textwrap.dedent(source)):
        return False  # A whole cell, pasted with its indentation.
    return bool(syntax_tree(f"{before}\n{source}") or not syntax_tree(before))


def syntax_tree(source: str) -> ast.Module | None:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            compile(source, "cell", "exec")  # This finds more, such as a `return` at the margin.
            return ast.parse(source)
    except _UNPARSABLE:
        return None


def _in_triple_quotes(f_string: re.Match[str]) -> str:
    """Python 3.12 allows f"{" ".join(x)}". An older grader reads that only in triple quotes."""
    prefix, quote, text = f_string.groups()
    return f"{prefix}{quote * 3}{text}{quote * 3}" if quote in text else f_string[0]


@lru_cache(maxsize=1024)
def parse_cell(source: str) -> tuple[Statement, ...]:
    """A cell's statements. A syntax error spoils only the statement that it is in."""
    if not (tree := syntax_tree(source)):
        source = _F_STRING.sub(_in_triple_quotes, as_python(textwrap.dedent(source)))
        tree = syntax_tree(source)
    if tree:
        return tuple(_statements(tree, source.split("\n")))
    found: list[Statement] = []
    line = 1
    for part in _parts(source):
        if tree := syntax_tree(part):
            found += [
                replace(s, line=s.line + line - 1) for s in _statements(tree, part.split("\n"))
            ]
        elif name := re.match(r"\s*def\s+(\w+)", part):
            found.append(
                Statement(part.rstrip(), frozenset(name.groups()), kind="broken", line=line)
            )
        line += part.count("\n")
    return tuple(found)


def _parts(source: str) -> Iterator[str]:
    """Cut a cell that can't be read as a whole, so that its readable parts can still run."""
    for part in _DEFINITION_START.split(source, maxsplit=100):
        pieces = [piece for piece in _STATEMENT_START.split(part, maxsplit=100) if piece]
        # A `return` further down shows that those lines belong to the function.
        goes_on = re.search(r"^[ \t]*return\b", "".join(pieces[1:]), re.M)
        yield from [part] if goes_on or syntax_tree(part) else pieces


def _statements(tree: ast.Module, lines: list[str]) -> Iterator[Statement]:
    for node in tree.body:
        if isinstance(node, (ast.Import, ast.ImportFrom)):  # One may fail, and the rest work.
            for alias in list(node.names):
                node.names = [alias]
                yield describe(node, ast.unparse(node), node.lineno)
            continue
        start = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
        own = lines[start - 1 : node.end_lineno]
        if own[-1].encode()[node.end_col_offset :].lstrip().startswith(b";"):  # `a = 1; b = 2`
            own[-1] = own[-1].encode()[: node.end_col_offset].decode()
        elif isinstance(node, ast.FunctionDef):
            own += takewhile(re.compile(r"[ \t]+#").match, lines[node.end_lineno :])
        own[0] = own[0].encode()[node.col_offset :].decode()
        if not (_is_stub(node) or _as_check(node) or _is_prediction(node)):
            yield describe(node, "\n".join(own), start)


def _is_prediction(node: ast.stmt) -> bool:
    call = node.value if isinstance(node, ast.Expr) else None
    return isinstance(call, ast.Call) and getattr(call.func, "id", "") == "predict"


def _is_stub(node: ast.stmt) -> bool:
    if not isinstance(node, ast.FunctionDef):
        return False
    body = [step for step in node.body if not does_nothing(step)]
    return bool(body) and all(
        isinstance(step, ast.Raise) and "NotImplementedError" in ast.dump(step) for step in body
    )


@dataclass(frozen=True)
class CheckCall:
    """A `with check(task, behaviour)`. An argument that isn't a plain string is left empty."""

    task: str
    behaviour: str


def _as_check(node: ast.AST) -> CheckCall | None:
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
    except _UNPARSABLE:
        return []
    return [check for node in ast.walk(tree) if (check := _as_check(node))]


def _text(node: ast.expr | None) -> str:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else ""
