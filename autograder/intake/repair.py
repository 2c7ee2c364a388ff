"""Start from the master, take only the student's code and written answers, and note each repair."""

import re
from dataclasses import dataclass, field

from autograder.course.master import HIDDEN_TESTS, Master, MasterNotebook
from autograder.intake.notebooks import Found
from autograder.intake.written import find_written
from hangman_lab.notebooks.names import Statement
from hangman_lab.notebooks.saved import SavedNotebook

MAX_WRITTEN = 20_000


@dataclass
class Work:
    """One student's answers, ready to judge."""

    program: dict[str, list[Statement]] = field(default_factory=dict)
    # For each task, the cells of its first check and of its answer.
    places: dict[str, list[int]] = field(default_factory=dict)
    written: dict[str, str] = field(default_factory=dict)
    modules: dict[str, bytes] = field(default_factory=dict)
    repairs: list[str] = field(default_factory=list)
    attention: list[str] = field(default_factory=list)


def repair(found: Found, master: Master) -> Work:
    work = Work(modules=found.modules, repairs=[*found.repairs], attention=[*found.attention])
    for notebook in master.notebooks:
        work.program[notebook.name] = list(notebook.given)
        if saved := found.notebooks.get(notebook.name):
            _take_code(work, saved, notebook, master)
        for question in notebook.outline.questions:
            # A student may have gathered all their work in one notebook.
            homes = [saved] if saved else found.notebooks.values()
            texts = (
                find_written(home.cells, question, notebook.cells, bool(saved)) for home in homes
            )
            work.written[question] = next(filter(None, texts), "")[:MAX_WRITTEN]
    _notice_absent(work, found, master)
    return work


def _take_code(work: Work, saved: SavedNotebook, notebook: MasterNotebook, master: Master) -> None:
    given = {statement.source for statement in notebook.given}
    statements = [s for s in saved.statements(master.tasks) if s.source not in given]
    work.program[notebook.name] += statements
    for task in notebook.outline.tasks:
        checks = [i for i, cell in enumerate(saved.cells) if f'check("{task}"' in cell.source]
        answers = [i for i, cell in enumerate(saved.cells) if cell.grade_id == task]
        work.places[task] = checks[:1] + answers[-1:] + answers[:1]
    work.repairs += [f"{notebook.name}: {n}" for n in _notes(saved, statements, notebook, master)]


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
    defined = {name for found in work.program.values() for s in found for name in s.binds}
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
    for name, content in found.modules.items():
        functions = {match.decode() for match in re.findall(rb"^def (\w+)", content, re.M)}
        unused = [task for task in master.tasks if task in functions - defined]
        if unused and "*" not in defined:
            work.attention.append(f"{name} has {', '.join(unused)}, but no notebook imports it.")
