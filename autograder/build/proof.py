"""Make an assignment's folders, and prove them before anyone gets them.

Running everything takes a while, so the build leaves a record of what it proved.
"""

import json
import sys
from dataclasses import dataclass
from pathlib import Path

from autograder.build.grader_proof import grader_faults
from autograder.build.handout import Files, handout_notebooks, solution_notebooks, support_files
from autograder.build.leaks import leaks
from autograder.build.loose_ends import loose_ends
from autograder.build.notebook_proof import Findings, notebook_findings
from autograder.build.predictions import read_predictions
from autograder.course.errors import CourseError
from autograder.course.fingerprint import course_fingerprint, last_build_warnings
from autograder.course.folder import Course
from autograder.course.master import Master
from autograder.course.solutions import run_solutions, solution_source
from hangman_lab.checks.setting import checking
from hangman_lab.hints import proof as hints
from hangman_lab.lab import BESIDE_MASTERS, using_labs

MAX_MESSAGE = 900


@dataclass(frozen=True)
class Proved:
    handout: Files
    solutions: Files
    record: bytes  # To keep at `record_path`.


def prove(course: Course, master: Master) -> Proved:
    """Print each warning, and raise a CourseError that lists every fault."""
    master = course.master(master.assignment)  # A checkpoint has the whole assignment's handout.
    private, support = course.support_files(master.assignment), support_files(course, master)
    handout, solutions = support | handout_notebooks(master), support | solution_notebooks(master)
    source = course.folder("source") / master.assignment
    _warn(master, [*master.warnings, *loose_ends(master, source, private)])
    _refuse(master, leaks(master, handout))
    findings = Findings(warnings=(remembered := last_build_warnings(course, master)) or {})
    if remembered is None:
        findings = _run_everything(master, source, solutions, handout, private)
    _warn(master, [f"{place}: {warning}" for place, warning in findings.warnings.items()])
    _refuse(master, findings.faults)
    record = {course_fingerprint(course, master): findings.warnings}
    return Proved(handout, solutions, json.dumps(record).encode())


def proved_handout(course: Course, master: Master) -> Files:
    """All that students get. It fails wherever `hangman build` would."""
    return prove(course, master).handout


def _run_everything(
    master: Master, source: Path, solutions: Files, handout: Files, private: Files
) -> Findings:
    findings = notebook_findings(master, solutions, handout, read_predictions(private))
    places = {
        cell.grade_id: notebook.place(index)
        for notebook in master.notebooks
        for index, cell in enumerate(notebook.cells)
    }
    for test, fault in grader_faults(master, solutions, handout, private).items():
        findings.faults[places[test]] = fault
    if faults := _hint_faults(master, source):
        findings.faults["lab/hints"] = "\n".join(faults)
    return findings


def _hint_faults(master: Master, source: Path) -> list[str]:
    if not (source / BESIDE_MASTERS).is_dir():
        return []  # The kit's own hints stand in. They may be for tasks that this course lacks.
    with using_labs([source / BESIDE_MASTERS]), checking(outline=master.outline, explains=False):
        solved = run_solutions(solution_source(master))
        return hints.faults([test.source for test in master.tests], solved)


def _warn(master: Master, warnings: list[str]) -> None:
    for warning in warnings:
        print(f"Warning, in {master.assignment}: {warning}", file=sys.stderr)


def _refuse(master: Master, faults: dict[str, str]) -> None:
    if faults:
        listed = [f"Mend {place}: {fault[:MAX_MESSAGE]}" for place, fault in faults.items()]
        indented = [fault.replace("\n", "\n    ") for fault in listed]
        raise CourseError("\n".join([f"{master.assignment} wasn't built.", *indented]))
