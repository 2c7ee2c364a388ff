"""`save_game`: write the student's Clever Hangman as one script, for plain Python."""

import ast
import builtins
import linecache
import os
import sys
import textwrap
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from string import ascii_lowercase
from tempfile import TemporaryDirectory
from typing import Any
from zlib import crc32

from hangman_lab.checks.attempt import Typist, attempt
from hangman_lab.checks.own_code import names_reached
from hangman_lab.checks.quiet import task_states
from hangman_lab.checks.setting import current
from hangman_lab.notebooks.earlier import loaded_statements
from hangman_lab.notebooks.names import ANY_NAME, Statement
from hangman_lab.notebooks.statements import parse_cell
from hangman_lab.outline import under_nbgrader
from hangman_lab.widgets.student import Fault, print_fault

from .. import CLEVER_MISSES
from .dictionaries import USUAL_LENGTH, course_words

GAME = "play_clever"
FROM_IPYTHON = ("display", "get_ipython")  # Built-in names that plain Python lacks.
SIGNATURE = "# Written by save_game, which won't replace this file if you edit it. Check number: "
SCRIPT = '''\
"""Clever Hangman. To play, type this in a terminal:  python {file}"""

{code}


{constant} = """
{words}
""".split()

if __name__ == "__main__":
    {game}({constant}, {misses})  # The number is how many misses are allowed.
'''


def save_game(file_name: str = "my_hangman.py", length: int = USUAL_LENGTH) -> None:
    """Save your Clever Hangman, with the words of `length` letters, for a friend to play."""
    if under_nbgrader():
        return
    names, path = sys._getframe(1).f_globals, Path(str(file_name))
    states = task_states(names, {GAME, *names_reached(names.get(GAME))})
    task, state = next((pair for pair in states if pair[1] != "passed"), ("", ""))
    # The game's own checks also cover what a friend won't see, such as the debug view.
    if (task, state) == (GAME, "wrong"):
        print_fault(Fault(f"◔ {GAME} doesn't pass its checks yet, so the game may have mistakes."))
    elif task:
        why = "isn't written yet" if state == "not started" else "doesn't pass its checks yet"
        print_fault(Fault(f"○ Nothing was saved, because {task} {why}."))
        return
    try:
        _require_free(path)
        script = _script(path.name, _code_of_game(names), length)
        _try(script, path.name)
        path.write_text(_signed(script), encoding="utf-8")
    except (Fault, OSError) as reason:
        print_fault(Fault(f"✗ {path} wasn't saved.", str(reason)))
        return
    print(
        f"{'◔' if task else '✓'} Saved {path}. We played one game with it, to the end.\n"
        "  To get a copy, right-click it in the file browser, and choose Download.\n"
        f"  To play, type this in a terminal:  python {path.name}"
    )


def _require_free(path: Path) -> None:
    if path.suffix != ".py":
        raise Fault('Give a name that ends in .py, as in save_game("my_hangman.py").')
    if path.stem.casefold() in {*sys.stdlib_module_names, "hangman_lab"}:
        raise Fault(f"Python already has a module called {path.stem}. Choose another name.")
    if path.exists():
        text = path.read_text(encoding="utf-8-sig", errors="replace")
        if text.rstrip() != _signed(text.rpartition(f"\n{SIGNATURE}")[0]).rstrip():
            raise Fault(
                "That file has been edited, or save_game didn't write it, so we left it as it is.\n"
                "Choose another name, or delete the file first."
            )


def _signed(script: str) -> str:
    return f"{script}\n{SIGNATURE}{crc32(script.encode())}\n"


def _script(file: str, code: str, length: int) -> str:
    constant = "ALL_WORDS"
    while constant in code:
        constant += "_"
    listed = textwrap.fill(" ".join(course_words(length)), 90)
    return SCRIPT.format(
        file=file, code=code, constant=constant, words=listed, game=GAME, misses=CLEVER_MISSES
    )


def _code_of_game(names: Mapping[str, Any]) -> str:
    """The imports, and then each constant and function, after all those that it uses."""
    ran = [statement for cell in names.get("_ih", []) for statement in parse_cell(cell)]
    statements = [part for each in loaded_statements() + ran for part in _copied_in(each, names)]
    tasks = current().outline.tasks
    chosen: dict[str, list[Statement]] = {}
    ordered = [s for s in statements if s.kind == "import" and ANY_NAME in s.binds]

    def add(name: str, notebook: str) -> None:
        # A helper belongs to its notebook. For a task, the newest version is the one that passed.
        found = _last_setting(name, statements, "" if name in tasks else notebook)
        if name not in chosen:
            chosen[name] = found
            for statement in found:
                for used in sorted(statement.uses):
                    add(used, statement.notebook)
            ordered.extend(found)
        elif [s.source for s in found] != [s.source for s in chosen[name]]:
            raise Fault(f"Two of your notebooks each have their own {name}. Rename one of them.")

    add(GAME, "")
    imports = sorted({s.source for s in ordered if s.kind == "import"})
    others = dict.fromkeys(s.source for s in ordered if s.kind != "import")
    code = "\n\n\n".join(filter(None, ["\n".join(imports), *others]))
    _require_plain_python(code)
    return code


def _copied_in(statement: Statement, names: Mapping[str, Any]) -> list[Statement]:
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


def _last_setting(name: str, statements: list[Statement], notebook: str) -> list[Statement]:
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
        if not isinstance(node, (ast.Import, ast.ImportFrom)):
            continue
        for alias in node.names:
            module = (getattr(node, "module", None) or alias.name).partition(".")[0]
            if module not in sys.stdlib_module_names:
                raise Fault(
                    f"Your game uses `{ast.unparse(node)}`, and plain Python has no {module}. "
                    "Change the game so that it works without that line."
                )


def _try(script: str, file: str) -> None:
    """Play one game in an empty folder, with none of the notebook's names.

    This runs in the kernel, because a browser can't start another Python.
    """
    label = f"<{file}>"
    linecache.cache[label] = (0, None, script.splitlines(keepends=True), label)

    def run() -> None:
        plain = {name: value for name, value in vars(builtins).items() if name not in FROM_IPYTHON}
        exec(compile(script, label, "exec"), {"__name__": "__main__", "__builtins__": plain})

    folder, typist = Path.cwd(), Typist(ascii_lowercase)
    with TemporaryDirectory() as empty:
        try:
            os.chdir(empty)
            problem = attempt(run, keyboard=typist).problem
        finally:
            os.chdir(folder)
    if problem:
        headline = "We tried the script alone, with none of your other files, and it stopped:"
        raise Fault(headline, str(problem))
    if not typist.screens:
        raise Fault("We tried the script, and it ended without asking for a guess.")
