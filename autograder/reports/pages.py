"""What the feedback page, the report and grades.csv share."""

import re

from jinja2 import Environment, PackageLoader, StrictUndefined


def number(value: float | None) -> str:
    return "" if value is None else f"{round(value, 2):g}"


def as_text(cell: str) -> str:
    """Keep a spreadsheet from finding a formula here, even if it splits cells at semicolons."""
    cell = re.sub(r"(?<=[;\t\n\r])(?=\"*[=+\-@])", " ", cell)
    return f"'{cell}" if re.match(r"\s*[=+\-@\t\r]", cell) else cell


PAGES = Environment(
    loader=PackageLoader("autograder.reports"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
PAGES.filters["number"] = number
