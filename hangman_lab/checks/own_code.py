"""Tell the student's own code from ours, from libraries, and from solutions that the grader lends."""

import linecache
from pathlib import Path
from types import CodeType
from typing import Any

from hangman_lab.home import HOME

LENT = "<lent>"  # A lent solution is compiled under a file name that starts with this.
NOT_OWN = ("hangman_lab", "site-packages")  # Folders that may lie inside the student's.


def is_own(code: CodeType, names: dict[str, Any]) -> bool:
    """Whether `code`, whose globals are `names`, may be traced, shown and searched."""
    if code.co_filename.startswith(LENT):
        return False
    return names.get("__name__") == "__main__" or _is_own_module(names)


def _is_own_module(names: dict[str, Any]) -> bool:
    """Whether these are the globals of a .py file that the student keeps beside the notebooks."""
    file, depth = names.get("__file__"), str(names.get("__name__")).count(".") + 1
    if not isinstance(file, str) or any(part in NOT_OWN for part in Path(file).parts):
        return False
    path = Path(file)
    imported_from = path.parents[depth - (path.stem != "__init__") :][:1]
    return imported_from in ((HOME,), (Path.cwd(),))


def source_line(code: CodeType, number: int) -> str:
    return linecache.getline(code.co_filename, number).rstrip()
