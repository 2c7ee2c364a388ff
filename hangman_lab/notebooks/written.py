"""A written answer, as it stands in its own cell."""

import re
from collections.abc import Sequence

from hangman_lab.notebooks.statements import Cell

TEXT_STUB = "YOUR ANSWER HERE"
# `![words](target)`, where the target may hold brackets, or `<img src="target">`.
PICTURE = re.compile(
    r"!\[[^\[\]\n]{0,300}\]\((?P<link>[^()\n]*(?:\([^()\n]*\)[^()\n]*){0,3})\)"
    r"""|<img\b[^<>]{0,300}?\bsrc=["'](?P<source>[^"'<>]*)["'][^<>]{0,300}>""",
    re.I,
)


def first_line(text: str) -> str:
    """A cell's first line, without the marks of a heading. It is how we know a cell of ours."""
    return text.lstrip().partition("\n")[0].strip("# \t")


def written_answer(cells: Sequence[Cell], grade_id: str) -> str:
    """The text of the answer's cell, and of any copies of that cell."""
    return joined([cell.source for cell in cells if grade_id in (cell.grade_id, cell.id)])


def joined(texts: Sequence[str]) -> str:
    """The texts as paragraphs, without repeats or the handout's stub."""
    tidy = (text.replace(TEXT_STUB, "").strip() for text in texts)
    return "\n\n".join(dict.fromkeys(filter(None, tidy)))
