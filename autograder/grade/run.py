"""`hangman grade`: read a download, keep its attempts, run what needs it, and publish.

No result is saved until everyone is graded. So a run that fails or is stopped changes none.
"""

import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from rich.progress import track

from autograder.course.errors import CourseError
from autograder.course.files import Staging
from autograder.course.fingerprint import course_fingerprint
from autograder.course.folder import Course
from autograder.course.master import Master
from autograder.grade.publish import publishing
from autograder.grade.workers import Workers
from autograder.gradebook.connection import Gradebook, open_gradebook
from autograder.gradebook.kept_work import keep, kept_path
from autograder.gradebook.results import ClassBook, ClassResults
from autograder.gradebook.rows import has_todays_cells
from autograder.gradebook.students import enrol
from autograder.lms.download import Download, read_download
from autograder.lms.systems import read_roster
from autograder.model.attempts import Attempt, HandIn, with_attempt, without_repeats
from autograder.model.facts import ClassFacts
from autograder.model.results import Result
from autograder.model.standing import contenders
from autograder.reports.files import ClassFiles
from autograder.reports.summary import labels
from autograder.roster.identity import find_student


@dataclass(frozen=True)
class Request:
    """The command's arguments."""

    source: Path | None = None
    roster: Path | None = None
    groups: Path | None = None
    student: str | None = None
    reveal: bool = False


def grade_class(course: Course, request: Request, workers: Workers) -> ClassResults:
    master = workers.master
    roster = read_roster(request.roster, master.name) if request.roster else None
    with open_gradebook(course) as gradebook, Staging() as kept:
        book = ClassBook(gradebook, master)
        before = book.read()
        groups = {student: own.group for student, own in before.own.students.items() if own.group}
        scratch, directory = workers.scratch, before.directory
        download = read_download(
            course, master, request.source, scratch, directory, groups, roster, request.groups
        )
        run = Run(book, before, request, download)
        run.take_hand_ins(kept)
        run.require_work()
        _update_cells(gradebook, master)
        people = [person for person in download.people if person.id in run.students]
        enrol(gradebook, people, download.directory, download.doubles)
        zips = run.to_run(kept)
        run.results = _grade_with_progress(workers, zips)
        with publishing(course, master) as staging:
            results = book.read(run.add_facts)
            ClassFiles(course, results, staging).stage(list(run.warnings(results)))
            book.save(run.add_facts)
            kept.commit()
    results.ran, results.notes = len(zips), download.notes
    return results


def _grade_with_progress(workers: Workers, zips: dict[str, Path]) -> dict[str, Result]:
    # With no thread to refresh the bar, Ctrl-C reaches only the main thread.
    work, is_hidden = workers.grade(zips), not sys.stdout.isatty()
    return dict(
        track(work, "Grading", len(zips), auto_refresh=False, transient=True, disable=is_hidden)
    )


def _update_cells(gradebook: Gradebook, master: Master) -> None:
    with gradebook.reading() as db:
        if has_todays_cells(db, master):
            return
    from autograder.gradebook.assignments import save_assignment  # It is slow to import.

    save_assignment(gradebook, master)


