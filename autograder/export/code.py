"""`hangman export code`: a .py of each student's own code, for MOSS or JPlag."""

import re
from pathlib import Path

from autograder.course.copies import blank_with_hidden_tests
from autograder.course.files import write_whole
from autograder.course.folder import Course
from autograder.course.master import Master
from autograder.grade.publish import publish
from autograder.reports.summary import printable
from hangman_lab.notebooks.statements import parse_cell

# Patterns, and not a parser, as code with a syntax error is compared too.
DOCSTRING = re.compile(r"""^[ \t]+r?("{3}|'{3})((?s:.*?))\1[ \t]*(?:\n|\Z)""", re.M)
PLACEHOLDER = re.compile(r"^[ \t]*# YOUR CODE HERE[ \t]*\n", re.M)


def export(course: Course, master: Master, out: Path) -> str:
    standings = publish(course, master, only_if_current=True).standings
    handout = [
        cell.source
        for notebook in master.notebooks
        for cell in blank_with_hidden_tests(notebook).cells
        if cell.metadata.get("nbgrader", {}).get("grade_id") in master.tasks
    ]
    written, empty = 0, []
    for student, standing in standings.items():
        if result := standing.result:
            code = own_code([result.answers.get(task, "") for task in master.tasks], handout)
            if code:
                write_whole(out / f"{student}.py", code)
                written += 1
            else:
                empty.append(standing.label)
    lines = [f"{out} holds the code of {written} students."]
    if empty:
        lines.append(f"No code was found in the work of: {', '.join(empty)}.")
    return printable(lines)


def own_code(answers: list[str], handout: list[str]) -> str:
    """Each statement of the answers once, without what the handout's answer cells came with."""
    given = {statement.source.strip() for cell in handout for statement in parse_cell(cell)}
    our_lines = {
        line.strip()
        for cell in handout
        for docstring in DOCSTRING.finditer(cell)
        for line in docstring[2].splitlines()
    }

    def without_ours(docstring: re.Match[str]) -> str:
        lines = docstring[2].splitlines()
        own = [line for line in lines if line.strip() and line.strip() not in our_lines]
        if len(own) == sum(bool(line.strip()) for line in lines):
            return docstring[0]
        indent = docstring[0][: docstring.start(1) - docstring.start()].removesuffix("r")
        return "".join(f"{indent}# {line.strip()}\n" for line in own)

    sources = (statement.source.strip() for answer in answers for statement in parse_cell(answer))
    kept = [
        PLACEHOLDER.sub("", DOCSTRING.sub(without_ours, source)).rstrip()
        for source in dict.fromkeys(sources)
        if source not in given
    ]
    return "\n\n\n".join(kept) + "\n" if kept else ""
