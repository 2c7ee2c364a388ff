"""Prove an assignment by running it: its notebooks, solved and blank, the grader and the hints."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from autograder.build.handout import (
    GOES_ON,
    PREDICTIONS,
    Files,
    Handout,
    cells_in,
    predictions_asked,
)
from autograder.course.files import write_whole
from autograder.course.master import MasterNotebook, run_solutions, solution_source
from autograder.judge.cells import run_cell
from autograder.judge.grading import grade_files
from autograder.sandbox.remote import open_sandbox
from autograder.submission.contents import Contents, File
from autograder.submission.work import read_work
from hangman_lab.checks.attempt import SECONDS
from hangman_lab.checks.setting import checking
from hangman_lab.hints import proof as hints
from hangman_lab.lab import using_labs

NOTEBOOK_SECONDS = 300
_STOPPED = f"Python crashed, or the notebook ran for over {NOTEBOOK_SECONDS} seconds."
_RUN_ALL = "from autograder.build.run_all import main; main()"


@dataclass
class Findings:
    faults: dict[str, str] = field(default_factory=dict)  # By the place to fix.
    warnings: list[str] = field(default_factory=list)


def run_everything(handout: Handout) -> Findings:
    master, findings = handout.master, Findings()
    with (
        tempfile.TemporaryDirectory(prefix="hangman-", ignore_cleanup_errors=True) as scratch,
        ThreadPoolExecutor() as pool,
    ):
        solved = _lay_out(handout.solved, Path(scratch, "solved", "student"))
        blank = _lay_out(handout.blank, Path(scratch, "blank", "student"))
        for number, notebook in enumerate(master.notebooks, 1):
            count = f"{number} of {len(master.notebooks)}"
            print(f"{master.name}: running {notebook.name}.ipynb ({count})...", file=sys.stderr)
            when_solved = pool.submit(_faults_when_solved, handout, notebook, solved)
            _add_findings_when_blank(findings, handout, notebook, blank)
            findings.faults |= when_solved.result()
    print(f"{master.name}: grading the solutions and the blank handout...", file=sys.stderr)
    findings.faults.update(_grading_faults(handout))
    if handout.lab:
        with using_labs([handout.lab]), checking(outline=master.outline, explains=False):
            solutions = run_solutions(solution_source(master))
            if faults := hints.faults([test.source for test in master.tests], solutions):
                findings.faults["lab/hints"] = "\n".join(faults)
    return findings


def _lay_out(files: Files, folder: Path) -> Path:
    for name, content in files.items():
        write_whole(folder / name, content)
    return folder


def _faults_when_solved(handout: Handout, notebook: MasterNotebook, folder: Path) -> dict[str, str]:
    steps = _code_in(handout.solved, notebook)
    for question in (each for cell in notebook.cells for each in predictions_asked(cell)):
        if "check" in (entry := handout.predictions[question]):
            steps[f'"{question}" in {PREDICTIONS}'] = [entry["check"], entry["answer"]]
    errors = _run_all(folder, steps, plays=True)
    meant = {cell.place for cell in notebook.cells if GOES_ON in cell.tags}
    return {p: f"with the solutions in,\n{error}" for p, error in errors.items() if p not in meant}


def _add_findings_when_blank(
    findings: Findings, handout: Handout, notebook: MasterNotebook, folder: Path
) -> None:
    errors = _run_all(folder, _code_in(handout.blank, notebook), plays=False)
    for cell in (cell for cell in notebook.cells if cell.place in errors):
        error, is_meant = errors[cell.place], GOES_ON in cell.tags
        if error == _STOPPED or not (is_meant or handout.may_fail(cell)):
            findings.faults[cell.place] = (
                f"before any task is written, Run All stops here.\n{error}\n"
                f"Fix the cell or, if its error is meant, give it the tag {GOES_ON}."
            )
        elif not is_meant and cell.kind != "test":
            findings.warnings.append(
                f"{cell.place}: it shows an error until its tasks are written. "
                'Start it with `if ready("a_task"):`, to say so calmly.'
            )


def _code_in(files: Files, notebook: MasterNotebook) -> dict[str, list[str]]:
    """Each code cell as a step, by its place. `hand_in()` would only run the checks again."""
    return {
        cell.place: [source]
        for cell, source in cells_in(files, notebook)
        if cell.is_code and source.strip() != "hand_in()"
    }


def _run_all(folder: Path, steps: dict[str, list[str]], plays: bool) -> dict[str, str]:
    """What went wrong at each place. See run_all.py for the steps."""
    log = folder.with_name("log.jsonl")
    log.write_bytes(b"")
    environment = {k: text for k, text in os.environ.items() if k != "NBGRADER_EXECUTION"}
    with suppress(subprocess.TimeoutExpired):
        subprocess.run(
            [sys.executable, "-X", "utf8", "-c", _RUN_ALL],
            input=json.dumps(
                {"steps": [*steps.values()], "plays": plays, "log": str(log)}
            ).encode(),
            cwd=folder,
            env=environment | {"IPYTHONDIR": str(folder.with_name("ipython"))},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            timeout=NOTEBOOK_SECONDS,
        )
    # The last entry is reached only if the log ends early.
    errors = [*map(json.loads, log.read_bytes().splitlines()), _STOPPED]
    return {place: error for place, error in zip(steps, errors, strict=False) if error}


def _grading_faults(handout: Handout) -> Iterator[tuple[str, str]]:
    """The solutions must pass every test, and the blank handout none that has points."""
    master = handout.master
    places = {cell.grade_id: cell.place for cell in master.cells}
    solved, blank = (
        Contents([File(name, files[name], 0) for name in files if name.endswith(".ipynb")])
        for files in (handout.solved, handout.blank)
    )
    with open_sandbox(handout.support, []) as remote, checking(outline=master.outline):
        result = grade_files(solved, master, remote, master.tasks)
        # The judge would run no test of a task that isn't started, so we run each one ourselves.
        blank_program = read_work(blank, master).program
        remote.begin_student({}, master.tasks)
        for test in master.tests:
            if not (verdict := result.verdicts[test.id]).passed:
                yield places[test.id], f"the solution fails it.\n{result.fault or verdict.detail}"
            remote.load(blank_program)
            if test.points and run_cell(test, test.source, remote, SECONDS)[0].score:
                yield places[test.id], f"the blank handout passes it. Make it call {test.task}."
