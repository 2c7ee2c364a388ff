"""Read what one student handed in as their work, and note each repair that this took."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from autograder.course.markers import HIDDEN_TESTS
from autograder.course.master import Master, MasterNotebook
from autograder.model.results import Result
from autograder.submission.contents import Contents, File
from autograder.submission.notebooks import MOST_NAMED, Notebooks, find_notebooks, notes_on_copies
from autograder.submission.program import join
from autograder.submission.written import find_written
from hangman_lab.notebooks.names import ANY_NAME, Statement, bound_by
from hangman_lab.notebooks.own_files import CHECKPOINTS, choose_own
from hangman_lab.notebooks.packing import RECORD_FILE, digest, read_record
from hangman_lab.notebooks.saved import SavedNotebook

MOST_DISAGREEMENTS = 3  # Those after them are only named.
MAX_QUOTED = 300


@dataclass
class Work:
    """One student's answers, ready to judge."""

    program: list[Statement] = field(default_factory=list)  # Of all the notebooks, in order.
    # For each task, how many statements have run by the end of its answer cell, by its first
    # check, and by the end of its notebook.
    places: dict[str, list[int]] = field(default_factory=dict)
    written: dict[str, str] = field(default_factory=dict)  # By question.
    pictures: dict[str, list[str]] = field(default_factory=dict)  # By question, as data: URIs.
    # The student's own files, by their paths from the notebooks' folder.
    files: dict[str, bytes] = field(default_factory=dict)
    repairs: list[str] = field(default_factory=list)  # For the student.
    attention: list[str] = field(default_factory=list)  # Why the instructor must look at it.
    passed_at_hand_in: set[str] = field(default_factory=set)  # Test cells. This earns no points.
    code_cells: list[str] = field(default_factory=list)  # As written, readable or not.
    unseen_tests: set[str] = field(default_factory=set)  # Changed since the student's edition.


def read_work(contents: Contents, master: Master, handout: Collection[str] = ()) -> Work:
    """`handout` holds the paths of the files that students got beside the notebooks."""
    found = find_notebooks(contents.files, master)
    work = Work(*join(found, master))
    work.code_cells = [c.source for saved in found.used.values() for c in saved.cells if c.is_code]
    work.repairs += notes_on_copies(found, master)
    work.attention += [*contents.refused, *found.unreadable]
    _add_own_files(work, contents.files, found, handout)
    for notebook in master.notebooks:
        for question in notebook.outline.questions:
            text, pictures = find_written(question, notebook, master, found, work.files)
            work.written[question] = text
            if pictures:
                work.pictures[question] = pictures
        if notebook.name in found.copies:
            _note_changes(work, found, notebook, master)
    work.attention += _absences(work, found, master)
    work.passed_at_hand_in = _passed_at_hand_in(contents.files, found, master)
    return work


def add_notes(result: Result, work: Work, master: Master) -> None:
    """Add to a judged result why it may differ from what the student saw in their notebook."""
    defined = bound_by(work.program)
    disagreements: dict[str, str] = {}
    changed = set()
    for test in master.tests:
        verdict = result.verdicts.get(test.id)
        if not (verdict and test.points) or verdict.passed:
            continue
        if test.id in work.unseen_tests and (verdict.failed_visible or test.task not in defined):
            changed.add(test.task)
        if test.id in work.passed_at_hand_in and verdict.failed_visible:
            # Only `shown` is free of hidden cases, and students read these reasons too.
            here = " ".join(verdict.shown.split())[:MAX_QUOTED] or verdict.state
            disagreements.setdefault(
                test.task,
                f'{test.task} passed the check "{test.behaviour}" in hand_in(), '
                f"but not in the grader, which found: {here}",
            )
    result.attention += list(disagreements.values())[:MOST_DISAGREEMENTS]
    if rest := list(disagreements)[MOST_DISAGREEMENTS:]:
        result.attention.append(f"hand_in() and the grader also differ on {', '.join(rest)}.")
    if changed:
        result.repairs.append(
            "Your work is from another edition of the handout, which had different checks for "
            f"{', '.join(sorted(changed))}. We used today's checks."
        )


