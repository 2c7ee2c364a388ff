"""The marking server, asked as its page asks."""

import json
import sqlite3

import pytest

from autograder.reports.second_opinions import second_marks
from tests.autograder.mark.small_class import ITEMS, MODEL, PICTURE, RUBRIC

pytestmark = pytest.mark.whole_class


def test_identical_answers_are_marked_once_and_reach_nbgrader(small, marker, published):
    ann = marker("Ann")
    twins = ann.find("shrinks")
    assert twins["notes"] == ["2 students gave this same answer. It is marked once."]
    assert ann.save(twins, ticks=[0, 2], comment="Say why.").status_code == 200
    assert small.marks() == {"twin-a": (2, "Say why."), "twin-b": (2, "Say why.")}
    view = ann.view()
    assert view["progress"] == {"marked": 1, "total": 5, "others": []}
    assert view["comments"] == ["Say why."]
    published()
    assert [small.grades()["twin-b"][column] for column in ("status", "why")] == ["graded", "2"]
    assert f"✓ {ITEMS[0]} 1 / 1 ○ {ITEMS[1]} 0 / 1 ✓ {ITEMS[2]}" in small.feedback("twin-b")


def test_an_answer_comes_with_its_pictures_and_without_a_name(marker):
    ann = marker("Ann")
    answer = ann.find("Drawn")
    assert answer["pictures"] == [f"data:image/png;base64,{PICTURE}"]
    assert "painter" not in json.dumps(ann.view(answer=answer["id"]))
    assert MODEL in ann.client.get("/").text


def test_no_two_markers_get_the_same_answer(marker):
    markers = [marker(f"Marker {n}") for n in range(6)]
    answers = [each.next() for each in markers]
    assert len({answer["id"] for answer in answers[:5]}) == 5 and answers[5] is None
    refused = markers[5].post("/view", answer=answers[0]["id"])
    assert (refused.status_code, refused.text) == (409, "Marker 0 has that answer open.")


def test_an_open_answer_can_be_taken_over_and_nobody_overwrites_another_unawares(small, marker):
    ann, bo = marker("Ann"), marker("Bo")
    his = bo.find("counter")
    assert "Bo has one open" in ann.post("/overview").json()
    hers = ann.next(answer=his["id"], take_over=True)
    assert hers["notes"] == ["Bo has this answer open too. The first mark saved counts."]
    ann.save(hers, ticks=[0])
    refused = bo.save(his, ticks=[1, 2])
    assert refused.status_code == 409 and "Ann gave it 1" in refused.text
    assert small.marks() == {"max": (1, None)}
    assert bo.save(bo.next(answer=his["id"]), ticks=[1, 2]).status_code == 200
    assert "someone has changed that mark" in ann.undo().text
    assert small.marks() == {"max": (2, None)}


def test_formgrader_agrees_both_ways(small, marker, published):
    ann = marker("Ann")
    answer = ann.find("counter")
    small.in_formgrader("max", 3)
    assert "Someone in Formgrader gave it 3" in ann.save(answer, ticks=[0]).text
    ann.save(ann.next(answer=answer["id"]), ticks=[0])
    small.in_formgrader("max", 2.5, "Better than that.")
    marks = ann.next(answer=answer["id"])["marks"]
    assert marks == {"ticks": [], "score": 2.5, "comment": "Better than that."}
    published()
    assert ITEMS[0] in small.feedback("max") and f"✓ {ITEMS[0]}" not in small.feedback("max")
    small.in_formgrader("max", None)
    assert ann.view()["progress"]["marked"] == 0


def test_what_formgrader_gave_to_one_twin_alone_stays(small, marker):
    ann = marker("Ann")
    small.in_formgrader("twin-a", None, "See me.")
    answer = ann.find("shrinks")
    ann.save(answer, ticks=[0], comment="Why?")
    assert small.marks() == {"twin-a": (1, "See me.\nWhy?"), "twin-b": (1, "Why?")}
    small.in_formgrader("twin-b", 0)
    again = ann.next(answer=answer["id"])
    assert "a different mark for 1 of them" in again["notes"][-1]
    ann.save(again, ticks=[0, 1], comment=again["marks"]["comment"])
    assert small.marks() == {"twin-a": (2, "See me.\nWhy?"), "twin-b": (0, "Why?")}


def test_undo_goes_back_mark_by_mark_and_requests_may_come_twice(small, marker):
    ann = marker("Ann")
    answer = ann.find("counter")
    for _ in range(2):
        assert ann.save(answer, id="a1", ticks=[0], comment="Hm.").status_code == 200
    ann.save(ann.next(answer=answer["id"]), id="a2", score=3.5)
    assert small.marks() == {"max": (3.5, None)}
    for _ in range(2):
        assert ann.post("/undo", id="a2").status_code == 200
        assert small.marks() == {"max": (1, "Hm.")}
    assert ann.next(answer=answer["id"])["marks"]["ticks"] == [0]
    ann.undo()
    view = ann.view()
    assert (small.marks(), view["last_save"], view["comments"]) == ({}, None, [])
    assert view["progress"]["marked"] == 0


