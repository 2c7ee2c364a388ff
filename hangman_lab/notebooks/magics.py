"""IPython's magics, for saved code that runs outside its own kernel.

Those that can give an answer its names or its files work. The rest, and `!commands`, do nothing.
"""

import linecache
import os
import re
import shlex
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

_IPYTHON_SYNTAX = re.compile(r"^[ \t]*(?:[%!?]|>>> |In \[|[\w.]+\?+ *$)|= *[%!]", re.M)
_RUNS_ITS_BODY = re.compile(r"\A(\s*)%%(?:time|timeit|capture|prun)\b.*")
_TIMED_LINE = re.compile(r"^([ \t]*(?:[\w, ]+= *)?)%time +", re.M)
_WITHOUT_PERCENT = re.compile(r"(?:run|cd) [^=(\n].*")  # IPython takes these alone in a cell.


def as_python(cell: str) -> str:
    """The cell as IPython would rewrite it. Its lines keep their numbers."""
    cell = _TIMED_LINE.sub(r"\1", _RUNS_ITS_BODY.sub(r"\1", cell))
    if _WITHOUT_PERCENT.fullmatch(cell.strip()):
        cell = f"%{cell.strip()}"
    if not _IPYTHON_SYNTAX.search(cell):  # IPython is slow to import.
        return cell
    from IPython.core.inputtransformer2 import TransformerManager

    blank_lines = cell[: len(cell) - len(cell.lstrip())].count("\n")
    try:
        return "\n" * blank_lines + str(TransformerManager().transform_cell(cell))
    except (SyntaxError, RuntimeError, ValueError):
        return cell


class Shell:
    """What `get_ipython()` gives to the rewritten code. `run_source` runs a cell in `names`."""

    def __init__(self, names: dict[str, Any], run_source: Callable[[str], None]) -> None:
        self.user_ns, self.run_source = names, run_source

    def run_line_magic(self, name: str, line: str) -> None:
        if name == "run":
            self._run(*self._path_and_flags(line))
        elif name == "cd":
            os.chdir(self._path_and_flags(line)[0])
        elif name in ("env", "set_env") and (setting := re.fullmatch(r"(\w+)[= ]\s*(.*)", line)):
            os.environ[setting[1]] = setting[2]

    def run_cell_magic(self, name: str, line: str, body: str) -> None:
        if name in ("writefile", "file"):
            path, flags = self._path_and_flags(line)
            with open(path, "a" if {"-a", "--append"} & flags else "w", encoding="utf-8") as file:
                file.write(body)

    def system(self, command: str) -> None:
        pass

    def getoutput(self, command: str) -> list[str]:
        return []

    def _path_and_flags(self, line: str) -> tuple[Path, set[str]]:
        """`$name` and `{name}` stand for a variable's value, as in IPython."""
        line = re.sub(
            r"\$(\w+)|\{(\w+)\}", lambda m: str(self.user_ns.get(m[1] or m[2], m[0])), line
        )
        words = shlex.split(line.replace("\\", "/"), comments=True)
        flags = {word for word in words if word.startswith("-")}
        return Path(next(word for word in words if word not in flags)), flags

    def _run(self, path: Path, flags: set[str]) -> None:
        if path.suffix == ".ipynb":
            from hangman_lab.notebooks.saved import parse_notebook

            for cell in parse_notebook(path.read_bytes(), path.name).cells:
                if cell.is_code:
                    self.run_source(cell.source)
            return
        if "-m" in flags:
            path = Path(*str(path).split("."))
        path = (path if path.is_file() else path.with_name(f"{path.name}.py")).absolute()
        names = self.user_ns if "-i" in flags else {}
        names.update(__name__=path.stem if "-n" in flags else "__main__", __file__=str(path))
        linecache.checkcache(str(path))
        sys.path.insert(0, str(path.parent))  # A script may import the files beside it.
        try:
            exec(compile(path.read_bytes(), path, "exec"), names)
        finally:  # Its functions count even if it ends in a game.
            sys.path.remove(str(path.parent))
            self.user_ns.update({k: v for k, v in names.items() if not k.startswith("__")})
