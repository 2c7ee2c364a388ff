"""`hangman export notebook`: the whole assignment as one file that needs nothing beside it."""

import json
import re
from base64 import b64encode
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import nbformat

from autograder.build.proof import proved_handout
from autograder.course.errors import CourseError
from autograder.course.files import write_whole, zipped
from autograder.course.folder import Course
from autograder.course.master import Master
from autograder.export.notebook import prose
from autograder.submission.written import GIVEN
from hangman_lab.outline import with_outline

LEFT_OUT_TAG = "separate-notebooks"
MAX_PACKED_BYTES = 5_000_000
# VS Code doesn't fold a cell away. Longer lines would slow it, and shorter ones make a tall cell.
PACKED_WIDTH = 4_000
_LOADING = re.compile(
    r"^(?:(?:hangman_lab\.)?load_earlier\([^)]*\).*|from hangman_lab import load_earlier$)\n?", re.M
)
_LOADER_IN_LIST = re.compile(r"\bload_earlier,\s*|,\s*load_earlier\b")


def export(course: Course, master: Master, out: Path) -> str:
    if out.suffix != ".ipynb":
        raise CourseError(f"A notebook's name ends in .ipynb, as in --out {master.name}.ipynb")
    if out.exists() and not _is_untouched_export(out):
        raise CourseError(f"{out} may hold someone's work. Delete it, or name another file.")
    document, untrue_lines = one_file(master, proved_handout(course, master))
    write_whole(out, json.dumps(document, indent=1, ensure_ascii=False) + "\n")
    message = f"{out} is the whole assignment in one file ({out.stat().st_size // 1000:,} kB)."
    if untrue_lines:
        message += "\nWarning: these lines may be untrue in one file. "
        message += f"Tag a cell {LEFT_OUT_TAG} to leave it out."
    return "\n  ".join([message, *untrue_lines])


def one_file(master: Master, handout: Mapping[str, bytes]) -> tuple[Any, list[str]]:
    """The notebook, and each line of its text that seems to speak of separate files."""
    names = [notebook.name for notebook in master.notebooks]
    files = dict(handout)
    documents = {name: json.loads(files.pop(f"{name}.ipynb")) for name in names}
    cells, untrue_lines = [], []
    pictures: set[str] = set()  # Those in the text are packed only if code names them too.
    for name, document in documents.items():
        for cell in document["cells"]:
            if LEFT_OUT_TAG in cell["metadata"].get("tags", []):
                continue
            source = "".join(cell["source"])
            if cell["cell_type"] == "markdown":
                text = prose.as_parts(source, names)
                lines = filter(prose.ONLY_IN_A_FOLDER.search, text.splitlines())
                untrue_lines += [f"{name}: {line[:100]}" for line in lines]
                text = prose.with_pictures(text, files, pictures)
                # The grader knows our text by its first line, or else by the mark GIVEN.
                first_line_kept = text.partition("\n")[0] == source.partition("\n")[0]
                cells.append(cell | {"source": text if first_line_kept else f"{GIVEN}\n{text}"})
            elif code := _LOADER_IN_LIST.sub("", _LOADING.sub("", source)).rstrip():
                cells.append(cell | {"source": code})
    code = "".join(cell["source"] for cell in cells if cell["cell_type"] == "code")
    files = {name: files[name] for name in files if name not in pictures or name in code}
    cells = [*_opening_cells(files), *cells]
    _make_ids_unique(cells)
    for cell in cells:
        if cell["metadata"].get("jupyter", {}).get("source_hidden"):
            cell["metadata"]["cellView"] = "form"  # Colab's own way to fold a cell's code away.
    stamp = {"assignment": master.assignment, "edition": master.edition}
    metadata = documents[names[0]]["metadata"] | {"hangman": stamp}
    notebook = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    nbformat.validate(notebook)
    return notebook, untrue_lines


def _opening_cells(files: Mapping[str, bytes]) -> list[Any]:
    intro, unpacker = (
        Path(__file__).with_name(name).read_text(encoding="utf-8").strip()
        for name in ("intro.md", "unpacking_cell.py")
    )
    folded = {"jupyter": {"source_hidden": True}, "editable": False}
    source = f'{unpacker}\n\n\n_unpack_hangman_lab("""\n{_packed(files)}\n""")'
    return [
        nbformat.v4.new_markdown_cell(intro, id="start-here"),
        nbformat.v4.new_code_cell(source, id="unpack", metadata=folded),
    ]


def _packed(files: Mapping[str, bytes]) -> str:
    """A zip of the files, as text."""
    packed = zipped(dict(sorted(with_outline(files, one_file=True).items())))
    if len(packed) > MAX_PACKED_BYTES:
        largest = max(files, key=lambda path: len(files[path]))
        raise CourseError(
            f"The assignment's files are over {MAX_PACKED_BYTES // 10**6} MB when packed, which is "
            f"too much for one notebook. The largest is {largest}."
        )
    text = b64encode(packed).decode()
    return "\n".join(text[at : at + PACKED_WIDTH] for at in range(0, len(text), PACKED_WIDTH))


def _make_ids_unique(cells: list[Any]) -> None:
    """Separate notebooks may share ids, such as "setup". The later ones get a number."""
    taken = set()
    for number, cell in enumerate(cells):
        cell.setdefault("id", f"cell-{number}")
        for holder, key in ((cell, "id"), (cell["metadata"].get("nbgrader", {}), "grade_id")):
            if key in holder:
                if (key, holder[key]) in taken:
                    holder[key] = f"{holder[key][:58]}-{number}"
                taken.add((key, holder[key]))


def _is_untouched_export(path: Path) -> bool:
    """Whether this is an earlier export in which no cell has been run."""
    try:
        cells = json.loads(path.read_bytes())["cells"]
        return cells[1]["id"] == "unpack" and not any(c.get("execution_count") for c in cells)
    except (ValueError, LookupError, TypeError):
        return False
