"""What looks unintended in an assignment, though it does no harm to hand it out."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath

from autograder.build.handout import PREDICTIONS, predictions_asked, read_predictions
from autograder.course.files import files_under
from autograder.course.master import Master
from autograder.course.support import own_files
from hangman_lab.lab import IN_HANDOUT


def warnings_about(master: Master, source: Path, support: Mapping[str, bytes]) -> list[str]:
    """`source` is the assignment's folder, and `support` all that goes beside its notebooks."""
    found = [*_files(master, source, support), *_points(master), *_names(master, support)]
    return [*master.warnings, *found]


def _files(master: Master, source: Path, support: Mapping[str, bytes]) -> Iterator[str]:
    texts = [cell.source for notebook in master.notebooks for cell in notebook.cells]
    texts += [support[n].decode("utf-8", "replace") for n in support if n.startswith(IN_HANDOUT)]
    text, code = "\n".join(texts), "\n".join(re.findall(r".*\bimport\b.*", "\n".join(texts)))
    for name in own_files(source):
        path = PurePosixPath(name)
        imported = path.suffix == ".py" and path.parts[0].removesuffix(".py") in code
        if name not in support:
            yield f"{name} isn't handed out: a notebook must lie beside the masters."
        elif name != PREDICTIONS and path.name not in text and not imported:
            yield f"students get {name}, but no notebook mentions it. Is it there by mistake?"
    for copy in files_under(source / "data"):
        if (name := copy.relative_to(source).as_posix()) not in support:
            yield (
                f"{name} isn't handed out. To hand it out, move it to the course's own data/, "
                "and list it in c.Hangman.data."
            )
    for notebook in master.notebooks:
        if not any(notebook.roles(index) for index in range(len(notebook.cells))):
            yield f"students get {notebook.name}.ipynb, which has no task. Is it there by mistake?"


def _points(master: Master) -> Iterator[str]:
    optional = {n.name for n in master.notebooks if n.outline.optional and master.max_score}
    for notebook in master.notebooks:
        for index in range(len(notebook.cells)):
            roles = notebook.roles(index)
            if roles.get("grade") and not roles.get("points") and notebook.name not in optional:
                yield (
                    f"{notebook.place(index)} is worth 0 points. "
                    "Set its Points in nbgrader's Create Assignment panel."
                )
    for task in master.tasks:
        if not master.tests_of(task):
            yield f"{task} has no test cell, so it earns no points."


def _names(master: Master, support: Mapping[str, bytes]) -> Iterator[str]:
    """What a renamed or dropped task leaves behind in the prose and the predictions."""
    code = "\n".join(master.code_cells.values())
    known = {*re.findall(r"\w+", code), *master.cell_notebooks, *(n.name for n in master.notebooks)}
    for notebook in master.notebooks:
        for index, cell in enumerate(notebook.cells):
            named = (
                [] if cell.is_code else re.findall(r"`([a-z]{2,}(?:_[a-z]{2,})+)[`(]", cell.source)
            )
            for name in sorted(set(named) - known):
                yield f"{notebook.place(index)} mentions `{name}`, which is in no code cell."
    for question in sorted(read_predictions(support).keys() - set(predictions_asked(code))):
        yield f'no cell asks the prediction "{question}" of {PREDICTIONS}.'
