"""A marker's sheet: its columns, and the ids that tie its rows to answers."""

import re
from dataclasses import dataclass

from autograder.course.questions import Question
from autograder.mark.written import digest_of

ID, MARKER, QUESTION, ANSWER = "id", "marker", "question", "answer"
MARK, OUT_OF, COMMENT, RUBRIC = "mark", "out of", "comment", "rubric"
ITEM = re.compile(r"item (\d+)")
_FORMULA = r"[=+\-@\t\r]"


@dataclass(frozen=True)
class RowId:
    question: str
    answer: str  # Its digest.
    is_second: bool

    def text(self, question: Question) -> str:
        """The last part changes with the rubric, and shows whether the id has been mistyped."""
        rubric = [question.points, [[item.text, item.points] for item in question.items]]
        role = "2" if self.is_second else "1"
        check = digest_of([self.question, self.answer, role, rubric])[:4]
        return f"{self.question}/{self.answer}/{role}{check}"

    @classmethod
    def read(cls, text: str) -> "RowId | None":
        found = re.fullmatch(r"(.+)/([0-9a-f]+)/([12])[0-9a-f]{4}", text)
        return cls(found[1], found[2], found[3] == "2") if found else None


def as_text(cell: str) -> str:
    """Keep a spreadsheet from finding a formula here, even if it splits cells at semicolons."""
    cell = re.sub(r"(?<=[;\t\n\r])(?=\"*[=+\-@])", " ", cell)
    return f"'{cell}" if re.match(rf"\s*{_FORMULA}", cell) else cell


def as_typed(cell: str) -> str:
    """Undo `as_text`."""
    cell = re.sub(rf"^'(?=\s*{_FORMULA})", "", cell.replace("\r\n", "\n"))
    return re.sub(r"(?<=\n) (?=\"*[=+\-@])", "", cell)
