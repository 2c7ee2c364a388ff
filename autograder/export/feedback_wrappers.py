"""Put a page of feedback into another kind of file.

Canvas shows feedback under the name of the file that the student handed in, so it must open as
that kind of file does.
"""

import re
from pathlib import PurePosixPath

from bs4 import BeautifulSoup
from nbformat import v4

from autograder.course.files import zipped


def wrapped(page: bytes, name: str) -> bytes:
    match PurePosixPath(name).suffix:
        case ".zip":
            return zipped({"feedback.html": page})
        case ".ipynb":
            return _in_a_notebook(page).encode()
        case ".py":
            return "".join(f"# {line}\n" for line in _as_text(page).splitlines()).encode()
        case ".txt":
            return _as_text(page).encode()
    return page


def _in_a_notebook(page: bytes) -> str:
    """As a cell's output, without the page's styles, which would restyle Jupyter itself."""
    shown = {"text/html": str(_soup(page).main), "text/plain": _as_text(page)}
    cell = v4.new_code_cell(
        "# This is your feedback, not your work. Don't save it over your own notebook.",
        outputs=[v4.new_output("display_data", shown)],
    )
    return str(v4.writes(v4.new_notebook(cells=[cell])))


def _as_text(page: bytes) -> str:
    soup = _soup(page)
    for cell in soup.select("th, td, summary"):
        cell.append("  ")
    return re.sub(r"\n\s*\n", "\n\n", (soup.main or soup).get_text()).strip() + "\n"


def _soup(page: bytes) -> BeautifulSoup:
    return BeautifulSoup(page.decode(), "html.parser")
