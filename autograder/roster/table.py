"""A CSV file as people save it. Cells can be changed while every other byte stays."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice

from bs4.dammit import UnicodeDammit

from autograder.course.errors import CourseError

MAX_BYTES = 32 * 2**20
MAX_ROWS = 20_000
MAX_ROWS_ABOVE_HEADER = 50
DELIMITERS = ",;\t|"
# No-break spaces count as spaces, and those with no width as nothing.
_ODD_SPACES = str.maketrans("\u00a0\u2007\u2009\u202f", "    ", "\u200b\u2060\ufeff")


@dataclass(frozen=True)
class CsvRow:
    line: int
    cells: list[str]
    text: str  # As it is in the file, with its line ending.

    def __getitem__(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


@dataclass(frozen=True)
class Table:
    name: str
    above: list[CsvRow]
    header: CsvRow
    rows: list[CsvRow]
    delimiter: str
    encoding: str
    mark: bytes  # The byte-order mark, if there is one.

    def with_cells(self, column: int, values: Mapping[int, str]) -> bytes:
        """The file, with new values in one column. They are given by line."""
        texts = [
            self._with_cell(row, column, values[row.line]) if row.line in values else row.text
            for row in [*self.above, self.header, *self.rows]
        ]
        return self.mark + "".join(texts).encode(self.encoding)

    def _with_cell(self, row: CsvRow, column: int, value: str) -> str:
        body = row.text.rstrip("\r\n")
        padded = body + self.delimiter * (column + 1 - len(row.cells))
        delimiter = re.escape(self.delimiter)
        cell = f'(?: *"(?:[^"]|"")*+"?)?+[^{delimiter}]*+'
        found = re.match(f"(?:{cell}{delimiter}){{{column}}}({cell})", padded)
        assert found
        if found[1].startswith('"') or self.delimiter in value:
            value = f'"{value}"'
        return padded[: found.start(1)] + value + padded[found.end(1) :] + row.text[len(body) :]


def read_table(content: bytes, name: str, score: Callable[[list[str]], int]) -> Table:
    """The header is the first row that has the highest `score`. That settles the delimiter."""
    if len(content) > MAX_BYTES:
        raise CourseError(f"{name} is over {MAX_BYTES >> 20} MB. Export fewer columns.")
    decoded = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"])
    text, encoding = decoded.unicode_markup or "", decoded.original_encoding or "utf-8"
    body = text.encode(encoding, "replace")
    if "\0" in text or not content.endswith(body):
        raise CourseError(f'{name} isn\'t a CSV file. In your spreadsheet, save it as "CSV UTF-8".')
    if not text.strip():
        raise CourseError(f"{name} is empty. Download it again.")
    csv.field_size_limit(MAX_BYTES)
    choices = [
        (score(row.cells), place, delimiter)
        for delimiter in DELIMITERS
        for place, row in enumerate(islice(_rows(text, delimiter), MAX_ROWS_ABOVE_HEADER + 1))
    ]
    _, place, delimiter = max(choices, key=lambda choice: (choice[0], -choice[1]))
    rows = list(islice(_rows(text, delimiter), MAX_ROWS + 1))
    if len(rows) > MAX_ROWS:
        raise CourseError(f"{name} has over {MAX_ROWS:,} rows. Keep only this class's.")
    mark = content.removesuffix(body)
    return Table(name, rows[:place], rows[place], rows[place + 1 :], delimiter, encoding, mark)


def _rows(text: str, delimiter: str) -> Iterator[CsvRow]:
    lines = io.StringIO(text, newline="").readlines()
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    start = 0
    for cells in reader:
        as_saved = "".join(lines[start : reader.line_num])
        yield CsvRow(start + 1, [cell.translate(_ODD_SPACES).strip() for cell in cells], as_saved)
        start = reader.line_num
