"""A note of what was last published: each score, and what each student's files were made from.

Without the note, every file is simply written again.
"""

import json
from dataclasses import dataclass, field
from pathlib import Path

from autograder.model.standing import Standing

FILE = ".published-1.json"  # The number is the format's.


@dataclass(frozen=True)
class Score:
    total: float
    points: dict[str, float]  # By task or question.
    penalty: float

    @classmethod
    def of(cls, standing: Standing) -> "Score":
        points = {name: earned or 0 for name, earned in standing.points.items()}
        return cls(standing.score, points, standing.penalty)


@dataclass(frozen=True)
class WrittenFolder:
    """One student's folder of feedback, or of notebooks for Formgrader."""

    digest: str  # Of all that its files were made from.
    sizes: dict[str, int]  # By path within it. These show when something else has changed a file.


@dataclass(frozen=True)
class Published:
    scores: dict[str, Score] = field(default_factory=dict)  # By student.
    folders: dict[str, WrittenFolder] = field(default_factory=dict)  # By "STEP/STUDENT".
    # What the last `hangman grade` said, which the report goes on showing.
    changes: dict[str, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)

    def to_json(self) -> str:
        return json.dumps(self, default=vars)


def read_published(grades: Path) -> Published:
    try:
        stored = json.loads((grades / FILE).read_bytes())
        return Published(
            {student: Score(**score) for student, score in stored["scores"].items()},
            {name: WrittenFolder(**folder) for name, folder in stored["folders"].items()},
            stored["changes"],
            stored["warnings"],
        )
    except (FileNotFoundError, ValueError, TypeError, KeyError):
        return Published()
