from autograder.export.gradescope.report import report
from autograder.model.results import Result
from tests.support.tiny_assignment import TinyAssignment, checks

MASTER = TinyAssignment("def one():\n    return 1", checks("one", "case(gives=1)")).master


def test_delayed_marks_still_show_what_needs_attention():
    alarm, mark = report(MASTER, Result.stopped(MASTER, "a reason"), "after_published")["tests"]
    assert "a reason" in alarm["output"] and "visibility" not in alarm
    assert (mark["score"], mark["visibility"]) == (0, "after_published")
