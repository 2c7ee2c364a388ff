"""Grade one submission, from its files to its feedback. No worker touches the gradebook."""

import hashlib
import json
import time
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from autograder.course.folder import Course
from autograder.course.master import Master
from autograder.grading.standing import Standing, standing_of, with_result
from autograder.intake.contents import Contents, read_contents
from autograder.intake.notebooks import find_notebooks
from autograder.intake.repair import repair
from autograder.intake.submissions import Submission
from autograder.judging.judge import judge
from autograder.output.autograded import write_autograded
from autograder.output.feedback import write_feedback
from autograder.records.record import Record
from autograder.records.results import Result
from autograder.sandbox.remote import Remote
from hangman_lab.checks.deadline import Deadline, TooSlow

JUDGE_SECONDS = 30  # Of our own CPU time on one submission. The student's code has its own limit.


@dataclass(frozen=True)
class Graded:
    standing: Standing
    ran: bool  # False if the work and the tests were both unchanged.


@dataclass(frozen=True)
class Grader:
    course: Course
    master: Master
    support: dict[str, bytes]
    reveal: bool

    @cached_property
    def _fingerprint(self) -> str:
        """Of all that can change a mark, bar the submission."""
        documents = json.dumps([notebook.document for notebook in self.master.notebooks]).encode()
        kit = [path.read_bytes() for path in sorted(Path(__file__).parents[1].rglob("*.py"))]
        return hashlib.sha256(b"".join([documents, *self.support.values(), *kit])).hexdigest()

    def grade(self, submission: Submission, record: Record, remote: Remote) -> Graded:
        try:
            contents = read_contents(submission.paths)
            evidence = [self._fingerprint, contents.digest, submission.notes, submission.attention]
            digest = hashlib.sha256(ascii(evidence).encode()).hexdigest()
            fingerprint = f"{self.master.tests_digest}-{digest}"
            if record.result and record.result.fingerprint == fingerprint:
                return self._finish(submission, record, record.result, contents)
            result = Deadline(JUDGE_SECONDS, time.process_time).run(
                lambda: self._judge(contents, remote)
            )
        except TooSlow:
            return self.give_up(submission, record, "it was too large or too tangled to read")
        except Exception as error:  # Whatever it was, the rest of the class must still be graded.
            return self.give_up(submission, record, f"{type(error).__name__}: {error}"[:300])
        result.fingerprint = fingerprint
        result.repairs += submission.notes
        result.attention += submission.attention
        return self._finish(submission, record, result, contents)

    def _judge(self, contents: Contents, remote: Remote) -> Result:
        work = repair(find_notebooks(contents, self.master), self.master)
        return judge(work, self.master, remote, self.master.points)

    def give_up(self, submission: Submission, record: Record, reason: str) -> Graded:
        result = Result.stopped([test.id for test in self.master.tests], reason)
        return self._finish(submission, record, result, Contents())

    def _finish(
        self, submission: Submission, record: Record, result: Result, contents: Contents
    ) -> Graded:
        ran = result is not record.result
        record = replace(
            with_result(record, result, self.master),
            timestamp=submission.timestamp,
            flagged_late=submission.flagged_late,
        )
        standing = standing_of(record, self.master, self.course.settings)
        autograded, feedback = (
            self.course.folder(step) / record.student / self.master.name
            for step in ("autograded", "feedback")
        )
        by_nbgrader = (autograded / "hangman_lab").exists()  # Only its `autograde` copies that.
        if ran or by_nbgrader or not autograded.is_dir():
            write_autograded(autograded, self.master, result, self.support)
        write_feedback(feedback, standing, self.master, contents, self.reveal)
        return Graded(standing, ran)
