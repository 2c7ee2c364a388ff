"""Grade real wrong programs as an instructor's own labs, and count the traces and lines given.

python -m benchmarks.student_programs student-programs.zip [--sample N] [--show N]

The zip holds folders such as question_1/, laid out as in the Refactory data set (Hu, Ahmed,
Mechtaev, Leong and Roychoudhury, ASE 2019; LGPL-3.0). Each becomes a one-notebook assignment whose
cases are all visible. The counts come from the feedback pages that the students would get.
"""

import argparse
import ast
import csv
import html
import random
import re
import tempfile
import zipfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from benchmarks.grading import run

NOTEBOOK = "lab.ipynb"
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


@dataclass(frozen=True)
class Failing:
    name: str
    source: str
    traced: bool
    line: str  # The feedback's first "Look at line N", if it has one.


def cell(source: str, grade_id: str, **flags: Any) -> Any:
    marks = {"grade": False, "solution": False, "locked": False, "task": False, **flags}
    nbgrader = {**marks, "grade_id": grade_id, "schema_version": 3}
    return new_code_cell(source, metadata={"nbgrader": nbgrader})


def cases_by_task(question: Path) -> dict[str, list[str]]:
    cases = defaultdict(list)
    for path in sorted(question.glob("ans/input_*.txt")):
        task, arguments = path.read_text().strip().removesuffix(")").split("(", 1)
        expected = path.with_name(path.name.replace("input", "output")).read_text().strip()
        cases[task].append(f"    case({arguments}, gives={expected})")
    return cases


def master_of(question: Path) -> Any:
    given = "".join(path.read_text() for path in question.glob("code/global.py"))
    cells = [
        new_markdown_cell(f"# {question.name}"),
        cell(f"from hangman_lab import check\n{given}", "given", locked=True),
    ]
    cases = cases_by_task(question)
    for function in ast.parse((question / "code/reference/reference.py").read_text()).body:
        assert isinstance(function, ast.FunctionDef)
        task, (heading, *body) = function.name, ast.unparse(function).split("\n")
        answer = [heading, "    ### BEGIN SOLUTION", *body, "    ### END SOLUTION"]
        test = [f'with check("{task}", "gives the right results") as case:', *cases[task]]
        cells.append(cell("\n".join(answer), task, solution=True))
        cells.append(cell("\n".join(test), f"{task}__results", grade=True, locked=True, points=1))
    return new_notebook(cells=cells, metadata={"kernelspec": KERNEL})


def save(notebook: Any, path: Path) -> None:
    path.parent.mkdir(parents=True)
    nbformat.write(notebook, path)


def hand_in(course: Path, lab: str, program: Path) -> None:
    """The whole program goes in the first answer cell, so that it keeps its line numbers."""
    handout = course / "release" / lab / NOTEBOOK
    notebook = nbformat.read(handout, as_version=4)
    answers = [c for c in notebook.cells if c.metadata.get("nbgrader", {}).get("solution")]
    for answer in answers:
        answer.source = program.read_text() if answer is answers[0] else ""
    save(notebook, course / "submitted" / program.stem / lab / NOTEBOOK)


def grade(course: Path, lab: str, programs: list[Path]) -> list[Failing]:
    for program in programs:
        hand_in(course, lab, program)
    run(course, "hangman", "grade", lab)
    with (course / "grades" / lab / "grades.csv").open(encoding="utf-8-sig") as file:
        rows = {row["student"]: row for row in csv.DictReader(file)}
    failing = []
    for program in programs:
        if float(rows[program.stem]["score"]) < float(rows[program.stem]["max_score"]):
            pages = (course / "feedback" / program.stem / lab).glob("*.html")
            page = html.unescape("".join(path.read_text(encoding="utf-8") for path in pages))
            line = re.search(r"Look at line \d+[^\n<]*", page)
            traced = "Watch this call" in page
            failing.append(
                Failing(program.stem, program.read_text(), traced, line[0] if line else "")
            )
    return failing


def summary(name: str, graded: int, failing: list[Failing]) -> str:
    traces, lines = sum(one.traced for one in failing), sum(bool(one.line) for one in failing)
    whole = max(1, len(failing))
    return (
        f"{name:12}{graded:4} graded, {len(failing):4} fail: {traces:4} get a trace "
        f"({traces / whole:.1%}), {lines:4} a line ({lines / whole:.1%})"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("zip", type=Path)
    parser.add_argument("--sample", type=int, help="grade only this many programs a question")
    parser.add_argument("--show", type=int, default=0, help="print this many lines, to be judged")
    options, dice = parser.parse_args(), random.Random(0)
    with tempfile.TemporaryDirectory() as scratch, zipfile.ZipFile(options.zip) as archive:
        archive.extractall(data := Path(scratch, "data"))
        course, questions = Path(scratch, "course"), sorted(data.glob("question_*"))
        for question in questions:
            save(master_of(question), course / "source" / question.name / NOTEBOOK)
        (course / "nbgrader_config.py").write_text('c.CourseDirectory.course_id = "labs"\n')
        run(course, "hangman", "build")
        graded, failing = 0, list[Failing]()
        for question in questions:
            programs = sorted(question.glob("code/wrong/*.py"))
            programs = dice.sample(programs, min(options.sample or len(programs), len(programs)))
            failed = grade(course, question.name, programs)
            print(summary(question.name, len(programs), failed), flush=True)
            graded, failing = graded + len(programs), failing + failed
    print(summary("all", graded, failing))
    with_line = [one for one in failing if one.line]
    for one in dice.sample(with_line, min(options.show, len(with_line))):
        print(f"\n{one.name}: {one.line}")
        for number, text in enumerate(one.source.splitlines(), 1):
            if text.strip():
                print(f"{number:3} {text}")


if __name__ == "__main__":
    main()
