"""Find a student's written answers."""

from collections.abc import Sequence

from hangman_lab.notebooks.statements import Cell

TEXT_STUB = "YOUR ANSWER HERE"


def written_answer(cells: Sequence[Cell], grade_id: str) -> str:
    """The text of the answer's cell, and of any copies of that cell."""
    texts = [
        c.source.replace(TEXT_STUB, "").strip() for c in cells if grade_id in (c.grade_id, c.id)
    ]
    return "\n\n".join(dict.fromkeys(filter(None, texts)))
