"""Rosters as people save them."""

from pathlib import Path

import pytest

from autograder.course.errors import CourseError
from autograder.lms.systems import parse_roster
from tests.support import lms_samples as samples

CLEAN = "id,name\n007,Alpha Sample\n042,Béta Exémple\n"


def read(content):
    content = content.encode() if isinstance(content, str) else content
    return parse_roster(content, Path("roster.csv"), "hw")


def students(content):
    return [(entry.name, entry.keys) for entry in read(content).entries]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("windows-1252"),
        CLEAN.replace("\n", "\r"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t").replace("id", " ID ").replace("name", "Full Name"),
        "Name,Programming 1\n\n" + CLEAN.replace("\n", "\n,\n") + "Total,2\n",
        'name,id\n"Sample, Alpha",="007"\n "Exémple, Béta" ,\'042',
        "id,first_name,last_name,email,lms_user_id\n007,Alpha,Sample,,\n042,Béta,Exémple,,\n",
        CLEAN + CLEAN,
    ],
)
def test_a_roster_as_saved_reads_as_a_clean_one(content):
    assert students(content) == [
        ("Alpha Sample", {("id", "007")}),
        ("Béta Exémple", {("id", "042")}),
    ]
    saved = content.encode() if isinstance(content, str) else content
    assert read(content).table.with_cells(0, {}) == saved


@pytest.mark.parametrize(
    ("text", "system", "key"),
    [
        (samples.CANVAS, "Canvas", ("lms", "101")),
        (samples.MOODLE, "Moodle", ("participant in hw", "101")),
        (samples.BLACKBOARD, "Blackboard", ("username", "alpha")),
        (samples.BRIGHTSPACE, "Brightspace", ("number", "00901")),
    ],
)
def test_each_systems_export(text, system, key):
    roster = read(text)
    assert [e.name for e in roster.entries] == ["Alpha Sample", "Béta Exémple", "Gamma Absent"]
    assert roster.system == system and key in roster.entries[0].keys and not roster.warnings


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ("", "is empty"),
        ("id,name\n", "lists no students"),
        ("007,Alpha Sample\n", "no header"),
        (samples.zipped({"xl/workbook.xml": ""}), "CSV UTF-8"),
        ("id,name\n1,Alpha Sample\n1,Beta Example\n", r"line 2\) and Beta Example \(line 3"),
        ("name\nTwin Sample\nTwin Sample\n", "an id of their own"),
        ("id,name\n1,Sample, Alpha\n", "Line 2 .* more cells"),
        ('id,name\n1,"Alpha Sample\n2,Beta Example\n', "Line 2 .* quote"),
        ("id,name\n1.23E+11,Alpha Sample\n", "rounded"),
        ("id\n" + "1\n" * 20_001, "over 20,000 rows"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_roster_that_cant_be_trusted_is_refused(content, reason):
    with pytest.raises(CourseError, match=reason):
        read(content)
