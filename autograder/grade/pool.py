"""Spread jobs over worker processes, which never outlive the grader."""

import gc
import multiprocessing
import os
import pickle
import shutil
import signal
import sys
import tempfile
import threading
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from functools import cache
from multiprocessing.queues import SimpleQueue
from pathlib import Path

from autograder.course.errors import MachineFault
from autograder.course.files import write_whole
from autograder.grade.worker import Graded, Grader, Job
from autograder.judge.grading import try_sandbox
from autograder.sandbox.remote import Remote, open_sandbox

MOST_ON_WINDOWS = 61  # It can't wait for more processes at once.
_SETUP_FILE = "grader.pickle"
_kept_open = ExitStack()


def usable_cores() -> int:
    """A shared server may allow us fewer than it has."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


class Workers:
    """The first two start at once, and try the solution while the main process imports the rest.

    `secrets` are folders that students' code must not read.
    """

    def __init__(self, grader: Grader, size: int, scratch: Path, secrets: list[Path]) -> None:
        self.grader, self.scratch = grader, scratch
        self.size = min(size, MOST_ON_WINDOWS) if sys.platform == "win32" else size
        os.environ["PYTHONHASHSEED"] = "0"  # Every worker goes through sets in the same order.
        # Sent through a pipe, this would keep us waiting until each worker had started.
        write_whole(scratch / _SETUP_FILE, pickle.dumps((grader, [scratch, *secrets])))

    def __enter__(self) -> "Workers":
        self._make_pool(self.size)
        try:
            self._start_trials(self.size)
        except BaseException:  # Such as Ctrl-C. Python won't call `__exit__` for this.
            self._stop()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()

    def check_the_machine(self) -> list[str]:
        """Wait for the trials of the solution. They raise, or say what students' code can do."""
        try:
            for trial in self.trials:
                gaps = trial.result()
        except BrokenProcessPool:
            raise MachineFault(
                "The grader's worker died while trying the solution, so nothing was graded. "
                "Is this machine short of memory? Try again with --jobs 1."
            ) from None
        return gaps

    def grade(self, jobs: Sequence[Job]) -> Iterator[Graded]:
        """Each job's result, as it comes. A job that kills its worker spoils no other."""
        while left := (yield from self._run(jobs)):
            # A worker died. The culprit is among the jobs that were under way: try each alone.
            suspects, jobs = left[: self.size], left[self.size :]
            for job in suspects:
                self._restart(1)
                if (yield from self._run([job])):
                    yield self.grader.grade(replace(job, give_up="it crashed the worker"), None)
            self._restart(self.size)

    def _run(self, jobs: Sequence[Job]) -> Generator[Graded, None, list[Job]]:
        """Give the results, and return the jobs that a worker's death left unfinished."""
        left, numbers = dict(enumerate(jobs)), {}
        with suppress(BrokenProcessPool), _ctrl_c_held_back():
            for number, job in left.items():
                numbers[self.pool.submit(_grade, self.scratch, job)] = number
        self.check_the_machine()
        for future in as_completed(numbers):
            number = numbers.pop(future)  # So that the result isn't kept in memory.
            if not isinstance(future.exception(), BrokenProcessPool):
                del left[number]
                yield future.result()
        return list(left.values())

    def _make_pool(self, size: int) -> None:
        context = multiprocessing.get_context("spawn")
        cores: SimpleQueue[int] | None = None
        if sys.platform == "linux" and size == usable_cores():
            cores = context.SimpleQueue()
            for core in os.sched_getaffinity(0):
                cores.put(core)
        self.cores = cores  # It must last until every worker has started.
        self.pool = ProcessPoolExecutor(size, context, _start_worker, (self.scratch, cores))

    def _start_trials(self, size: int) -> None:
        """The pool starts a worker for each."""
        with _ctrl_c_held_back():
            self.trials = [
                self.pool.submit(_try_the_solution, self.scratch) for _ in range(min(size, 2))
            ]

    def _stop(self) -> None:
        for process in multiprocessing.active_children():
            process.kill()
        self.pool.shutdown(cancel_futures=True)

    def _restart(self, size: int) -> None:
        self._stop()
        self._make_pool(size)
        self._start_trials(size)


@contextmanager
def _ctrl_c_held_back() -> Iterator[None]:
    """A worker that starts meanwhile inherits this, so Ctrl-C can't hit it while it imports."""
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        if sys.platform != "win32":
            signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])


# The rest runs in the workers.


def _start_worker(scratch: Path, cores: "SimpleQueue[int] | None") -> None:
    if sys.platform == "linux" and cores:
        with suppress(OSError):  # A worker and its child take turns, which is quicker on one core.
            os.sched_setaffinity(0, [cores.get()])
    with _ctrl_c_held_back():
        signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_die_with_grader, args=[scratch], daemon=True).start()
    tempfile.tempdir = str(scratch)


def _die_with_grader(scratch: Path) -> None:
    if grader := multiprocessing.parent_process():
        grader.join()
        shutil.rmtree(scratch, ignore_errors=True)
        os._exit(1)  # The nursery sees us hang up, and kills its child.


@cache
def _bench(scratch: Path) -> tuple[Grader, Remote]:
    """Set up within the first job, so that a failure reaches the grader as that job's error."""
    grader, secrets = pickle.loads((scratch / _SETUP_FILE).read_bytes())
    gc.freeze()  # What is here now lasts, so the collector needn't walk through it again.
    return grader, _kept_open.enter_context(open_sandbox(grader.support, secrets))


def _try_the_solution(scratch: Path) -> list[str]:
    grader, remote = _bench(scratch)
    return try_sandbox(grader.master, remote)


def _grade(scratch: Path, job: Job) -> Graded:
    grader, remote = _bench(scratch)
    return grader.grade(job, remote)
