"""Make an assignment's files in memory, and prove them before anyone gets them.

`prepare` reports what can be seen by reading. `prove` then runs everything, which takes a while.
"""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from autograder.build.handout import (
    PREDICTIONS,
    Files,
    handout_notebooks,
    predictions_asked,
    read_predictions,
    solution_notebooks,
    support_files,
)
from autograder.build.leaks import leaks
from autograder.build.notebook_proof import Findings, notebook_findings, show_progress
from autograder.build.warnings import warnings_about
from autograder.course.errors import CourseError
from autograder.course.files import files_under
from autograder.course.fingerprint import last_build_warnings
from autograder.course.folder import Course
from autograder.course.master import Master, run_solutions, solution_source
from autograder.course.support import lab_error
from autograder.judge.cells import run_cell
from autograder.judge.grading import grade_files
from autograder.sandbox.remote import open_sandbox
from autograder.submission.contents import Contents, File
from autograder.submission.work import read_work
from hangman_lab.checks.attempt import SECONDS
from hangman_lab.checks.setting import checking
from hangman_lab.hints import lab_rules
from hangman_lab.hints import proof as hints
from hangman_lab.lab import BESIDE_MASTERS, using_labs

MAX_MESSAGE = 900


@dataclass(frozen=True)
class Prepared:
    master: Master
    lab: Path | None  # Its own. With none, the kit's stands in, and may name other tasks.
    private: Files  # All that lies beside the masters, with what is for staff alone.
    handout: Files
    solutions: Files


def proved_handout(course: Course, master: Master) -> Files:
    """All that students get. It fails wherever `hangman build` would."""
    prepared = prepare(course, master.assignment)  # A checkpoint has the whole one's handout.
    prove(course, prepared)
    return prepared.handout


def prepare(course: Course, assignment: str) -> Prepared:
    """Print each warning, and raise a CourseError that lists every fault. No cell is run."""
    master, source = course.master(assignment), course.folder("source") / assignment
    private, support = course.support_files(assignment), support_files(course, master)
    handout, solutions = support | handout_notebooks(master), support | solution_notebooks(master)
    lab = source / BESIDE_MASTERS if (source / BESIDE_MASTERS).is_dir() else None
    _warn(master, warnings_about(master, source, private))
    faults = leaks(master, handout) | dict(_unknown_predictions(master, private))
    _refuse(master, faults | dict(_uses_of_removed_tasks(master, lab) if lab else ()))
    return Prepared(master, lab, private, handout, solutions)


def prove(course: Course, prepared: Prepared) -> dict[str, str]:
    """As `prepare`, for what only a run can show. It returns the warnings, by place."""
    warnings = last_build_warnings(course, prepared.master)
    findings = _run_everything(prepared) if warnings is None else Findings(warnings=warnings)
    _warn(prepared.master, [f"{place}: {text}" for place, text in findings.warnings.items()])
    _refuse(prepared.master, findings.faults)
    return findings.warnings


def _unknown_predictions(master: Master, private: Files) -> Iterator[tuple[str, str]]:
    known = read_predictions(private)
    for place, code in master.code_cells.items():
        for question in set(predictions_asked(code)) - known.keys():
            yield place, f'it asks the prediction "{question}", which isn\'t in {PREDICTIONS}.'


def _uses_of_removed_tasks(master: Master, lab: Path) -> Iterator[tuple[str, str]]:
    """The lab's RULES still list a task that was removed or renamed. Find all that names it."""
    try:
        with using_labs([lab]):
            removed = sorted(lab_rules().keys() - master.tasks)
    except Exception as error:
        raise CourseError(lab_error(error)) from None
    code = dict(master.code_cells)
    for path in (path for path in files_under(lab) if removed and path.suffix == ".py"):
        for number, line in enumerate(path.read_text("utf-8").splitlines(), 1):
            code[f"line {number} of {path.relative_to(lab.parent).as_posix()}"] = line
    for place in code:
        for task in (task for task in removed if re.search(rf"\b{re.escape(task)}\b", code[place])):
            yield place, f"it names {task}, and no answer cell has that ID. Rename or remove it."


def _run_everything(prepared: Prepared) -> Findings:
    master, predictions = prepared.master, read_predictions(prepared.private)
    findings = notebook_findings(master, prepared.solutions, prepared.handout, predictions)
    show_progress(master, "grading the solutions and the blank handout")
    findings.faults |= dict(_grading_faults(prepared))
    if prepared.lab:
        with using_labs([prepared.lab]), checking(outline=master.outline, explains=False):
            solved = run_solutions(solution_source(master))
            if faults := hints.faults([test.source for test in master.tests], solved):
                findings.faults["lab/hints"] = "\n".join(faults)
    return findings


def _grading_faults(prepared: Prepared) -> Iterator[tuple[str, str]]:
    """The solutions must pass every test, and the blank handout none that has points."""
    master = prepared.master
    places = {c.grade_id: n.place(i) for n in master.notebooks for i, c in enumerate(n.cells)}
    solved, blank = (
        Contents([File(name, files[name], 0) for name in files if name.endswith(".ipynb")])
        for files in (prepared.solutions, prepared.handout)
    )
    with open_sandbox(prepared.private, []) as remote, checking(outline=master.outline):
        result = grade_files(solved, master, remote, master.tasks)
        # The judge would run no test of a task that isn't started, so we run each one ourselves.
        blank_program = read_work(blank, master).program
        remote.begin_student({}, dict.fromkeys(master.tasks, ""))
        for test in master.tests:
            if not (verdict := result.verdicts[test.id]).passed:
                yield places[test.id], f"the solution fails it.\n{result.fault or verdict.detail}"
            remote.load(blank_program)
            if test.points and run_cell(test, test.source, remote, SECONDS)[0].score:
                yield places[test.id], f"the blank handout passes it. Make it call {test.task}."


def _warn(master: Master, warnings: list[str]) -> None:
    for warning in warnings:
        print(f"Warning, in {master.assignment}: {warning}", file=sys.stderr)


def _refuse(master: Master, faults: dict[str, str]) -> None:
    if faults:
        listed = [f"Fix {place}: {fault[:MAX_MESSAGE]}" for place, fault in faults.items()]
        indented = [fault.replace("\n", "\n    ") for fault in listed]
        raise CourseError("\n".join([f"{master.assignment} wasn't built.", *indented]))
