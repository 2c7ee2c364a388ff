import shutil

import pytest

from autograder.course.errors import CourseError
from autograder.course.support import read_support
from tests.support.handouts import ROOT


@pytest.fixture
def handed_out(tmp_path):
    """A function from a data file's name and content to the file as students get it."""
    shutil.copytree(ROOT / "data" / "small", tmp_path / "data" / "small")
    (tmp_path / "data" / "words.txt").write_text("apple\n")

    def read(name, content):
        (tmp_path / "data" / name).write_bytes(content)
        files = read_support(tmp_path, ROOT / "source" / "clever_hangman", ["words.txt", "small"])
        return files[f"data/{name}"]

    return read


def test_an_untidy_list_is_tidied(handed_out):
    untidy = "Apple \r\n\r\n\tox\r\nAPPLE\r\nlemon".encode("utf-8-sig")
    assert handed_out("words.txt", untidy) == b"apple\nox\nlemon\n"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("words.txt", b"", "has no words"),
        ("words.txt", b"\n \n", "has no words"),
        ("words.txt", b"cat\nbanana\n", "no words of 5 letters"),
        ("words.txt", "apple\n\nárbol\n".encode(), "line 3: 'árbol'"),
        ("words.txt", "apple\nárbol\n".encode("cp1252"), "Save it as UTF-8.*line 2"),
        ("words.txt", "apple\n".encode("utf-16"), "Save it as UTF-8.*line 1"),
        ("words.txt", b"apple\ndon't\nice cream\n", "line 2.*line 3"),
        ("small/own.txt", b"cat\nhorse\n", "one length"),
    ],
)
def test_an_unusable_list_is_refused_by_file_and_line(handed_out, name, content, message):
    with pytest.raises(CourseError, match=f"(?s)data/{name}.*{message}"):
        handed_out(name, content)
