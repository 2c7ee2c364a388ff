"""The outline of an assignment, which the build writes into each student's folder."""

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

OUTLINE_FILE = "outline.json"


@dataclass(frozen=True)
class NotebookOutline:
    name: str
    title: str
    tasks: list[str]
    questions: list[str]  # The grade ids of the written answers.
    optional: bool


@dataclass(frozen=True)
class Outline:
    assignment: str
    notebooks: list[NotebookOutline]
    checks: dict[str, list[str]]  # Each task's visible checks, each able to run by itself.
    headings: dict[str, str]  # The heading above each task and question, such as "Question 3.6".
    parameters: dict[str, list[str]]  # Each task's, in order.
    given: dict[str, str]  # Each name that a read-only cell binds, and that cell's notebook.
    files: list[str] = field(default_factory=list)  # Handed out, outside hangman_lab/.
    picture: str = "gallows"
    misses: int | None = None  # How many the games allow at first. None leaves that to each game.
    one_file: bool = False  # All the notebooks are in one file, as for Colab.

    @property
    def tasks(self) -> list[str]:
        return [task for notebook in self.notebooks for task in notebook.tasks]

    def tasks_before(self, task: str) -> list[str]:
        return self.tasks[: self.tasks.index(task)] if task in self.tasks else []


@cache
def outline_from_json(text: str) -> Outline:
    stored = json.loads(text)
    notebooks = [NotebookOutline(**notebook) for notebook in stored["notebooks"]]
    return Outline(**{**stored, "notebooks": notebooks})


@cache
def own_outline() -> Outline | None:
    """The outline in this copy of the package. Only an assignment's copy has one."""
    path = Path(__file__).with_name(OUTLINE_FILE)
    return outline_from_json(path.read_text(encoding="utf-8")) if path.exists() else None


def required_outline() -> Outline:
    if outline := own_outline():
        return outline
    raise FileNotFoundError(
        "This notebook needs its assignment's own hangman_lab folder beside it. "
        "Move the notebook back into the folder that you were given, and restart the kernel."
    )


def with_outline(handout: Mapping[str, bytes], **changes: object) -> dict[str, bytes]:
    """For the exports: a handout's files, with these fields of its outline changed."""
    path = f"hangman_lab/{OUTLINE_FILE}"
    return {**handout, path: json.dumps(json.loads(handout[path]) | changes).encode()}


def under_nbgrader() -> bool:
    """Whether nbgrader is running this notebook, with no person there to play or hand in."""
    return "NBGRADER_EXECUTION" in os.environ
