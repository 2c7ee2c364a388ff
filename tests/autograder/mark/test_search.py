"""Finding an answer by its student, marker, mark or text."""

import pytest

from autograder.mark.search import excerpt

pytestmark = pytest.mark.whole_class
STUDENT, MARKER, MARK = "By that student", "From that marker", "With that mark"
TEXT = "With those words in the answer or comment"
CAFE, COUNTER, SHRINKS = "Café: it just stops.", "Because of the counter.", "The list shrinks."


def excerpts(found):
    return {title: [hit["excerpt"] for hit in hits] for title, hits in found.items()}


def test_each_kind_of_query_finds_its_answers(marker):
    ann, bo = marker("Ann"), marker("Bo")
    ann.save(ann.find("shrinks"), ticks=[0, 1], comment="Say 100% why.")
    bo.save(bo.find("counter"), score=2.5)
    expected = {
        "lee, zoe": {STUDENT: [CAFE]},
        "ZL7@school.example": {STUDENT: [CAFE]},
        "twin-a": {STUDENT: [SHRINKS, "It was fun."]},
        "ann": {STUDENT: [CAFE, COUNTER], MARKER: [SHRINKS]},  # Ann Lee before Anna Bell.
        "Bo": {MARKER: [COUNTER]},
        "2": {MARK: [SHRINKS]},
        "2,5": {MARK: [COUNTER]},
        "LIST  shrinks": {TEXT: [SHRINKS]},
        "cafe\N{COMBINING ACUTE ACCENT}": {TEXT: [CAFE]},
        "%": {TEXT: [SHRINKS]},
        "*": {},
        "' OR 1=1 --": {},
        "(?P<": {},
        "_ a a _": {},
        "blank": {},
    }
    assert {query: excerpts(ann.search(query)) for query in expected} == expected
    assert ann.post("/find", query="x" * 201).status_code == 400


def test_only_a_search_for_a_student_names_one(marker):
    ann = marker("Ann")
    assert ann.search("zoe")[STUDENT][0]["student"] == "Zoë Ann Lee (zoe)"
    assert "zoe" not in ann.post("/find", query="stops").text.lower()


def test_marked_answers_keep_their_order_when_a_mark_changes(marker):
    ann, bo = marker("Ann"), marker("Bo")
    for text in ("counter", "Café"):
        ann.save(ann.find(text), ticks=[0])
    bo.save(bo.find("shrinks"), ticks=[0])
    listed = {"Your marks": [CAFE, COUNTER], "Other people's marks": [SHRINKS]}
    found = ann.search("")
    assert excerpts(found) == listed
    ann.save(ann.next(answer=found["Your marks"][1]["answer"]), ticks=[0, 1, 2])
    found = ann.search("")
    assert excerpts(found) == listed
    assert [hit["mark"] for hit in found["Your marks"]] == ["1 / 4", "3 / 4"]


def test_an_excerpt_shows_what_was_found():
    shown = excerpt("far " * 100 + "the `Needle`\nis here " + "more " * 100, "needle is")
    assert "the Needle is here" in shown and shown[0] == shown[-1] == "…"
