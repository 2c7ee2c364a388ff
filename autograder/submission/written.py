"""Find a written answer and its pictures, also when it isn't in its own cell."""

import base64
import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from itertools import takewhile
from urllib.parse import unquote

from autograder.course.master import Master, MasterNotebook
from autograder.submission.notebooks import MOST_NAMED, Notebooks
from hangman_lab.notebooks.saved import PICTURE, TEXT_STUB, first_line, joined
from hangman_lab.notebooks.statements import Cell

MAX_WRITTEN = 20_000
GIVEN = "<!-- given -->"  # Starts a text cell that the one-file edition changed. It is no answer.
MAX_PICTURES = 10
MAX_PICTURE_BYTES = 12 * 2**20  # Of one answer's pictures together.
# By how a file starts. SVG isn't among them, as it can hold a script.
KINDS = {"png": rb"\x89PNG", "jpeg": rb"\xff\xd8\xff", "gif": rb"GIF8", "webp": rb"RIFF....WEBP"}
NOT_SHOWN = "[a picture that is too large, or of a kind that we can't show: see the notebook]"


def find_written(
    question: str,
    notebook: MasterNotebook,
    master: Master,
    found: Notebooks,
    files: Mapping[str, bytes],
) -> tuple[str, list[str]]:
    """The answer's text, and its pictures as data: URIs. `files` are the student's own.

    Look by the question, first in its own notebook and then in the others. If no answer is
    there, the marker gets all the text that the student added to its notebook.
    """
    copies = found.copies.get(notebook.name, [])
    # Code may be in a script while the written answers are in the notebook.
    own = [saved for saved in copies if not saved.is_script][:1]
    own += [saved for saved in copies if saved.is_script][:1]
    search = _Search(question, notebook, master)
    searches = [(search.by_the_question, saved) for saved in [*own, *found.used.values()]]
    searches += [(search.anywhere, saved) for saved in own]
    for look, saved in searches:
        pictures = _Pictures(files)
        if text := joined([pictures.take_from(cell) for cell in look(saved.cells)]):
            return text[:MAX_WRITTEN], pictures.uris
    if own and own[0].is_script:  # A blank answer would get 0 without a marker's look.
        beside = ", ".join(found.printouts[:MOST_NAMED]) or "nothing else"
        return f"[No answer was found in {own[0].path}. Beside it came {beside}.]", []
    return "", []


class _Search:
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

    def by_the_question(self, cells: Sequence[Cell]) -> list[Cell]:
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

    def anywhere(self, cells: Sequence[Cell]) -> list[Cell]:
        """All the text cells that the student added to this notebook."""
        text = [cell for cell in cells if not cell.is_code]
        lines = [first_line(cell.source) for cell in text]
        if self.title in lines and self.titles.intersection(lines) != {self.title}:
            below = text[lines.index(self.title) + 1 :]  # The file holds other notebooks too.
            text = list(takewhile(lambda cell: first_line(cell.source) not in self.titles, below))
        return list(filter(self._is_added, text))

    def _is_added(self, cell: Cell) -> bool:
        return cell.id not in self.known_ids and first_line(cell.source) not in self.known_lines


class _Pictures:
    """One answer's pictures. `files` are the student's own, which a link may name."""

    def __init__(self, files: Mapping[str, bytes]) -> None:
        self.files = files
        self.uris: list[str] = []
        self._labels: dict[bytes, str] = {}

    def take_from(self, cell: Cell) -> str:
        """The cell's text, with a label in place of each picture."""
        attached = {f"attachment:{name}": encoded for name, encoded in cell.attachments}
        labels: dict[str, str] = {}  # So that a picture with many links is decoded once.

        def label(link: re.Match[str]) -> str:
            target = (link["link"] or link["source"] or "").partition(' "')[0].strip("<> ")
            if target not in labels:
                content = self._content(target, attached)
                labels[target] = link[0] if content is None else self._label(content)
            return labels[target]

        return PICTURE.sub(label, cell.source)

    def _content(self, target: str, attached: dict[str, str]) -> bytes | None:
        """None if the picture wasn't handed in, such as one on the web."""
        if target.startswith("data:"):  # Colab puts a pasted picture in the text itself.
            encoded = target.partition(",")[2]
        elif not (encoded := attached.get(target) or attached.get(unquote(target), "")):
            return self.files.get(unquote(target).removeprefix("./"))
        try:
            return base64.b64decode(encoded)
        except ValueError:
            return b""

    def _label(self, content: bytes) -> str:
        if content not in self._labels:
            kind = next((kind for kind in KINDS if re.match(KINDS[kind], content, re.S)), None)
            size = len(content) + sum(map(len, self._labels))
            if not kind or len(self.uris) == MAX_PICTURES or size > MAX_PICTURE_BYTES:
                return NOT_SHOWN
            self.uris.append(f"data:image/{kind};base64,{base64.b64encode(content).decode()}")
            # With the digest in the text, a changed picture is a changed answer.
            digest = hashlib.sha256(content).hexdigest()[:6]
            self._labels[content] = f"[picture {len(self.uris)}, {digest}]"
        return self._labels[content]
