"""Pick out a student's notebooks by their content, and say which copies were used."""

from collections.abc import Collection
from dataclasses import dataclass, field

from autograder.course.master import Master
from autograder.intake.contents import Contents
from autograder.intake.own_files import find_own_files
from hangman_lab.notebooks.saved import NotANotebook, SavedNotebook, choose_copies, parse_notebook

MAX_MODULE_BYTES = 2**20
PRINTOUTS = (".pdf", ".html", ".htm", ".docx", ".png", ".jpg", ".rar", ".7z", ".gz", ".py")


@dataclass
class Found:
    notebooks: dict[str, SavedNotebook] = field(default_factory=dict)  # By the master's name.
    modules: dict[str, bytes] = field(default_factory=dict)  # The student's own .py files.
    # The student's own files, by their paths from the notebooks' folder.
    files: dict[str, bytes] = field(default_factory=dict)
    printouts: list[str] = field(default_factory=list)  # Files that may stand for a notebook.
    repairs: list[str] = field(default_factory=list)
    attention: list[str] = field(default_factory=list)


def find_notebooks(contents: Contents, master: Master, handout: Collection[str] = ()) -> Found:
    """`handout` holds the paths of the files that students got beside the notebooks."""
    found = Found(attention=list(contents.refused))
    readable = []
    for file in sorted(contents.files, key=lambda file: file.saved_at):
        name = file.name.lower()
        if name.endswith(".py") and name[:-3].isidentifier() and len(name) < 100:
            found.modules[file.name] = file.content[:MAX_MODULE_BYTES]
        elif name.endswith(PRINTOUTS):
            found.printouts.append(file.path)
        else:
            try:
                readable.append(parse_notebook(file.content, file.path, file.saved_at))
            except NotANotebook as reason:
                if ".ipynb" in name and "-checkpoint" not in name:
                    found.attention.append(f"{file.path} {reason}.")
    ours = [
        n for n in readable if n.stamp.get("assignment", master.assignment) == master.assignment
    ]
    found.printouts += [f"{n.path} (from another assignment)" for n in readable if n not in ours]
    outlines = [notebook.outline for notebook in master.notebooks]
    for name, (used, *others) in choose_copies(ours, outlines).items():
        found.notebooks[name] = used
        differing = [other.path for other in others if other.cells != used.cells]
        differing = [path for path in differing if "-checkpoint" not in path]
        if differing:
            found.repairs.append(
                f"There were several copies of {name}. We used {used.path}, which has the most "
                f"answers or is the newest, and not {', '.join(differing[:5])}."
            )
        elif used.path.removeprefix(f"{master.assignment}-hand-in.zip/") != f"{name}.ipynb":
            found.repairs.append(f"We used {used.path} as {name}.")
    own = find_own_files(contents, found.notebooks.values(), readable, handout)
    found.files = own.files
    found.repairs += own.repairs
    found.attention += own.attention
    return found
