"""Find a student's notebooks by their content, with their written answers and their own files."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field, replace

from autograder.course.master import Master
from autograder.submission.contents import Contents, File
from autograder.submission.hand_in_record import passed_at_hand_in
from autograder.submission.own_files import find_own_files
from autograder.submission.scripts import SCRIPTS, read_scripts
from autograder.submission.written import WrittenFinder
from hangman_lab.notebooks.saved import (
    NotANotebook,
    SavedNotebook,
    choose_copies,
    is_backup,
    parse_notebook,
)

PRINTOUTS = (".pdf", ".html", ".htm", ".docx", ".png", ".jpg", ".rar", ".7z", ".gz")
MOST_NAMED = 5
Copies = dict[str, list[SavedNotebook]]  # By the master's name, with the copy to use first.


@dataclass
class Found:
    # By the master's name. A file that holds several notebooks is whole under the first of them,
    # and has no cells under the others.
    notebooks: dict[str, SavedNotebook] = field(default_factory=dict)
    # The student's own files, by their paths from the notebooks' folder.
    files: dict[str, bytes] = field(default_factory=dict)
    written: dict[str, str] = field(default_factory=dict)  # By question.
    pictures: dict[str, list[str]] = field(default_factory=dict)  # By question, as data: URIs.
    passed_at_hand_in: set[str] = field(default_factory=set)  # Test cells. It earns no marks.
    printouts: list[str] = field(default_factory=list)  # Files that may stand for a notebook.
    repairs: list[str] = field(default_factory=list)
    attention: list[str] = field(default_factory=list)


def find_notebooks(contents: Contents, master: Master, handout: Collection[str] = ()) -> Found:
    """`handout` holds the paths of the files that students got beside the notebooks."""
    found = Found(attention=list(contents.refused))
    every_copy = choose_copies(
        _read_files(contents.files, master, found),
        [*(notebook.outline for notebook in master.notebooks), *master.later],
    )
    copies = {n.name: every_copy[n.name] for n in master.notebooks if n.name in every_copy}
    used: list[SavedNotebook] = []
    for name, (best, *_) in copies.items():
        found.notebooks[name] = replace(best, cells=[]) if best in used else best
        used.append(best)
    found.repairs += _notes_on(copies, master)
    notebooks = [saved for each in every_copy.values() for saved in each if not saved.is_script]
    own = find_own_files(contents, used, notebooks, handout)
    found.files = own.files
    found.repairs += own.repairs
    found.attention += own.attention
    _take_written(found, copies, master)
    found.passed_at_hand_in = passed_at_hand_in(contents, used, master)
    return found


def _read_files(files: list[File], master: Master, found: Found) -> list[SavedNotebook]:
    """All that may be a notebook of this assignment. Notes in `found` what couldn't be read."""
    notebooks, scripts = [], []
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
                    found.attention.append(f"{file.path} {reason}.")
                continue
            if saved.stamp.get("assignment", master.assignment) == master.assignment:
                notebooks.append(saved)
            else:
                found.printouts.append(f"{file.path} (from another assignment)")
    outlines = [*(notebook.outline for notebook in master.notebooks), *master.later]
    with_tasks = read_scripts(scripts, notebooks, outlines)
    if not with_tasks:
        found.printouts += [file.path for file in scripts]
    return notebooks + with_tasks


def _may_be_lost_work(unreadable: File, master: Master) -> bool:
    name = unreadable.name
    if ".ipynb" not in name.lower() or is_backup(unreadable.path):
        return False
    if any(outline.name in name for outline in master.later):
        return False
    return bool(unreadable.content) or any(notebook.name in name for notebook in master.notebooks)


def _notes_on(copies: Copies, master: Master) -> list[str]:
    """Say which file was used, wherever that isn't plain."""
    notes, renamed = [], defaultdict(list)
    used_paths = {best.path for best, *_ in copies.values()}
    for name, (best, *others) in copies.items():
        unused = [
            other.path
            for other in others
            if other.cells != best.cells and other.path not in used_paths
            if not is_backup(other.path)
        ]
        if unused:
            notes.append(
                f"There were several copies of {name}. We used {best.path}, and not "
                f"{', '.join(unused[:MOST_NAMED])}. We go by the most answers, then the proper "
                "name, then the newest."
            )
        elif best.path.removeprefix(f"{master.assignment}-hand-in.zip/") != f"{name}.ipynb":
            renamed[best.path].append(name)
    return notes + [f"We used {path} as {', '.join(names)}." for path, names in renamed.items()]


def _take_written(found: Found, copies: Copies, master: Master) -> None:
    used = [best for best, *_ in copies.values()]
    for notebook in master.notebooks:
        every = copies.get(notebook.name, [])
        # Code may be in a script while the written answers are in the notebook.
        own = [saved for saved in every if not saved.is_script][:1]
        own += [saved for saved in every if saved.is_script][:1]
        for question in notebook.outline.questions:
            answer = WrittenFinder(question, notebook, master).find(own, used, found.files)
            found.written[question] = answer.text
            if answer.pictures:
                found.pictures[question] = answer.pictures
            if not answer.text and own and own[0].is_script:  # So a person decides, not we.
                beside = ", ".join(found.printouts[:MOST_NAMED]) or "nothing else"
                found.written[question] = (
                    f"[No answer was found in {own[0].path}. Beside it came {beside}.]"
                )
