"""Keep the CSV, the report and the feedback in step with the marks, while people mark.

Publishing reads the whole class, so it runs in a process of its own, where it holds up no marker.
"""

import os
import subprocess
import sys
import threading
from pathlib import Path

from autograder.course.errors import CourseError
from autograder.course.folder import open_course
from autograder.grade.publish import publish_files

PAUSE_SECONDS = 2  # Between runs. The marks saved meanwhile go out together.


class Publisher:
    def __init__(self, folder: Path, assignment: str) -> None:
        self.trouble = ""  # Why the last run failed, if it did.
        self._command = [sys.executable, "-m", __name__, str(folder), assignment]
        self._is_due, self._is_stopping = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._keep_publishing, daemon=True)

    def start(self) -> None:
        self.marks_changed()  # The last server may have been killed before it published.
        self._thread.start()

    def marks_changed(self) -> None:
        self._is_due.set()

    def stop(self) -> None:
        self._is_stopping.set()
        self._is_due.set()
        self._thread.join()

    def _keep_publishing(self) -> None:
        while self._is_due.wait() and not self._is_stopping.is_set():
            self._is_due.clear()
            # In a process group of its own, so that Ctrl+C doesn't stop it half way.
            done = subprocess.run(self._command, capture_output=True, process_group=0)
            said = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            trouble = (said or "It was stopped.") if done.returncode else ""
            if trouble and trouble != self.trouble:
                print(f"The marks are saved, but the files aren't updated: {trouble}", flush=True)
            self.trouble = trouble
            if trouble:
                self.marks_changed()
            self._is_stopping.wait(PAUSE_SECONDS * (10 if trouble else 1))


def main(folder: str, assignment: str) -> None:
    if sys.platform != "win32":
        os.nice(10)  # The markers come first.
    try:
        course = open_course(Path(folder))
        publish_files(course, course.master(assignment))
    except (CourseError, OSError) as error:
        sys.exit(" ".join(str(error).split()))


if __name__ == "__main__":
    main(*sys.argv[1:])
