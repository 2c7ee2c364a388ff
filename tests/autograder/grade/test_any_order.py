"""Whatever happens in a term, in whatever order, the grades follow from the facts alone.

The machine keeps its own plain record of the facts, and works out each grade from that.
"""

from dataclasses import dataclass
from datetime import timedelta
from itertools import count, groupby

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from tests.support.small_course import NAME, RUBRIC
from tests.support.term import CHECKPOINT, WITH_CHECKPOINT, WITH_PENALTY, Term, work

STUDENTS = ["ann", "bo", "cy"]
NAMES = [NAME, CHECKPOINT]
DUE_DAY = 10
REWORDED = ["Says what goes in.", *RUBRIC[1:]]

students = st.sampled_from(STUDENTS)
names = st.sampled_from([NAME, *NAMES])
versions = st.tuples(st.sampled_from(["A.", "B.", "C."]), st.sampled_from(["right", "wrong"]))
downloads = st.dictionaries(students, st.tuples(st.integers(0, 3), versions), min_size=1)
groupings = st.fixed_dictionaries(dict.fromkeys(STUDENTS, st.sampled_from(["", "One", "Two"])))
ticks = st.frozensets(st.integers(0, 3))


@dataclass
class Given:
    number: int
    comment: str
    ticks: frozenset | None = None
    is_reworded: bool = False
    typed: float = 0
    out_of: int = 4


