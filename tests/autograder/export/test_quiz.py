"""Each answer in the key is checked by running the page's own code, with none of the kit's."""

import ast
import copy
import re
import sys
from dataclasses import dataclass

import pytest
from bs4 import BeautifulSoup

from autograder.commands.demo import ASSIGNMENT, STUDENTS, answers
from autograder.course.markers import HIDDEN_TESTS
from autograder.export.quiz import render
from autograder.export.quiz.papers import Exercise, Paper, Papers
from autograder.model.results import Result
from autograder.model.standing import Standing
from autograder.sandbox.remote import open_sandbox
from hangman_lab import lab
from tests.corpus.entries import FOLDER, read_entries
from tests.support.bench import solution_of
from tests.support.handouts import COURSE

TIMES = {None: 1, "first": 1, "second": 2, "third": 3, "fourth": 4, "fifth": 5}
MARKUP = "# </ol><script>alert(1)</script> & `<b>`"
ODD_STUDENTS = {
    "markup": [
        answers("change_knowledge", f"{MARKUP}\nnew = ['`*a*`']\nnew += [guess]\nreturn new")
    ],
    "long": [answers("change_knowledge", "new = list(knowledge)\n" * 40 + "return new")],
    "page-full": [
        answers("change_knowledge", f"new = [guess]  # {'wide ' * 25}\n" * 14 + "return new * 2")
    ],
    "crashes": [answers("change_knowledge", "return knowledge[99]")],
    "nothing": [
        answers(task, "raise NotImplementedError()") for task in COURSE.master(ASSIGNMENT).tasks
    ],
}


@dataclass
class Page:
    code: str
    questions: list  # Each one's text, and then its answer's.
    notes: str


def pages_in(html):
    pages = {}
    for section in BeautifulSoup(html, "html.parser").select("section"):
        questions = []
        for item in section.select(".questions > li"):
            answer = item.select_one(".answer")
            text = answer.extract().get_text().strip() if answer else None
            questions.append((item.get_text().strip(), text))
        code = "\n".join(line.get_text() for line in section.select(".code li"))
        notes = "".join(note.get_text() for note in section.select(".notes"))
        pages[section.h1.get_text()] = Page(code, questions, notes)
    return pages


def run_plainly(code, call):
    """The call's result, and for each run of a line of the called function, its variables after."""
    after, running = [], []

    def on_event(frame, event, _):
        if event in ("line", "return"):
            line = next(
                (s.lineno for s in statements if s.lineno <= frame.f_lineno <= s.end_lineno), 0
            )
            if running and (running[0] != line or not line or event == "return"):
                plain = {k: v for k, v in frame.f_locals.items() if not hasattr(v, "__next__")}
                after.append((running.pop(), copy.deepcopy(plain)))
            running[:] = [line]
        return on_event

    names = {}
    exec(code, names)
    statements = [
        node
        for node in ast.walk(ast.parse(code))
        if isinstance(node, ast.stmt) and not hasattr(node, "body")
    ]
    asked = names[call.partition("(")[0]].__code__
    sys.settrace(lambda frame, *_: on_event if frame.f_code is asked else None)
    try:
        return eval(call, names), after
    finally:
        sys.settrace(None)


def check_code_questions(page):
    """Return how many answers were checked."""
    if not page.code:
        return 0
    (call, returns), *partway = page.questions[:-1]
    result, after = run_plainly(page.code, re.fullmatch(r"What does (.*) return\?", call)[1])
    assert eval(returns) == result, page
    for question, holds in partway:
        pattern = r"what does (\w+) hold just after line (\d+) has run(?: for the (\w+) time)?\?"
        variable, line, time = re.search(pattern, question).groups()
        runs = [variables for number, variables in after if number == int(line)]
        assert eval(holds) == runs[(TIMES.get(time) or int(time[:-2])) - 1][variable], page
        assert time or len(runs) == 1
        arguments = eval(f"[{call[call.index('(') + 1 : call.rindex(')')]}]")
        assert eval(holds) not in [result, *arguments], page
    return 1 + len(partway)


def check_families(question, answer):
    guess, words = re.search(r"guesses (\w)\.", question)[1], question.split("\n")[-1].split(", ")
    families = {}
    for word in words:
        families.setdefault(" ".join(re.sub(f"[^{guess}]", "_", word)), []).append(word)
    kept = min(families, key=lambda key: (-len(families[key]), -key.count("_"), key))
    rows = [f"{key} {', '.join(families[key])}{' ← kept' * (key == kept)}" for key in families]
    assert len(words) == 6 and answer.split("\n") == rows


def check_fitting_words(question, answer):
    first, second, pattern = re.search(r"are (\w) and (\w), .* is (.*?)\. ", question).groups()
    spelling = pattern.replace(" ", "").replace("_", f"[^{first}{second}]")
    fitting = {
        word for word in question.split("\n")[-1].split(", ") if re.fullmatch(spelling, word)
    }
    assert fitting and fitting == set(re.search(r"fit: (.*?)\.", answer)[1].split(", "))


@pytest.fixture(scope="module")
def sample_class(new_course):
    course = new_course()
    course.said = {"worksheet": course.hangman("export", "quiz", ASSIGNMENT, "--out", "worksheet")}
    for student, changes in (STUDENTS | ODD_STUDENTS).items():
        course.hand_in(student, *changes)
    course.grade()
    for out in ("quiz", "again"):
        course.said[out] = course.hangman("export", "quiz", ASSIGNMENT, "--out", out)
    course.read = lambda name: (course.root / name).read_text("utf-8")
    return course


