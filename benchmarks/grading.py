"""`hangman grade` beside nbgrader, and beside itself on a larger class and a busy machine.

python -m benchmarks.grading [speed] [scale] [endless] [busy] [--students N] [--sample N]

nbgrader takes the students one after another, so it is timed on a sample: one of each kind in the
class. Its start-up is counted once, and the rest is scaled to the whole class.
"""

import argparse
import csv
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from statistics import median

import psutil

from autograder.commands.demo import ASSIGNMENT, STUDENTS, Notebooks, answers, hand_in

SCRIPTS = sysconfig.get_path("scripts")
ENVIRONMENT = os.environ | {"PATH": f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}"}
ENVIRONMENT.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed kit has bytecode, as nbgrader has.
GRADE = ["hangman", "grade", ASSIGNMENT]
# The demo's students whose files nbgrader can take: two right for every six with a mistake.
KINDS = [
    *["all-right"] * 2,
    *["first-copy-only", "edits-the-list", "no-tie-rule", "prints-the-board"],
    *["syntax-error", "ran-out-of-time"],
]
TIMES_AS_FAST = 60  # With traces and the search for a line.
ENDLESS = {
    "a loop": "while True:\n    pass",
    "a loop that catches everything": "while True:\n  try: len('')\n  except: pass",
    "a loop in C": "return sum(range(10**14))",
}


def run(course: Path, *command: str) -> tuple[float, float]:
    """The command's seconds, and the peak megabytes of its main process."""
    os.sync()  # Or the disk may still be busy with the class that we made.
    start, peak = time.perf_counter(), 0
    with tempfile.TemporaryFile() as log:
        process = psutil.Popen(command, cwd=course, env=ENVIRONMENT, stdout=log, stderr=log)
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess, psutil.TimeoutExpired):
                peak = max(peak, process.memory_info().rss)
                process.wait(0.25)
        if process.returncode:
            log.seek(0)
            sys.exit(log.read().decode()[-3000:])
    return time.perf_counter() - start, peak / 1e6


def made_distinct(number: int) -> Callable[[Notebooks], None]:
    """No two students share an answer cell or a game's screens, so no cache flatters us."""
    banner = f"{number:b}".replace("0", "~").replace("1", "=")

    def change(notebooks: Notebooks) -> None:
        for cell in (cell for notebook in notebooks.values() for cell in notebook["cells"]):
            if cell["metadata"].get("nbgrader", {}).get("solution"):
                line = f"print({banner!r})" if "input(" in cell["source"] else f"student = {number}"
                cell["source"] = cell["source"].replace(":\n", f":\n    {line}\n", 1)

    return change


def class_of(size: int, built: Path) -> Path:
    course = shutil.copytree(built, Path(tempfile.mkdtemp(dir=built.parent)) / "course")
    for number in range(size):
        changes = STUDENTS[KINDS[number % len(KINDS)]]
        hand_in(course, f"s{number:04}", [*changes, made_distinct(number)])
    return course


def scores(course: Path) -> list[list[str]]:
    with (course / "grades" / ASSIGNMENT / "grades.csv").open(encoding="utf-8") as file:
        return list(csv.reader(file))


def nbgrader_seconds(course: Path) -> float:
    steps = [["autograde", ASSIGNMENT], ["generate_feedback", ASSIGNMENT], ["export"]]
    return sum(run(course, "nbgrader", *step)[0] for step in steps)


def speed(built: Path, size: int, sample: int) -> bool:
    """Our time is the median of runs before and after nbgrader's, since machines drift."""
    courses = [class_of(size, built) for _ in range(4)]
    times = [run(course, *GRADE)[0] for course in courses[:2]]
    sample = min(sample, size)
    start_up = 3 * run(built, "nbgrader", "export")[0]  # It is started three times.
    sampled = nbgrader_seconds(class_of(sample, built))
    times += [run(course, *GRADE)[0] for course in courses[2:]]
    ours, again = median(times), run(courses[0], *GRADE)[0]
    theirs = start_up + (sampled - start_up) * size / sample
    print(f"{size} students: hangman grade {ours:.1f} s, and {again:.1f} s with nothing changed")
    print(f"  nbgrader: {sampled:.0f} s for {sample} of them, so {theirs:.0f} s for all")
    print(f"  {theirs / ours:.1f} times as fast")
    return theirs >= TIMES_AS_FAST * ours


def scale(built: Path, size: int) -> bool:
    (small, _), (large, peak) = (run(class_of(n, built), *GRADE) for n in (size, 10 * size))
    print(f"{size} students {small:.1f} s, {10 * size} students {large:.1f} s")
    print(f"  {large / small:.1f} times as long; the main process peaked at {peak:.0f} MB")
    return large <= 10 * small and peak < 1000


def endless(built: Path) -> bool:
    def seconds(*changes: Callable[[Notebooks], None]) -> float:
        course = class_of(0, built)
        hand_in(course, "student", changes)
        return run(course, *GRADE)[0]

    right = seconds()
    added = {
        (kind, task): seconds(answers(task, body)) - right
        for kind, body in ENDLESS.items()
        for task in ("find_positions", "play_clever")
    }
    for (kind, task), extra in added.items():
        print(f"{kind} in {task}: {extra:.1f} s more than right work's {right:.1f} s")
    return max(added.values()) <= 10


def busy(built: Path) -> bool:
    quiet, loaded = class_of(16, built), class_of(16, built)
    for course in (quiet, loaded):
        hand_in(course, "endless", STUDENTS["endless-loop"])
    seconds = run(quiet, *GRADE, "--jobs", "1")[0]
    count = 4 * (os.cpu_count() or 1)
    hogs = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(count)]
    try:
        slowed = run(loaded, *GRADE, "--jobs", "8")[0]
    finally:
        for hog in hogs:
            hog.kill()
    same = scores(quiet) == scores(loaded)
    print(
        f"--jobs 1 when quiet: {seconds:.1f} s; --jobs 8 beside {count} busy loops: {slowed:.1f} s"
    )
    print(f"  the grades are {'the same' if same else 'DIFFERENT'}")
    return same


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help="of speed, scale, endless, busy; all by default")
    parser.add_argument("--students", type=int, default=100)
    parser.add_argument("--sample", type=int, default=len(KINDS), help="how many nbgrader gets")
    arguments = parser.parse_args()
    parts: dict[str, Callable[[Path], bool]] = {
        "speed": lambda built: speed(built, arguments.students, arguments.sample),
        "scale": lambda built: scale(built, arguments.students),
        "endless": endless,
        "busy": busy,
    }
    with tempfile.TemporaryDirectory() as scratch:
        built = Path(scratch, "built")
        run(built.parent, "hangman", "init", str(built))
        run(built, "hangman", "build")
        met = [parts[name](built) for name in arguments.parts or parts]
    sys.exit(0 if all(met) else "A target was missed.")


if __name__ == "__main__":
    main()
