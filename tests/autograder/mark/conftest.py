import secrets
import shutil
from contextlib import ExitStack
from unittest.mock import Mock

import pytest
from fastapi.testclient import TestClient

from autograder.course.folder import open_course
from autograder.gradebook.marking import open_marks
from autograder.mark.app import Marking, make_app
from tests.autograder.mark.small_class import NAME, PICTURE, SmallClass

HOSTILE = (
    '=HYPERLINK("http://localhost:9/");=1+1\n<script>document.title = "ran"</script> '
    "<img src=http://localhost:9/a.png> ![b](http://localhost:9/b.png) [c](javascript:alert(1))"
)


@pytest.fixture(scope="session")
def graded_once(tmp_path_factory):
    """Five different answers to `why`, and one to `opinion`."""
    small = SmallClass(tmp_path_factory.mktemp("small") / "course")
    small.write_master()
    small.configure('c = get_config()\nc.CourseDirectory.course_id = "hangman"')
    small.hand_in("twin-a", "The list *shrinks*.", opinion="It was fun.")
    small.hand_in("twin-b", "The list *shrinks*.  \n\n")
    small.hand_in("zoe", "Café: it just stops.", code="# Mine.\n\ndef double(n):\n    return 2 + n")
    small.hand_in("max", "Because of the counter.")
    small.hand_in("hostile", HOSTILE)
    pasted = {"image.png": {"image/png": PICTURE}}
    small.hand_in("painter", "Drawn: ![image.png](attachment:image.png)", attachments=pasted)
    small.hand_in("blank", "YOUR ANSWER HERE")
    roster = small.root / "roster.csv"
    roster.write_text(
        "id,name,email\nzoe,Zoë Ann Lee,zl7@school.example\nmax,Anna Bell,\n", "utf-8"
    )
    small.grade("--roster", roster)
    return small


@pytest.fixture
def small(graded_once, tmp_path):
    return SmallClass(shutil.copytree(graded_once.root, tmp_path / "course"))


class Marker:
    """One browser tab, sending what the page sends."""

    def __init__(self, client, name):
        self.client, self.seat = client, {"tab": secrets.token_hex(16), "marker": name}

    def post(self, route, question="why", **fields):
        return self.client.post(route, json={**self.seat, "question": question, **fields})

    def view(self, **fields):
        reply = self.post("/view", **fields)
        assert reply.status_code == 200, reply.text
        return reply.json()

    def next(self, **fields):
        return self.view(**fields)["answer"]

    def find(self, text):
        """Skip answers until the one that holds this text."""
        skipped = []
        while text not in (answer := self.next(skipped=skipped))["text"]:
            skipped.append(answer["id"])
        return answer

    def save(self, answer, question="why", id=None, rubric=None, **marks):
        seen = {"answer": answer["id"], "version": answer["version"]}
        id = id or secrets.token_hex(16)
        seen |= {"is_second": answer["is_second"], "rubric": rubric}
        return self.post("/save", question, id=id, marks=marks, **seen)

    def search(self, query):
        """The hits under each title."""
        found = self.post("/find", query=query).json()
        return {title: hits for title, hits in found.items() if hits}

    def undo(self):
        return self.post("/undo", id=self.view()["last_save"]["id"])


@pytest.fixture
def start_app(small):
    """A function that starts the app in this process, and gives a function that seats a marker."""
    with ExitStack() as stack:

        def start():
            course = open_course(small.root)
            book = stack.enter_context(open_marks(course, course.master(NAME)))
            app = make_app(Marking(course, book, Mock(trouble="")), "secret", "127.0.0.1")
            client = stack.enter_context(TestClient(app, "http://127.0.0.1:8765"))
            client.params = {"token": "secret"}
            return lambda name: Marker(client, name)

        yield start


@pytest.fixture
def marker(start_app):
    return start_app()


@pytest.fixture
def published(small):
    from autograder.grade.publish import publish

    def run():
        course = open_course(small.root)
        return publish(course, course.master(NAME))

    return run