def test_every_answer_for_the_sample_class_is_right(sample_class):
    pages = pages_in(sample_class.read("quiz/key.html"))
    assert pages.keys() == (STUDENTS | ODD_STUDENTS).keys()
    for student, page in pages.items():
        assert check_code_questions(page) == (0 if student == "nothing" else 2), student
        check_families(*page.questions[-1])


def test_the_key_says_why_another_function_or_none_is_asked_about(sample_class):
    pages = pages_in(sample_class.read("quiz/key.html"))
    assert pages["all-right"].notes == "" and "def change_knowledge" in pages["all-right"].code
    assert "Their code is wrong here" in pages["first-copy-only"].notes
    assert "change_knowledge never ends" in pages["endless-loop"].notes
    assert "change_knowledge is too long" in pages["long"].notes
    assert "change_knowledge stops with IndexError" in pages["crashes"].notes
    assert "No code of theirs" in pages["nothing"].notes and "nothing" in sample_class.said["quiz"]
    assert "def change_knowledge" in pages["page-full"].code


def test_the_quiz_is_fresh_and_repeatable_and_gives_nothing_away(sample_class):
    html = sample_class.read("quiz/quiz.html")
    assert html == sample_class.read("again/quiz.html")
    pages = pages_in(html)
    questions = [question for page in pages.values() for question in page.questions]
    assert {answer for _, answer in questions} == {None} and "Their code" not in html
    inputs = [text for text, _ in questions if "In that call" not in text]
    assert len(set(inputs)) == len(inputs)
    tests = "".join(test.source for test in COURSE.master(ASSIGNMENT).tests)
    hidden = re.findall(r'"([a-z]{4,5})"', "".join(m[0] for m in HIDDEN_TESTS.finditer(tests)))
    asked = re.findall(r'(?:"|, |\n)([a-z]{4,5})(?="|,|$)', "\n".join(inputs), re.M)
    assert len(asked) > 80 and not set(asked) & set(hidden)
    assert [student for student in pages if MARKUP in pages[student].code] == ["markup"]
    assert "<script>" not in html and "positions.append" not in pages["first-copy-only"].code


def test_before_anyone_is_graded_it_is_a_worksheet_with_no_code(course):
    assert "a worksheet" in course.hangman("export", "quiz", ASSIGNMENT, "--out", "worksheet")
    (page,) = pages_in((course.root / "worksheet/key.html").read_text("utf-8")).values()
    assert not page.code and "def " not in (course.root / "worksheet/quiz.html").read_text("utf-8")
    master = COURSE.master(ASSIGNMENT)
    solutions = "\n".join(solution_of(task, master) for task in master.tasks)
    for question, answer in page.questions[2:]:
        call = re.fullmatch(r"What should (.*) return\?", question)[1]
        assert eval(answer) == run_plainly(solutions, call)[0]
    for question in page.questions[:2]:
        check_families(*question)


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_each_student_has_exactly_one_printed_page(sample_class, page, paper):
    for name in ("quiz/quiz.html", "quiz/key.html", "worksheet/quiz.html", "worksheet/key.html"):
        page.goto((sample_class.root / name).as_uri())
        page.emulate_media(media="print")
        cut = "e => e.filter(s => s.scrollHeight > s.clientHeight).map(s => s.innerText)"
        assert page.eval_on_selector_all("section", cut) == []
        printed = len(re.findall(rb"/Type /Page\b", page.pdf(format=paper)))
        assert printed == page.locator("section").count()


def test_a_family_key_is_never_broken_across_lines(page):
    call = "f({" + '"_ o o _": ["noon"], ' * 12 + "})"
    exercises = [Exercise(f"{'word ' * n}`_ o o _` and `{call}`", f"    {call}") for n in range(20)]
    page.set_content(render("Quiz", [Paper(exercises=exercises)], is_key=True))
    lines_of_each_key = """() => {
        const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), lines = [];
        while (texts.nextNode()) {
            for (const { index } of texts.currentNode.data.matchAll(/_ o o _/g)) {
                const key = new Range();
                key.setStart(texts.currentNode, index);
                key.setEnd(texts.currentNode, index + 7);
                lines.push(new Set([...key.getClientRects()].map((box) => box.top)).size);
            }
        }
        return lines;
    }"""
    assert page.evaluate(lines_of_each_key) == [1] * 20 * 25


@pytest.mark.corpus
@pytest.mark.parametrize("assignment", COURSE.assignments())
def test_every_answer_for_the_corpus_of_right_styles_is_right(assignment):
    master, support = COURSE.master(assignment), COURSE.support_files(assignment)
    entries = [e for path in FOLDER.glob(f"{assignment}/correct*.txt") for e in read_entries(path)]
    solutions = {task: solution_of(task, master) for task in master.tasks}
    papers = []
    with open_sandbox(support, []) as remote:
        setter = Papers(master, master, next(lab.modules("staff.quiz")), support)
        tasks = setter.tasks
        for number, entry in enumerate(entries):
            setter.tasks = sorted(tasks, key=lambda task: task != entry.task)
            result = Result(answers=solutions | {entry.task: entry.answer(master)})
            papers.append(setter.quiz(Standing(f"s{number}", result=result), remote))
    for page in pages_in(render(assignment, papers, is_key=True)).values():
        assert check_code_questions(page) == 2 and "wrong here" not in page.notes, page
        (check_families if assignment == ASSIGNMENT else check_fitting_words)(*page.questions[-1])
