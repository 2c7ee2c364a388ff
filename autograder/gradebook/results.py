"""Where a class stands: from the gradebook to the standings, and back to nbgrader's rows."""

import hashlib
import json
from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from functools import cache

from sqlalchemy import Connection

from autograder.course.errors import CourseError
from autograder.course.folder import Course
from autograder.course.master import Master
from autograder.course.settings import CONFIG, Settings
from autograder.gradebook.connection import Gradebook, open_gradebook
from autograder.gradebook.migration import migrate
from autograder.gradebook.rows import remove_submissions, write_rows, write_submissions
from autograder.gradebook.store import Store
from autograder.gradebook.students import read_directory
from autograder.model.attempts import Attempt
from autograder.model.edits import adopt_rows
from autograder.model.facts import ClassFacts, Facts
from autograder.model.marks import digests_in
from autograder.model.standing import Scorer, Standing, Status, contenders
from autograder.roster.enrolment import NEW_TERM
from autograder.roster.identity import Directory, find_student
from hangman_lab.lab import IN_HANDOUT

SMALLEST_CLASS = 3
AddFacts = Callable[[ClassFacts], None]  # It adds what a grading run has found.


@dataclass
class ClassResults:
    master: Master
    settings: Settings
    facts: Facts
    directory: Directory = field(default_factory=dict)
    standings: dict[str, Standing] = field(default_factory=dict)  # By student.
    is_current: bool = True  # Whether all the work that we hold has met today's masters.
    warnings: list[str] = field(default_factory=list)
    changes: dict[str, str] = field(default_factory=dict)  # How the last grading changed a score.
    notes: list[str] = field(default_factory=list)  # What the download can't tell us.
    ran: int = 0  # The hand-ins whose code was run.

    @property
    def own(self) -> ClassFacts:
        """The facts of this assignment, without those of its checkpoints."""
        return self.facts.classes[self.master.name]

    @property
    def handed_in(self) -> list[Standing]:
        return [each for each in self.standings.values() if each.status != Status.MISSING]

    @property
    def late(self) -> list[Standing]:
        return [standing for standing in self.standings.values() if standing.days_late]

    @property
    def to_mark(self) -> list[Standing]:
        """Those with a cell that waits for a person, whether or not they need attention too."""
        return [standing for standing in self.standings.values() if standing.unmarked]

    def with_status(self, status: Status) -> list[Standing]:
        return [standing for standing in self.standings.values() if standing.status == status]

    def require_work(self) -> None:
        if not self.handed_in:
            raise CourseError(f"Nothing is graded yet. First run: hangman grade {self.master.name}")

    def from_earlier_term(self, listed: Collection[str], class_size: int) -> list[str]:
        """Those on a roster whose work is from another class, such as last year's."""
        attempts = {each.student: each.attempt for each in self.handed_in if each.attempt}
        others_last_came = max(
            (a.last_run for s, a in attempts.items() if s not in listed), default=0
        )

        @cache
        def had_another_class(run: int) -> bool:
            """Half of the roster was unknown then, and half of that class isn't on the roster."""
            since = ((student, self.own.student(student).first_run) for student in self.standings)
            known = {student for student, first in since if first is not None and first <= run}
            in_both = len(known.intersection(listed))
            return len(known) >= SMALLEST_CLASS and 2 * in_both <= min(len(known), class_size)

        return [
            student
            for student, attempt in attempts.items()
            if student in listed and had_another_class(attempt.first_run)
            # Work that has come again since, without the other class's, is this class's too.
            if attempt.last_run <= max(attempt.first_run, others_last_came)
            if not self.standings[student].is_settled
        ]


