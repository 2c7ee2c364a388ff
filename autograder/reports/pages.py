"""What the feedback page and the report share."""

from jinja2 import Environment, PackageLoader, StrictUndefined


def number(value: float | None) -> str:
    return "" if value is None else f"{round(value, 2):g}"


PAGES = Environment(
    loader=PackageLoader("autograder.reports"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
PAGES.filters["number"] = number
