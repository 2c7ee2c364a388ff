"""Tell the student's own code from ours, from libraries, and from what the grader lends."""

import ast
import linecache
import sys
import warnings
from functools import lru_cache
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

from hangman_lab.home import HOME

LENT = "<lent>"  # A lent solution is compiled under a file name that starts with this.


def is_own(code: CodeType, names: dict[str, Any]) -> bool:
    """Whether `code`, whose globals are `names`, may be traced, shown and searched."""
    if code.co_filename.startswith(LENT):
        return False
    module, file = names.get("__name__"), names.get("__file__")
    if type(module) is not str or module.startswith("hangman_lab"):
        return False
    return module == "__main__" or (type(file) is str and _lies_beside_notebooks(module, file))


@lru_cache(maxsize=1024)
def _lies_beside_notebooks(module: str, file: str) -> bool:
    """Whether this module was imported from the student's folder."""
    path = Path(file).with_suffix("")
    path = path.parent if path.name == "__init__" else path
    return any(path == folder.joinpath(*module.split(".")) for folder in (HOME, Path.cwd()))


def is_own_function(value: Any) -> bool:
    return type(value) is FunctionType and is_own(value.__code__, value.__globals__)


def is_ipython_open(value: Any) -> bool:
    """IPython puts a wrapper around the built-in `open` among every notebook's names."""
    return type(value) is FunctionType and value.__code__.co_name == "_modified_open"


def names_in(code: CodeType) -> set[str]:
    """The global names and attributes that `code` mentions."""
    inner = [constant for constant in code.co_consts if isinstance(constant, CodeType)]
    return set(code.co_names).union(*map(names_in, inner))


def names_reached(function: Any) -> set[str]:
    """The names that `function` mentions, by itself or through the student's other functions."""
    reached: set[str] = set()
    waiting = [function]
    while waiting:
        if is_own_function(function := waiting.pop()):
            new = names_in(function.__code__) - reached
            reached |= new
            waiting += [function.__globals__.get(name) for name in new]
    return reached


def source_of(code: CodeType) -> str:
    """The whole cell or file that `code` was compiled from, with its lines as in the editor."""
    source = "".join(linecache.getlines(code.co_filename))
    return "\n" * lines_dropped(source) + source


def line_offset(code: CodeType) -> int:
    """Add this to one of Python's line numbers in `code` to get the editor's."""
    return lines_dropped("".join(linecache.getlines(code.co_filename)))


def lines_dropped(source: str) -> int:
    """How many blank lines IPython took off the top of a cell, before it ran it as `source`."""
    history, source = getattr(running_shell(), "history_manager", None), source.rstrip("\n")
    cells = zip(history.input_hist_parsed, history.input_hist_raw, strict=False) if history else []
    typed: str = {ran: typed for ran, typed in cells if ran == source}.get(source, "")
    return typed.removesuffix(typed.lstrip()).count("\n")


def running_shell() -> Any:
    """The notebook's IPython, or None. This never imports IPython, which is slow."""
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


def definition_of(code: CodeType) -> ast.FunctionDef | None:
    """A fresh syntax tree of the `def` that `code` was compiled from, if its source is at hand."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            tree = ast.parse(source_of(code))
    except (SyntaxError, ValueError, RecursionError):
        return None
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef) and node.name == code.co_name:
            first = min([node.lineno, *(part.lineno for part in node.decorator_list)])
            if first == code.co_firstlineno + line_offset(code):
                return node
    return None
