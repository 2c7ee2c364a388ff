"""Where a class stands: from the gradebook to the standings, and back to nbgrader's rows."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from statistics import fmean

from sqlalchemy import Connection

from autograder.course.errors import CourseError
from autograder.course.folder import Course
from autograder.course.master import Master
from autograder.course.settings import CONFIG, Settings
from autograder.gradebook.connection import open_gradebook
from autograder.gradebook.store import Store
from autograder.gradebook.students import read_directory
from autograder.model.edits import adopt_rows, take_adjustments
from autograder.model.facts import ClassFacts, Facts
from autograder.model.marks import worth
from autograder.model.standing import Scorer, Standing, Status, contenders, digests_in
from autograder.roster.enrolment import NEW_TERM
from autograder.roster.identity import Directory
from autograder.roster.matching import find_student
from hangman_lab.lab import IN_HANDOUT

SMALLEST_CLASS = 3


@dataclass(frozen=True)
class SecondMark:
    """An answer that two people marked."""

    question: str
    answer: str  # Its digest.
    students: list[str]
    marks: dict[str, float]  # By marker. The first is the one that counts.
    items: list[str]  # The rubric's items that only one of them ticked.

    @property
    def differs(self) -> bool:
        return bool(self.items) or len(set(self.marks.values())) > 1


@dataclass
class ClassResults:
    master: Master
    settings: Settings  # With each student that they name turned into an id.
    facts: Facts
    directory: Directory = field(default_factory=dict)
    standings: dict[str, Standing] = field(default_factory=dict)  # By student.
    is_current: bool = True  # Whether all the work that we hold has met today's masters.
    warnings: list[str] = field(default_factory=list)
    changes: dict[str, str] = field(default_factory=dict)  # How the last grading changed a score.
    notes: list[str] = field(default_factory=list)  # What the download can't tell us.
    ran: int = 0  # The hand-ins whose code was run.

    def require_work(self) -> None:
        if not self.handed_in:
            raise CourseError(f"Nothing is graded yet. First run: hangman grade {self.master.name}")

    def require_current(self) -> None:
        if not self.is_current:
            raise CourseError(
                f"The masters of {self.master.name} have changed since the class was graded, so "
                f"nothing was exported. Run `hangman grade {self.master.name}` first."
            )

    def with_status(self, status: Status) -> list[Standing]:
        return [standing for standing in self.standings.values() if standing.status == status]

    @property
    def late(self) -> list[Standing]:
        return [standing for standing in self.standings.values() if standing.days_late]

    @property
    def handed_in(self) -> list[Standing]:
        return [each for each in self.standings.values() if each.status != Status.MISSING]

    @property
    def to_mark(self) -> list[Standing]:
        """Those with a cell that waits for a person, whether or not they need attention too."""
        return [standing for standing in self.standings.values() if standing.unmarked]

    @property
    def second_marks(self) -> list[SecondMark]:
        return [pair for pair in self._compare_marks() if len(pair.marks) == 2]

    @property
    def harshness(self) -> list[str]:
        """A sentence for each two markers who marked the same answers."""
        gaps: dict[tuple[str, str], list[float]] = defaultdict(list)
        for pair in self.second_marks:
            one, other = sorted(pair.marks)
            gaps[one, other].append(pair.marks[one] - pair.marks[other])
        sentences = []
        for (one, other), each in sorted(gaps.items()):
            gap = round(fmean(each), 2)
            harsher, kinder = (other, one) if gap > 0 else (one, other)
            amount = f"{abs(gap):g} point{'s' * (abs(gap) != 1)} less than" if gap else "as much as"
            shared = f"the {len(each)} answers" if each[1:] else "the one answer"
            sentences.append(
                f"{harsher} gave {amount} {kinder}, on average over {shared} that both marked."
            )
        return sentences

    def _compare_marks(self) -> Iterator[SecondMark]:
        history = self.facts.history
        for question in self.master.questions:
            authors: dict[str, list[Standing]] = {}
            for standing in self.handed_in:
                if standing.cells[question.id].manual is not None:
                    authors.setdefault(standing.cells[question.id].answer, []).append(standing)
            for answer, standings in sorted(authors.items()):
                students = [standing.student for standing in standings]
                first = history.given(self.master.name, students[0], question.id, [answer]).mark
                for second in history.second_opinions(question.id, answer) if first else ():
                    assert first
                    one, two = worth(first, question), worth(second, question)
                    marks = {second.marker: two.score or 0} | {first.marker: one.score or 0}
                    pairs = zip(one.ticks, two.ticks, strict=False)
                    items = [ours.text for ours, theirs in pairs if ours.earned != theirs.earned]
                    yield SecondMark(
                        question.id, answer, students, dict(reversed(marks.items())), items
                    )

    def from_earlier_term(self, listed: Collection[str], class_size: int) -> list[str]:
        """Those on a roster whose work is from another class, such as last year's."""
        facts = self.facts.classes[self.master.name]
        is_settled = Scorer(self.facts, self.master, self.settings).is_settled
        attempts = {each.student: each.attempt for each in self.handed_in if each.attempt}
        others_last_came = max(
            (a.last_run for s, a in attempts.items() if s not in listed), default=0
        )

        @cache
        def had_another_class(run: int) -> bool:
            """Half of the roster was unknown then, and half of that class isn't on the roster."""
            since = ((student, facts.student(student).first_run) for student in self.standings)
            known = {student for student, first in since if first is not None and first <= run}
            in_both = len(known.intersection(listed))
            return len(known) >= SMALLEST_CLASS and 2 * in_both <= min(len(known), class_size)

        return [
            student
            for student, attempt in attempts.items()
            if student in listed and had_another_class(attempt.first_run)
            # Work that has come again since, without the other class's, is this class's too.
            if attempt.last_run <= max(attempt.first_run, others_last_came)
            if not is_settled(self.standings[student].hand_ins)
        ]


