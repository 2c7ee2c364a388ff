"""`make demo`: a course of its own, and a sample class with realistic mistakes and accidents."""

import csv
import json
import shlex
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Callable, Iterable
from pathlib import Path
from textwrap import indent
from typing import Any

import tomllib
from rich.console import Console
from rich.table import Table

from autograder.course.files import write_whole
from autograder.course.new import write_course

ASSIGNMENT = "clever_hangman"
OPTIONAL_NOTEBOOK = "05_perfect_host.ipynb"
MARKER = ".hangman-demo"
WRITTEN_ANSWERS = Path(__file__).with_name("demo_answers.toml")
Notebooks = dict[str, Any]  # One student's, by file name.
Change = Callable[[Notebooks], None]


def _cells(notebooks: Notebooks) -> list[dict[str, Any]]:
    return [cell for notebook in notebooks.values() for cell in notebook["cells"]]


def _rewrites(grade_id: str, rewrite: Callable[[str], str]) -> Change:
    def change(notebooks: Notebooks) -> None:
        for cell in _cells(notebooks):
            if cell["metadata"].get("nbgrader", {}).get("grade_id") == grade_id:
                cell["source"] = rewrite("".join(cell["source"]))

    return change


def answers(task: str, body: str) -> Change:
    """A change that replaces a task's function from its docstring down."""
    return _rewrites(task, lambda old: old.partition('    """')[0] + indent(f"{body}\n", "    "))


def writes(question: str, text: str) -> Change:
    """A change that replaces a written answer."""
    return _rewrites(question, lambda _: text)


def _loses_metadata(notebooks: Notebooks) -> None:
    for part in [*notebooks.values(), *_cells(notebooks)]:
        part["metadata"] = {}


def _renames(notebooks: Notebooks) -> None:
    for name in list(notebooks):
        notebooks[name.replace(".ipynb", " (1).ipynb")] = notebooks.pop(name)


def _cuts_short(notebooks: Notebooks) -> None:
    notebooks["04_clever_hangman.ipynb"] = json.dumps(notebooks["04_clever_hangman.ipynb"])[:9000]


STUDENTS: dict[str, list[Change]] = {
    "all-right": [],
    "first-copy-only": [
        answers("find_positions", "return [secret.find(guess)] if guess in secret else []")
    ],
    "edits-the-list": [
        answers(
            "change_knowledge",
            "for index in find_positions(guess, secret):\n    knowledge[index] = guess\n"
            "return knowledge",
        )
    ],
    "no-tie-rule": [
        answers("largest_family", "return max(families, key=lambda k: len(families[k]))")
    ],
    "prints-the-board": [answers("format_knowledge", 'print(" ".join(knowledge))')],
    "endless-loop": [
        answers(
            "find_positions", "index = 0\nwhile index < len(secret):\n    found = []\nreturn found"
        )
    ],
    "syntax-error": [answers("game_status", 'if "_" not in knowledge\n    return "won"')],
    "ran-out-of-time": [
        answers(task, "raise NotImplementedError()") for task in ("clever_turn", "play_clever")
    ],
    "lost-metadata": [_loses_metadata],
    "renamed-files": [_renames],
    "cut-short": [_cuts_short],
    "two-days-late": [],
}


def hand_in(
    course: Path, student: str, changes: Iterable[Change], assignment: str = ASSIGNMENT
) -> Path:
    """Put the worked solutions, with these changes, in a student's folder of submitted/."""
    worked = sorted((course / "solutions" / assignment).glob("*.ipynb"))
    notebooks = {path.name: json.loads(path.read_bytes()) for path in worked}
    notebooks.pop(OPTIONAL_NOTEBOOK, None)
    for cell in _cells(notebooks):
        cell["source"] = "".join(cell["source"]).partition("\n\n**Rubric")[0]
    for change in changes:
        change(notebooks)
    folder = course / "submitted" / student / assignment
    for name, notebook in notebooks.items():
        write_whole(folder / name, notebook if isinstance(notebook, str) else json.dumps(notebook))
    return folder


def main(course: Path) -> None:
    def hangman(*arguments: str) -> None:
        subprocess.run([sys.executable, "-m", "hangman_cli", *arguments], cwd=course, check=True)

    if (course / MARKER).exists():
        shutil.rmtree(course)
    write_course(course)
    (course / MARKER).touch()
    with (course / "nbgrader_config.py").open("a", encoding="utf-8") as config:
        config.write(f'\nc.Hangman.due = {{"{ASSIGNMENT}": "2025-03-01 23:59"}}\n')
        config.write("c.Hangman.late_percent_per_day = 10\n")
    hangman("build")
    written = tomllib.loads(WRITTEN_ANSWERS.read_text(encoding="utf-8"))
    for student, changes in STUDENTS.items():
        day = 3 if student == "two-days-late" else 1
        writing = [writes(question, text) for question, text in written.get(student, {}).items()]
        folder = hand_in(course, student, [*writing, *changes])
        (folder / "timestamp.txt").write_text(f"2025-03-0{day} 12:00 UTC")
    hangman("grade", ASSIGNMENT)
    grades = course / "grades" / ASSIGNMENT
    header, *rows = csv.reader((grades / "grades.csv").read_text(encoding="utf-8").splitlines())
    table = Table(*header[:4])
    for row in rows:
        table.add_row(*row[:4])
    Console().print(table)
    print(f"Those paths are in {course}/. Open {grades / 'report.html'} in a browser.")
    hangman_command = Path(sysconfig.get_path("scripts")) / "hangman"
    print("\nThe written answers are still to be marked. To mark them, run:")
    print(f"  cd {shlex.quote(str(course))}")
    print(f"  {shlex.quote(str(hangman_command))} mark {ASSIGNMENT}")


if __name__ == "__main__":
    main(Path("demo"))
