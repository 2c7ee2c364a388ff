"""A copy of a task's functions and data, which can be edited and run without leaving a mark.

Code that reaches anything that we can't copy, or that might act on the world, isn't searched.
"""

import ast
import builtins
import marshal
import os
import sys
from collections import deque
from collections.abc import Iterable
from itertools import islice
from types import CodeType, FunctionType, ModuleType
from typing import Any

from hangman_lab.checks.own_code import definition_of, is_ipython_open, is_own_function, source_of

HARMLESS_MODULES = {
    *("bisect", "collections", "copy", "functools", "heapq", "itertools", "math", "operator"),
    *("random", "re", "statistics", "string", "time", "typing"),
}
MAX_ITEMS = 10_000  # In one value. An edit can make a list double each time through a loop.
_SIZED = {str, bytes, list, tuple, set, dict, deque}


def is_huge(value: Any, depth: int = 2) -> bool:
    """Whether this value, or one of the first few inside it, is too large to copy or let grow."""
    kind = type(value)
    if kind not in _SIZED:
        return kind is int and value.bit_length() > MAX_ITEMS
    if len(value) > MAX_ITEMS:
        return True
    inside = value.values() if kind is dict else value if kind is list or kind is tuple else ()
    return bool(depth and inside) and any(is_huge(part, depth - 1) for part in islice(inside, 8))


class CannotCopy(Exception):
    """The code uses something that a trial might change."""


def _read_only_open(file: Any, mode: str = "r", *arguments: Any, **keywords: Any) -> Any:
    reads = set(mode) <= set("rbt") and not isinstance(file, int)
    return open(file if reads else os.devnull, mode, *arguments, **keywords)


def _do_nothing(*_: Any, **__: Any) -> None:
    pass


BUILTINS: dict[str, Any] = {
    **vars(builtins),
    **dict.fromkeys(["breakpoint", "display", "eval", "exec", "exit", "quit", "help"], _do_nothing),
    "open": _read_only_open,
    "input": lambda prompt="": builtins.input(prompt),  # Each case brings its own.
}


class Function:
    """One function's syntax tree, and a copy of it whose globals are `names`."""

    def __init__(self, code: CodeType, names: dict[str, Any]) -> None:
        if not (tree := definition_of(code)):
            raise CannotCopy
        self.tree, self.source = _prepared(tree), source_of(code)
        self.size = len(list(ast.walk(tree)))
        self.copy = FunctionType(code, names)
        if not self.compile():
            raise CannotCopy

    def compile(self) -> bool:
        """Make the copy do what the tree now says, if Python accepts that."""
        name = self.tree.name  # It is also the file's name, so that a frame tells its function.
        try:
            module = compile(ast.Module([self.tree], []), name, "exec", dont_inherit=True)
        except (SyntaxError, ValueError, TypeError):  # Such as `break` outside a loop.
            return False
        self.copy.__code__ = next(c for c in module.co_consts if getattr(c, "co_name", "") == name)
        return True


class Copy:
    def __init__(self, names: dict[str, Any], wanted: Iterable[str]) -> None:
        self.functions: dict[FunctionType, Function] = {}
        self._globals: dict[int, dict[str, Any]] = {}  # Each notebook has its own.
        self._places: list[tuple[dict[str, Any], str]] = []  # Where each piece of data belongs.
        self._data: list[Any] = []
        self.names = {name: self._function(names[name]) for name in wanted}
        defaults = [(f.__defaults__, f.__kwdefaults__) for f in self.functions]
        if any(is_huge(value, 3) for value in [*self._data, *defaults]):
            raise CannotCopy
        self.frozen_data = marshal.dumps([self._data, defaults])  # This takes only plain data.
        self._bare_globals = [(names, dict(names)) for names in self._globals.values()]

    def reset(self) -> None:
        """Undo whatever a trial did to the data."""
        data, defaults = marshal.loads(self.frozen_data)
        for names, bare in self._bare_globals:
            names.clear()
            names.update(bare)
        for (names, name), value in zip(self._places, data, strict=True):
            names[name] = value
        for function, pair in zip(self.functions.values(), defaults, strict=True):
            function.copy.__defaults__, function.copy.__kwdefaults__ = pair

    def _function(self, original: Any) -> FunctionType:
        if not is_own_function(original) or original.__closure__ or vars(original):
            raise CannotCopy
        if original in self.functions:
            return self.functions[original].copy
        code, outside = original.__code__, original.__globals__
        names = self._globals.setdefault(id(outside), {"__builtins__": BUILTINS})
        function = self.functions[original] = Function(code, names)
        mentioned = {node.id for node in ast.walk(function.tree) if isinstance(node, ast.Name)}
        for name in sorted(mentioned.intersection(outside) - {*code.co_varnames}):
            self._bring(name, outside[name], names)
        return function.copy

    def _bring(self, name: str, value: Any, names: dict[str, Any]) -> None:
        if is_own_function(value):
            names[name] = self._function(value)
        elif is_ipython_open(value) or type(value).__name__.endswith("ExitAutocall"):
            pass  # IPython's own `open`, `exit` and `quit`. The copy has ours among its built-ins.
        elif callable(value) or isinstance(value, ModuleType):
            if not _is_harmless(value):
                raise CannotCopy
            names[name] = _do_nothing if getattr(value, "__name__", "") == "sleep" else value
        else:
            self._places.append((names, name))
            self._data.append(value)


def _is_harmless(value: Any) -> bool:
    """Whether this is one of the harmless modules, or one of their own functions and classes.

    What the student made with those, such as `partial(print, file=log)`, could do anything.
    """
    if isinstance(value, ModuleType):
        return value.__name__ in HARMLESS_MODULES
    name = str(getattr(value, "__name__", ""))
    return any(getattr(sys.modules.get(m), name, None) is value for m in HARMLESS_MODULES)


def _prepared(tree: ast.FunctionDef) -> ast.FunctionDef:
    """The function without what never runs, and unable to catch our stopping it."""
    tree.decorator_list, tree.returns, tree.args.defaults = [], None, []
    if ast.get_docstring(tree) and len(tree.body) > 1:
        del tree.body[0]
    for node in ast.walk(tree):
        if isinstance(node, ast.arg):
            node.annotation = None
        elif isinstance(node, ast.ExceptHandler) and not node.type:
            node.type = ast.copy_location(ast.Name("Exception", ast.Load()), node)
        elif isinstance(node, ast.Import | ast.ImportFrom):
            modules = {getattr(node, "module", alias.name) for alias in node.names}
            if not modules <= HARMLESS_MODULES:
                raise CannotCopy
    return tree
