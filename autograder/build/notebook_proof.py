"""Prove the notebooks by running them: once with the solutions in place, and once with none."""

import json
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from autograder.build.handout import GOES_ON, PREDICTIONS, Files, Predictions, predictions_asked
from autograder.course.files import write_whole
from autograder.course.master import Master, MasterNotebook

NOTEBOOK_SECONDS = 300
_STOPPED = f"Python crashed, or the notebook ran for over {NOTEBOOK_SECONDS} seconds."
_RUN_ALL = "from autograder.build.run_all import main; main()"


@dataclass
class Findings:
    """Each message, by the place that it is about."""

    faults: dict[str, str] = field(default_factory=dict)
    warnings: dict[str, str] = field(default_factory=dict)


def show_progress(master: Master, step: str) -> None:
    print(f"{master.assignment}: {step}...", file=sys.stderr, flush=True)


def notebook_findings(
    master: Master, solutions: Files, handout: Files, predictions: Predictions
) -> Findings:
    findings = Findings()
    with (
        tempfile.TemporaryDirectory(prefix="hangman-", ignore_cleanup_errors=True) as scratch,
        ThreadPoolExecutor() as pool,
    ):
        solved = _lay_out(solutions, Path(scratch, "solved"))
        blank = _lay_out(handout, Path(scratch, "blank"))
        for number, notebook in enumerate(master.notebooks, 1):
            count = f"{number} of {len(master.notebooks)}"
            show_progress(master, f"running {notebook.name}.ipynb ({count})")
            faults = pool.submit(_faults_when_solved, notebook, solved, predictions)
            _add_findings_when_blank(findings, notebook, blank)
            findings.faults |= faults.result()
    return findings


def _faults_when_solved(
    notebook: MasterNotebook, folder: Path, predictions: Predictions
) -> dict[str, str]:
    cells, faults = _code_cells(folder, notebook), {}
    asked = [question for cell in notebook.cells for question in predictions_asked(cell.source)]
    checked = [question for question in asked if "check" in predictions.get(question, {})]
    checks = [{key: predictions[each][key] for key in ("check", "answer")} for each in checked]
    log = _run_all(folder, cells, solved=True, predictions=checks)
    for index, found in zip(cells, log, strict=False):
        if found and GOES_ON not in _tags(notebook.document["cells"][index]):
            faults[notebook.place(index)] = "\n".join(["with the solutions in,", *found])
    for question, found in zip(checked, log[len(cells) :], strict=False):
        faults |= {f'"{question}" in {PREDICTIONS}': fault for fault in found}
    return faults


def _add_findings_when_blank(findings: Findings, notebook: MasterNotebook, folder: Path) -> None:
    cells = _code_cells(folder, notebook)
    log = _run_all(folder, cells, solved=False, predictions=[])
    for index, found in zip(cells, log, strict=False):
        place, meant = notebook.place(index), _tags(notebook.document["cells"][index])
        if found and (GOES_ON not in _tags(cells[index]) or found == [_STOPPED]):
            findings.faults[place] = (
                f"before any task is written, Run All stops here.\n{found[0]}\n"
                f"Fix the cell or, if its error is meant, give it the tag {GOES_ON}."
            )
        elif found and GOES_ON not in meant and not notebook.roles(index).get("grade"):
            findings.warnings[place] = (
                "it shows an error until its tasks are written. "
                'Start it with `if ready("a_task"):`, to say so calmly.'
            )


def _lay_out(files: Files, scratch: Path) -> Path:
    for name, content in files.items():
        write_whole(scratch / "student" / name, content)
    return scratch / "student"


def _code_cells(folder: Path, notebook: MasterNotebook) -> dict[int, Any]:
    """The code cells as handed out, by their indexes.

    `hand_in()` is left out. It is the kit's own, and would only run all the checks again.
    """
    cells = json.loads((folder / f"{notebook.name}.ipynb").read_bytes())["cells"]
    return {
        index: cell
        for index, cell in enumerate(cells)
        if cell["cell_type"] == "code" and "".join(cell["source"]).strip() != "hand_in()"
    }


def _tags(cell: dict[str, Any]) -> list[str]:
    return list(cell.get("metadata", {}).get("tags", []))


def _run_all(folder: Path, cells: dict[int, Any], **job: Any) -> list[list[str]]:
    """The faults of each cell and then of each prediction, as far as the run got."""
    log = folder.with_name("log.jsonl")
    log.write_bytes(b"")
    job |= {"log": str(log), "cells": ["".join(cell["source"]) for cell in cells.values()]}
    environment = {k: text for k, text in os.environ.items() if k != "NBGRADER_EXECUTION"}
    with suppress(subprocess.TimeoutExpired):
        subprocess.run(
            [sys.executable, "-X", "utf8", "-c", _RUN_ALL],
            input=json.dumps(job).encode(),
            cwd=folder,
            env=environment | {"IPYTHONDIR": str(folder.with_name("ipython"))},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            timeout=NOTEBOOK_SECONDS,
        )
    # The last entry is read only if the log ends early.
    return [*map(json.loads, log.read_bytes().splitlines()), [_STOPPED]]
