"""What is found in a download, before any code runs."""

import zipfile
from datetime import datetime

import pytest

from autograder.commands.demo import ASSIGNMENT
from autograder.course.errors import CourseError
from autograder.submission import zips
from tests.support.lms_samples import MOODLE, save, zipped

FIRST = "01_basic_game.ipynb"


def test_canvas_names(intake):
    intake(
        {
            f"samplealpha_101_9_{FIRST}": "old",
            "samplealpha_101_10_01_basic_game-1.ipynb": "new",
            "samplealpha_101_11_helpers-2.py": "module",
            "samplealpha_101_12_part-1.ipynb": "one",
            "samplealpha_101_13_part-2.ipynb": "two",
            "samplealpha_LATE_102_14_2027_03_work.ipynb": "namesake",
            "LATE_anon_Ab3xZ_15_a.ipynb": "anonymous",
            "texter_104_text.html": "typed",
            "answers.pdf": "nobody's",
        }
    )
    assert intake.files == {
        "samplealpha_101": {
            FIRST: "new",
            "helpers.py": "module",
            "part-1.ipynb": "one",
            "part-2.ipynb": "two",
        },
        "samplealpha_102": {"2027_03_work.ipynb": "namesake"},
        "anonymous_Ab3xZ": {"a.ipynb": "anonymous"},
        "texter_104": {"text.html": "typed"},
    }
    late = {student for student, work in intake.work.items() if work.flagged_late}
    assert late == {"samplealpha_102", "anonymous_Ab3xZ"}
    assert "download.zip/answers.pdf wasn't graded" in intake.warnings


@pytest.mark.parametrize(
    ("name", "student"),
    [
        ("Alpha Sample_101_assignsubmission_file_/a.ipynb", "alpha-sample_101"),
        ("Alpha Sample_101_assignsubmission_file_a.ipynb", "alpha-sample_101"),
        ("Participant_101_assignsubmission_file/a.ipynb", "participant_101"),
        ("HW 3_alpha_attempt_2027-03-01-10-00-00_a.ipynb", "alpha"),
        ("HW_3_4_alpha_poging_2027-03-01-10-00-00_a.ipynb", "alpha"),
        ("101-77 - Alpha Sample - Mar 1, 2027 926 PM - a.ipynb", "alpha-sample_101"),
        ("101-77 - Alpha Sample - 1 March, 2027 2126/a.ipynb", "alpha-sample_101"),
        ("wrapper/inner/samplealpha_101_5_a.ipynb", "samplealpha_101"),
        ("alpha/a.ipynb", "alpha"),
        (f"submitted/alpha/{ASSIGNMENT}/a.ipynb", "alpha"),
    ],
)
def test_other_names_zipped_or_not(name, student, intake, tmp_path):
    unzipped = save(tmp_path / "folder" / name, "work")
    for source in ({name: "work", "__MACOSX/._a": ""}, tmp_path / "folder"):
        assert intake(source).files == {student: {"a.ipynb": "work"}}
        assert not intake.warnings
    assert unzipped.read_text() == "work"


def test_the_latest_attempt_counts_in_the_courses_zone(intake):
    intake.configure('c.Hangman.timezone = "America/New_York"')
    times = [
        "Mar 2, 2027 1205 AM",
        "Mar 2, 2027 1205 PM",
        "Mar 2, 2027 926 AM",
        "Feb 9, 2027 101 PM",
    ]
    intake({f"101-77 - Alpha Sample - {time}/a.ipynb": time for time in times})
    assert intake.files == {"alpha-sample_101": {"a.ipynb": "Mar 2, 2027 1205 PM"}}
    assert intake.work["alpha-sample_101"].timestamp == datetime(2027, 3, 2, 17, 5)


def test_a_later_comment_doesnt_replace_the_work(intake):
    start = "HW_alpha_attempt_2027-03-0"
    intake({f"{start}1-10-00-00_a.ipynb": "work", f"{start}5-10-00-00.txt": "Name: A (alpha)\n"})
    assert intake.files == {"alpha": {"a.ipynb": "work"}}
    assert intake.work["alpha"].timestamp == datetime(2027, 3, 1, 10)


def test_attempts_that_cant_be_put_in_order_need_attention(intake):
    intake({f"101-77 - Alpha Sample - {day} févr. 2027 926/a.ipynb": "" for day in (9, 10)})
    assert "dates can't be read" in intake.work["alpha-sample_101"].attention[0]
    assert "times can't be read" in intake.warnings


