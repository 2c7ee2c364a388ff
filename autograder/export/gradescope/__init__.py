"""`hangman export gradescope`: the kit's own grader and one assignment, as an autograder zip.

Gradescope imports this package too, on Python 3.10 and with only its requirements.txt installed.
"""

import json
from pathlib import Path
from typing import TYPE_CHECKING

from autograder.course.files import files_under, write_whole, zipped
from autograder.course.master import Master
from hangman_lab.lab import IN_HANDOUT

if TYPE_CHECKING:
    from autograder.course.folder import Course

HERE = Path(__file__).parent
SCRIPTS = ("setup.sh", "run_autograder")
PRIVATE = "course"  # The zip's folder that students' code must never read.


def export(course: "Course", master: Master, out: Path) -> str:
    from autograder.build.proof import proved_handout

    course.settings.check_free_tests(master)
    proved_handout(course, master)
    settings = {
        "assignment": master.assignment,
        "name": master.name,
        "through": master.notebooks[-1].name,  # A checkpoint ends before its assignment does.
        "free": sorted(course.settings.free_tests(master)),
        "visibility": course.settings.gradescope_visibility,
    }
    files = {f"{PRIVATE}/settings.json": json.dumps(settings).encode()}
    for notebook in course.master(master.assignment).notebooks:
        path = f"{PRIVATE}/masters/{master.assignment}/{notebook.name}.ipynb"
        files[path] = json.dumps(notebook.document).encode()
    for name, content in course.support_files(master.name).items():
        is_code = name.startswith("hangman_lab/") and not name.startswith(IN_HANDOUT)
        files[name if is_code else f"{PRIVATE}/support/{name}"] = content
    kit = HERE.parents[1]
    for module in files_under(kit):
        if module.suffix == ".py" and module.name != "demo.py":  # That holds near-right answers.
            files[module.relative_to(kit.parent).as_posix()] = module.read_bytes()
    for name in (*SCRIPTS, "requirements.txt"):  # Read as text, for Unix line ends everywhere.
        files[name] = (HERE / name).read_text(encoding="utf-8").encode()
    write_whole(out, zipped(dict(sorted(files.items())), programs=SCRIPTS))
    automatic = sum(test.points for test in master.tests)
    lines = [f"Upload {out} to a Gradescope programming assignment of {automatic:g} points."]
    if master.questions:
        written = ", ".join(f"{q.id} ({q.points:g} points)" for q in master.questions)
        lines.append(f"Turn on manual grading there, for the written answers: {written}.")
    return "\n".join([*lines, "The zip holds the solutions and the hidden tests: keep it private."])
