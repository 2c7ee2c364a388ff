"""`hangman grade`, from a batch of submissions to the gradebook and the class's files.

Nothing is saved until everyone is graded. So a run that fails or is stopped changes no result.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

from autograder.course.folder import Course
from autograder.course.master import Master
from autograder.grade.pool import Workers
from autograder.grade.publish import Publication
from autograder.grade.shared_marks import marked_elsewhere, with_marks_from
from autograder.grade.worker import Grader, Job
from autograder.gradebook.assignments import has_todays_cells, save_assignment
from autograder.gradebook.connection import open_gradebook
from autograder.gradebook.students import ClassRecords
from autograder.model.attempts import choose, counting
from autograder.model.hand_ins import Person
from autograder.model.lateness import days_late
from autograder.model.record import Attempt, Record
from autograder.model.standing import with_result
from autograder.model.submissions import Batch, Submission
from autograder.reports.class_results import ClassResults
from autograder.roster.identity import some_of


def grade_class(
    workers: Workers,
    batch: Batch,
    whole_class: bool,
    reveal: bool,
    on_progress: Callable[[int, int], None],
) -> ClassResults:
    """Grade the batch. With `whole_class`, new tests also reach work that was kept from before."""
    grader = workers.grader
    course, master = grader.course, grader.master
    in_batch = {submission.student for submission in batch.submissions}
    with (
        open_gradebook(course) as gradebook,
        Publication(course, master, gradebook, "graded") as out,
    ):
        if not has_todays_cells(gradebook, master):
            save_assignment(gradebook, master)
        book = ClassRecords(gradebook, master)
        book.enrol([*batch.people, *map(Person, sorted(in_batch))])
        records = out.with_ticks(book.read())
        elsewhere = marked_elsewhere(gradebook, course, master)
        attempts = {
            student: tuple(a for a in record.attempts if batch.still_counts(student, a.group))
            for student, record in records.items()
        }

        def revise(record: Record) -> Record:
            record = replace(record, reveal=reveal) if record.student in in_batch else record
            record = _with_attempts(record, attempts.get(record.student, ()), course, master)
            return with_marks_from(elsewhere, record, master)

        submissions = [*batch.earlier, *batch.submissions]
        moved_on = [s for s in submissions if _is_past_checkpoint(s, records, course, master)]
        submissions = [each for each in submissions if each not in moved_on]
        jobs = _jobs(grader, submissions, attempts, whole_class)
        ran, superseded = 0, set()
        for done, graded in enumerate(workers.grade(jobs), 1):
            attempts |= graded.attempts
            ran += graded.ran
            superseded |= graded.superseded
            for path, content in graded.to_keep.items():
                out.staging.write(path, content)
            for student in graded.attempts:  # Now, while the workers are busy and no marker waits.
                out.prepare(revise(records[student]))
            on_progress(done, len(jobs))
        remarks = _passed_over(superseded, {each.student for each in moved_on}, master)
        results = out.finish(revise, [*batch.warnings, *remarks])
    results.ran = ran
    return results


def _jobs(
    grader: Grader,
    submissions: list[Submission],
    attempts: Mapping[str, tuple[Attempt, ...]],
    whole_class: bool,
) -> list[Job]:
    """One for each student, or each group, so that a group's hand-in is run once."""
    own: dict[str, list[Submission]] = defaultdict(list)
    for submission in submissions:
        own[submission.student].append(submission)
    teams: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for student, kept in attempts.items():
        if student in own or (whole_class and grader.outdated(kept)):
            group = own[student][-1].group if student in own else kept[-1].group
            teams[group.members if group else (student,)].append(student)
    return [
        Job({member: attempts[member] for member in team}, [s for m in team for s in own[m]])
        for team in teams.values()
    ]


def _with_attempts(
    record: Record, attempts: tuple[Attempt, ...], course: Course, master: Master
) -> Record:
    if not attempts:
        return Record(record.student, record.name, due=record.due)
    record = replace(record, attempts=attempts)
    index = choose(record, master, course.settings)
    result = attempts[index].result
    record = counting(record, index)
    return with_result(record, result, master) if result.verdicts or result.answers else record


def _is_past_checkpoint(
    submission: Submission, records: Mapping[str, Record], course: Course, master: Master
) -> bool:
    """Whether a student who met a checkpoint has since handed in the whole assignment again."""
    record = records[submission.student]
    if master.name == master.assignment or not record.attempts or submission.origin:
        return False
    if any(attempt.timestamp == submission.timestamp for attempt in record.attempts):
        return False
    dated = replace(record, timestamp=submission.timestamp, flagged_late=False)
    filed_as_whole = any(path.name == master.assignment for path in submission.paths)
    return filed_as_whole and days_late(dated, master.name, course.settings) > 0


def _passed_over(superseded: set[str], moved_on: set[str], master: Master) -> Iterator[str]:
    if superseded:
        yield (
            f"Newer work was already graded for {some_of(sorted(superseded))}, and this doesn't "
            "replace it. To make this the latest, hand it in with a later timestamp.txt."
        )
    if moved_on:
        yield (
            f"{some_of(sorted(moved_on))} handed in {master.assignment} again after {master.name} "
            f"was due, so the earlier work still counts here. To count the new work, copy it to "
            f"submitted/STUDENT/{master.name}/."
        )
