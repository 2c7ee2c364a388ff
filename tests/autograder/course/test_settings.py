"""nbgrader_config.py: what is misspelt, partial or ambiguous gets a message, and never a guess."""

from datetime import datetime
from pathlib import Path

import pytest

from autograder.course.errors import CourseError
from autograder.course.folder import open_course
from autograder.gradebook.connection import open_gradebook

SOURCE = Path(__file__).parents[3] / "source"


def configured(folder, *lines):
    folder.mkdir(exist_ok=True)
    (folder / "source").symlink_to(SOURCE)
    (folder / "nbgrader_config.py").write_text("\n".join(["import datetime", *lines]))
    return open_course(folder)


def due(value):
    return f"c.Hangman.due = {{'clever_hangman': {value}}}"


def checkpoint(name="week_1", of="clever_hangman", through="01_basic_game"):
    return f"c.Hangman.checkpoints = {{'{name}': {{'of': '{of}', 'through': '{through}'}}}}"


PARIS = "c.Hangman.timezone = 'Europe/Paris'\n"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (due("2027-3-1"), "in quotes"),
        (due("'2023'"), "year, month and day"),
        (due("'2027-03-01'"), "time of day"),
        (due("datetime.date(2027, 3, 1)"), "time of day"),
        (due("'March 2027'"), "lacks the day"),
        (due("'1/2/2027 23:59'"), "Dates look like"),
        (due("'2027-03-01 23:59 CST'"), "offset"),
        (PARIS + due("'2027-10-31 02:30'"), "clocks change"),
        (PARIS + due("'2027-03-28 02:30'"), "clocks change"),
        ("c.Hangman.extensions = {'clever_hangman': {'ann': 2}}", "in quotes"),
        ("c.Hangman.due = {'clever': '2027-01-02 10:00'}", "no assignment called 'clever'"),
        ("c.Hangman.due = '2027-01-02 10:00'", "dictionary"),
        ("c.Hangman.due = {", "SyntaxError"),
        ("c.Hangman.dew = {}", "c.Hangman.dew"),
        ("c.hangman.due = {}", "should be c.Hangman"),
        ("c.Hangmen.due = {}", "should be c.Hangman"),
        ("c.HangMan.due = {}", "should be c.Hangman"),
        ("c.due = {}", "should be c.Hangman.due"),
        ("c.CourseDirectory.due = {}", "should be c.Hangman.due"),
        ("c.CourseDirectory.db_uri = 'x'", "should be c.CourseDirectory.db_url"),
        ("c.CourseDirectory.root = 3", "text in quotes"),
        ("c.Hangman.timezone = 'Paris'", "timezone"),
        ("c.Hangman.timezone = 'Europe'", "timezone"),
        ("c.Hangman.late_percent_per_day = True", "number"),
        ("c.Hangman.late_percent_per_day = '10%'", "number"),
        ("c.Hangman.attempts = 'last'", "'latest' or 'best'"),
        ("c.Hangman.settled = {'clever_hangman': 'ann'}", "list"),
        ("c.Hangman.free = {'clever': ['test_take_turn']}", "no assignment called 'clever'"),
        ("c.Hangman.data = {'clever_hangmen': []}", "should be 'clever_hangman'"),
        (checkpoint(of="clever"), "isn't an assignment"),
        (checkpoint(through="02"), "has: 01_basic_game"),
        (checkpoint(name="Clever_Hangman"), "no assignment or checkpoint has"),
        (checkpoint(name="../up"), "letters, digits"),
        (checkpoint().replace("through", "thru"), "thru"),
        ("c.CourseDirectory.db_url = 'gradebook.db'", "db_url must be"),
        ("c.CourseDirectory.db_url = 'sqlight:///gradebook.db'", "db_url must be"),
        ("c.CourseDirectory.db_url = 'sqlite://gradebook.db'", "db_url must be"),
    ],
)
def test_a_doubtful_setting_is_refused_with_its_cause(tmp_path, line, cause):
    with pytest.raises(CourseError) as refusal, open_gradebook(configured(tmp_path, line)):
        pass
    assert str(refusal.value).startswith("Fix nbgrader_config.py") and cause in str(refusal.value)


@pytest.mark.parametrize(
    "value",
    [
        "'2027-03-01 23:59'",
        "'2027-03-01T23:59:00'",
        "'2027-03-01T22:59:00Z'",
        "'2027-03-01_23:59'",
        "'2027-03-02 06:59+08:00'",
        "'2027-03-02 06:59 UTC+08:00'",
        "datetime.datetime(2027, 3, 1, 23, 59)",
    ],
)
def test_each_way_to_write_a_whole_date_gives_the_same_time(tmp_path, value):
    settings = configured(tmp_path, PARIS + due(value)).settings
    assert settings.in_utc(settings.due["clever_hangman"]) == datetime(2027, 3, 1, 22, 59)


def test_nbgraders_own_settings_and_a_removed_assignments_data_are_left_alone(tmp_path):
    course = configured(
        tmp_path,
        "c.Exchange.root = '/srv/exchange'",
        "c.CourseDirectory.ignore.append('*.log')",
        "c.CourseDirectory.student_id_exclude = 'test'",
        "c.CourseDirectory.feedback_directory = 'returned'",
        "c.Hangman.data = {'removed': ['words.txt']}",
        "c.Hangman.late_percent_per_day = '5'",
        "c.Hangman.settled = {'clever_hangman': [1024]}",
    )
    assert course.folder("feedback").name == "returned"
    assert course.settings.settled == {"clever_hangman": ["1024"]}


@pytest.mark.parametrize("name", ["Fall 2027?", "100%25 #1 [é]"])
def test_the_gradebook_stays_in_a_folder_with_an_odd_name(tmp_path, name):
    with open_gradebook(configured(tmp_path / name)) as gradebook:
        assert gradebook.exists()
    assert [path.name for path in tmp_path.iterdir()] == [name]
    assert (tmp_path / name / "gradebook.db").stat().st_size
