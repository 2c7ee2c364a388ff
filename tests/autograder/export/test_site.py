"""The exported site, used as a student would, in a browser that can reach only the site's host."""

import json
import re
import shutil
import threading
from base64 import b64decode
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from autograder.commands.demo import ASSIGNMENT
from autograder.course.errors import CourseError
from autograder.course.files import files_under
from autograder.course.folder import open_course
from autograder.course.markers import HIDDEN_TESTS
from autograder.export import site as site_export
from tests.source.clever_hangman.test_first_minute import LAPTOP, start_by_keyboard, start_by_mouse
from tests.source.clever_hangman.test_jupyterlab_course import answer, click_to_the_end, key
from tests.source.clever_hangman.test_save_game import played
from tests.support.classroom import all_cells
from tests.support.jupyter_driver import Notebook

WAIT_MS = 120_000  # Each notebook starts a Python of its own.
CATCHES_EVERYTHING = """def take_turn(guess, secret, knowledge, misses_left):
    while True:
        try:
            while True:
                pass
        except:
            pass"""
COMPARE = "compare_hosts(words=load_words('data/words.txt', 3))"
SLIP = 'def format_knowledge(knowledge): return "+".join(knowledge)'


@pytest.fixture(scope="module")
def exported(new_course):
    """A course, with its site in www/hangman, over an older export."""
    if not shutil.which("npm"):
        pytest.skip("install npm, which comes with Node.js, to export the site")
    course = new_course()
    for name in (site_export.MARKER, "files/withdrawn.txt", "CNAME"):
        (course.root / "www/hangman" / name).parent.mkdir(parents=True, exist_ok=True)
        (course.root / "www/hangman" / name).touch()
    course.hangman("export", "site", ASSIGNMENT, "--out", "www/hangman")
    return course


