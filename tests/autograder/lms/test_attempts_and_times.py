"""Which attempts a download holds, when they came, and the LMS's ids for them."""

from datetime import datetime

import pytest

from autograder.commands.demo import ASSIGNMENT
from autograder.model.attempts import Origin
from tests.support.intake import files_of
from tests.support.lms_samples import CANVAS, HAND_IN, MOODLE, save, zipped

UUID = "3f2b8c1e-5a47-4d09-9b6e-0c7d1e2f3a4b"
BETA = "beta@example.org"


def beta_in_moodle(content):
    return {"Béta Exémple_102_assignsubmission_file/a.ipynb": content}


def test_canvas_attempts_are_ordered_by_their_file_ids(intake):
    intake(
        {
            "samplealpha_101_99_tools.py": "first",
            "samplealpha_101_100_a.ipynb": "notebook",
            f"samplealpha_LATE_101_1000_tools-{UUID}.py": "second",
            "LATE_anon_Ab3xZ_15_a.pdf": "",
            "LATE_anon_Ab3xZ_14_a.ipynb": "",
        }
    )
    first, second = intake.attempts("samplealpha_101")
    assert files_of(first) == {"tools.py": "first", "a.ipynb": "notebook"}
    assert files_of(second) == {"tools.py": "second", "a.ipynb": "notebook"}
    assert [(a.upload, a.flagged_late) for a in (first, second)] == [(100, False), (1000, True)]
    assert second.origin == Origin("Canvas", "101", 1000, f"tools-{UUID}.py")
    assert intake.work["anonymous_Ab3xZ"].origin == Origin("Canvas", "anon_Ab3xZ", 14, "a.ipynb")


def test_blackboard_keeps_every_attempt_and_files_named_only_in_a_receipt(intake):
    start = "HW_alpha_attempt_2027-03-0"
    receipt = (
        "Name: Alpha Sample (alpha)\r\n\r\nComments:\r\n\tOwn: mine\r\n\tStored: theirs.txt\r\n\r\n"
        "Files:\r\n\tOriginal filename: ../très long.ipynb\r\n\tFilename: HW_x7Kq.ipynb\r\n"
    )
    download = {f"{start}1-10-00-00_a.ipynb": "old", f"{start}2-10-00-00.txt": receipt}
    intake(download | {"HW_x7Kq.ipynb": "new", "theirs.txt": ""})
    assert [(a.timestamp.day, files_of(a)) for a in intake.attempts("alpha")] == [
        (1, {"a.ipynb": "old"}),
        (2, {"très long.ipynb": "new"}),
    ]
    assert intake.download.warnings == [
        "download.zip/theirs.txt wasn't graded: its name doesn't say whose it is."
    ]


def test_a_file_that_two_receipts_name_is_in_both_attempts(intake):
    receipt = "Name: A B (alpha)\n\nFiles:\n\tOriginal filename: a.ipynb\n\tFilename: x7Kq.ipynb\n"
    receipts = {f"HW_alpha_attempt_2027-03-0{day}-10-00-00.txt": receipt for day in (1, 2)}
    intake(receipts | {"x7Kq.ipynb": "work"})
    assert [files_of(each) for each in intake.attempts("alpha")] == [{"a.ipynb": "work"}] * 2


@pytest.mark.parametrize("again", [None, MOODLE], ids=["remembered", "given again"])
def test_a_stale_worksheet_is_named(intake, again):
    assert not intake(beta_in_moodle("first"), MOODLE).warnings
    assert not intake(beta_in_moodle("first"), again).warnings
    intake(beta_in_moodle("second"), again)
    assert "roster.csv looks stale" in intake.warnings and "Béta Exémple" in intake.warnings

    fresh = MOODLE.replace("Tuesday, 2 March", "Friday, 5 March")
    assert intake(beta_in_moodle("second"), fresh).work[BETA].timestamp.day == 5
    assert not intake.warnings
    for worksheet in None, fresh:  # Older work keeps its own time.
        assert intake(beta_in_moodle("first"), worksheet).work[BETA].timestamp.day == 2


def test_work_that_the_worksheet_doesnt_know_of_and_a_draft_are_named(intake):
    download = beta_in_moodle("") | {"Gamma Absent_103_assignsubmission_file/a.ipynb": ""}
    intake(download, MOODLE.replace("Submitted for grading - 9", "Draft (not submitted) - 9"))
    stale, draft = intake.download.warnings
    assert "stale" in stale and "Gamma" in stale and "Béta" not in stale
    assert "only a draft in Moodle: Béta" in draft


def test_a_worksheets_partial_time_is_not_filled_in(intake):
    intake(beta_in_moodle(""), MOODLE.replace("Tuesday, 2 March 2027, 9:26 AM", "March 2027"))
    assert intake.work[BETA].timestamp is None and "'March 2027'" in intake.warnings


def test_timestamp_files(intake):
    for student, stamp in [
        ("east", "2027-03-02 03:00 UTC+08:00"),
        ("windows", "2027-03-01 19:00:00 UTC\r\n".encode("utf-16")),
        ("partial", "March 2027"),
    ]:
        save(intake.root / "submitted" / student / ASSIGNMENT / "timestamp.txt", stamp)
    save(intake.root / "submitted" / "capitals" / ASSIGNMENT / "Timestamp.TXT", "2027-03-01 19:00")
    times = {student: work.timestamp for student, work in intake(None).work.items()}
    evening = datetime(2027, 3, 1, 19)
    assert times == {"east": evening, "windows": evening, "capitals": evening, "partial": None}
    [warning] = intake.download.warnings
    assert warning.startswith("partial: timestamp.txt") and "lacks the day" in warning


