"""Find answers by student, marker, mark or text. No character in a query is special."""

import unicodedata
from collections.abc import Iterable

from autograder.gradebook.marking import Answer, MarkBook
from autograder.mark.messages import Finding, Json
from autograder.reports.pages import number
from autograder.roster.identity import Identity, squeezed, words

EXCERPT = 120  # Characters.


def find(book: MarkBook, sent: Finding) -> dict[str, list[Json]]:
    """The hits under each title. The likeliest comes first, as Enter opens that one."""
    questions = sorted(book.questions, key=lambda question: question != sent.question)
    answers = [answer for question in questions for answer in book.answers(question).values()]
    marked = [answer for answer in answers if answer.score is not None]
    query = _plain(sent.query).casefold()

    def hits(found: Iterable[Answer]) -> list[Json]:
        return [_hit(book, answer, around=query) for answer in found]

    if not query:
        # In the order of their first marks, so that each keeps its place when it is changed.
        others = {(answer.question, answer.digest): answer for answer in marked}
        saves = [m for m in reversed(book.history()) if m.marker == sent.marker and not m.is_second]
        own = [others.pop(key) for m in saves if (key := (m.question, m.answer)) in others]
        return {"Your marks": hits(reversed(own)), "Other people's marks": hits(others.values())}
    by_text = (a for a in answers if query in _plain(f"{a.text} {a.comment}").casefold())
    return {
        "With that mark": hits(a for a in marked if number(a.score) == query.replace(",", ".")),
        "By that student": _by_student(book, answers, query),
        "From that marker": hits(a for a in marked if a.mark and _is_in_name(query, a.mark.marker)),
        "With those words in the answer or comment": hits(by_text),
    }


def _by_student(book: MarkBook, answers: list[Answer], query: str) -> list[Json]:
    """Whole ids and whole words come first, so "Ann" finds Ann Lee before Anna Bell."""
    directory, found = book.directory(), []
    for answer in answers:
        for student in answer.students:
            who = directory.get(student, Identity())
            label = f"{who.name} ({student})" if who.name else student
            is_id = query in {student.casefold(), *(value.casefold() for _, value in who.keys)}
            if is_id or _is_in_name(query, f"{who.name} {student}"):
                rank = not is_id, not set(words(query)) <= set(words(label)), label
                found.append((rank, _hit(book, answer, student=label)))
    return [hit for _, hit in sorted(found, key=lambda pair: pair[0])]


def _hit(book: MarkBook, answer: Answer, around: str = "", student: str = "") -> Json:
    question = book.questions[answer.question]
    return {
        "question": question.id,
        "answer": answer.digest,
        "heading": question.heading,
        "mark": f"{number(answer.score) or '–'} / {number(question.points)}",
        "marker": answer.mark.marker if answer.mark else "not marked",
        "excerpt": excerpt(answer.text, around),
        "student": student,  # Marking is blind, so only a search for a student shows one.
    }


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