class Run:
    """What one grading run finds. Markers may save meanwhile, so it is added to the facts last."""

    def __init__(
        self, book: ClassBook, before: ClassResults, request: Request, download: Download
    ) -> None:
        self.course, self.master = book.course, book.master
        self.before, self.request, self.download = before, request, download
        self.facts, self.number = before.own, before.own.next_run()
        self.fingerprint = course_fingerprint(self.course, self.master)
        self.digest = book.masters_digest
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

    def take_hand_ins(self, kept: Staging) -> None:
        groups = {self.download.groups.get(student) for student in self.students} - {None, ""}
        for hand_in in self.download.hand_ins:
            if hand_in.student not in self.students and hand_in.group not in groups:
                continue
            if self._is_past_checkpoint(hand_in):
                self.moved_on.add(hand_in.student)
            else:
                attempt = keep(hand_in, self.course, self.grades, kept)
                self.attempts.append(replace(attempt, first_run=self.number, last_run=self.number))
        self.add_facts(self.facts)

    def _is_past_checkpoint(self, hand_in: HandIn) -> bool:
        """Whether a student who met a checkpoint has since handed in the whole assignment again."""
        master, standing = self.master, self.before.standings.get(hand_in.student)
        if master.name == master.assignment or hand_in.origin or not standing:
            return False
        known = standing.hand_ins
        if not known or any(attempt.timestamp == hand_in.timestamp for attempt in known):
            return False
        dated = replace(known[-1], timestamp=hand_in.timestamp, flagged_late=False)
        is_late = self.facts.days_late(hand_in.student, dated) > 0
        return is_late and any(path.name == master.assignment for path in hand_in.paths)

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
                facts.graded[work] = replace(old, fault=result.fault)
            else:
                fingerprint = "" if result.fault else self.fingerprint
                facts.graded[work] = replace(result, fingerprint=fingerprint, masters=self.digest)

    def _hand_ins(self) -> list[list[Attempt]]:
        """Of each student in this run who has any."""
        teams = self.facts.teams(self.download.directory)
        return list(filter(None, (self.facts.attempts_of(teams[s]) for s in sorted(self.students))))

    def require_work(self) -> None:
        if self.request.student and not self._hand_ins():
            raise CourseError(f"There is no submission from {self.request.student!r}.")
        if not (self.facts.attempts or self.facts.rows or self.request.roster):
            name, submitted = self.master.name, self.course.folder("submitted")
            empty = (
                f"There are no submissions for {name} in {submitted}, and none was kept from an "
                f"earlier run. Collect the work there, or run: hangman grade {name} download.zip"
            )
            raise CourseError("\n".join([empty, *self.download.warnings[:5]]))

    def to_run(self, kept: Staging) -> dict[str, Path]:
        """The kept zips of the work that is new, or that may count and is out of date."""
        zips = {}
        for hand_ins in self._hand_ins():
            attempts, latest = without_repeats(hand_ins), self.facts.graded.get(hand_ins[-1].work)
            is_stuck = latest and not latest.has_run  # Then an earlier one counts.
            may_count = attempts if is_stuck else contenders(attempts, self.before.settings)
            for attempt in attempts:
                path = kept_path(self.grades, attempt.work)
                path = kept.written.get(path, path)
                result = self.facts.graded.get(attempt.work)
                is_needed = not result or (attempt in may_count and self._is_outdated(result, path))
                if attempt.is_kept and is_needed:
                    zips[attempt.work] = path
        return zips

    def _is_outdated(self, result: Result, kept_zip: Path) -> bool:
        if result.has_met(self.master) and not kept_zip.exists():
            return False  # Its zip is lost, but this result will do.
        return bool(result.fault) or result.fingerprint != self.fingerprint

    def warnings(self, results: ClassResults) -> Iterator[str]:
        yield from self.download.warnings
        superseded, standings = [], results.standings
        for each in results.handed_in:
            today = [attempt for attempt in each.hand_ins if attempt.last_run == self.number]
            if today and today[-1].content != each.hand_ins[-1].content:
                superseded.append(each)
            authors = {attempt.author for attempt in without_repeats(today)}
            if len(authors) > 1 and each.student == each.members[0]:
                names = [standings[a].label if a in standings else each.group for a in authors]
                yield (
                    f"In the group {each.group}, {' and '.join(sorted(names))} handed in different "
                    "work. Each is an attempt of the whole group's."
                )
        if superseded:
            yield (
                f"Newer work was already graded for {labels(superseded)}, and this doesn't replace "
                "it. To make this the latest, hand it in with a later timestamp.txt."
            )
        if self.moved_on:
            name, who = self.master.name, labels([standings[s] for s in sorted(self.moved_on)])
            yield (
                f"{who} handed in {self.master.assignment} again after {name} was due, so the "
                "earlier work still counts here. To count the new work, copy it to "
                f"submitted/STUDENT/{name}/."
            )
