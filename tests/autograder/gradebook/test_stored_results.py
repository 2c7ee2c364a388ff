"""A gradebook's stored results must open in every later release."""

from datetime import datetime

import pytest

from autograder.course.errors import CourseError
from autograder.gradebook.kept_work import pack, unpack
from autograder.gradebook.stored import from_stored, to_stored
from autograder.model.record import Record
from autograder.submission.contents import Contents, File

# As format 1 is written. Never edit this: add the next format beside it.
FORMAT_1 = """{"format": 1, "changed_answers": ["why_largest"], "flagged_late": true, "result": {
  "fingerprint": "1a2b3c4d-5e", "answers": {"why_largest": "More words."},
  "repairs": ["We used a.ipynb."], "attention": ["b.ipynb is cut short."],
  "verdicts": {"test_take_turn": {"score": 0.5, "passed": false, "state": "wrong",
    "mistake": "a kind", "hint": "Why?", "shown": "s", "detail": "d", "followed_through": true}}}}
"""


FORMAT_2 = """{"format": 2, "changed_answers": [], "flagged_late": false, "counted": 1,
  "reveal": true, "shared_marks": {"why_largest": 3.0}, "shared_comments": {"why_largest": "Good."},
  "result": {"fingerprint": "1a-2b", "verdicts": {}, "answers": {"why_largest": "New."}},
  "attempts": [
    {"work": "", "result": {"verdicts": {}, "answers": {"why_largest": "Old."}}, "fault": "",
     "saved_at": 0, "timestamp": null, "flagged_late": false, "upload": 0, "origin": null,
     "group": null, "notes": [], "attention": [], "secret": "", "notebooks": []},
    {"work": "c0ffee", "result": null, "fault": "", "saved_at": 1.5,
     "timestamp": "2027-03-01T12:00:00", "flagged_late": false, "upload": 520,
     "origin": {"format": 1, "system": "Canvas", "user": "102", "attachment": 520, "file": "w.zip"},
     "group": {"name": "Team 1", "members": ["ann", "bo"], "author": "ann"},
     "notes": ["A note."], "attention": [], "secret": "s3", "notebooks": ["01_basic_game"]}]}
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


def test_format_2_opens_whole_and_is_written_as_it_is_read():
    record = Record("ann", **from_stored(FORMAT_2))
    assert [each.result.answers["why_largest"] for each in record.attempts] == ["Old.", "New."]
    assert (record.group, record.origin.attachment, record.reveal) == ("Team 1", 520, True)
    assert record.attempt.timestamp == datetime(2027, 3, 1, 12)
    assert Record("ann", **from_stored(to_stored(record))) == record


@pytest.mark.parametrize("content", [FORMAT_2[:200], "", "[]", "null", '{"format": 2}', None])
def test_a_damaged_row_keeps_its_time_and_has_no_result_to_reuse(content):
    (attempt,) = from_stored(content, datetime(2027, 3, 1))["attempts"]
    assert (attempt.result.fingerprint, attempt.timestamp) == ("", datetime(2027, 3, 1))


def test_kept_work_comes_back_as_it_was_handed_in(tmp_path):
    names = ["a.ipynb", "a.ipynb", "w.zip/é/x.py", "..", "y" * 70_000, "nul\0l"]
    contents = Contents([File(name, b"%d" % n, n / 2) for n, name in enumerate(names)], ["Big."])
    (tmp_path / "kept.zip").write_bytes(pack(contents))
    assert unpack(tmp_path / "kept.zip") == contents
    (tmp_path / "kept.zip").write_bytes(pack(contents)[:100])
    assert unpack(tmp_path / "kept.zip") is unpack(tmp_path / "absent.zip") is None
