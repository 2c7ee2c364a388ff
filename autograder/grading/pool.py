"""Spread submissions over worker processes, which never outlive the grader."""

import multiprocessing
import os
import shutil
import signal
import tempfile
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack
from pathlib import Path

from autograder.grading.worker import Graded, Grader
from autograder.intake.submissions import Submission
from autograder.judging.bench import judging_bench
from autograder.records.record import Record
from autograder.sandbox.remote import Remote

Job = tuple[Submission, Record]
_worker: tuple[Grader, Remote, ExitStack]


def _start_worker(grader: Grader, scratch: Path, secrets: list[Path]) -> None:
    global _worker
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_die_with_grader, args=[scratch], daemon=True).start()
    tempfile.tempdir = str(scratch)
    kept_open = ExitStack()
    _worker = grader, kept_open.enter_context(judging_bench(grader.support, secrets)), kept_open


def _die_with_grader(scratch: Path) -> None:
    if grader := multiprocessing.parent_process():
        grader.join()
        shutil.rmtree(scratch, ignore_errors=True)
        os._exit(1)  # The nursery sees us hang up, and kills its child.


def _grade(job: Job) -> Graded:
    grader, remote, _ = _worker
    return grader.grade(*job, remote)


def grade_all(
    grader: Grader, jobs: Sequence[Job], workers: int, scratch: Path, secrets: list[Path]
) -> Iterator[Graded]:
    """Each job's result, as it comes. A job that kills its worker spoils no other."""
    os.environ["PYTHONHASHSEED"] = "0"  # Every worker goes through sets in the same order.

    def run(batch: Sequence[Job], size: int, unfinished: list[Job]) -> Iterator[Graded]:
        context = multiprocessing.get_context("spawn")
        pool = ProcessPoolExecutor(size, context, _start_worker, (grader, scratch, secrets))
        left = dict(enumerate(batch))
        try:
            futures = {pool.submit(_grade, job): index for index, job in left.items()}
            for future in as_completed(futures):
                if not isinstance(future.exception(), BrokenProcessPool):
                    del left[futures[future]]
                    yield future.result()
        except BrokenProcessPool:
            pass
        finally:
            for process in multiprocessing.active_children():
                process.kill()
            pool.shutdown(cancel_futures=True)
        unfinished += left.values()

    while jobs:
        unfinished: list[Job] = []
        yield from run(jobs, min(workers, len(jobs)), unfinished)
        # A worker died. The culprit is among the jobs that were under way: try those one by one.
        suspects, jobs = unfinished[:workers], unfinished[workers:]
        for job in suspects:
            again: list[Job] = []
            yield from run([job], 1, again)
            if again:
                yield grader.give_up(*job, "it crashed the grader's worker")
