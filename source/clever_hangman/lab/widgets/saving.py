"""`save_game`: write the student's Clever Hangman as one script, for plain Python."""

import builtins
import linecache
import os
import sys
import textwrap
from pathlib import Path
from string import ascii_lowercase
from tempfile import TemporaryDirectory
from zlib import crc32

from hangman_lab.checks.attempt import Typist, attempt
from hangman_lab.checks.own_code import names_reached
from hangman_lab.checks.quiet import task_states
from hangman_lab.outline import under_nbgrader
from hangman_lab.widgets.student import Fault, print_fault

from .. import CLEVER_MISSES
from .computer import USUAL_LENGTH, course_words
from .script import code_for

GAME = "play_clever"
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
    why = "isn't written yet" if state == "not started" else "doesn't pass its checks yet"
    # The game's own checks also cover what a friend won't see, such as the debug view.
    if task and (task, state) != (GAME, "wrong"):
        print_fault(Fault(f"○ Nothing was saved, because {task} {why}."))
        return
    if task:
        print_fault(Fault(f"◔ {task} {why}, so the game may have mistakes."))
    try:
        _require_free(path)
        script = _script(path.name, code_for(GAME, names), length)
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


def _try(script: str, file: str) -> None:
    """Play one game in an empty folder, with none of the notebook's names.

    This runs in the kernel, because a browser can't start another Python.
    """
    plain = {k: v for k, v in vars(builtins).items() if k not in ("display", "get_ipython")}
    label = f"<{file}>"
    linecache.cache[label] = (0, None, script.splitlines(keepends=True), label)

    def run() -> None:
        fresh = {"__name__": "__main__", "__builtins__": plain | {"input": builtins.input}}
        exec(compile(script, label, "exec"), fresh)

    folder, typist = Path.cwd(), Typist(ascii_lowercase)
    with TemporaryDirectory() as empty:
        try:
            os.chdir(empty)
            problem = attempt(run, keyboard=typist).problem
        finally:
            os.chdir(folder)
    if not problem and not typist.screens:
        raise Fault("We tried the script, and it ended without asking for a guess.")
    if problem:
        raise Fault(
            "We tried the script alone, with none of your other files, and it stopped:",
            str(problem),
        )
