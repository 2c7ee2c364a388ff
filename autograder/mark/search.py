"""Find answers by student, marker, mark or text. No character in a query is special."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from autograder.course.master import Master
from autograder.gradebook.marking import Answer
from autograder.model.marks import Mark
from autograder.reports.pages import number
from autograder.roster.identity import Identity, squeezed, words

EXCERPT = 120  # Characters.


@dataclass(frozen=True)
class Hit:
    question: str
    answer: str
    heading: str
    mark: str
    marker: str
    excerpt: str
    student: str  # Marking is blind, so only a search for a student shows one.


@dataclass(frozen=True)
class HitList:
    title: str
    hits: list[Hit]
    is_own: bool = False  # These are the marker's own marks, the latest first.


class Search:
    def __init__(self, master: Master, answers: Sequence[Answer]) -> None:
        self.questions, self.answers = {each.id: each for each in master.questions}, answers

    def marked(self, marker: str, history: Sequence[Mark]) -> list[HitList]:
        """Every marked answer. Each keeps its place in the list when its mark is changed."""
        by_key = {(a.question, a.digest): a for a in self.answers if a.score is not None}
        firsts = [m for m in reversed(history) if m.marker == marker and not m.is_second]
        own = [by_key.pop(key) for m in firsts if (key := (m.question, m.answer)) in by_key]
        return [
            HitList("Your marks", self._hits(reversed(own)), is_own=True),
            HitList("Other people's marks", self._hits(by_key.values())),
        ]

    def matching(self, query: str, directory: Mapping[str, Identity]) -> list[HitList]:
        """The likeliest meaning comes first, as Enter opens the first hit."""
        query, answers = _plain(query).casefold(), self.answers
        mark = query.replace(",", ".")
        by_mark = (a for a in answers if a.score is not None and number(a.score) == mark)
        by_marker = (a for a in answers if a.mark and _is_in_name(query, a.mark.marker))
        by_text = (a for a in answers if query in _plain(f"{a.text} {a.comment}").casefold())
        return [
            HitList("With that mark", self._hits(by_mark)),
            HitList("By that student", self._by_student(query, directory)),
            HitList("From that marker", self._hits(by_marker)),
            HitList("With those words in the answer or comment", self._hits(by_text, query)),
        ]

    def _by_student(self, query: str, directory: Mapping[str, Identity]) -> list[Hit]:
        """Whole ids and whole words come first, so "Ann" finds Ann Lee before Anna Bell."""
        found = []
        for answer in self.answers:
            for student in answer.students:
                who = directory.get(student, Identity())
                label = f"{who.name} ({student})" if who.name else student
                is_id = query in {student.casefold(), *(value.casefold() for _, value in who.keys)}
                if is_id or _is_in_name(query, f"{who.name} {student}"):
                    rank = not is_id, not set(words(query)) <= set(words(label)), label
                    found.append((rank, self._hit(answer, student=label)))
        return [hit for _, hit in sorted(found, key=lambda pair: pair[0])]

    def _hits(self, answers: Iterable[Answer], around: str = "") -> list[Hit]:
        return [self._hit(answer, around) for answer in answers]

    def _hit(self, answer: Answer, around: str = "", student: str = "") -> Hit:
        question = self.questions[answer.question]
        mark = f"{number(answer.score) or '–'} / {number(question.points)}"
        marker = answer.mark.marker if answer.mark else "not marked"
        text = excerpt(answer.text, around)
        return Hit(question.id, answer.digest, question.heading, mark, marker, text, student)


def excerpt(text: str, around: str = "") -> str:
    text = _plain(text)
    start = max(0, text.casefold().find(around) - EXCERPT // 6)
    before, after = "…" * (start > 0), "…" * (len(text) > start + EXCERPT)
    return f"{before}{text[start : start + EXCERPT]}{after}" or "(no answer)"


def _plain(text: str) -> str:
    """As it reads on the page: on one line, and without Markdown's `code` and *emphasis*."""
    shown = text.replace("`", "").replace("*", "").strip() or text
    return " ".join(unicodedata.normalize("NFC", shown).split())


def _is_in_name(query: str, name: str) -> bool:
    """Each word starts a word of the name, in any order: "lee an" is in "Ann Lee"."""
    typed = query.replace(",", " ").split()
    wanted = [squeezed(word) if word.isalpha() else word for word in typed]  # Without accents.
    parts = [*words(name), *name.casefold().split()]
    return bool(wanted) and all(any(part.startswith(word) for part in parts) for word in wanted)
