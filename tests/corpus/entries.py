"""Read the corpus, and try its entries. README.md describes the format."""

import re
from dataclasses import dataclass
from pathlib import Path

from autograder.judging.judge import SUSPECT_SECONDS
from hangman_lab.checks.attempt import SECONDS
from tests.bench import solution_of

FOLDER = Path(__file__).parent
HEADING = re.compile(r"(\w+): (.+?)(?: \[([^\[\]]*)\])?( slip)?")


@dataclass(frozen=True)
class Entry:
    path: Path
    task: str
    title: str
    kinds: frozenset
    slip: bool
    body: str

    def __str__(self):
        return f"{self.task}: {self.title}"

    @property
    def assignment(self):
        return self.path.parent.name

    @property
    def correct(self):
        return self.path.name.startswith("correct")

    def answer(self, master):
        if not self.body.startswith("- "):
            return self.body
        source = solution_of(self.task, master)
        for edit in re.split(r"^- ", self.body, flags=re.M)[1:]:
            old, *new = edit.strip("\n").split("\n")
            assert source.count(old) == 1, f"{self}: {old!r} must stand once in the solution"
            line = next(line for line in source.split("\n") if old in line)
            indent = "\n" + re.match(" *", line)[0]
            source = source.replace(old, indent.join(added[2:] for added in new))
        return source


def read_entries(path):
    entries = []
    for text in re.split(r"^== ", path.read_text(encoding="utf-8"), flags=re.M)[1:]:
        heading, _, body = text.partition("\n")
        task, title, kinds, slip = HEADING.fullmatch(heading).groups("")
        kinds = frozenset(filter(None, kinds.split(" | ")))
        entries.append(Entry(path, task, title, kinds, bool(slip), body.strip("\n")))
    return entries


@dataclass
class Trial:
    """How an entry fared."""

    entry: Entry
    points: float
    score: float
    failed: dict  # The verdicts of its own task's failed cells, by id.
    harmed: list  # The cells of other tasks that lost marks.
    visible: list  # The verdicts of its failed visible checks.

    def kinds(self, where):
        verdicts = self.visible if where == "visible" else self.failed.values()
        return {verdict.mistake for verdict in verdicts} - {""}

    def hinted(self, where):
        """How the hints did, on the "visible" checks or in the "judge"'s verdicts."""
        if self.kinds(where) - self.entry.kinds:
            return "misleading"
        return "fitting" if self.kinds(where) else "none"


def try_entry(entry, bench):
    answer = entry.answer(bench.master)
    verdicts = bench.judge(entry.task, answer)
    own = {test: verdict for test, verdict in verdicts.items() if test.task == entry.task}
    failed = {test.id: verdict for test, verdict in own.items() if not verdict.passed}
    slow = any(verdict.state == "too slow" for verdict in failed.values())
    seconds = SUSPECT_SECONDS if slow else SECONDS  # As the judge does, to save time.
    visible = bench.run(entry.task, answer, visible=True, seconds=seconds) if failed else []
    return Trial(
        entry,
        points=sum(test.points for test in own),
        score=sum(verdict.score for verdict in own.values()),
        failed=failed,
        harmed=[t.id for t in verdicts if t not in own and verdicts[t].score < t.points],
        visible=[verdict for verdict in visible if not verdict.passed],
    )
