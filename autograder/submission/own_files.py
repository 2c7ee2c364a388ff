"""Find the files that lay beside a student's notebooks, for their code to import or read."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import PurePosixPath

from autograder.submission.contents import Contents
from hangman_lab.notebooks.own_files import CHECKPOINTS, choose_own
from hangman_lab.notebooks.record import RECORD_FILE
from hangman_lab.notebooks.saved import SavedNotebook

MOST_NAMED = 5


@dataclass(frozen=True)
class OwnFiles:
    files: dict[str, bytes]
    repairs: list[str]
    attention: list[str]


def find_own_files(
    contents: Contents,
    used: Collection[SavedNotebook],
    copies: Iterable[SavedNotebook],
    handout: Collection[str],
) -> OwnFiles:
    """Every file but the `copies` of the assignment's notebooks, within the limits."""
    homes = {PurePosixPath(saved.path.replace(f"{CHECKPOINTS}/", "")).parent for saved in used}
    skipped = {saved.path for saved in copies}
    inside: dict[str, bytes] = {}
    outside: dict[str, bytes] = {}  # Such as a file that was uploaded beside the zip.
    for file in sorted(contents.files, key=lambda file: file.saved_at):  # The newest wins.
        path = PurePosixPath(file.path)
        if file.path in skipped or CHECKPOINTS in path.parts or file.name == RECORD_FILE:
            continue
        if home := next((folder for folder in path.parents if folder in homes), None):
            inside[str(path.relative_to(home))] = file.content
        else:
            outside[path.name] = file.content
    files = outside | inside
    chosen, left_out = choose_own({path: len(files[path]) for path in files}, handout)
    for saved in used:  # A script that stands for a notebook runs whatever its name.
        left_out.pop(PurePosixPath(saved.path).name, None)
    code = "\n".join(cell.source for saved in used for cell in saved.cells if cell.is_code)
    words = set(re.findall(r"[\w-]+(?:\.\w+)?", code) if left_out else [])
    needed = [why for path, why in left_out.items() if PurePosixPath(path).name in words]
    return OwnFiles(
        {path: files[path] for path in chosen},
        [why for why in left_out.values() if why not in needed][:MOST_NAMED],
        [f"{why} The code names it." for why in needed[:MOST_NAMED]],
    )
