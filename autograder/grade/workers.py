"""Grade kept attempts in worker processes, which never outlive the grader."""

import gc
import multiprocessing
import os
import pickle
import shutil
import signal
import sys
import tempfile
import threading
from collections.abc import Generator, Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from multiprocessing.queues import SimpleQueue
from pathlib import Path

from autograder.course.errors import MachineFault
from autograder.course.files import write_whole
from autograder.course.master import Master
from autograder.gradebook.kept_work import unpack
from autograder.judge.grading import grade_files, try_sandbox
from autograder.model.results import Result
from autograder.sandbox.remote import Remote, open_sandbox

MOST_ON_WINDOWS = 61  # It can't wait for more processes at once.
_SETUP_FILE = "setup.pickle"
_kept_open = ExitStack()


def usable_cores() -> int:
    """A shared server may allow us fewer than it has."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


class Workers:
    """The first two start at once, and try the solution while the main process imports the rest.

    `support` holds the files that lie beside the notebooks. `secrets` are folders that students'
    code must not read.
    """

    def __init__(
        self,
        master: Master,
        support: Mapping[str, bytes],
        size: int,
        scratch: Path,
        secrets: list[Path],
    ) -> None:
        self.master, self.scratch = master, scratch
        self.size = min(size, MOST_ON_WINDOWS) if sys.platform == "win32" else size
        os.environ["PYTHONHASHSEED"] = "0"  # Every worker goes through sets in the same order.
        # Sent through a pipe, this would keep us waiting until each worker had started.
        write_whole(scratch / _SETUP_FILE, pickle.dumps((master, support, [scratch, *secrets])))

    def __enter__(self) -> "Workers":
        self._start(self.size)
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()

    def check_the_machine(self) -> list[str]:
        """Wait for the trials of the solution. They raise, or say what students' code can do."""
        try:
            return [trial.result() for trial in self.trials][-1]
        except BrokenProcessPool:
            raise MachineFault(
                "The grader's worker died while trying the solution, so nothing was graded. "
                "Is this machine short of memory? Try again with --jobs 1."
            ) from None

    def grade(self, zips: Mapping[str, Path]) -> Iterator[tuple[str, Result]]:
        """Each kept zip's result, as it comes. One that kills its worker spoils no other."""
        waiting = list(zips)
        while left := (yield from self._run({key: zips[key] for key in waiting})):
            # A worker died. The cause is among the zips that were under way, so try each alone.
            suspects, waiting = left[: self.size], left[self.size :]
            for key in suspects:
                self._restart(1)
                if (yield from self._run({key: zips[key]})):
                    yield key, Result.stopped(self.master, "it crashed the worker")
            self._restart(self.size)

    def _run(self, zips: dict[str, Path]) -> Generator[tuple[str, Result], None, list[str]]:
        """Give the results, and return the keys that a worker's death left unfinished."""
        left, keys = dict(zips), {}
        with suppress(BrokenProcessPool), _ctrl_c_held_back():
            for key, path in zips.items():
                keys[self.pool.submit(_grade, self.scratch, path)] = key
        self.check_the_machine()
        for future in as_completed(keys):
            key = keys.pop(future)  # So that the result isn't kept in memory.
            if not isinstance(future.exception(), BrokenProcessPool):
                del left[key]
                yield key, future.result()
        return list(left)

    def _start(self, size: int) -> None:
        context = multiprocessing.get_context("spawn")
        self.cores: SimpleQueue[int] | None = None  # It must last until every worker has started.
        if sys.platform == "linux" and size == usable_cores():
            self.cores = context.SimpleQueue()
            for core in os.sched_getaffinity(0):
                self.cores.put(core)
        self.pool = ProcessPoolExecutor(size, context, _start_worker, (self.scratch, self.cores))
        try:
            with _ctrl_c_held_back():  # The pool starts a worker for each trial.
                self.trials = [
                    self.pool.submit(_try_the_solution, self.scratch) for _ in range(min(size, 2))
                ]
        except BaseException:  # Such as Ctrl-C, before there is a `with` block to clean up.
            self._stop()
            raise

    def _stop(self) -> None:
        for process in multiprocessing.active_children():
            process.kill()
        self.pool.shutdown(cancel_futures=True)

    def _restart(self, size: int) -> None:
        self._stop()
        self._start(size)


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
def _set_up(scratch: Path) -> tuple[Master, Remote]:
    """This runs within the first job, so that a failure reaches the grader as that job's error."""
    master, support, secrets = pickle.loads((scratch / _SETUP_FILE).read_bytes())
    gc.freeze()  # What is here now lasts, so the collector needn't walk through it again.
    return master, _kept_open.enter_context(open_sandbox(support, secrets))


def _try_the_solution(scratch: Path) -> list[str]:
    return try_sandbox(*_set_up(scratch))


def _grade(scratch: Path, kept: Path) -> Result:
    master, remote = _set_up(scratch)
    if contents := unpack(kept):
        return grade_files(contents, master, remote)
    return Result.stopped(master, "its kept files are missing or damaged")
