"""What the feedback page, the report and grades.csv share."""

import re
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from autograder.course.markdown import render, render_line, with_code
from autograder.reports.second_opinions import harshness, second_marks

# The file beside the report that leads to the marking page. `hangman mark` writes it.
MARKING_LINK = "marking.html"


def number(value: float | None) -> str:
    return "" if value is None else f"{round(value, 2):g}"


def as_text(cell: str) -> str:
    """Keep a spreadsheet from finding a formula here, even if it splits cells at semicolons."""
    cell = re.sub(r"(?<=[;\t\n\r])(?=\"*[=+\-@])", " ", cell)
    return f"'{cell}" if re.match(r"\s*[=+\-@\t\r]", cell) else cell


PAGES = Environment(
    loader=FileSystemLoader(sorted(Path(__file__).parents[1].glob("*/templates"))),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
PAGES.filters.update(number=number, markdown=render, markdown_line=render_line, with_code=with_code)
PAGES.globals.update(second_marks=second_marks, harshness=harshness)