def _add_own_files(
    work: Work, files: list[File], found: Notebooks, handout: Collection[str]
) -> None:
    """Add the files that lay beside the notebooks, for the student's code to import or read."""
    used = found.used.values()
    homes = {PurePosixPath(saved.path.replace(f"{CHECKPOINTS}/", "")).parent for saved in used}
    inside: dict[str, bytes] = {}
    outside: dict[str, bytes] = {}  # Such as a file that was uploaded beside the zip.
    for file in sorted(files, key=lambda file: file.saved_at):  # The newest wins.
        path = PurePosixPath(file.path)
        if file.path in found.paths or CHECKPOINTS in path.parts or file.name == RECORD_FILE:
            continue
        if home := next((folder for folder in path.parents if folder in homes), None):
            inside[str(path.relative_to(home))] = file.content
        else:
            outside[path.name] = file.content
    own = outside | inside
    chosen, left_out = choose_own({path: len(own[path]) for path in own}, handout)
    work.files = {path: own[path] for path in chosen}
    for saved in used:  # A script that stands for a notebook runs whatever its name.
        left_out.pop(PurePosixPath(saved.path).name, None)
    words = set(re.findall(r"[\w-]+(?:\.\w+)?", "\n".join(work.code_cells)) if left_out else [])
    needed = [why for path, why in left_out.items() if PurePosixPath(path).name in words]
    work.repairs += [why for why in left_out.values() if why not in needed][:MOST_NAMED]
    work.attention += [f"{why} The code names it." for why in needed[:MOST_NAMED]]


def _note_changes(work: Work, found: Notebooks, notebook: MasterNotebook, master: Master) -> None:
    """Add to the work how its copy of this notebook differs from the handout."""
    saved = found.copies[notebook.name][0]
    theirs = {HIDDEN_TESTS.sub("", cell.source).strip() for cell in saved.cells}
    edited = {cell.grade_id for cell in notebook.cells if cell.visible_source.strip() not in theirs}
    changed = [test for test in master.tests if test.id in edited]
    if saved.stamp.get("edition", master.edition) != master.edition:  # Then we changed them.
        not_started = saved.defined - bound_by(saved.statements(master.tasks))
        work.unseen_tests |= {test.id for test in changed if test.task not in not_started}
        changed = []
    if notebook.name in found.used and saved.cells and not saved.is_script:
        notes = _accidents(saved, notebook, master, [test.id for test in changed])
        work.repairs += [f"{notebook.name}: {note}" for note in notes]


def _accidents(
    saved: SavedNotebook, notebook: MasterNotebook, master: Master, changed_tests: list[str]
) -> Iterator[str]:
    """What went wrong with one notebook's cells. None of it costs the student anything."""
    ids = [cell.grade_id for cell in saved.cells if cell.grade_id]
    if not ids:
        yield "its cells had lost their labels, so we found your answers by their function names."
        return
    if repeated := sorted({name[:60] for name in ids if ids.count(name) > 1}):
        yield f"some cells were there twice ({', '.join(repeated[:5])}). That cost nothing."
    statements = saved.statements(master.tasks)
    for task in notebook.outline.tasks:
        homes = [saved.cells[s.cell] for s in statements if task in s.binds and s.kind != "other"]
        if homes and not any(cell.is_code for cell in homes):
            yield f"{task} was in a text cell, so we ran it as code."
        elif homes and not any(cell.grade_id == task for cell in homes):
            yield f"we found {task} outside its answer cell."
    if changed_tests:
        yield f"checks were missing or changed ({', '.join(changed_tests)}), so we used ours."


def _absences(work: Work, found: Notebooks, master: Master) -> Iterator[str]:
    """Work that isn't there may have been lost on the way, so it is never a silent zero."""
    defined = bound_by(work.program)
    answered = defined | {question for question, text in work.written.items() if text}
    absent = [
        notebook.name
        for notebook in master.notebooks
        if notebook.name not in found.copies
        and not notebook.outline.optional
        and not answered.issuperset(notebook.outline.tasks + notebook.outline.questions)
    ]
    if absent:
        printouts = ", ".join(found.printouts[:MOST_NAMED])
        instead = f" We can't grade {printouts}." if printouts else ""
        yield f"No notebook was found for {', '.join(absent)}.{instead}"
    documents = [path for path in found.printouts if path.lower().endswith(".docx")]
    if documents and not absent and (blank := [q for q in work.written if q not in answered]):
        yield f"{', '.join(blank)} may be answered in {documents[0]}."
    for name in (name for name in work.files if name.endswith(".py")):
        functions = {match.decode() for match in re.findall(rb"^def (\w+)", work.files[name], re.M)}
        unused = [task for task in master.tasks if task in functions - defined]
        if unused and ANY_NAME not in defined:
            yield f"{name} has {', '.join(unused)}, but no notebook imports it."


def _passed_at_hand_in(files: list[File], found: Notebooks, master: Master) -> set[str]:
    """The test cells that `hand_in()` saw pass, as they are today, on the notebooks that we use.

    Its record comes from the student, so all that it can do is to ask for a person's attention.
    """
    records = [read_record(file.content) for file in files if file.name == RECORD_FILE]
    if not records or not found.copies:
        return set()
    digests = {file.path: digest(file.content) for file in files}
    graded = {digests[saved.path] for saved in found.used.values()}
    arrived = set(digests.values())
    checks = {check for held, passed in records if graded <= held <= arrived for check in passed}
    return {test.id for test in master.tests if digest(test.visible_source.encode()) in checks}
