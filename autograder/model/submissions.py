"""Each student's attempts, with their group's."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

from autograder.model.hand_ins import Origin, Person


@dataclass(frozen=True)
class Group:
    """The students whom one hand-in stands for."""

    name: str
    members: tuple[str, ...] = ()  # Their ids, sorted.
    author: str = ""  # The member who handed it in. Empty if the LMS names only the team.


@dataclass(frozen=True)
class Submission:
    """One attempt of one student. Each member of a group has one, with the same paths."""

    student: str  # The id in the gradebook. It also names the student's folders.
    paths: tuple[Path, ...]  # Files, folders or zips.
    timestamp: datetime | None = None  # In UTC, with no zone.
    flagged_late: bool = False  # An LMS says that it is late, but not by how much.
    notes: tuple[str, ...] = ()  # Shown to the student with the repairs.
    attention: tuple[str, ...] = ()  # Why the instructor must look at it.
    upload: int = 0  # Canvas gives no time, but a later attempt has a higher file id. Else 0.
    origin: Origin | None = None  # None unless it came from an LMS.
    group: Group | None = None


@dataclass(frozen=True)
class Batch:
    submissions: list[Submission]  # Each student's latest attempt.
    people: Sequence[Person] = ()  # Everyone who is expected to hand in, as far as we know.
    warnings: Sequence[str] = ()  # For the instructor: files that belong to nobody, and the like.
    earlier: Sequence[Submission] = ()  # Their other attempts, the oldest first.
    groups: Mapping[str, Group] = field(default_factory=dict)  # As they are now, by member.

    def still_counts(self, student: str, group: Group | None) -> bool:
        """Whether an attempt that was kept for this student, with this group, is still theirs."""
        if not group or group.author == student:
            return True
        if group.author:
            return student in self.groups and group.author in self.groups[student].members
        return all(student in now.members for now in self.groups.values() if now.name == group.name)

    def only(self, student: str) -> "Batch":
        """The part that concerns one student, and the rest of their group."""
        wanted = self.groups[student].members if student in self.groups else (student,)
        return replace(
            self,
            submissions=[each for each in self.submissions if each.student in wanted],
            people=[person for person in self.people if person.id in wanted],
            earlier=[each for each in self.earlier if each.student in wanted],
        )
