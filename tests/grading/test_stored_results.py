"""A gradebook's stored results must open in every later release."""

import pytest

from autograder.course.errors import CourseError
from autograder.records.stored import from_stored

# As format 1 is written. Never edit this: add the next format beside it.
FORMAT_1 = """{"format": 1, "changed_answers": ["why_largest"], "flagged_late": true, "result": {
  "fingerprint": "1a2b3c4d-5e", "answers": {"why_largest": "More words."},
  "repairs": ["We used a.ipynb."], "attention": ["b.ipynb is cut short."],
  "verdicts": {"test_take_turn": {"score": 0.5, "passed": false, "state": "wrong",
    "mistake": "a kind", "hint": "Why?", "shown": "s", "detail": "d", "followed_through": true}}}}
"""


def test_format_1_opens_whole():
    fields = from_stored(FORMAT_1)
    result, verdict = fields["result"], fields["result"].verdicts["test_take_turn"]
    assert (fields["changed_answers"], fields["flagged_late"]) == (("why_largest",), True)
    assert result.answers == {"why_largest": "More words."}
    assert result.repairs + result.attention == ["We used a.ipynb.", "b.ipynb is cut short."]
    assert (verdict.score, verdict.hint, verdict.followed_through) == (0.5, "Why?", True)


def test_a_newer_format_is_refused():
    with pytest.raises(CourseError, match="Upgrade"):
        from_stored('{"format": 999}')
