"""What `run_autograder` runs, in /autograder: grade the submission, and write results.json.

This process stays root and only writes the results. Its worker reads the submission, then gives
up root before it starts any of the student's code.
"""

import json
import multiprocessing
import os
import pwd
import resource
import sys
import tempfile
from contextlib import ExitStack, closing
from multiprocessing.connection import Connection
from pathlib import Path

from autograder.course.errors import MachineFault
from autograder.course.files import files_under, write_whole
from autograder.course.master import Master, read_master
from autograder.export.gradescope import PRIVATE
from autograder.export.gradescope.report import report
from autograder.judge.grading import grade_files, try_sandbox
from autograder.model.results import Result
from autograder.sandbox.remote import open_sandbox
from autograder.submission.contents import read_contents

# Gradescope gives a container 768 MB and ten minutes, and reports nothing past either.
WORKER_BYTES, STUDENT_BYTES = 640 * 2**20, 320 * 2**20
SECONDS = 8 * 60


def _give_up_root(scratch: Path) -> None:
    """Become a user who can write in the student's folder, which is the current one."""
    nobody = pwd.getpwnam("nobody")
    for folder in (scratch, Path.cwd().parent):
        folder.chmod(0o711)
    os.chown(Path.cwd(), nobody.pw_uid, nobody.pw_gid)
    os.environ["HOME"] = nobody.pw_dir
    os.setgroups([])
    os.setgid(nobody.pw_gid)
    os.setuid(nobody.pw_uid)


def _grade(root: Path, master: Master, scratch: Path, answer: Connection) -> None:
    private, submission = root / "source" / PRIVATE, root / "submission"
    never_closed = ExitStack()  # Only root can clear the sandbox away.
    try:
        resource.setrlimit(resource.RLIMIT_AS, (WORKER_BYTES, WORKER_BYTES))
        folder = private / "support"
        support = {p.relative_to(folder).as_posix(): p.read_bytes() for p in files_under(folder)}
        contents = read_contents([submission])
        tempfile.tempdir = str(scratch)
        sandbox = open_sandbox(support, [private, submission], STUDENT_BYTES)
        with closing(never_closed.enter_context(sandbox)) as remote:
            if os.geteuid() == 0:
                _give_up_root(scratch)
            if gaps := try_sandbox(master, remote):  # Gradescope shows this output to staff alone.
                limited = "Only file permissions limit students' code if it tries to"
                print(f"{limited} {'; '.join(gaps)}.", flush=True)
            answer.send(grade_files(contents, master, remote))
    except (MachineFault, OSError) as fault:
        answer.send(MachineFault(str(fault)))
    except Exception as error:  # Such as a MemoryError, on a huge notebook.
        answer.send(Result.stopped(master, f"{type(error).__name__}: {error}"[:300]))
    os._exit(0)


def _result(root: Path, master: Master) -> Result | MachineFault:
    context = multiprocessing.get_context("fork")
    ours, theirs = context.Pipe(duplex=False)
    with tempfile.TemporaryDirectory(prefix="hangman-", ignore_cleanup_errors=True) as scratch:
        worker = context.Process(target=_grade, args=(root, master, Path(scratch), theirs))
        worker.start()
        theirs.close()
        try:
            return ours.recv() if ours.poll(SECONDS) else Result.stopped(master, "it took too long")
        except EOFError:
            return Result.stopped(master, "it crashed the worker")
        finally:
            worker.join(1)
            worker.kill()


def main(root: Path) -> None:
    private = root / "source" / PRIVATE
    settings = json.loads((private / "settings.json").read_bytes())
    whole = read_master(private / "masters" / settings["assignment"])
    master = whole.checkpoint(settings["name"], settings["through"])
    result = _result(root, master)
    if isinstance(result, MachineFault):
        # With no results.json, Gradescope tells the student that the autograder failed.
        sys.exit(f"Nothing was graded. {result}")
    results = report(master, result, settings["visibility"], settings["free"])
    write_whole(root / "results" / "results.json", json.dumps(results, indent=1))


if __name__ == "__main__":
    main(Path.cwd())
