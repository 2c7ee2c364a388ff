"""`hangman grade`: read a download, keep its attempts, run what needs it, and publish.

No result is saved until everyone is graded. So a run that fails or is stopped changes none.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from autograder.course.errors import CourseError
from autograder.course.files import Staging
from autograder.course.fingerprint import course_fingerprint
from autograder.course.folder import Course
from autograder.grade.publish import publish_with
from autograder.grade.workers import Workers
from autograder.gradebook.connection import Gradebook, open_gradebook
from autograder.gradebook.kept_work import keep, kept_path
from autograder.gradebook.results import ClassBook, ClassResults
from autograder.gradebook.rows import has_todays_cells
from autograder.gradebook.students import enrol
from autograder.lms.download import Download, read_download
from autograder.lms.systems import read_roster
from autograder.model.attempts import Attempt, HandIn, group_author, with_attempt, without_repeats
from autograder.model.facts import ClassFacts, Graded
from autograder.model.results import Result
from autograder.model.standing import contenders, days_late
from autograder.roster.identity import some_of
from autograder.roster.matching import find_student


@dataclass(frozen=True)
class Request:
    """The command's arguments."""

    source: Path | None = None
    roster: Path | None = None
    groups: Path | None = None
    student: str | None = None
    reveal: bool = False


def grade_class(
    course: Course, request: Request, workers: Workers, on_progress: Callable[[int, int], None]
) -> ClassResults:
    master = workers.master
    book = ClassBook(course, master)
    roster = read_roster(request.roster, master.name) if request.roster else None
    with open_gradebook(course) as gradebook, Staging("graded") as staging:
        with gradebook.reading() as db:
            facts = book.read(db).classes[master.name]
        groups = {student: own.group for student, own in facts.students.items() if own.group}
        download = read_download(
            course, master, request.source, workers.scratch, book.directory, groups, roster,
            request.groups,
        )  # fmt: skip
        run = Run(book, request, download, facts.next_run())
        run.take_hand_ins(facts, staging)
        run.add_facts(facts)
        run.require_work(facts)
        _prepare(gradebook, run)
        zips = {work: staging.written.get(path, path) for work, path in run.to_run(facts).items()}
        for done, (work, result) in enumerate(workers.grade(zips), 1):
            run.results[work] = result
            on_progress(done, len(zips))
        warnings = [*download.warnings, *run.warnings(facts)]
        results = publish_with(gradebook, book, staging, run.add_facts, warnings)
    results.ran, results.notes = len(zips), download.notes
    return results


def _prepare(gradebook: Gradebook, run: "Run") -> None:
    """Give the gradebook today's cells and students."""
    with gradebook.reading() as db:
        is_ready = has_todays_cells(db, run.master)
    if not is_ready:
        from autograder.gradebook.assignments import save_assignment  # It is slow to import.

        save_assignment(gradebook, run.master)
    people = [person for person in run.download.people if person.id in run.students]
    enrol(gradebook, people, run.download.directory, run.download.doubles)


