"""The student's feedback page."""

import re
from dataclasses import replace

import pytest

from autograder.course.markdown import render, render_line
from autograder.course.master import read_master
from autograder.course.settings import Settings
from autograder.model.attempts import Attempt
from autograder.model.facts import Adjustment, ClassFacts, Facts
from autograder.model.marks import Mark, answer_digest
from autograder.model.results import Result, Verdict
from autograder.model.standing import Scorer
from autograder.reports.feedback import feedback_page
from autograder.reports.wording import explanation
from tests.autograder.course.test_questions import SOURCE
from tests.autograder.mark.small_class import PICTURE, words_of

MASTER = read_master(SOURCE / "clever_hangman")
QUESTION = next(question for question in MASTER.questions if question.id == "why_largest")
GAIN, COST = (words_of(f"<body>{render_line(item.text)}") for item in QUESTION.items[1:3])
ANSWER = "It keeps **three** words."
NOTE = "charged twice"
FIRST, SECOND = (test.id for test in MASTER.tests_of("find_positions")[:2])
PASSED = {test.id: Verdict(test.points, passed=True) for test in MASTER.tests}


def page_for(verdicts=(), ticks=None, typed=None, extra_credit=None, answer=ANSWER, **options):
    """`ticks` or `typed` is the mark on QUESTION, and any extra credit is for the test FIRST."""
    answers = {task: f"def {task}(): ..." for task in MASTER.tasks}
    answers |= {"why_largest": answer, "never_caught": "Because."}
    own = ClassFacts(MASTER.name, attempts={"sam": (Attempt("sam", "work", "work"),)})
    own.graded["work"] = Result(verdicts=PASSED | dict(verdicts), answers=answers)
    adjustments = {FIRST: Adjustment(extra_credit=extra_credit)} if extra_credit else {}
    own.update("sam", reveal=options.pop("reveal", False), adjustments=adjustments)
    facts = Facts({MASTER.name: own}, names={"sam": ""})
    if ticks is not None or typed is not None:
        rubric = () if ticks is None else QUESTION.ticked(ticks)
        facts.history.add(Mark("1", QUESTION.id, answer_digest(answer), "Ann", typed, rubric))
    return feedback_page(Scorer(facts, MASTER, Settings()).standing("sam"), MASTER, **options)


def test_what_lost_marks_comes_first():
    late_task = MASTER.tests_of("play_clever")[0]
    text = words_of(page_for({late_task.id: Verdict()}, ticks=[0]))
    order = ["What lost marks", "Question 3.6 −3", "play_clever", "Full marks", "load_words"]
    assert sorted(order, key=text.index) == order
    assert "What lost marks" not in page_for()


def test_only_a_wrong_answer_is_red():
    calm = {FIRST: Verdict(state="not started"), SECOND: Verdict(state="waiting")}
    assert 'class="bad"' not in page_for(calm, ticks=[])
    assert page_for({FIRST: Verdict()}).count('class="bad"') == 1


def test_a_written_question_has_its_heading_prompt_answer_and_rubric():
    page = page_for(ticks=[1])
    assert render(QUESTION.prompt) in page and "<strong>three</strong>" in page
    assert f"{GAIN} 1 / 1" in words_of(page) and f"{COST} 0 / 1" in words_of(page)
    assert "why_largest" not in words_of(page)
    assert QUESTION.model_answer[-40:] not in page_for(ticks=[1], reveal=True)


@pytest.mark.parametrize(
    ("case", "shown"),
    [
        ({}, []),
        ({"answer": ""}, []),
        ({"ticks": [1], "still_open": True}, [GAIN]),
        ({"typed": 2, "still_open": True}, []),
        ({"typed": 2}, [GAIN, COST]),
        ({"answer": "", "reveal": True}, [GAIN, COST]),
    ],
    ids=str,
)
def test_the_rubric_gives_away_no_answer_that_can_still_be_handed_in(case, shown):
    page = words_of(page_for(**case))
    assert [item for item in (GAIN, COST) if item in page] == shown


def test_under_a_typed_mark_the_rubric_says_why_no_item_is_scored():
    text = words_of(page_for(typed=2))
    assert "one mark for the whole answer" in text and f"{GAIN} (1 point)" in text


def test_the_follow_through_note_shows_once_and_never_under_full_marks():
    spared = {id: replace(verdict, followed_through=True) for id, verdict in PASSED.items()}
    assert NOTE not in page_for(spared, ticks=[0])
    page = page_for(spared | {FIRST: Verdict()})
    assert page.count(NOTE) == 1 and page.index(NOTE) < page.index("Full marks")
    assert explanation(spared[FIRST], reveal=False) == ""


@pytest.mark.parametrize("state", ["wrong", "waiting", "not started", "too slow"])
@pytest.mark.parametrize("shown", ["", " ", "✗ heading\n  a call\n  its result"])
def test_every_failed_test_has_some_text(state, shown):
    failed = Verdict(state=state, shown=shown, detail="✗ heading\n  hidden input")
    page = page_for({FIRST: failed, SECOND: failed})
    said = re.findall(r'<div class="said">(.*?)</div>', page, re.S)
    assert len(said) == 2 and all(words_of(f"<body>{text}") for text in said)
    assert "hidden input" not in page


def test_extra_credit_is_named_and_hides_no_lost_mark():
    text = words_of(page_for({FIRST: Verdict()}, extra_credit=3))
    assert "includes 3 of extra credit" in text and "+ 3 extra credit" in text
    assert re.search(r"What lost marks Task 1.4: find_positions −\d", text)


@pytest.mark.whole_class
def test_the_page_stands_alone_and_its_line_numbers_match(small, page, serious_faults):
    assert PICTURE in small.feedback_page("painter").read_text(encoding="utf-8")
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    for student in ("hostile", "zoe"):
        page.goto(small.feedback_page(student).as_uri())
        assert page.locator("script, link, img").count() == 0
    assert len(asked) == 2
    assert "Look at line 4" in page.inner_text("#double")
    assert page.inner_text('#double [data-line="4"].look').strip() == "return 2 + n"
    page.get_by_text("Watch this call").click()
    assert "returns 7" in page.inner_text(".hangman-trace")
    for scheme, width in (("light", 1280), ("dark", 375)):
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size({"width": width, "height": 700})
        assert serious_faults(page) == []
        assert page.evaluate("document.documentElement.scrollWidth") <= width
