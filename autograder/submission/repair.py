"""Join a student's notebooks into one program, and note each repair that this took."""

import re
from bisect import bisect_right
from dataclasses import dataclass, field, replace
from functools import lru_cache

from autograder.course.markers import HIDDEN_TESTS
from autograder.course.master import Master, MasterNotebook
from autograder.submission.examples import unused_examples
from autograder.submission.notebooks import Found
from hangman_lab.notebooks.check_calls import checks_in
from hangman_lab.notebooks.names import ANY_NAME, Statement, bound_by
from hangman_lab.notebooks.saved import MAX_CELLS, SavedNotebook


@dataclass
class Work:
    """One student's answers, ready to judge."""

    program: list[Statement] = field(default_factory=list)  # Of all the notebooks, in order.
    # For each task, how many statements have run by the end of its answer cell, by its first
    # check, and by the end of its notebook.
    places: dict[str, list[int]] = field(default_factory=dict)
    written: dict[str, str] = field(default_factory=dict)
    pictures: dict[str, list[str]] = field(default_factory=dict)
    files: dict[str, bytes] = field(default_factory=dict)
    repairs: list[str] = field(default_factory=list)
    attention: list[str] = field(default_factory=list)


def repair(found: Found, master: Master) -> Work:
    work = Work(written=found.written, pictures=found.pictures, files=found.files)
    work.repairs, work.attention = [*found.repairs], [*found.attention]
    program: list[Statement] = []
    for notebook in master.notebooks:
        saved = found.notebooks.get(notebook.name)
        statements = saved.statements(master.tasks) if saved else []
        present = {statement.source for statement in statements}
        deleted = [statement for statement in notebook.given if statement.source not in present]
        if saved and not saved.cells and program:  # It is part of the file before it.
            first = next(i for i, s in enumerate(program) if s.notebook == program[-1].notebook)
            program[first:first] = [replace(s, notebook=program[-1].notebook) for s in deleted]
        else:
            program += [replace(s, notebook=notebook.name) for s in deleted + statements]
        if saved and saved.cells and not saved.is_script:
            notes = _notes(saved, statements, notebook, master)
            work.repairs += [f"{notebook.name}: {note}" for note in notes]
    unused = unused_examples(program, master)
    program = [statement for statement in program if statement.source not in unused]
    work.places = _places(program, found, master)
    given = {statement.source for notebook in master.notebooks for statement in notebook.given}
    work.program = [replace(s, cell=-1) if s.source in given else s for s in program]
    _notice_absent(work, found, master)
    return work


def _places(program: list[Statement], found: Found, master: Master) -> dict[str, list[int]]:
    order = {notebook.name: index for index, notebook in enumerate(master.notebooks)}
    cells = [(order[statement.notebook], statement.cell) for statement in program]
    tested = {test.id: test.task for test in master.tests}
    ends = {
        task: [(order[n.name], MAX_CELLS)] for n in master.notebooks for task in n.outline.tasks
    }
    checked: set[str] = set()
    for name, saved in found.notebooks.items():
        for index, cell in enumerate(saved.cells):
            checks = _checked_in(cell.source) if cell.is_code else frozenset()
            checks = (checks | {tested.get(cell.grade_id, "")}) - checked
            checked |= checks
            for task in ends.keys() & {cell.grade_id, *checks}:
                ends[task].append((order[name], index))
    # Each place may cost a run of the task's tests, so an answer pasted many times gets only a few.
    return {
        task: [bisect_right(cells, end) for end in places[:3] + places[-2:]]
        for task, places in ends.items()
    }


@lru_cache(maxsize=1024)
def _checked_in(source: str) -> frozenset[str]:
    return frozenset(check.task for check in (checks_in(source) if "check" in source else []))


def _notes(
    saved: SavedNotebook, statements: list[Statement], notebook: MasterNotebook, master: Master
) -> list[str]:
    ids = [cell.grade_id for cell in saved.cells if cell.grade_id]
    if not ids:
        return ["its grading marks were lost, so we found your answers by their function names."]
    notes = []
    if repeated := sorted({name[:60] for name in ids if ids.count(name) > 1}):
        notes.append(f"some cells were there twice ({', '.join(repeated[:5])}). That cost nothing.")
    for task in notebook.outline.tasks:
        homes = [saved.cells[s.cell] for s in statements if task in s.binds and s.kind != "other"]
        if homes and not any(cell.is_code for cell in homes):
            notes.append(f"{task} was in a text cell, so we ran it as code.")
        elif homes and not any(cell.grade_id == task for cell in homes):
            notes.append(f"we found {task} outside its answer cell.")
    if saved.stamp.get("edition", master.edition) != master.edition:
        return [*notes, "it is from another edition of the handout. Today's checks were used."]
    theirs = {cell.grade_id: HIDDEN_TESTS.sub("", cell.source).strip() for cell in saved.cells}
    tests = {test.id for test in master.tests}
    changed = [
        cell.grade_id
        for cell in notebook.cells
        if cell.grade_id in tests
        and theirs.get(cell.grade_id) != HIDDEN_TESTS.sub("", cell.source).strip()
    ]
    if changed:
        notes.append(f"checks were missing or changed ({', '.join(changed)}), so we used ours.")
    return notes


def _notice_absent(work: Work, found: Found, master: Master) -> None:
    """Work that isn't there may have been lost on the way, so it is never a silent zero."""
    defined = bound_by(work.program)
    answered = defined | {question for question, text in work.written.items() if text}
    absent = [
        notebook.name
        for notebook in master.notebooks
        if notebook.name not in found.notebooks
        and not notebook.outline.optional
        and not answered.issuperset(notebook.outline.tasks + notebook.outline.questions)
    ]
    if absent:
        instead = f" We can't grade {', '.join(found.printouts[:5])}." if found.printouts else ""
        work.attention.append(f"No notebook was found for {', '.join(absent)}.{instead}")
    documents = [path for path in found.printouts if path.lower().endswith(".docx")]
    if documents and not absent and (blank := [q for q in work.written if q not in answered]):
        work.attention.append(f"{', '.join(blank)} may be answered in {documents[0]}.")
    for name in (name for name in found.files if name.endswith(".py")):
        functions = {
            match.decode() for match in re.findall(rb"^def (\w+)", found.files[name], re.M)
        }
        unused = [task for task in master.tasks if task in functions - defined]
        if unused and ANY_NAME not in defined:
            work.attention.append(f"{name} has {', '.join(unused)}, but no notebook imports it.")
