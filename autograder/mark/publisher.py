"""Keep the CSV, the report and the feedback in step with the marks, while people mark.

Publishing reads the whole class, so it runs in a process of its own, where it holds up no marker.
"""

import os
import subprocess
import sys
from pathlib import Path
from threading import Event, Thread

from autograder.course.errors import CourseError
from autograder.course.folder import open_course
from autograder.grade.publish import publish_files

PAUSE_SECONDS = 2  # Between runs. The marks saved meanwhile go out together.


class Publisher(Thread):
    def __init__(self, assignment: str) -> None:
        super().__init__(daemon=True)
        self.is_due = True  # The last server may have been killed before it published.
        self.trouble = ""  # Why the last run failed, if it did.
        self._command, self._is_stopping = [sys.executable, "-m", __name__, assignment], Event()

    def run(self) -> None:
        while not self._is_stopping.wait(PAUSE_SECONDS * (10 if self.trouble else 1)):
            if not (self.is_due or self.trouble):
                continue
            self.is_due = False
            # In a process group of its own, so that Ctrl+C doesn't stop it half way.
            done = subprocess.run(self._command, capture_output=True, process_group=0)
            said = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            trouble = (said or "It was stopped.") if done.returncode else ""
            if trouble and trouble != self.trouble:
                print(f"The marks are saved, but the files aren't updated: {trouble}", flush=True)
            self.trouble = trouble

    def stop(self) -> None:
        self._is_stopping.set()
        self.join()


if __name__ == "__main__":
    if sys.platform != "win32":
        os.nice(10)  # The markers come first.
    try:
        course = open_course(Path.cwd())
        publish_files(course, course.master(sys.argv[1]))
    except (CourseError, OSError) as error:
        sys.exit(" ".join(str(error).split()))