class ClassBook:
    """One assignment in the gradebook. Its results include all edits made in Formgrader."""

    def __init__(self, gradebook: Gradebook, master: Master) -> None:
        self.gradebook, self.course, self.master = gradebook, gradebook.course, master
        self.course.settings.check_free_tests(master)
        self.store = Store(self.course, master)
        self.masters_digest = _masters_digest(self.course, master)

    def read(self, add_facts: AddFacts | None = None) -> ClassResults:
        """This changes nothing in the gradebook."""
        if not self.gradebook.exists():
            name = self.master.name
            return ClassResults(self.master, self.course.settings, Facts({name: ClassFacts(name)}))
        with self.gradebook.reading_a_copy() as db:
            return self._results(db, add_facts, will_save=False)

    def save(self, add_facts: AddFacts | None = None) -> ClassResults:
        """Read afresh, save the facts, and write nbgrader's rows from the standings."""
        with self.gradebook.writing() as db:
            results = self._results(db, add_facts, will_save=True)
            own = results.own
            # Their work may have turned out to be another group's.
            missing = own.written.keys() - {standing.student for standing in results.handed_in}
            remove_submissions(db, own, missing)
            new = {s.student: s.written for s in results.handed_in if s.written}
            write_submissions(db, own, [results.standings[student] for student in new])
            write_rows(db, own, {student: written.rows for student, written in new.items()})
            own.written = {s: each for s, each in own.written.items() if s not in missing} | new
            self.store.save(db, results.facts)
        return results

    def _results(self, db: Connection, add_facts: AddFacts | None, will_save: bool) -> ClassResults:
        facts, directory = self.store.read(db, lock=will_save), read_directory(db)
        facts.names = {student: identity.name for student, identity in directory.items()}
        migrate(db, self.course, facts, will_save)
        results = ClassResults(self.master, self.course.settings, facts, directory)
        _apply_settings(results)
        _settle(results.own, directory)  # Before any new attempt is added.
        if add_facts:
            add_facts(results.own)
            _settle(results.own, directory)
        _note_answers(results.own, self.master)
        _add_standings(results)
        results.is_current = self._is_current(results)
        return results

    def _is_current(self, results: ClassResults) -> bool:
        """Work that can't be run again doesn't hold up the rest of the class."""
        attempts = [a for s in results.handed_in for a in contenders(s.attempts, results.settings)]
        outdated = [
            (attempt, result)
            for attempt in attempts
            if not (result := results.own.graded.get(attempt.work))
            or not result.has_met(self.master)
            or result.masters not in ("", self.masters_digest)
        ]
        can_run = any(a.is_kept and not (result and result.fault) for a, result in outdated)
        return not (can_run or (outdated and len(outdated) == len(attempts)))


def read_results(course: Course, master: Master) -> ClassResults:
    """The class as it stands now. This changes no file."""
    with open_gradebook(course, may_create=False) as gradebook:
        return ClassBook(gradebook, master).read()


def _add_standings(results: ClassResults) -> None:
    facts, own, master = results.facts, results.own, results.master
    scorer = Scorer(facts, master, results.settings)
    # These students' rows were written by nbgrader alone, and may hold marks.
    newcomers = [scorer.standing(s) for s in facts.names if s in own.rows and s not in own.written]
    about = {(master.name, each.student): each.written for each in newcomers if each.written}
    adopt_rows(facts, {question.id: question for question in master.questions}, about)
    results.standings = {student: scorer.standing(student) for student in facts.names}
    listed = {student for student, each in own.students.items() if each.is_listed}
    for student in results.from_earlier_term(listed, len(listed)):
        standing = results.standings[student]
        standing.attention.append(
            f"The mark of {standing.score:g} is for work that came in with another class, perhaps "
            f"last year's. {NEW_TERM}"
        )


def _note_answers(facts: ClassFacts, master: Master) -> None:
    """Add today's reading of each written answer to `Attempt.answers`."""

    def noted(attempt: Attempt) -> Attempt:
        if not (result := facts.graded.get(attempt.work)):
            return attempt
        digests = digests_in(master, attempt, result, [attempt])
        written = {question.id: digests[question.id] for question in master.questions}
        return replace(attempt, answers=attempt.answers | written)

    facts.attempts = {author: tuple(map(noted, own)) for author, own in facts.attempts.items()}


def _settle(facts: ClassFacts, students: Collection[str]) -> None:
    """A name in `c.Hangman.settled` settles the attempt that was the latest when we saw it."""
    for student, members in facts.teams(students).items():
        if student not in facts.settled and facts.student(student).settled:
            facts.update(student, settled="")
        elif student in facts.settled and not facts.student(student).settled:
            attempts = facts.attempts_of(members)
            facts.update(student, settled=attempts[-1].work if attempts else "")


def _apply_settings(results: ClassResults) -> None:
    """Give the facts the settings' dates and names, with each student under their id."""
    settings, own = results.settings, results.own

    def id_of(text: str) -> str:
        return find_student(text, results.directory) or text

    for name, each in results.facts.classes.items():
        each.due = settings.in_utc(settings.due[name]) if name in settings.due else each.due
        dates = settings.extensions.get(name, {})
        each.extensions = {id_of(text): settings.in_utc(date) for text, date in dates.items()}
        each.settled = [id_of(text) for text in settings.settled.get(name, [])]
    codes = {attempt.code for attempts in own.attempts.values() for attempt in attempts}
    results.warnings += [
        f"{CONFIG} names {text}, who isn't in the class. Use an id or a whole name."
        for text in dict.fromkeys([*own.extensions, *own.settled])
        if text not in results.directory and text not in codes
    ]


def _masters_digest(course: Course, master: Master) -> str:
    """Of the instructor's code and data. Prose, rubrics and a newer kit don't change it."""
    code = [cell.source for cell in master.cells if cell.is_code]
    asked = [question.id for question in master.questions]
    digest = hashlib.sha256(json.dumps([master.tests_digest, code, asked]).encode())
    for name, content in sorted(course.support_files(master.name).items()):
        if name.startswith(IN_HANDOUT) or not name.startswith(("hangman_lab/", "pictures/")):
            digest.update(content)
    return digest.hexdigest()[:16]
