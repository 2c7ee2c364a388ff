"""A master's solutions as one program, for the instructor's side alone."""

from typing import Any

from autograder.course.master import Master
from hangman_lab.notebooks.names import needed_for


def solution_source(master: Master) -> str:
    """The answer cells, after the imports and constants that they need."""
    needed = needed_for(master.tasks, master.solution)
    imports = sorted({s.source for s in needed if s.kind == "import"})
    others = [s.source for s in needed if s.kind != "import"]
    return "\n\n\n".join(["\n".join(imports), *others]) + "\n"


def run_solutions(source: str) -> dict[str, Any]:
    names: dict[str, Any] = {"__name__": "solutions"}
    exec(source, names)
    return names