class Run:
    """What one grading run finds. Markers may save meanwhile, so it is added to the facts last."""

    def __init__(self, book: ClassBook, request: Request, download: Download, number: int) -> None:
        self.book, self.course, self.master = book, book.course, book.master
        self.request, self.download, self.number = request, download, number
        self.fingerprint = course_fingerprint(self.course, self.master)
        self.grades = self.course.grades_folder(self.master.name)
        self.students = self._students()
        self.attempts: list[Attempt] = []
        self.results: dict[str, Result] = {}  # By work.
        self.moved_on: set[str] = set()  # Those whose hand-in is too late for this checkpoint.

    def _students(self) -> set[str]:
        """Those whom this run grades: the class, or one student with their group."""
        directory, groups = self.download.directory, self.download.groups
        if not self.request.student:
            return directory.keys() - self.course.excluded_students
        if not (student := find_student(self.request.student, directory)):
            raise CourseError(
                f"There is no submission from {self.request.student!r}, and no such student. "
                "Use an id or a whole name."
            )
        return {student, *(each for each in groups if groups[each] == groups.get(student))}

    def take_hand_ins(self, facts: ClassFacts, staging: Staging) -> None:
        groups = {self.download.groups.get(student) for student in self.students}
        for hand_in in self.download.hand_ins:
            if hand_in.student in self.students or (hand_in.group and hand_in.group in groups):
                if self._is_past_checkpoint(hand_in, facts):
                    self.moved_on.add(hand_in.student)
                else:
                    attempt = keep(hand_in, self.course, self.grades, staging)
                    self.attempts.append(
                        replace(attempt, first_run=self.number, last_run=self.number)
                    )

    def _is_past_checkpoint(self, hand_in: HandIn, facts: ClassFacts) -> bool:
        """Whether a student who met a checkpoint has since handed in the whole assignment again."""
        master, student = self.master, hand_in.student
        if master.name == master.assignment or hand_in.origin or student not in facts.written:
            return False
        known = facts.attempts_of(facts.written[student].members)
        if not known or any(attempt.timestamp == hand_in.timestamp for attempt in known):
            return False
        dated = replace(known[-1], timestamp=hand_in.timestamp, flagged_late=False)
        filed_as_whole = any(path.name == master.assignment for path in hand_in.paths)
        return filed_as_whole and days_late(facts, student, dated, self.book.settings) > 0

    def add_facts(self, facts: ClassFacts) -> None:
        download, listed = self.download, {person.id for person in self.download.people}
        for student in download.directory:
            own = facts.student(student)
            facts.update(
                student,
                group=download.groups.get(student, ""),
                lms_due=download.due.get(student),
                reveal=self.request.reveal if student in self.students else own.reveal,
                is_listed=student in listed if self.request.roster else own.is_listed,
                first_run=self.number if own.first_run is None else own.first_run,
            )
        for new in self.attempts:
            facts.attempts[new.author] = with_attempt(facts.attempts.get(new.author, ()), new)
        for work, result in self.results.items():
            old = facts.graded.get(work)
            if result.fault and old and old.has_run:  # What we once found is better than nothing.
                facts.graded[work] = replace(old, result=replace(old.result, fault=result.fault))
            else:
                result.fingerprint = "" if result.fault else self.fingerprint
                facts.graded[work] = Graded(result, self.book.masters_digest)

    def _hand_ins(self, facts: ClassFacts) -> dict[tuple[str, ...], list[Attempt]]:
        """Of each team in this run that has any."""
        teams = facts.teams(list(self.download.directory))
        found = {teams[s]: facts.attempts_of(teams[s]) for s in sorted(self.students)}
        return {team: hand_ins for team, hand_ins in found.items() if hand_ins}

    def require_work(self, facts: ClassFacts) -> None:
        if self.request.student and not self._hand_ins(facts):
            raise CourseError(f"There is no submission from {self.request.student!r}.")
        if not (facts.attempts or facts.rows or self.request.roster):
            name, submitted = self.master.name, self.course.folder("submitted")
            empty = (
                f"There are no submissions for {name} in {submitted}, and none was kept from an "
                f"earlier run. Collect the work there, or run: hangman grade {name} download.zip"
            )
            raise CourseError("\n".join([empty, *self.download.warnings[:5]]))

    def to_run(self, facts: ClassFacts) -> dict[str, Path]:
        """The kept zips of the work that is new, or that may count and is out of date."""
        zips, new = {}, {attempt.work for attempt in self.attempts}
        for hand_ins in self._hand_ins(facts).values():
            latest = facts.graded.get(hand_ins[-1].work)
            # If the latest can't be graded, an earlier one counts.
            is_stuck = latest and not latest.has_run
            attempts = without_repeats(hand_ins)
            may_count = attempts if is_stuck else contenders(hand_ins, self.book.settings)
            for attempt in attempts:
                graded, path = facts.graded.get(attempt.work), kept_path(self.grades, attempt.work)
                if not graded or (attempt in may_count and self._is_outdated(graded)):
                    # A lost zip is a fault only if its result is for other tests.
                    is_needed = not graded or not graded.has_met(self.master)
                    if attempt.is_kept and (attempt.work in new or is_needed or path.exists()):
                        zips[attempt.work] = path
        return zips

    def _is_outdated(self, graded: Graded) -> bool:
        return bool(graded.result.fault) or graded.result.fingerprint != self.fingerprint

    def warnings(self, facts: ClassFacts) -> Iterator[str]:
        superseded: list[str] = []
        for team, hand_ins in self._hand_ins(facts).items():
            today = [attempt for attempt in hand_ins if attempt.last_run == self.number]
            if today and today[-1].content != hand_ins[-1].content:
                superseded += team
            if len(authors := {each.author for each in without_repeats(today)}) > 1:
                group = facts.student(team[0]).group
                names = [group if a == group_author(group) else self._label(a) for a in authors]
                yield (
                    f"In the group {group}, {' and '.join(sorted(names))} handed in different "
                    "work. Each is an attempt of the whole group's."
                )
        if superseded:
            yield (
                f"Newer work was already graded for {some_of([*map(self._label, superseded)])}, "
                "and this doesn't replace it. To make this the latest, hand it in with a later "
                "timestamp.txt."
            )
        if self.moved_on:
            name, who = self.master.name, some_of([*map(self._label, sorted(self.moved_on))])
            yield (
                f"{who} handed in {self.master.assignment} again after {name} was due, so the "
                "earlier work still counts here. To count the new work, copy it to "
                f"submitted/STUDENT/{name}/."
            )

    def _label(self, student: str) -> str:
        name = self.download.directory[student].name
        return f"{name} ({student})" if name and name != student else student
