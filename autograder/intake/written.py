"""Find a written answer, also when it isn't in its own cell."""

from collections.abc import Sequence
from itertools import takewhile

from hangman_lab.notebooks.statements import Cell
from hangman_lab.notebooks.written import TEXT_STUB, written_answer


def find_written(cells: Sequence[Cell], question: str, master: Sequence[Cell], own: bool) -> str:
    """The answer's cell, with any text added at the end of the question or just below it.

    `own` says that `cells` are the question's own notebook. If no answer is in those places,
    the marker gets all the text that the student added.
    """
    others = [cell for cell in master if cell.grade_id != question]
    known = {cell.source.strip() for cell in others} | {cell.id for cell in others if cell.id}

    def is_added(cell: Cell) -> bool:
        return cell.source.strip() not in known and cell.id not in known

    prompt = master[[cell.grade_id for cell in master].index(question) - 1].source
    texts = [written_answer(cells, question)]
    for index, cell in enumerate(cells):
        if cell.source.startswith(prompt.partition("\n")[0]):
            texts.append(cell.source.partition(prompt)[2])
            texts += [below.source for below in takewhile(is_added, cells[index + 1 :])]
            break
    if own and not _joined(texts):
        texts = [cell.source for cell in cells if is_added(cell) and not cell.is_code]
    return _joined(texts)


def _joined(texts: list[str]) -> str:
    tidy = (text.replace(TEXT_STUB, "").strip() for text in texts)
    return "\n\n".join(dict.fromkeys(filter(None, tidy)))