class ClassBook:
    """One assignment in the gradebook. Use `read`, `assess` and `save` in that order."""

    def __init__(self, course: Course, master: Master) -> None:
        course.settings.check_free_tests(master)
        self.course, self.master, self.store = course, master, Store(course, master)
        self.masters_digest = _masters_digest(course, master)

    def read(self, db: Connection, lock: bool = False) -> Facts:
        """The facts, with all that markers have changed in Formgrader."""
        facts = self.store.read(db, lock)
        self.directory = read_directory(db)
        self.settings, self.warnings = _with_ids(self.course.settings, facts, self.directory)
        take_adjustments(facts.classes[self.master.name], self.master)
        self._settle(facts)  # Before any new attempt is added.
        return facts

    def assess(self, facts: Facts) -> ClassResults:
        own, master = facts.classes[self.master.name], self.master
        self._note_answers(own)
        self._settle(facts)
        scorer = Scorer(facts, master, self.settings)
        newcomers = [s for s in own.rows if s not in own.written and s in facts.names]
        if about := {s: written for s in newcomers if (written := scorer.standing(s).written)}:
            adopt_rows(facts, {master.name: master}, {master.name: about})
        standings = {student: scorer.standing(student) for student in facts.names}
        results = ClassResults(master, self.settings, facts, self.directory, standings)
        results.warnings = list(self.warnings[master.name])
        results.is_current = self._is_current(own, results.handed_in)
        listed = {student for student, each in own.students.items() if each.is_listed}
        for student in results.from_earlier_term(listed, len(listed)):
            old = standings[student]
            reason = (
                f"The mark of {old.score:g} is for work that came in with another class, perhaps "
                f"last year's. {NEW_TERM}"
            )
            attention = [*old.attention, reason]
            standings[student] = replace(old, status=Status.NEEDS_ATTENTION, attention=attention)
        return results

    def save(self, db: Connection, results: ClassResults) -> None:
        """Save the facts, and write nbgrader's rows from the standings."""
        own, rows = results.facts.classes[self.master.name], self.store.rows
        assert rows
        missing = own.written.keys() - {standing.student for standing in results.handed_in}
        rows.remove(missing)
        own.written = {s: written for s, written in own.written.items() if s not in missing}
        for student, standing in results.standings.items():
            if standing.written and standing.attempt:
                time, extension = standing.attempt.timestamp, own.student(student).extension
                rows.set_submission(student, time, extension, standing.penalties)
                for cell, row in standing.written.rows.items():
                    rows.set_cell(student, cell, row)
                own.written[student] = standing.written
        self.store.save(db, results.facts)

    def _note_answers(self, facts: ClassFacts) -> None:
        for author, attempts in facts.attempts.items():
            noted = []
            for attempt in attempts:
                graded, answers = facts.graded.get(attempt.work), dict(attempt.answers)
                digests = digests_in(graded.result, author, self.master) if graded else {}
                for name in digests.keys() - self.master.tasks:
                    answers[name] = tuple(dict.fromkeys([*answers.get(name, ()), digests[name]]))
                noted.append(replace(attempt, answers=answers))
            facts.attempts[author] = tuple(noted)

    def _settle(self, facts: Facts) -> None:
        """A name in `c.Hangman.settled` settles the attempt that was the latest when we saw it."""
        own, named = (
            facts.classes[self.master.name],
            self.settings.settled.get(self.master.name, []),
        )
        for student, members in own.teams(list(facts.names)).items():
            if student not in named and own.student(student).settled:
                own.update(student, settled="")
            elif student in named and not own.student(student).settled:
                for latest in contenders(own.attempts_of(members), self.settings)[-1:]:
                    own.update(student, settled=latest.work)

    def _is_current(self, facts: ClassFacts, standings: list[Standing]) -> bool:
        """Work that can't be run again doesn't hold up the rest of the class."""
        attempts = [a for s in standings for a in contenders(s.hand_ins, self.settings)]
        outdated = [
            (attempt, graded)
            for attempt in attempts
            if not (graded := facts.graded.get(attempt.work))
            or not graded.has_met(self.master)
            or graded.masters not in ("", self.masters_digest)
        ]
        can_run = any(a.is_kept and not (graded and graded.result.fault) for a, graded in outdated)
        return not (can_run or (outdated and len(outdated) == len(attempts)))


