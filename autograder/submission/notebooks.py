"""Tell by their content which of a student's files stands for each of the master notebooks."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from autograder.course.master import Master
from autograder.submission.contents import File
from autograder.submission.scripts import SCRIPTS, read_scripts
from hangman_lab.notebooks.saved import (
    NotANotebook,
    SavedNotebook,
    choose_copies,
    is_backup,
    parse_notebook,
)

PRINTOUTS = (".pdf", ".html", ".htm", ".docx", ".png", ".jpg", ".rar", ".7z", ".gz")
MOST_NAMED = 5  # Files, in one message.


@dataclass
class Notebooks:
    # By the master's name, with the copy to use first. One file may be a copy of several.
    copies: dict[str, list[SavedNotebook]] = field(default_factory=dict)
    paths: set[str] = field(default_factory=set)  # Of all copies, also past a checkpoint.
    printouts: list[str] = field(default_factory=list)  # Such as a PDF in a notebook's place.
    unreadable: list[str] = field(default_factory=list)  # A sentence for each damaged notebook.

    @property
    def chosen(self) -> dict[str, SavedNotebook]:
        """The copy to use, by the master's name."""
        return {name: copies[0] for name, copies in self.copies.items()}

    @property
    def used(self) -> dict[str, SavedNotebook]:
        """Each chosen file once, under the name of the first master that it stands for."""
        used: dict[str, SavedNotebook] = {}
        for name, saved in self.chosen.items():
            if saved not in used.values():
                used[name] = saved
        return used


def find_notebooks(files: Iterable[File], master: Master) -> Notebooks:
    found = Notebooks()
    readable, scripts = [], []
    for file in files:
        if file.name.lower().endswith(SCRIPTS):
            scripts.append(file)
        elif file.name.lower().endswith(PRINTOUTS):
            found.printouts.append(file.path)
        else:
            try:
                saved = parse_notebook(file.content, file.path, file.saved_at)
            except NotANotebook as reason:
                if _may_be_lost_work(file, master):
                    found.unreadable.append(f"{file.path} {reason}.")
                continue
            if saved.stamp.get("assignment", master.assignment) == master.assignment:
                readable.append(saved)
            else:
                found.printouts.append(f"{file.path} (from another assignment)")
    outlines = [*(notebook.outline for notebook in master.notebooks), *master.later]
    with_tasks = read_scripts(scripts, readable, outlines)
    if not with_tasks:
        found.printouts += [file.path for file in scripts]
    copies = choose_copies(readable + with_tasks, outlines)
    found.copies = {n.name: copies[n.name] for n in master.notebooks if n.name in copies}
    found.paths = {saved.path for each in copies.values() for saved in each if not saved.is_script}
    return found


def _may_be_lost_work(unreadable: File, master: Master) -> bool:
    name = unreadable.name
    if ".ipynb" not in name.lower() or is_backup(unreadable.path):
        return False
    if any(outline.name in name for outline in master.later):
        return False
    return bool(unreadable.content) or any(notebook.name in name for notebook in master.notebooks)


def notes_on_copies(found: Notebooks, master: Master) -> list[str]:
    """Tell the student which file was used, unless it was the only one and had its usual name."""
    notes, renamed = [], defaultdict(list)
    used_paths = {saved.path for saved in found.used.values()}
    for name, (best, *others) in found.copies.items():
        unused = [
            other.path
            for other in others
            if other.cells != best.cells and other.path not in used_paths
            if not is_backup(other.path)
        ]
        if unused:
            notes.append(
                f"There were several copies of {name}. We used {best.path}, and not "
                f"{', '.join(unused[:MOST_NAMED])}. We choose the copy with the most answers, "
                "then the one with the original name, then the newest."
            )
        elif best.path.removeprefix(f"{master.assignment}-hand-in.zip/") != f"{name}.ipynb":
            renamed[best.path].append(name)
    return notes + [f"We used {path} as {', '.join(names)}." for path, names in renamed.items()]
