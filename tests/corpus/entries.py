"""Read the corpus. README.md describes the format."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from tests.support.bench import solution_of
from tests.support.handouts import COURSE

FOLDER = Path(__file__).parent
HEADING = re.compile(r"(\w+): (.+?)(?: \[([^\[\]]*)\])?( slip| unplayable)?( unhelped)?")


@cache
def tasks_of_each():
    return {name: COURSE.master(name).tasks for name in COURSE.assignments()}


@dataclass(frozen=True)
class Entry:
    path: Path
    task: str
    title: str
    kinds: frozenset
    slip: bool
    unplayable: bool
    unhelped: bool
    body: str

    def __str__(self):
        return f"{self.task}: {self.title}"

    @property
    def assignment(self):
        return next(name for name, tasks in tasks_of_each().items() if self.task in tasks)

    @property
    def correct(self):
        return self.path.name.startswith("correct")

    def answer(self, master):
        is_edits = self.body.startswith("- ")
        return edited(solution_of(self.task, master), self.body) if is_edits else self.body


def edited(source, edits):
    for edit in re.split(r"^- ", edits, flags=re.M)[1:]:
        old, *new = edit.strip("\n").split("\n")
        assert source.count(old) == 1, f"{old!r} must stand once in the solution"
        line = next(line for line in source.split("\n") if old in line)
        indent = "\n" + re.match(" *", line)[0]
        source = source.replace(old, indent.join(added[2:] for added in new))
    return source


def read_entries(path):
    entries = []
    for text in re.split(r"^== ", path.read_text(encoding="utf-8"), flags=re.M)[1:]:
        heading, _, body = text.partition("\n")
        if not (parts := HEADING.fullmatch(heading)):
            raise ValueError(f"{path}: start the heading with `task: `, in {heading!r}")
        task, title, kinds, harm, unhelped = parts.groups("")
        kinds = frozenset(filter(None, kinds.split(" | ")))
        labels = harm == " slip", harm == " unplayable", bool(unhelped)
        entries.append(Entry(path, task, title, kinds, *labels, body.strip("\n")))
    return entries
