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
from autograder.judge.grading import try_sandbox
from autograder.judge.rounds import judge
from autograder.model.results import Result
from autograder.sandbox.remote import open_sandbox
from autograder.submission.contents import read_contents
from autograder.submission.work import add_notes, read_work

# Gradescope gives a container 768 MB and ten minutes, and reports nothing past either.
INTAKE_BYTES = 640 * 2**20
JUDGING_BYTES = 320 * 2**20  # For the worker, and again for the student's code.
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
    bench = ExitStack()  # Never closed: only root can clear it away.
    try:
        resource.setrlimit(resource.RLIMIT_AS, (INTAKE_BYTES, INTAKE_BYTES))
        folder = private / "support"
        support = {p.relative_to(folder).as_posix(): p.read_bytes() for p in files_under(folder)}
        work = read_work(read_contents([submission]), master, support)
        tempfile.tempdir = str(scratch)
        with closing(bench.enter_context(open_sandbox(support, [private, submission]))) as remote:
            resource.setrlimit(resource.RLIMIT_AS, (JUDGING_BYTES, JUDGING_BYTES))
            if os.geteuid() == 0:
                _give_up_root(scratch)
            if gaps := try_sandbox(master, remote):  # Gradescope shows this output to staff alone.
                limited = "Only file permissions limit students' code if it tries to"
                print(f"{limited} {'; '.join(gaps)}.", flush=True)
            result = judge(work, master, remote, master.points)
            add_notes(result, work, master)
            answer.send(result)
    except (MachineFault, OSError) as fault:
        answer.send(MachineFault(str(fault)))
    except Exception as error:
        answer.send(f"{type(error).__name__}: {error}"[:300])
    os._exit(0)


def _result(root: Path, master: Master) -> Result | MachineFault | str:
    """The worker's result, or why there is none."""
    context = multiprocessing.get_context("fork")
    ours, theirs = context.Pipe(duplex=False)
    with tempfile.TemporaryDirectory(prefix="hangman-", ignore_cleanup_errors=True) as scratch:
        worker = context.Process(target=_grade, args=(root, master, Path(scratch), theirs))
        worker.start()
        theirs.close()
        try:
            return ours.recv() if ours.poll(SECONDS) else "it took too long"
        except EOFError:
            return "it crashed the grader's worker"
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
    if isinstance(result, str):
        result = Result.stopped(master, result)
    results = report(master, result, settings["visibility"])
    write_whole(root / "results" / "results.json", json.dumps(results, indent=1))


if __name__ == "__main__":
    main(Path.cwd())
