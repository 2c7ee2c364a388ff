"""Look for solutions and hidden tests in all that students would get."""

import html
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import PurePosixPath
from zipfile import BadZipFile, ZipFile

from autograder.build.handout import Handout, cells_in
from autograder.course.markers import HIDDEN_TESTS, MARKER
from autograder.course.master import Master
from hangman_lab.lab import IN_HANDOUT

MOST_OF_IT = 0.8  # The share of a solution's characters that gives it away.
TELLING_SOLUTION, TELLING_TEST = 60, 25  # Less code than this may match by chance.
MAX_UNPACKED_BYTES = 2**24
_SOLUTION = re.compile(r"BEGIN SOLUTION.*\n(?s:(.*?))^.*END SOLUTION", re.M)


def _squeezed(text: str) -> str:
    """Code as it stays the same through reformatting, and inside JSON."""
    return re.sub(r"""[\s\\"'\0]""", "", text)


def _lines(code: str) -> set[str]:
    return {_squeezed(re.sub(r"(^|\s)#.*", "", line)) for line in code.splitlines()} - {""}


class Secrets:
    def __init__(self, master: Master) -> None:
        self.solutions = {
            cell.grade_id: _lines("".join(_SOLUTION.findall(cell.source)) or cell.source)
            for cell in master.cells
            if cell.kind == "answer"
        }
        self.solutions |= {question.id: _lines(question.source) for question in master.questions}
        visible = _squeezed("".join(test.visible_source for test in master.tests))
        self.hidden = {
            line: cell.grade_id
            for cell in master.cells
            for region in HIDDEN_TESTS.finditer(cell.source)
            for line in _lines(region[0])
            if len(line) >= TELLING_TEST
            and line not in visible
            and re.match(r"case\(|assert", line)
        }

    def found_in(self, text: str) -> str | None:
        squeezed = _squeezed(text)
        for name, lines in self.solutions.items():
            whole, held = sum(map(len, lines)), sum(len(line) for line in lines if line in squeezed)
            telling = whole >= TELLING_SOLUTION or f"def{name}(" in squeezed
            if lines and telling and held >= MOST_OF_IT * whole:
                return f"the solution of {name}"
        tests = (test for line, test in self.hidden.items() if line in squeezed)
        return next((f"a hidden case of {test}" for test in tests), None)


def leaks(handout: Handout) -> Iterator[tuple[str, str]]:
    """Each place that gives something away, and how to fix it."""
    master, secrets = handout.master, Secrets(handout.master)
    for notebook in master.notebooks:
        for cell, source in cells_in(handout.blank, notebook):
            is_meant = cell.roles.get("locked") or cell.roles.get("solution")
            if not is_meant and (secret := secrets.found_in(source)):
                fix = "Delete it or, to give that away, make it Read-only."
                yield cell.place, f"it holds {secret}. {fix}"
    for name, content in handout.public.items():
        is_engine = name.startswith("hangman_lab/") and not name.startswith(IN_HANDOUT)
        if not is_engine and (secret := _secret_in_file(name, content, secrets, master)):
            place = name.replace(f"{IN_HANDOUT}/{master.assignment}", "lab")
            fix = "Take that out, or move the file out of source/."
            yield place, f"students would get this file, and it holds {secret}. {fix}"


def _secret_in_file(name: str, content: bytes, secrets: Secrets, master: Master) -> str | None:
    path = PurePosixPath(name)
    if path.suffix == ".pdf" and any(n.name in path.stem for n in master.notebooks):
        return "what seems to be a printed master"
    for text in _texts(content):
        if secret := secrets.found_in(text):
            return secret
        if marker := MARKER.search(text):
            return f"the marker {marker[0]}"
    return None


def _texts(content: bytes) -> Iterator[str]:
    """A file's text: as it is, as a browser shows it, and for a zip, that of each file inside."""
    text = content.decode("utf-8", "replace")
    yield text
    if "</" in text:
        yield html.unescape(re.sub(r"</?[a-zA-Z][^<>]*>", "", text))
    with suppress(BadZipFile, RuntimeError), ZipFile(io.BytesIO(content)) as archive:
        for entry in archive.infolist():
            if entry.file_size < MAX_UNPACKED_BYTES and not entry.filename.endswith(".zip"):
                yield from _texts(archive.read(entry))