class ATerm(RuleBasedStateMachine):
    def __init__(self, term):
        super().__init__()
        self.term, self.numbers = term, count(1)
        term.configure(f"{WITH_PENALTY}\n{WITH_CHECKPOINT}")
        self.hand_ins = {name: {} for name in NAMES}  # By day: the author and their version.
        self.groups = {name: dict.fromkeys(STUDENTS, "") for name in NAMES}
        self.marks = {}  # By the answer's text.
        self.overrides, self.extensions = {}, {}  # By assignment and student.
        self.points, self.is_reworded = 4, False
        self.points_in_formgrader = dict.fromkeys(NAMES, 4)
        self.unread_edits = set()  # The answers that were edited in Formgrader just now.
        self.earlier = []

    # What the facts come to.

    def team(self, name, student):
        groups = self.groups[name]
        return {s for s in STUDENTS if s == student or (groups[s] and groups[s] == groups[student])}

    def attempts(self, name, student):
        """Each version, with the day on which it first came in a row."""
        days = sorted(self.hand_ins[name].items())
        ours = [(version, day) for day, (who, version) in days if who in self.team(name, student)]
        return [next(repeats) for _, repeats in groupby(ours, key=lambda each: each[0])]

    def answers(self, name):
        return {s: self.attempts(name, s)[-1][0][0] for s in STUDENTS if self.attempts(name, s)}

    def expected(self, name, student):
        if not (attempts := self.attempts(name, student)):
            return "missing", 0, ""
        (text, code), day = attempts[-1]
        old = [self.marks[each] for (each, _), _ in attempts if each in self.marks]
        given = self.marks.get(text) or max(old, key=lambda each: each.number, default=None)
        score, is_done = 6 * (name == NAME), text in self.marks
        if given and given.ticks is not None:
            score += len(given.ticks) * self.points / 4
            is_done &= given.is_reworded == self.is_reworded
        elif given:
            score += given.typed
            is_done &= given.out_of == self.points
        if override := self.overrides.get((name, student)):
            score += override[0]
            is_done &= override[1] == code
        else:
            score += 4 * (code == "right")
        days_late = max(0, day - DUE_DAY - self.extensions.get((name, student), 0))
        score *= 1 - 0.1 * days_late * (name == NAME)
        status = "graded" if is_done else "needs_manual"
        return status, pytest.approx(score, abs=0.011), given.comment if given else ""

    @invariant()
    def the_grades_follow_from_the_facts(self):
        for name in NAMES:
            for student, each in self.term.results(name).standings.items():
                comment = each.cells["why"].comment if each.cells else ""
                assert (each.status, each.score, comment) == self.expected(name, student), student

    # What happens.

    def written(self, name):
        self.points_in_formgrader[name] = self.points
        self.unread_edits.clear()

    def grade(self, name, download=None):
        self.term.grade(download, name, groups=self.term.groups(**self.groups[name]))
        self.written(name)

    @initialize(first=downloads)
    def start(self, first):
        for name in NAMES:
            self.download(name, first)

    @rule(name=names, handed_in=downloads)
    def download(self, name, handed_in):
        """No two students hand in on one day, and nobody twice."""
        files = {}
        for student, (round_, version) in handed_in.items():
            day = 4 + 3 * round_ + STUDENTS.index(student)
            _, version = self.hand_ins[name].setdefault(day, (student, version))
            files[student] = work(*version), day
        self.earlier.append((name, self.term.download(**files)))
        self.grade(*self.earlier[-1])

    @rule(data=st.data())
    def grade_a_download_again(self, data):
        self.grade(*self.earlier[data.draw(st.integers(0, len(self.earlier) - 1))])

    @rule(name=names, groups=groupings)
    def regroup(self, name, groups):
        self.groups[name] = groups
        self.grade(name)

    @rule(points=st.sampled_from([4, 8]), is_reworded=st.booleans())
    def change_the_rubric(self, points, is_reworded):
        self.points, self.is_reworded = points, is_reworded
        self.term.set_rubric(REWORDED if is_reworded else RUBRIC, points)

    def ticked(self, text, ticks):
        number = next(self.numbers)
        self.marks[text] = Given(number, f"Comment {number}.", ticks, self.is_reworded)
        return self.marks[text].comment

    @rule(name=names, data=st.data(), ticks=ticks)
    def mark_on_the_page(self, name, data, ticks):
        text = data.draw(st.sampled_from(sorted(set(self.answers(name).values()))))
        comment = self.ticked(text, ticks)
        self.term.mark_on_the_page(text, sorted(ticks), comment, name)
        self.written(name)

    @rule(name=names, ticks=ticks.filter(bool))
    def mark_in_a_sheet(self, name, ticks):
        for text in sorted(set(self.answers(name).values()) - self.marks.keys())[:1]:
            self.term.mark_in_a_sheet(text, ticks, self.ticked(text, ticks), name)
            self.written(name)

    @rule(name=names, data=st.data())
    def mark_in_formgrader(self, name, data):
        """Only where the edit belongs to the answer. test_marks.py has the other cases."""
        student, text = data.draw(st.sampled_from(sorted(self.answers(name).items())))
        authors = {s for each in NAMES for s, t in self.answers(each).items() if t == text}
        has_strangers = not authors <= self.team(name, student)
        if text in self.unread_edits or (has_strangers and text in self.marks):
            return
        if self.unread_edits:  # Which of two unread edits came first can't be known.
            self.publish(name)
        number = next(self.numbers)
        typed, out_of = number / 100, self.points_in_formgrader[name]
        self.marks[text] = given = Given(number, f"Comment {number}.", typed=typed, out_of=out_of)
        self.term.in_formgrader(student, name=name, manual_score=typed, comment=given.comment)
        self.unread_edits.add(text)

    @rule(name=names, data=st.data(), days=st.integers(0, 3))
    def make_an_exception(self, name, data, days):
        student = data.draw(st.sampled_from(sorted(self.answers(name))))
        score, (_, code) = next(self.numbers) / 100, self.attempts(name, student)[-1][0]
        self.term.in_formgrader(student, "test_double", name, manual_score=score, extra_credit=1)
        self.overrides[name, student], self.extensions[name, student] = (score + 1, code), days
        with self.term.editing() as book:
            book.find_submission(name, student).extension = timedelta(days=days)

    @rule(name=names)
    def publish(self, name):
        self.term.check_that_all_agree(name)
        self.written(name)

    def teardown(self):
        for name in NAMES if len(self.earlier) > 1 else ():
            self.term.check_that_all_agree(name)


@pytest.mark.parametrize("terms", [2, pytest.param(10, marks=pytest.mark.slow)])
def test_the_same_facts_give_the_same_grades_and_comments(new_small_course, terms):
    run_state_machine_as_test(
        lambda: ATerm(Term(new_small_course().root)),
        # Shrinking would take many minutes.
        settings=settings(max_examples=terms, stateful_step_count=25, phases=[Phase.generate]),
    )