def read_results(course: Course, master: Master) -> ClassResults:
    """The class as it stands now, Formgrader's edits included. This changes no file."""
    book = ClassBook(course, master)
    with open_gradebook(course, may_create=False) as gradebook:
        if not gradebook.exists():
            return ClassResults(
                master, course.settings, Facts({master.name: ClassFacts(master.name)})
            )
        with gradebook.reading_a_copy() as db:
            facts = book.read(db)
    return book.assess(facts)


def _masters_digest(course: Course, master: Master) -> str:
    """Of the instructor's code and data. Prose, rubrics and a newer kit don't change it."""
    code = [cell.source for each in master.notebooks for cell in each.cells if cell.is_code]
    asked = [question.id for question in master.questions]
    digest = hashlib.sha256(json.dumps([master.tests_digest, code, asked]).encode())
    for name, content in sorted(course.support_files(master.name).items()):
        if name.startswith(IN_HANDOUT) or not name.startswith(("hangman_lab/", "pictures/")):
            digest.update(content)
    return digest.hexdigest()[:16]


def _with_ids(
    settings: Settings, facts: Facts, directory: Directory
) -> tuple[Settings, dict[str, list[str]]]:
    """The settings, with each student under their id in the gradebook; and warnings."""
    extensions, settled, warnings = {}, {}, {}
    for name, own in facts.classes.items():
        dates, names = settings.extensions.get(name, {}), settings.settled.get(name, [])
        codes = {attempt.code for attempts in own.attempts.values() for attempt in attempts}
        ids = {
            text: find_student(text, directory) for text in [*dates, *names] if text not in codes
        }
        extensions[name] = {ids.get(text) or text: date for text, date in dates.items()}
        settled[name] = [ids.get(text) or text for text in names]
        warnings[name] = [
            f"{CONFIG} names {text}, who isn't in the class. Use an id or a whole name."
            for text, student in ids.items()
            if not student
        ]
    changes = {"extensions": settings.extensions | extensions, "settled": settled}
    return settings.model_copy(update=changes), warnings
