"""The templates of the marking page, and of the guide that goes with the sheets."""

from jinja2 import ChoiceLoader, PackageLoader

from autograder.course.markdown import render, render_line
from autograder.reports.pages import PAGES as OUTPUT_PAGES

PAGES = OUTPUT_PAGES.overlay(
    loader=ChoiceLoader([PackageLoader("autograder.mark"), PackageLoader("autograder.reports")])
)
PAGES.filters = OUTPUT_PAGES.filters | {"markdown": render, "markdown_line": render_line}
