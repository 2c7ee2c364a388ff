"""For each LMS: from its download, through the real commands, to its own CSV filled in."""

import pytest

from tests.support import lms_samples as samples
from tests.support.classroom import rewrite
from tests.support.lms_samples import WRONG, column_of, notebooks, save, zipped
from tests.support.small_course import NAME

# Alpha hands in a zip on time. Béta hands in loose notebooks, a day late, after a wrong attempt.


def canvas(right, wrong):
    files = {"samplealpha_101_500_work.zip": zipped(right)}
    for upload, name in enumerate(right):
        files[f"exémplebéta_LATE_102_{600 + upload}_{name}"] = wrong[name]
        files[f"exémplebéta_LATE_102_{1000 + upload}_{name.replace('.', '-1.')}"] = right[name]
    return files


def moodle(right, wrong):
    files = {"Alpha Sample_101_assignsubmission_file/work.zip": zipped(right)}
    return files | {f"Béta Exémple_102_assignsubmission_file/{n}": c for n, c in right.items()}


def blackboard(right, wrong):
    files = {}
    for name, user, time, work in [
        ("Alpha Sample", "alpha", "2027-03-01-23-30-00", {"work.zip": zipped(right)}),
        ("Béta Exémple", "beta_2", "2027-03-02-09-26-00", right),
        ("Béta Exémple", "beta_2", "2027-02-28-10-00-00", wrong),
    ]:
        start = f"HW_3_{user}_attempt_{time}"
        files[f"{start}.txt"] = f"Name: {name} ({user})\nAssignment: HW_3\n"
        files |= {f"{start}_{file}": content for file, content in work.items()}
    return files


def brightspace(right, wrong):
    files = {"101-77 - Alpha Sample - Mar 1, 2027 1130 PM/work.zip": zipped(right)}
    for time, work in [("Mar 2, 2027 926 AM", right), ("Feb 28, 2027 1000 AM", wrong)]:
        files |= {f"102-77 - Béta Exémple - {time}/{name}": c for name, c in work.items()}
    return files | {"index.html": "<html></html>"}


CASES = {
    "canvas": (canvas, samples.CANVAS, "utf-8", {"A,9.00,,": "A,9.00,50,", "0,,85": "0,45,85"}),
    "moodle": (
        moodle,
        samples.MOODLE,
        "utf-8-sig",
        {'grading",,': 'grading",50,', 'late",,': 'late",45,'},
    ),
    "blackboard": (
        blackboard,
        samples.BLACKBOARD,
        "utf-16",
        {'"9.00"\t"Needs Grading"': '"9.00"\t"50"', '"Needs Grading"': '"45"'},
    ),
    "brightspace": (brightspace, samples.BRIGHTSPACE, "utf-8", {",9,,": ",9,50,", "5,,": "5,45,"}),
}


@pytest.mark.parametrize("lms", CASES)
def test_a_download_becomes_a_filled_csv(lms, small_course, tmp_path):
    course = small_course
    download, text, encoding, changes = CASES[lms]
    course.configure(f'c.Hangman.due = {{"{NAME}": "2027-03-01 23:59"}}')
    course.configure("c.Hangman.late_percent_per_day = 10")
    course.configure('c.Hangman.timezone = "America/New_York"')
    source = save(tmp_path / "class.zip", download(notebooks(course), notebooks(course, WRONG)))
    text = text.replace("\n", "\r\n")
    roster, out = save(tmp_path / "lms.csv", text.encode(encoding)), tmp_path / "filled.csv"

    assert "Warning" not in course.grade(source, "--roster", roster)
    alpha, beta, gamma = grades = course.grades()
    assert [student[:4] for student in grades] == ["alph", "beta", "gamm"]
    assert [row["status"] for row in grades.values()] == ["needs_manual"] * 2 + ["missing"]

    samples.mark_by_hand(course, alpha, beta)
    said = course.hangman("export", "grades", NAME, "--out", out)
    assert f"Gamma Absent ({gamma})" in said and "to the column's 50" in said
    assert roster.read_bytes() == text.encode(encoding)
    for before, after in changes.items():
        text = text.replace(before, after)
    assert out.read_bytes() == text.encode(encoding)


def test_marks_find_their_rows_though_no_roster_was_given(small_course, tmp_path):
    course = small_course
    right = notebooks(course)
    download = brightspace(right, right) | {"notes.txt": ""}
    download[min(download)] = zipped(notebooks(course, rewrite("why", "Alpha's own words.")))
    course.grade(save(tmp_path / "class.zip", download))
    assert list(course.grades()) == ["alpha-sample_101", "beta-exemple_102"]
    samples.mark_by_hand(course, "beta-exemple_102")
    roster, out = save(tmp_path / "lms.csv", samples.BRIGHTSPACE), tmp_path / "filled.csv"
    said = course.hangman("export", "grades", NAME, "--template", roster, "--out", out)
    assert column_of(out.read_text(encoding="utf-8"), "Sums") == ["", "50", ""]
    assert "(needs_manual):\n  Alpha Sample" in said


def test_nobody_is_charged_for_time_that_moodle_gave_them(small_course, tmp_path):
    small_course.configure(f'c.Hangman.due = {{"{NAME}": "2027-03-01 23:59"}}')
    small_course.configure("c.Hangman.late_percent_per_day = 10")
    extension = " - Extension granted until: Wednesday, 3 March 2027, 1:00 PM"
    students = [("Ann", "", 1), ("Bo", "", 4), ("Cy", extension, 1), ("Di", extension, 4)]
    lines = ["Identifier,Full name,Status,Due date,Grade,Last modified (submission)"]
    download = {}
    for number, (name, status, day) in enumerate(students, 1):
        due = f"{day} March 2027, 11:59 PM"
        lines.append(
            f'Participant {number},{name},"Submitted{status}","{due}",,"4 March 2027, 9:00 AM"'
        )
        download[f"{name}_{number}_assignsubmission_file/w.zip"] = zipped(notebooks(small_course))
    worksheet = save(tmp_path / "worksheet.csv", "\n".join(lines))
    for arguments in (save(tmp_path / "class.zip", download), "--roster", worksheet), ():
        small_course.grade(*arguments)
        assert [row["days_late"] for row in small_course.grades().values()] == ["3", "0", "1", "1"]
