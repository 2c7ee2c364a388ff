"""Collect the code that one of the student's functions needs, as the text of a script."""

import ast
import re
import sys
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from hangman_lab.checks.setting import current
from hangman_lab.notebooks.earlier import loaded_statements
from hangman_lab.notebooks.names import ANY_NAME, Statement
from hangman_lab.notebooks.statements import parse_cell
from hangman_lab.widgets.student import Fault


def code_for(task: str, names: Mapping[str, Any]) -> str:
    """The imports, and then each constant and function, after all those that it uses."""
    ran = [statement for cell in names.get("_ih", []) for statement in parse_cell(cell)]
    statements = [part for each in [*loaded_statements(), *ran] for part in _opened(each, names)]
    tasks = outline.tasks if (outline := current().outline) else []
    chosen: dict[str, list[Statement]] = {}
    ordered = [s for s in statements if s.kind == "import" and ANY_NAME in s.binds]

    def add(name: str, notebook: str) -> None:
        # A helper belongs to its notebook. For a task, the newest version is the one that passed.
        found = _setting(name, statements, "" if name in tasks else notebook)
        if name not in chosen:
            chosen[name] = found
            for statement in found:
                for used in sorted(statement.uses):
                    add(used, statement.notebook)
            ordered.extend(found)
        elif [s.source for s in found] != [s.source for s in chosen[name]]:
            raise Fault(f"Two of your notebooks each have their own {name}. Rename one of them.")

    add(task, "")
    imports = sorted({s.source for s in ordered if s.kind == "import"})
    others = dict.fromkeys(s.source for s in ordered if s.kind != "import")
    code = "\n\n\n".join(filter(None, ["\n".join(imports), *others]))
    _require_plain_python(code)
    return code


def _opened(statement: Statement, names: Mapping[str, Any]) -> list[Statement]:
    """A friend has neither our package nor the student's other files, so copy what they give."""
    if statement.kind != "import" or not statement.source.startswith("from "):
        return [statement]
    module = statement.source.split()[1]
    if module == "hangman_lab":
        given = [
            name for name in ("FAIR_MISSES", "CLEVER_MISSES") if statement.binds & {name, ANY_NAME}
        ]
        copied = "\n".join(f"{name} = {names.get(name)}" for name in given)
    elif Path(f"{module}.py").is_file() and " as " not in statement.source:
        copied = Path(f"{module}.py").read_text(encoding="utf-8-sig")
    else:
        return [statement]
    return [replace(each, notebook=statement.notebook) for each in parse_cell(copied)]


def _setting(name: str, statements: list[Statement], notebook: str) -> list[Statement]:
    """The statements that gave `name` its latest value in `notebook`. "" is the open notebook."""
    last = max((at for at, each in enumerate(statements) if each.notebook == notebook), default=-1)
    found: list[Statement] = []
    for statement in reversed(statements[: last + 1]):
        if statement.kind == "broken" or name not in statement.binds | statement.changes:
            continue
        if statement.kind == "import":
            return [statement]  # A later call such as `random.seed(1)` is no part of the game.
        found.insert(0, statement)
        assigns = isinstance(ast.parse(statement.source).body[0], (ast.Assign, ast.AnnAssign))
        if statement.kind != "other" or (assigns and name in statement.binds - statement.uses):
            break
    return found


def _require_plain_python(code: str) -> None:
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, (ast.Import, ast.ImportFrom)):
            module = re.findall(r"\w+", ast.unparse(node))[1]
            if module not in sys.stdlib_module_names:
                raise Fault(
                    f"Your game uses `{ast.unparse(node)}`, and plain Python has no {module}. "
                    "Change the game so that it works without that line."
                )