def test_one_unreadable_time_among_readable_ones_is_named(intake):
    times = "9 févr. 2027 926", "Mar 2, 2027 926 PM"
    intake({f"101-77 - Alpha Sample - {time}/a.ipynb": "" for time in times})
    assert intake.work["alpha-sample_101"].attention and "févr" in intake.warnings


def test_a_name_of_only_dots_is_not_used_for_a_file(intake):
    name = "samplealpha_101_5_.."
    assert intake({name: "work"}).files == {"samplealpha_101": {name: "work"}}


def test_moodles_times_outlast_the_roster(intake):
    download = {"Béta Exémple_102_assignsubmission_file/a.ipynb": ""}
    for roster in (MOODLE, None):
        assert intake(download, roster).work["beta@example.org"].timestamp == datetime(
            2027, 3, 2, 9, 26
        )


def test_nbgraders_folders_in_a_zip(intake):
    intake(
        {
            f"submitted/alpha/{ASSIGNMENT}/a.ipynb": "work",
            f"submitted/alpha/{ASSIGNMENT}/timestamp.txt": "2027-03-01 12:00 UTC",
            "submitted/beta/another/a.ipynb": "other work",
        }
    )
    assert {s: w.timestamp for s, w in intake.work.items()} == {"alpha": datetime(2027, 3, 1, 12)}


def test_file_times_are_kept(intake):
    entry = zipfile.ZipInfo("samplealpha_101_5_a.ipynb", (2027, 3, 1, 12, 0, 0))
    [path] = intake({entry: "work"}).work["samplealpha_101"].paths
    assert datetime.fromtimestamp(path.stat().st_mtime) == datetime(2027, 3, 1, 12)


def test_names_in_utf8_without_the_zips_flag(intake, tmp_path):
    packed = zipped({"bXXta_102_5_a.ipynb": ""}).replace(b"bXXta", "béta".encode())
    assert list(intake(save(tmp_path / "old.zip", packed)).work) == ["beta_102"]


def test_a_bad_entry_troubles_only_its_owner(intake, tmp_path, monkeypatch):
    monkeypatch.setattr(zips, "MAX_FILE_BYTES", 1000)
    packed = zipped(
        {
            "fine/a.ipynb": "work",
            "climbs/../../../escaped.txt": "",
            "../escaped.txt": "",
            "huge/a.ipynb": "x" * 1001,
            zipfile.ZipInfo("damaged/a.ipynb"): "SOUND",
            f"long/{'n' * 300}.ipynb": "",
        }
    )
    intake(save(tmp_path / "class.zip", packed.replace(b"SOUND", b"FAULT")))
    troubles = {student: " ".join(work.attention) for student, work in intake.work.items()}
    assert not troubles["fine"] and not troubles["long"]
    assert "leaves its folder" in troubles["climbs"] and "leaves its folder" in intake.warnings
    assert "is over" in troubles["huge"] and "damaged" in troubles["damaged"]
    assert not list(tmp_path.rglob("escaped.txt"))


def test_a_bad_entry_with_an_lmss_name_troubles_only_its_owner(intake, monkeypatch):
    monkeypatch.setattr(zips, "MAX_FILE_BYTES", 1000)
    intake({"fine_101_5_a.ipynb": "work", "huge_102_6_a.ipynb": "x" * 1001})
    assert not intake.work["fine_101"].attention and not intake.warnings
    assert "is over" in intake.work["huge_102"].attention[0]


def test_limits_on_the_whole_zip(intake, monkeypatch):
    monkeypatch.setattr(zips, "WHOLE_CLASS", zips.Limit(files=10, size=2**30))
    monkeypatch.setattr(zips, "ONE_STUDENT", zips.Limit(files=5, size=2**30))
    intake({"class/fine/a.ipynb": ""} | {f"class/many/{n}.txt": "" for n in range(20)})
    assert intake.work["many"].attention and not intake.work["fine"].attention
    with pytest.raises(CourseError, match="over 10 files"):
        intake({f"s{n}/a.ipynb": "" for n in range(20)})


def test_what_holds_no_work_is_refused(intake, tmp_path):
    (tmp_path / "empty").mkdir()
    for source, reason in [
        ({}, "no submissions"),
        (tmp_path / "empty", "no submissions"),
        (tmp_path / "absent", "no folder or file"),
        (save(tmp_path / "cut.zip", zipped({"a/b.ipynb": "work"})[:40]), "cut short"),
    ]:
        with pytest.raises(CourseError, match=reason):
            intake(source)


def test_with_no_download_an_absent_or_empty_submitted_folder_is_no_fault(intake):
    assert not intake(None).work and not intake.warnings
    (intake.root / "submitted").mkdir()
    assert not intake(None).work and not intake.warnings
