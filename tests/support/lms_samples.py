"""Downloads and files of grades, written from each format's description. All names are made up."""

import csv
import io
import json
import zipfile

from autograder.commands.demo import ASSIGNMENT, answers

HAND_IN = f"{ASSIGNMENT}-hand-in.zip"
WRONG = answers("quadruple", "return 0")

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz 1 (70),Sums (71),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,10.00,50.00,(read only)
"Sample, Alpha",101,00901,alpha,A,9.00,,90.00
"Exémple, Béta",102,00902,beta,A,8.50,,85.00
"Absent, Gamma",103,00903,gamma,B,,,
"Student, Test",199,,0a1b2c,A and B,,,
"""
CANVAS_GROUPS = """\
name,canvas_user_id,user_id,login_id,sections,group_name,canvas_group_id,group_id
"Sample, Alpha",101,00901,alpha,A,Pair 1,31,
"Exémple, Béta",102,00902,beta,A,Pair 1,31,
"Absent, Gamma",103,00903,gamma,B,,,
"""
MOODLE = """\
Identifier,"Full name","Email address",Status,Grade,"Maximum grade","Grade can be changed",\
"Last modified (submission)","Last modified (grade)","Feedback comments"
"Participant 101","Alpha Sample",alpha@example.org,"Submitted for grading",,50.00,Yes,\
"Monday, 1 March 2027, 11:30 PM",-,
"Participant 102","Béta Exémple",beta@example.org,"Submitted for grading - 9 hours late",,50.00,\
Yes,"Tuesday, 2 March 2027, 9:26 AM",-,"Two lines,
with ""quotes""."
"Participant 103","Gamma Absent",gamma@example.org,"No submission",,50.00,Yes,-,-,
"""
BLACKBOARD = """\
"Last Name"\t"First Name"\t"Username"\t"Student ID"\t"Total [Total Pts: up to 60 Score] |69"\t\
"Sums [Total Pts: 50 Score] |71"
"Sample"\t"Alpha"\t"alpha"\t"00901"\t"9.00"\t"Needs Grading"
"Exémple"\t"Béta"\t"beta_2"\t"00902"\t"8.50"\t"Needs Grading"
"Absent"\t"Gamma"\t"gamma"\t"00903"\t""\t""
"""
BRIGHTSPACE = """\
OrgDefinedId,Username,Last Name,First Name,Quiz 1 Points Grade <Numeric MaxPoints:10>,\
Sums Points Grade <Numeric MaxPoints:50 Weight:20>,End-of-Line Indicator
#00901,#alpha,Sample,Alpha,9,,#
#00902,#beta,Exémple,Béta,8.5,,#
#00903,#gamma,Absent,Gamma,,,#
"""


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def save(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    content = zipped(content) if isinstance(content, dict) else content
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def notebooks(course, *changes):
    """The files of right work after these changes, by name."""
    paths = sorted((course.root / "solutions" / course.assignment).glob("*.ipynb"))
    work = {path.name: json.loads(path.read_bytes()) for path in paths}
    for cell in (cell for notebook in work.values() for cell in notebook["cells"]):
        cell["source"] = "".join(cell["source"])
    for change in changes:
        change(work)
    return {name: json.dumps(notebook) for name, notebook in work.items()}


def mark_by_hand(course, *students):
    """Give full marks for the written answers, as a marker does in Formgrader."""
    with course.gradebook() as gradebook:
        for student in students:
            for notebook in gradebook.find_submission(course.assignment, student).notebooks:
                for grade in notebook.grades:
                    if grade.needs_manual_grade:
                        grade.manual_score, grade.needs_manual_grade = grade.max_score, False
        gradebook.db.commit()


def column_of(text, title, delimiter=","):
    header, *rows = csv.reader(io.StringIO(text), delimiter=delimiter)
    place = next(place for place, cell in enumerate(header) if cell.startswith(title))
    return [row[place] for row in rows]
