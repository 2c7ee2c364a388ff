"""Where an LMS keeps an attempt: the ids that a zip of feedback must name."""

from dataclasses import asdict, dataclass
from typing import Any

from autograder.course.errors import CourseError

FORMAT = 1
# These are stored, so their spelling is fixed.
CANVAS, MOODLE, BLACKBOARD, BRIGHTSPACE = "Canvas", "Moodle", "Blackboard", "Brightspace"
# Canvas shows feedback under the name of the file that it answers. These kinds can hold it.
FEEDBACK_SUFFIXES = (".zip", ".ipynb", ".py", ".txt", ".html")


@dataclass(frozen=True)
class Origin:
    system: str
    user: str = ""  # Canvas's user id, or "anon_" and its code. Moodle's numbers are keys.
    attachment: int = 0  # Canvas's id of one of the attempt's files.
    file: str = ""  # What the student called that file.

    def to_json(self) -> dict[str, Any]:
        return {"format": FORMAT, **asdict(self)}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Origin":
        if stored["format"] > FORMAT:
            raise CourseError("A newer Hangman Kit has graded this assignment. Upgrade to go on.")
        return cls(**{name: value for name, value in stored.items() if name != "format"})