def test_resubmissions_and_late_twins_under_a_running_server(small, marker):
    ann, bo = marker("Ann"), marker("Bo")
    ann.save(ann.find("shrinks"), ticks=[0, 1], comment="Good.")
    ann.save(ann.find("Café"), ticks=[3])
    open_meanwhile = bo.find("counter")
    small.in_formgrader("twin-a", 1, name="test_double")
    small.hand_in("max", "A better reason.")
    small.hand_in("zoe", "Second thoughts.")
    small.hand_in("twin-a", "The list *shrinks*.", code="def double(n):\n    return n + n")
    small.hand_in("twin-c", "The list *shrinks*.")
    (small.root / "submitted/broken/essay").mkdir(parents=True)
    (small.root / "submitted/broken/essay/lab.ipynb").write_text('{"cells": [')
    small.grade()

    assert "different answer" in bo.save(open_meanwhile, ticks=[0]).text
    assert "max" not in small.marks() and bo.find("A better reason.")
    overview = ann.post("/overview").json().partition("What else needs a person")[2]
    for listed in ("Second thoughts.", "<b>twin-a</b>, <code>test_double", "<b>broken</b>"):
        assert listed in overview
    changed = ann.find("Second thoughts.")
    assert "The old answer got 1" in changed["notes"][0] and changed["marks"]["ticks"] == []
    assert small.marks()["twin-c"] == (2, "Good.")


def test_second_opinions_are_few_and_blind_and_reach_the_report(small, marker, published):
    ann, bo = marker("Ann"), marker("Bo")
    for _ in range(4):
        ann.save(ann.next(), ticks=[0, 1], comment="Ann's.")
    last = bo.next()
    assert not last["is_second"]
    assert ann.next() is None  # Nobody gives a second opinion on their own marks.
    bo.save(last, ticks=[0])
    before = small.marks()
    for ticks in ([0, 1], [0, 2], [0]):
        second = bo.next()
        assert second["is_second"] and second["marks"] == {
            "ticks": [],
            "score": None,
            "comment": "",
        }
        bo.save(second, ticks=ticks)
    assert bo.next() is None and small.marks() == before
    pairs = sorted(
        (pair.marks["Bo"], pair.items, pair.differs) for pair in second_marks(published())
    )
    assert pairs == [(1, [ITEMS[1]], True), (2, [], False), (2, ITEMS[1:3], True)]
    for page in (ann.post("/overview").json(), small.report_page().read_text(encoding="utf-8")):
        assert "differ on 2 of 3" in page and ITEMS[2] in page
        assert "Bo gave 0.33 points less than Ann" in page
    notes = ann.next(answer=second["id"])["notes"]
    assert notes[-2:] == ["Ann gave it 2.", "Second opinion: Bo gave it 1 (ticked 1)."]


def test_ticks_keep_their_meaning_when_the_rubric_is_edited_under_the_server(small, marker):
    ann, bo = marker("Ann"), marker("Bo")
    saved, being_changed, still_open = ann.find("counter"), ann.find("shrinks"), bo.find("Café")
    ann.save(saved, ticks=[0])
    ann.save(being_changed, ticks=[1])
    being_changed = ann.next(answer=being_changed["id"])
    edition, seen = ann.view()["edition"], [{"text": item, "points": 1} for item in ITEMS]
    small.write_master(f"Rubric:\n- {ITEMS[3]}\n- {ITEMS[2]}\n- {ITEMS[1]}\n- {ITEMS[0]} (2.5 pts)")
    assert bo.save(still_open, rubric=seen, ticks=[0]).status_code == 200
    assert ann.save(being_changed, rubric=seen, ticks=[0]).status_code == 200
    for answer in (saved, being_changed, still_open):
        assert ann.next(answer=answer["id"], take_over=True)["marks"]["ticks"] == [3]
    assert small.marks() == dict.fromkeys(["max", "zoe", "twin-a", "twin-b"], (2.5, None))
    assert ann.view()["edition"] != edition and "+2.5" in ann.client.get("/").text


def test_marking_goes_on_while_a_master_is_broken(small, marker):
    ann = marker("Ann")
    (small.root / "source/essay/lab.ipynb").write_text('{"cells": [')
    assert ann.save(ann.find("counter"), ticks=[0]).status_code == 200
    small.write_master(RUBRIC.replace("Names the loop", "Says which loop"))
    assert "reworded" in ann.find("counter")["notes"][0]


@pytest.mark.parametrize(
    "marks",
    [{"score": 4.5}, {"score": -1}, {"score": "NaN"}, {"ticks": [4]}, {"comment": "x" * 5001}],
    ids=str,
)
def test_a_bad_mark_is_refused(small, marker, marks):
    ann = marker("Ann")
    assert ann.save(ann.next(), **marks).status_code == 400
    assert small.marks() == {}


def test_a_mark_is_saved_whole_or_not_at_all(small, marker):
    ann = marker("Ann")
    answer = ann.next()
    with sqlite3.connect(small.root / "gradebook.db") as db:
        db.execute(
            "CREATE TRIGGER full BEFORE INSERT ON hangman_fact_1 "
            "BEGIN SELECT RAISE(FAIL, 'disk is full'); END"
        )
    refused = ann.save(answer, ticks=[0], comment="Lost?")
    assert (refused.status_code, small.marks()) == (503, {}) and "disk is full" in refused.text


def test_every_route_needs_the_token_and_refuses_other_sites(marker):
    client = marker("Ann").client
    routes = [("GET", "/"), ("GET", "/static/marking.js")]
    routes += [
        ("POST", f"/{name}") for name in ("view", "hold", "save", "undo", "overview", "find")
    ]
    for method, path in routes:
        assert client.request(method, path).status_code != 403
        for headers in (
            {"Origin": "http://127.0.0.1:8888"},
            {"Origin": "null"},
            {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "script"},
            {"Host": "rebound.example"},
        ):
            assert client.request(method, path, headers=headers).status_code == 403
    from_a_mail = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    assert client.get("/", headers=from_a_mail).status_code == 200
    assert client.post("/save", content=b" " * 200_000).status_code == 413
    for params in ({}, {"token": ""}, {"token": "sécret"}):
        client.params = params
        assert {client.request(*route).status_code for route in routes} == {403}
