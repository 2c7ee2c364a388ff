"""What can be seen in an assignment with no cell run: faults, and what looks unintended."""

import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from autograder.build.handout import PREDICTIONS, Handout, predictions_asked
from autograder.build.leaks import leaks
from autograder.course.errors import CourseError
from autograder.course.files import files_under
from autograder.course.master import Master
from autograder.course.support import lab_error, own_files
from hangman_lab.hints import lab_rules
from hangman_lab.lab import IN_HANDOUT, using_labs

_FUNCTION_IN_PROSE = re.compile(r"`([a-z]{2,}(?:_[a-z]{2,})+)[`(]")


def faults_in(handout: Handout) -> Iterator[tuple[str, str]]:
    """Each place to fix, and how."""
    yield from leaks(handout)
    for cell in handout.master.cells:
        for name in set(predictions_asked(cell)) - handout.predictions.keys():
            yield cell.place, f'it asks the prediction "{name}", which isn\'t in {PREDICTIONS}.'
    if handout.lab:
        yield from _uses_of_removed_tasks(handout.master, handout.lab)


def _uses_of_removed_tasks(master: Master, lab: Path) -> Iterator[tuple[str, str]]:
    """The lab's RULES still list a task that was removed or renamed. Find all that names it."""
    try:
        with using_labs([lab]):
            removed = sorted(lab_rules().keys() - master.tasks)
    except Exception as error:
        raise CourseError(lab_error(error)) from None
    code = {cell.place: cell.source for cell in master.cells if cell.is_code}
    for path in (path for path in files_under(lab) if path.suffix == ".py"):
        for number, line in enumerate(path.read_text("utf-8", "replace").splitlines(), 1):
            code[f"line {number} of {path.relative_to(lab.parent).as_posix()}"] = line
    for task in removed:
        for place in (place for place in code if re.search(rf"\b{re.escape(task)}\b", code[place])):
            yield place, f"it names {task}, and no answer cell has that ID. Rename or remove it."


def warnings_about(handout: Handout) -> list[str]:
    """These do no harm when they are handed out."""
    master = handout.master
    return [*master.warnings, *_files(handout), *_points(master), *_names(handout)]


def _files(handout: Handout) -> Iterator[str]:
    support, source = handout.support, handout.source
    lab = [support[n].decode("utf-8", "replace") for n in support if n.startswith(IN_HANDOUT)]
    text = "\n".join([*(cell.source for cell in handout.master.cells), *lab])
    imports = "\n".join(re.findall(r"^.*\bimport\b.*", text, re.M))
    for name in own_files(source):
        path = PurePosixPath(name)
        imported = path.suffix == ".py" and path.parts[0].removesuffix(".py") in imports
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
    for notebook in handout.master.notebooks:
        if not any(cell.roles for cell in notebook.cells):
            yield f"students get {notebook.name}.ipynb, which has no task. Is it there by mistake?"


def _points(master: Master) -> Iterator[str]:
    optional = {n.name for n in master.notebooks if n.outline.optional and master.max_score}
    for cell in master.cells:
        if cell.roles.get("grade") and not cell.points and cell.notebook not in optional:
            yield f"{cell.place} is worth 0 points. Set them in nbgrader's Create Assignment panel."
    for task in master.tasks:
        if not master.tests_of(task):
            yield f"{task} has no test cell, so it earns no points."


def _names(handout: Handout) -> Iterator[str]:
    """What a renamed or dropped task leaves behind in the prose and the predictions."""
    master = handout.master
    code = "\n".join(cell.source for cell in master.cells if cell.is_code)
    known = {*re.findall(r"\w+", code), *master.graded_cells, *(n.name for n in master.notebooks)}
    for cell in master.cells:
        for name in sorted(set(_FUNCTION_IN_PROSE.findall(cell.source)) - known):
            yield f"{cell.place} mentions `{name}`, which is in no code cell."
    asked = {question for cell in master.cells for question in predictions_asked(cell)}
    for question in sorted(handout.predictions.keys() - asked):
        yield f'no cell asks the prediction "{question}" of {PREDICTIONS}.'