class QuietHost(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture
def tab(exported, browser):
    """The site's first page. Its host is the browser's proxy too, and passes nothing on."""
    requests = []
    handler = partial(QuietHost, directory=exported.root / "www")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        context = browser.new_context(proxy={"server": url, "bypass": "127.0.0.1"})
        context.on("request", lambda request: requests.append(request.url))
        context.set_default_timeout(WAIT_MS)
        expect.set_options(timeout=WAIT_MS)
        page = context.new_page()
        page.goto(f"{url}/hangman/")
        yield page
        context.close()
        server.shutdown()
    assert any(address.endswith("pyodide.asm.wasm") for address in requests)
    assert [address for address in requests if not address.startswith((url, "blob:"))] == []


class SiteNotebook(Notebook):
    def follow(self, link):
        """Click a link to a notebook, and wait for its kernel."""
        title = self.page.title()
        self.page.locator(".jp-MainAreaWidget:visible").get_by_role("link", name=link).last.click()
        expect(self.page).not_to_have_title(title)
        expect(self.cells.first).to_be_visible()
        self.wait_until_idle()

    def switch_to(self, name):
        self.page.get_by_role("tab", name=name).click()

    def fill(self, sources):
        """Paste in answers, by their cells' grade ids."""
        self.page.evaluate(
            """sources => jupyterapp.shell.currentWidget.model.sharedModel.cells.forEach(cell => {
                const source = sources[cell.getMetadata("nbgrader")?.grade_id];
                if (source) cell.setSource(source);
            })""",
            sources,
        )

    def run_all(self):
        self.page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells').then(() => {})")
        outputs = "\n".join(self.panel.locator(".jp-RenderedText").all_text_contents())
        assert "✓" in outputs and not re.search("✗|Traceback|Not ready", outputs), outputs

    def save(self):
        self.page.evaluate("jupyterapp.shell.currentWidget.context.save()")

    def download(self):
        link = self.run(self.cell("hand_in()")).get_by_role("link")
        expect(link).to_have_attribute("href", re.compile("^blob:"))
        with self.page.expect_download() as download:
            link.click()
        return download.value


def test_a_student_does_the_assignment_and_earns_the_right_marks(exported, tab, tmp_path):
    worked = {
        p.name: json.loads(p.read_bytes()) for p in exported.root.glob("solutions/c*/*.ipynb")
    }
    right = {
        roles["grade_id"]: "".join(cell["source"])
        for cell in all_cells(worked)
        if (roles := cell["metadata"].get("nbgrader", {})).get("solution")
    }
    notebook = SiteNotebook(tab)

    # Notebook 1: its picture, its checks and its game. Then a slip is saved.
    notebook.follow("the first notebook")
    tab.wait_for_function("document.querySelector('.jp-Notebook img')?.naturalWidth > 0")
    notebook.fill(right)
    notebook.run_all()
    click_to_the_end(notebook.panel.locator(".hm-frame").last)
    answer(notebook, "format_knowledge", SLIP)
    failed = notebook.run(notebook.cell('check("format_knowledge"'))
    expect(failed).to_have_text(re.compile(r"^✗ format_knowledge.*Watch this call", re.DOTALL))
    notebook.save()

    # Notebook 2 loads those answers. An endless loop is stopped, and a saved fix is taken up.
    notebook.follow("02_change_knowledge")
    expect(notebook.run(notebook.cell("load_earlier("))).to_contain_text("✓ From 01_basic_game")
    answer(notebook, "change_knowledge", right["change_knowledge"])
    answer(notebook, "take_turn", CATCHES_EVERYTHING)
    expect(notebook.run(notebook.cell('check("take_turn"'))).to_contain_text("ran for too long")
    game = notebook.widget(notebook.cell("fair_game()"))
    expect(game).to_contain_text("_+_+_+_+_")
    notebook.switch_to("01_basic_game")
    notebook.fill(right)
    notebook.save()
    notebook.switch_to("02_change_knowledge")
    game.get_by_role("button", name="New game").click()
    expect(game).to_contain_text("_ _ _ _ _")
    notebook.fill(right)
    notebook.run_all()
    notebook.save()

    # The game that reads from `input`.
    cell = notebook.cell("play_now")
    notebook.edit(cell, 'play_hangman("at", 3)')
    tab.keyboard.press("ControlOrMeta+Enter")
    for count, letter in enumerate("at"):
        expect(cell.locator(".jp-OutputArea")).to_contain_text(["_ _", "a _"][count])
        cell.locator(".jp-Stdin-input:placeholder-shown").fill(letter)
        tab.keyboard.press("Enter")
    expect(cell.locator(".jp-OutputArea-executeResult")).to_contain_text("True")

    notebook.follow("03_word_families")
    notebook.fill(right)
    notebook.save()

    # Notebook 4 is handed in unfinished, and again when it is done.
    notebook.follow("04_clever_hangman")
    notebook.run(notebook.cell("load_earlier("))
    notebook.download().save_as(tmp_path / "early.zip")
    notebook.fill(right)
    notebook.save()
    notebook.run_all()
    game = notebook.panel.locator(".hm-frame")
    key(game, "e").click()
    expect(game.locator(".hm-news")).to_contain_text("“e”")
    download = notebook.download()
    assert download.suggested_filename == f"{ASSIGNMENT}-hand-in.zip"
    download.save_as(tmp_path / "done.zip")
    assert "Start here.md" not in ZipFile(tmp_path / "done.zip").namelist()

    # The optional notebook's widget, without the wait for one more kernel.
    tasks = open_course(exported.root).master(ASSIGNMENT).notebooks[-1].outline.tasks
    tree = 'from hangman_lab import game_tree\ngame_tree(["bake", "cake", "lake"])'
    notebook.fill({"play_clever": "\n".join([*(right[task] for task in tasks), tree])})
    expect(notebook.widget(notebook.cell("game_tree(")).locator(".hm-tree")).to_be_visible()

    exported.grade(tmp_path)
    early, done = (exported.grades()[student] for student in ("early", "done"))
    assert (done["status"], float(done["score"])) == ("needs_manual", 92)
    assert float(early["clever_turn"]) == 0 < float(early["take_turn"]) == float(done["take_turn"])


def test_a_new_student_plays_at_once_and_can_take_a_game_home(tab, answers, tmp_path):
    tab.set_viewport_size(LAPTOP)
    notebook = SiteNotebook(tab)
    notebook.follow("the first notebook")
    start_by_keyboard(notebook)
    start_by_mouse(notebook)

    cell = notebook.cell("mystery_game()")
    start = "import random\nfrom hangman_lab import compare_hosts, save_game"
    notebook.edit(cell, "\n".join([start, *answers.values(), "save_game()", COMPARE]))
    shown = notebook.run(cell)
    expect(shown).to_contain_text("✓ Saved my_hangman.py")
    expect(shown.get_by_role("table")).to_contain_text("greedy host")
    saved = tab.evaluate("jupyterapp.serviceManager.contents.get('my_hangman.py', {content: true})")
    (tmp_path / "my_hangman.py").write_bytes(b64decode(saved["content"]))
    assert "You lose" in played(tmp_path / "my_hangman.py")


def test_endless_printing_is_stopped_and_input_outlasts_the_browsers_patience(tab):
    notebook = SiteNotebook(tab)
    notebook.follow("the first notebook")
    cell = notebook.cell("rhymes.txt")
    for source, ending in [
        ("while True:\n    print('saved so far:', 0)", "Does its loop ever end?"),
        ("while True:\n    display(0)", "Does its loop ever end?"),
        ("for number in range(9000):\n    print(number)", "8998 8999"),
    ]:
        notebook.edit(cell, source)
        notebook.run(cell)
        outputs = tab.evaluate(
            "jupyterapp.shell.currentWidget.content.activeCell.model.outputs.toJSON()"
        )
        last = "".join(outputs[-1].get("text") or outputs[-1]["traceback"])
        assert " ".join(last.split()).endswith(ending) and len(json.dumps(outputs)) < 300_000

    # After five minutes, a browser ends the service worker that carries `input`'s request.
    # Here we end it ourselves, twice, as Chromium tries a request again once.
    notebook.edit(cell, "print('a _')\nprint('got', repr(input('Your guess: ')))")
    tab.keyboard.press("ControlOrMeta+Enter")
    boxes, tools = cell.locator(".jp-Stdin-input"), tab.context.new_cdp_session(tab)
    tools.send("ServiceWorker.enable")
    expect(boxes).to_have_count(1)
    for count in (2, 1):
        tab.wait_for_timeout(1500)
        tools.send("ServiceWorker.stopAllWorkers")
        expect(boxes).to_have_count(count)
    boxes.fill("t")
    tab.keyboard.press("Enter")
    expect(cell.locator(".jp-OutputArea")).to_have_text(
        re.compile(r"^a _\s+Your guess:\s+t\s+got 't'")
    )


def test_the_site_holds_the_handout_and_no_solution_or_hidden_test(exported):
    site, handout = exported.root / "www/hangman", exported.root / "assignments" / ASSIGNMENT
    served = {p.relative_to(site / "files"): p.read_bytes() for p in files_under(site / "files")}
    given = {p.relative_to(handout): p.read_bytes() for p in files_under(handout)}
    extras = {path.name for path in served.keys() ^ given.keys()}
    assert extras == {"Start here.md", "kernel_guard.py", "kernel_startup.py"}
    assert all(served[path] == given[path] for path in given if path.suffix == ".ipynb")
    assert (site / "CNAME").exists() and (site / ".nojekyll").exists()

    master = open_course(exported.root).master(ASSIGNMENT)
    hidden = [HIDDEN_TESTS.search(test.source) for test in master.tests]
    lines = {line.strip() for found in hidden if found for line in found[0].splitlines()}
    secrets = {line for line in lines if line.startswith("case(") and len(line) > 40}
    assert len(secrets) > 20
    texts = [
        p.read_bytes().replace(b'\\"', b'"') for p in files_under(site) if "build" not in p.parts
    ]
    everything = b"".join(texts)
    assert [s for s in [*secrets, "BEGIN SOLUTION"] if s.encode() in everything] == []


def export_again(course, out):
    opened = open_course(course.root)
    return site_export.export(opened, opened.master(ASSIGNMENT), out)


def test_a_folder_of_other_files_is_left_alone(exported, tmp_path):
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(CourseError, match="isn't empty"):
        export_again(exported, tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_downloads_are_kept_and_their_failures_are_explained(exported, tmp_path, monkeypatch):
    from autograder.export.site import runtime

    false = shutil.which("false")
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "ipywidgets" in runtime.packages_in(runtime.runtime_folder())  # With no npm.
    monkeypatch.setattr(runtime, "user_cache_path", lambda *_, **__: tmp_path)
    with pytest.raises(CourseError, match=r"Install Node\.js"):
        export_again(exported, tmp_path / "site")
    (tmp_path / "npm").symlink_to(false)
    with pytest.raises(CourseError, match="needs the network"):
        export_again(exported, tmp_path / "site")
    assert [path.name for path in tmp_path.glob("[!.]*")] == ["npm"]
