"""Notice code that the student has run in this kernel, but that isn't in what they saved."""

import ast
import warnings
from collections.abc import Callable, Collection, Iterable, Iterator

from hangman_lab.notebooks.statements import is_stub

Transform = Callable[[str], str]  # From a cell's text to plain Python.


def unsaved_names(
    ran: Iterable[str], saved: Iterable[str], tasks: Collection[str], transform: Transform
) -> list[str]:
    """The tasks, and the helpers and constants that they use, whose last run code isn't saved.

    `ran` has the cells in the order in which they were run, and `saved` has the saved cells.
    """
    last_run = {name: node for node in _statements(ran, transform) for name in _bound_by(node)}
    kept = {ast.dump(node) for node in _statements(saved, transform)}
    needed = [task for task in tasks if task in last_run]
    for name in needed:  # It grows as we go.
        needed += sorted(_globals_used_by(last_run[name]).intersection(last_run) - set(needed))
    differing = [name for name in needed if ast.dump(last_run[name]) not in kept]
    # Nothing is lost if the handout's own version was run, and an answer was saved since.
    return [name for name in differing if not is_stub(last_run[name])]


def _statements(cells: Iterable[str], transform: Transform) -> Iterator[ast.stmt]:
    for cell in cells:
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                body = ast.parse(transform(cell)).body
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            continue  # None of such a cell runs.
        yield from body


def _bound_by(node: ast.stmt) -> list[str]:
    if isinstance(node, (ast.FunctionDef, ast.ClassDef)):
        return [node.name]
    if isinstance(node, (ast.Import, ast.ImportFrom)):
        return [alias.asname or alias.name.partition(".")[0] for alias in node.names]
    if isinstance(node, (ast.Assign, ast.AnnAssign)):
        return [part.id for part in _names_in(node) if isinstance(part.ctx, ast.Store)]
    return []


def _globals_used_by(node: ast.stmt) -> set[str]:
    own = {part.arg for part in ast.walk(node) if isinstance(part, ast.arg)}
    own |= {part.id for part in _names_in(node) if isinstance(part.ctx, ast.Store)}
    return {part.id for part in _names_in(node)} - own


def _names_in(node: ast.stmt) -> list[ast.Name]:
    return [part for part in ast.walk(node) if isinstance(part, ast.Name)]
