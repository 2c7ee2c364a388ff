"""Find a written answer, also when it isn't in its own cell."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from itertools import takewhile

from autograder.course.master import Master, MasterNotebook
from autograder.submission.pictures import Pictures
from hangman_lab.notebooks.saved import SavedNotebook
from hangman_lab.notebooks.statements import Cell
from hangman_lab.notebooks.written import TEXT_STUB, first_line, joined

MAX_WRITTEN = 20_000
GIVEN = "<!-- given -->"  # Starts a text cell that the one-file edition changed. It is no answer.


@dataclass(frozen=True)
class Written:
    text: str
    pictures: list[str]  # As data: URIs.


class WrittenFinder:
    """Looks for the answer to one `question` of `notebook`."""

    def __init__(self, question: str, notebook: MasterNotebook, master: Master) -> None:
        self.question, self.title = question, first_line(notebook.outline.title)
        place = [cell.grade_id for cell in notebook.cells].index(question)
        self.prompt = notebook.cells[place - 1].source
        outlines = [*(each.outline for each in master.notebooks), *master.later]
        self.titles = {first_line(outline.title) for outline in outlines}
        ours = [cell for cell in notebook.cells if cell.grade_id != question]
        self.known_ids = {cell.id for cell in ours if cell.id}
        self.known_lines = {first_line(cell.source) for cell in ours} | self.titles | {GIVEN}
        self.known_lines.discard("")

    def find(
        self,
        own: Sequence[SavedNotebook],
        others: Sequence[SavedNotebook],
        files: Mapping[str, bytes],
    ) -> Written:
        """Look by the question, in the `own` copies of its notebook and then in the `others`.

        If no answer is there, the marker gets all the text that the student added to its notebook.
        """
        searches = [(self._by_the_question, saved) for saved in [*own, *others]]
        searches += [(self._anywhere, saved) for saved in own]
        for search, saved in searches:
            pictures = Pictures(files)
            if text := joined([pictures.take_from(cell) for cell in search(saved.cells)]):
                return Written(text[:MAX_WRITTEN], pictures.uris)
        return Written("", [])

    def _by_the_question(self, cells: Sequence[Cell]) -> list[Cell]:
        """The answer's cell, with any text added at the end of the question or just below it."""
        found = [cell for cell in cells if self.question in (cell.grade_id, cell.id)]
        for index, cell in enumerate(cells):
            if not cell.is_code and first_line(cell.source) == first_line(self.prompt):
                found.append(replace(cell, source=cell.source.partition(self.prompt)[2]))
                found += takewhile(self._is_added, cells[index + 1 :])
                if not any(each.source.replace(TEXT_STUB, "").strip() for each in found):
                    return [replace(cell, source=self._new_lines(cell.source))]
                break
        return found

    def _new_lines(self, prompt: str) -> str:
        """What the student typed into a question's cell, whose words may have changed a little."""
        ours = self.prompt.splitlines()
        lines = prompt.lstrip().splitlines()[1:]
        return "\n".join(line for line in lines if not get_close_matches(line, ours, cutoff=0.8))

    def _anywhere(self, cells: Sequence[Cell]) -> list[Cell]:
        text = [cell for cell in cells if not cell.is_code]
        lines = [first_line(cell.source) for cell in text]
        if self.title in lines and self.titles.intersection(lines) != {self.title}:
            below = text[lines.index(self.title) + 1 :]  # The file holds other notebooks too.
            text = list(takewhile(lambda cell: first_line(cell.source) not in self.titles, below))
        return list(filter(self._is_added, text))

    def _is_added(self, cell: Cell) -> bool:
        return cell.id not in self.known_ids and first_line(cell.source) not in self.known_lines
