"""One answer to a question, with every student who gave it and the marks that they have now."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from autograder.mark.written import digest_of


class Entry(NamedTuple):
    """What nbgrader holds on one student's answer."""

    score: float | None
    comment: str
    awaits: bool  # Nobody has marked it, or it has changed since.

    @property
    def has_changed(self) -> bool:
        return self.awaits and self.score is not None


class Author(NamedTuple):
    student: str
    submission_id: str
    grade_id: str
    comment_id: str
    entry: Entry


@dataclass
class Answer:
    question: str
    digest: str
    text: str
    authors: list[Author]

    @property
    def awaits(self) -> bool:
        return any(author.entry.awaits for author in self.authors)

    @property
    def score(self) -> float | None:
        """The mark that most of its authors have. Only Formgrader can make them differ."""
        scores = Counter(a.entry.score for a in self.authors if not a.entry.awaits)
        return scores.most_common(1)[0][0] if scores else None

    @property
    def comment(self) -> str:
        """The lines that all who have that mark were given. Any others were meant for one alone."""
        score = self.score
        entries = [author.entry for author in self.authors if not author.entry.has_changed]
        comments = [entry.comment.splitlines() for entry in entries if entry.score == score]
        lines = comments[0] if comments else []
        return "\n".join(line for line in lines if all(line in other for other in comments))

    @property
    def state(self) -> str:
        """Changes when its authors, or their marks or comments, do."""
        return digest_of([[author.student, author.entry] for author in self.authors])

    def marked(self, score: float, comment: str) -> dict[Author, Entry]:
        """The entries that this mark gives. What Formgrader gave to one author alone stays."""
        shared_score, shared_lines = self.score, self.comment.splitlines()
        lines = comment.splitlines()
        entries = {}
        for author in self.authors:
            entry = author.entry
            if entry.awaits or entry.score == shared_score:
                old_lines = [] if entry.has_changed else entry.comment.splitlines()
                own = [line for line in old_lines if line not in shared_lines + lines]
                entries[author] = Entry(score, "\n".join(own + lines), awaits=False)
        return entries