def test_suffixes_in_capitals_and_plain_python_files_are_work(intake):
    script = "def find_positions(letter, secret):\n    return []\n"
    work = {"ada.ZIP": zipped({"a.ipynb": ""}), "bo.IPYNB": "", "cy.py": script}
    intake(work | {"tally.py": "print(1)", "di.rar": ""})
    assert list(intake.work) == ["ada", "bo", "cy"]
    assert intake.warnings.count("it isn't a zip, a notebook or a .py") == 2
    assert list(intake({"class/cy.py": script, "class/di.py": script}).work) == ["cy", "di"]
    assert list(intake({"cy/hangman.py": script, "cy/tools.py": ""}).work) == ["cy"]


def test_a_zip_beside_the_assignments_folder_is_warned_of(intake):
    save(intake.root / "submitted" / "ada" / "work.ZIP", zipped({}))
    assert f"ada wasn't graded. Move its work to STUDENT/{ASSIGNMENT}/" in intake(None).warnings


@pytest.mark.parametrize(
    ("names", "roster", "origins", "warns"),
    [
        (["team_1_102_520_work.zip", "lab_1_104_540_work.zip"], None, ["104 540", "102 520"], 0),
        (["team_2_102_520_work.zip"], None, ["102 520"], 1),
        (["team_2_LATE_102_520_work.zip"], None, ["102 520"], 0),
        (["team_2_102_text.html"], None, ["102 0"], 1),
        (["cs_2027_102_520_work.zip"], CANVAS, ["102 520"], 0),
        (["team_101_102_520_work.zip"], CANVAS, ["102 520"], 0),
        (["samplealpha_101_102_2027_work.zip"], CANVAS, ["101 102"], 0),
        (["samplealpha_101_520_2027_work.zip"], None, ["101 520"], 0),
        (["samplealpha_7_520_01_basic_game.ipynb"], None, ["7 520"], 0),
        (["samplealpha_7_520_2027_work.zip", f"samplealpha_7_519_{HAND_IN}"], None, ["7 520"], 0),
        (["samplealpha_7_520_2027_work.zip"], "canvas id,name\n7,Alpha Sample\n", ["7 520"], 0),
    ],
)
def test_numbers_in_a_groups_name_or_a_files(names, roster, origins, warns, intake):
    intake(dict.fromkeys(names, ""), roster)
    assert [f"{s.origin.user} {s.origin.attachment}" for s in intake.work.values()] == origins
    assert intake.warnings.count("was read as the work of user") == warns


def with_due_dates(alpha, beta):
    """Moodle adds this column when anyone has an override."""
    worksheet = MOODLE.replace("Status,", 'Status,"Due date",').replace('sion",,', 'sion",,,')
    return worksheet.replace('grading",', f'grading","{alpha}",').replace(
        'late",', f'late","{beta}",'
    )


@pytest.mark.parametrize("between", [" - ", "\n"])
def test_moodles_due_dates_and_extensions_are_each_students_own(intake, between):
    intake.configure('c.Hangman.timezone = "America/New_York"')
    worksheet = with_due_dates("Tuesday, 2 March 2027, 5:00 PM", "Monday, 1 March 2027, 11:59 PM")
    extension = f"{between}Extension granted until: Friday, 5 March 2027, 9:00 AM"
    worksheet = worksheet.replace(" - 9 hours late", extension)
    for given in worksheet, None:
        assert intake(beta_in_moodle(""), given).download.due == {
            "alpha@example.org": datetime(2027, 3, 2, 22),
            BETA: datetime(2027, 3, 5, 14),
        }
        assert not intake.warnings
    assert not intake(None, MOODLE).download.due


def test_a_due_date_that_cant_be_read_is_named_and_not_guessed(intake):
    intake(beta_in_moodle(""), with_due_dates("", "03/02/2027 17:00"))
    assert not intake.download.due and "'03/02/2027 17:00'" in intake.warnings


@pytest.mark.parametrize(
    ("name", "percent", "said"),
    [
        ("a_101_5_a.ipynb", 10, ["by Canvas's own due date"]),
        ("a_LATE_101_5_a.ipynb", 0, ["a minute or a month"]),
        ("a_LATE_101_5_a.ipynb", 10, ["a minute or a month", "takes its penalty again"]),
        ("A B_101_assignsubmission_file/a.ipynb", 0, ["has no times"]),
        ("HW_a_attempt_2027-03-01-10-00-00_a.ipynb", 10, ["doesn't show the extensions"]),
        ("HW_a_attempt_2027-03-01-10-00-00_a.ipynb", 0, []),
    ],
)
def test_it_says_what_a_download_cant_tell_about_lateness(name, percent, said, intake):
    intake.configure(f'c.Hangman.due = {{"{ASSIGNMENT}": "2027-03-01 23:59"}}')
    intake.configure(f"c.Hangman.late_percent_per_day = {percent}")
    notes = intake({name: ""}).download.notes
    assert all(words in note for words, note in zip(said, notes, strict=True))
