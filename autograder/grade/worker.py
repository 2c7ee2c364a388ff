"""Run the attempts of one student or group. No worker writes in the course's folder."""

import hashlib
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from autograder.course.errors import MachineFault
from autograder.course.folder import Course
from autograder.course.master import Master
from autograder.gradebook.kept_work import kept_path, pack, unpack
from autograder.judge.rounds import judge
from autograder.model.attempts import contenders, with_attempt
from autograder.model.hand_ins import EXCHANGE_FILES, SECRET_FILE
from autograder.model.record import Attempt
from autograder.model.results import Result
from autograder.model.submissions import Submission
from autograder.sandbox.remote import Remote
from autograder.submission.contents import Contents, read_contents
from autograder.submission.work import add_notes, read_work
from hangman_lab.checks.deadline import Deadline, TooSlow

JUDGE_SECONDS = 30  # Of our own CPU time on one submission. The student's code has its own limit.
# These stop the whole run. Any other error concerns one submission.
MACHINE_FAULTS = (OSError, MemoryError, MachineFault)


@dataclass(frozen=True)
class Job:
    attempts: dict[str, tuple[Attempt, ...]]  # Each student's so far.
    submissions: Sequence[Submission] = ()  # The oldest first.
    give_up: str = ""  # If set, nothing is run, for this reason.


@dataclass
class Graded:
    attempts: dict[str, tuple[Attempt, ...]]
    ran: int = 0  # How many hand-ins had to be run.
    to_keep: dict[Path, bytes] = field(default_factory=dict)  # A zip of each new attempt.
    superseded: set[str] = field(default_factory=set)  # Students who have newer work than this.


@dataclass(frozen=True)
class Grader:
    course: Course
    master: Master
    support: dict[str, bytes]
    fingerprint: str  # The course's.

    def fingerprint_of(self, attempt: Attempt) -> str:
        """A result with this fingerprint needn't be worked out again."""
        evidence = ascii([self.fingerprint, attempt.work, attempt.notes, attempt.attention])
        return f"{self.master.tests_digest}-{hashlib.sha256(evidence.encode()).hexdigest()}"

    def outdated(self, attempts: Sequence[Attempt]) -> list[Attempt]:
        """Those that may count, and that were kept but haven't met today's tests."""
        return [
            each
            for each in contenders(attempts, self.course.settings)
            if each.work and (each.fault or each.result.fingerprint != self.fingerprint_of(each))
        ]

    def grade(self, job: Job, remote: Remote | None) -> Graded:
        return _Grading(self, job, remote).run()


class _Grading:
    def __init__(self, grader: Grader, job: Job, remote: Remote | None) -> None:
        self.grader, self.master, self.job, self.remote = grader, grader.master, job, remote
        self.grades = grader.course.grades_folder(self.master.name)
        self.graded = Graded(dict(job.attempts))
        # Each result so far, and why grading stopped if it did, by fingerprint.
        self.known = {
            each.result.fingerprint: (each.result, "")
            for attempts in job.attempts.values()
            for each in attempts
        }

    def run(self) -> Graded:
        for submission in self.job.submissions:
            self._add(submission)
        for student, attempts in self.graded.attempts.items():
            outdated = self.grader.outdated(attempts)
            self.graded.attempts[student] = tuple(
                self._run_again(each) if each in outdated else each for each in attempts
            )
        return self.graded

    def _add(self, submission: Submission) -> None:
        attempt, work = _as_attempt(submission, _read(submission))
        student, submitted = submission.student, self.grader.course.folder("submitted")
        in_place = all(path.is_relative_to(submitted) for path in submission.paths)
        attempts = with_attempt(self.graded.attempts[student], self._run(attempt, work), in_place)
        self.graded.attempts[student] = attempts
        self.graded.superseded.discard(student)
        if attempts[-1].work != attempt.work:
            self.graded.superseded.add(student)
        kept = kept_path(self.grades, attempt.work)
        if not kept.exists():
            self.graded.to_keep[kept] = pack(work)

    def _run_again(self, attempt: Attempt) -> Attempt:
        if self.job.give_up or not (work := unpack(kept_path(self.grades, attempt.work))):
            return attempt
        again = self._run(attempt, work)
        return replace(attempt, fault=again.fault) if again.fault else again

    def _run(self, attempt: Attempt, work: Contents) -> Attempt:
        fingerprint = self.grader.fingerprint_of(attempt)
        if fingerprint not in self.known:
            result, fault = self.known[fingerprint] = self._try_to_judge(work)
            result.fingerprint = "" if fault else fingerprint
            result.repairs += attempt.notes
            result.attention += attempt.attention
            self.graded.ran += 1
        result, fault = self.known[fingerprint]
        return replace(attempt, result=result, fault=fault)

    def _try_to_judge(self, work: Contents) -> tuple[Result, str]:
        fault, remote = self.job.give_up, self.remote
        try:
            if remote:
                deadline = Deadline(JUDGE_SECONDS, time.process_time)
                return deadline.run(lambda: self._judge(work, remote)), ""
        except MACHINE_FAULTS:
            raise
        except TooSlow:
            fault = "it was too large or too tangled to read"
        except Exception as error:  # The rest of the class must still be graded.
            fault = f"{type(error).__name__}: {error}"[:300]
        return Result.stopped(self.master, fault), fault

    def _judge(self, work: Contents, remote: Remote) -> Result:
        read = read_work(work, self.master, self.grader.support)
        result = judge(read, self.master, remote, self.master.points)
        add_notes(result, read, self.master)
        return result


def _read(submission: Submission) -> Contents:
    try:
        return read_contents(submission.paths)
    except MACHINE_FAULTS:
        raise
    except Exception as error:  # The rest of the class must still be graded.
        return Contents(refused=[f"The files couldn't be read ({type(error).__name__})."])


def _as_attempt(submission: Submission, contents: Contents) -> tuple[Attempt, Contents]:
    """The attempt, not yet judged, and its files without those that the exchange adds."""
    files = [file for file in contents.files if file.name not in EXCHANGE_FILES]
    work = Contents(files, contents.refused)
    top = {file.path: file.content for file in contents.files if "/" not in file.path}
    secret = top.get(SECRET_FILE, b"")[:1000].decode("ascii", "ignore")
    attempt = Attempt(
        work.digest,
        Result(),
        saved_at=max((file.saved_at for file in files), default=0),
        timestamp=submission.timestamp,
        flagged_late=submission.flagged_late,
        upload=submission.upload,
        origin=submission.origin,
        group=submission.group,
        notes=submission.notes,
        attention=submission.attention,
        secret=secret,
        notebooks=tuple(name[:-6] for name in top if secret and name.endswith(".ipynb")),
    )
    return attempt, work
