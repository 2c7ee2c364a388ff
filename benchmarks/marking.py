"""How long a marker waits between Enter and the next answer, in a class of 1,000.

python -m benchmarks.marking [--students N]

It is timed in Chromium, while the feedback is being published. The peer is the same browser
calling a bare FastAPI route that makes one write. One student is graded, and the others are
copies of that record with written answers of their own.
"""

import argparse
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from playwright.sync_api import sync_playwright

from autograder.commands.demo import ASSIGNMENT, STUDENTS, hand_in
from autograder.course.folder import open_course
from autograder.course.new import write_course
from autograder.grade.publish import publish
from autograder.gradebook.connection import open_gradebook
from autograder.gradebook.results import ClassBook
from autograder.gradebook.students import enrol
from autograder.model.attempts import Person
from autograder.model.facts import ClassFacts
from autograder.roster.identity import Identity
from benchmarks.server import bare_app, serving

TARGET_MS = 100
MARKS = 60
HANGMAN = [sys.executable, "-m", "hangman_cli"]
# Each ends at the first frame that could show the result.
NEXT_ANSWER = """async () => {
  const press = (key) => document.activeElement.dispatchEvent(
    new KeyboardEvent("keydown", { key, bubbles: true }));
  const answer = document.getElementById("answer");
  press("1");
  const start = performance.now();
  await new Promise((shown) => {
    new MutationObserver(shown).observe(answer, { childList: true });
    press("Enter");
  });
  await new Promise(requestAnimationFrame);
  return performance.now() - start;
}"""
BARE_WRITE = """async () => {
  const start = performance.now();
  document.body.textContent = await (await fetch("/play")).text();
  await new Promise(requestAnimationFrame);
  return performance.now() - start;
}"""


def graded_class(root: Path, size: int) -> None:
    write_course(root)
    shutil.copytree(Path(__file__).parents[1] / "solutions", root / "solutions")
    hand_in(root, "first", STUDENTS["first-copy-only"])
    subprocess.run([*HANGMAN, "grade", ASSIGNMENT], cwd=root, check=True, capture_output=True)
    course = open_course(root)
    master = course.master(ASSIGNMENT)
    students = [f"s{number:04}" for number in range(1, size)]

    def add_copies(facts: ClassFacts) -> None:
        (attempt,) = facts.attempts["first"]
        result = facts.graded[attempt.work]
        for student in students:
            own = {q.id: f"{result.answers[q.id]} ({student})" for q in master.questions}
            facts.graded[student] = replace(result, answers=result.answers | own)
            facts.attempts[student] = (replace(attempt, author=student, work=student, answers={}),)

    with open_gradebook(course) as gradebook:
        enrol(gradebook, list(map(Person, students)), dict.fromkeys(students, Identity()), [])
        ClassBook(gradebook, master).save(add_copies)
    publish(course, master)


def measure(link: str, bare_url: str) -> tuple[list[float], list[float]]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page, bare = browser.new_page(), browser.new_page()
        bare.goto(bare_url)
        page.goto(link)
        page.keyboard.type("Ann\n")
        page.wait_for_selector("#desk:visible", timeout=120_000)
        pairs = [(page.evaluate(NEXT_ANSWER), bare.evaluate(BARE_WRITE)) for _ in range(MARKS)]
    return [ours for ours, _ in pairs], [peer for _, peer in pairs]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=1000)
    size = max(parser.parse_args().students, MARKS + 1)
    with (
        tempfile.TemporaryDirectory() as scratch,
        serving(bare_app, f"sqlite:///{scratch}/bare.db") as bare_url,
    ):
        root = Path(scratch) / "course"
        graded_class(root, size)
        command = [*HANGMAN, "mark", ASSIGNMENT, "--port", "0"]
        with subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout
                (link,) = re.findall(r"http\S+", server.stdout.readline())
                ours, peer = measure(link, bare_url)
            finally:
                server.terminate()
                server.communicate()
    median, slow = statistics.median(ours), statistics.quantiles(ours, n=20)[-1]
    print(f"{size} students, {MARKS} marks. From Enter to the next answer:")
    print(f"  median {median:.0f} ms, 95th percentile {slow:.0f} ms (target: under {TARGET_MS})")
    print(f"  {median / statistics.median(peer):.1f} times a bare route with one write")
    sys.exit(median >= TARGET_MS)


if __name__ == "__main__":
    main()
