"""Compare the marks that two people gave to the same answer."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import fmean

from autograder.gradebook.results import ClassResults
from autograder.model.marks import worth


@dataclass(frozen=True)
class SecondMark:
    question: str
    answer: str  # Its digest.
    students: list[str]
    marks: dict[str, float]  # By marker. The first is the one that counts.
    items: list[str]  # The rubric's items that only one of them ticked.

    @property
    def differs(self) -> bool:
        return bool(self.items) or len(set(self.marks.values())) > 1


def second_marks(results: ClassResults) -> Iterator[SecondMark]:
    for question in results.master.questions:
        authors = defaultdict(list)
        for standing in results.handed_in:
            if (cell := standing.cells[question.id]).manual is not None and not cell.has_changed:
                authors[cell.answer].append(standing.student)
        for answer, students in sorted(authors.items()):
            first = results.standings[students[0]].cells[question.id].given.mark
            for second in results.facts.history.second_opinions(question.id, answer):
                if first and first.marker != second.marker:
                    one, two = worth(first, question), worth(second, question)
                    marks = {first.marker: one.score or 0, second.marker: two.score or 0}
                    pairs = zip(one.ticks, two.ticks, strict=False)
                    items = [ours.text for ours, theirs in pairs if ours.earned != theirs.earned]
                    yield SecondMark(question.id, answer, students, marks, items)


def harshness(results: ClassResults) -> Iterator[str]:
    """A sentence for each two markers who marked the same answers."""
    gaps = defaultdict(list)
    for pair in second_marks(results):
        one, other = sorted(pair.marks)
        gaps[one, other].append(pair.marks[one] - pair.marks[other])
    for (one, other), each in sorted(gaps.items()):
        gap = round(fmean(each), 2)
        harsher, kinder = (other, one) if gap > 0 else (one, other)
        amount = f"{abs(gap):g} point{'s' * (abs(gap) != 1)} less than" if gap else "as much as"
        shared = f"the {len(each)} answers" if len(each) > 1 else "the one answer"
        yield f"{harsher} gave {amount} {kinder}, on average over {shared} that both marked."
