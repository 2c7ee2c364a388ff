"""`hangman grade`, from a batch of submissions to the gradebook and the class's files."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from autograder.course.errors import CourseError
from autograder.course.folder import Course
from autograder.course.master import Master
from autograder.grading.pool import grade_all
from autograder.grading.standing import changes, standing_of
from autograder.grading.worker import Grader
from autograder.intake.submissions import Batch, Person
from autograder.output.class_results import ClassResults
from autograder.output.grades_csv import write_grades_csv
from autograder.output.report import write_report
from autograder.records.assignments import save_assignment
from autograder.records.connection import open_gradebook
from autograder.records.students import ClassRecords

FEWEST_TO_DOUBT_A_TEST = 3


@contextmanager
def alone_in(folder: Path) -> Iterator[None]:
    """Keep any other run out of this assignment's grades."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(folder / ".lock", timeout=0):
            yield
    except Timeout:
        raise CourseError(f"{folder.name} is being graded already. Wait for that run.") from None


def grade_class(
    course: Course,
    master: Master,
    batch: Batch,
    scratch: Path,
    workers: int,
    reveal: bool,
    on_each: Callable[[], None],
) -> ClassResults:
    """Grade the batch. The results cover the whole class, with those graded before."""
    folder = course.grades_folder(master.name)
    grader = Grader(course, master, course.support_files(master.name), reveal)
    secrets = [course.root, scratch, *{p.parent for s in batch.submissions for p in s.paths}]
    results = ClassResults(master, folder, warnings=[*master.warnings, *batch.warnings])
    with open_gradebook(course) as gradebook:
        save_assignment(gradebook, master)
        book = ClassRecords(gradebook, master)
        book.enrol([*batch.people, *(Person(s.student) for s in batch.submissions)])
        records = book.read()
        jobs = [(submission, records[submission.student]) for submission in batch.submissions]
        for graded in grade_all(grader, jobs, workers, scratch, secrets):
            standing = graded.standing
            before = records[standing.record.student]
            if standing.record != before or standing.penalty != round(before.penalty, 2):
                book.save(standing.record, standing.penalties)
            results.standings[before.student] = standing
            results.ran += graded.ran
            on_each()
        for student in records.keys() - results.standings.keys():
            standing = standing_of(records[student], master, course.settings)
            if standing.penalty != round(records[student].penalty, 2):  # The dates have changed.
                book.save(standing.record, standing.penalties)
            results.standings[student] = standing
    results.standings = dict(sorted(results.standings.items()))
    for student, standing in results.standings.items():
        if change := changes(records[student], standing, master):
            results.changes[student] = change
    named = [
        *course.settings.extensions.get(master.name, []),
        *course.settings.settled.get(master.name, []),
    ]
    results.warnings += [
        f"nbgrader_config.py names {student}, who isn't in the class. Check the id."
        for student in named
        if student not in records
    ]
    results.warnings += _surprises(results)
    write_grades_csv(results)
    write_report(results, course.folder("feedback"))
    return results


def _surprises(results: ClassResults) -> Iterator[str]:
    """Zeros that more likely come from a slip than from the students' work."""
    found = {
        student: standing.record.result
        for student, standing in results.standings.items()
        if standing.record.result and not standing.attention
    }
    for student, result in found.items():
        if not any(result.answers.values()):
            yield f"{student} handed in no answers at all. Was it the right copy?"
    for test in results.master.tests:
        tried = [r.verdicts[test.id] for r in found.values() if r.answers.get(test.task)]
        if len(tried) >= FEWEST_TO_DOUBT_A_TEST and not any(v.score or v.passed for v in tried):
            yield f"Nobody passes {test.id}. Run `hangman build`, which tries it on the solution."
