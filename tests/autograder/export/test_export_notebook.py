"""The one-file edition: what it holds, how it runs with no kit, and the marks that it earns."""

import ast
import base64
import io
import json
import re
import subprocess
import sys
from zipfile import ZipFile

import nbformat
import pytest
from playwright.sync_api import expect

from autograder.course.errors import CourseError
from autograder.export import notebook as one_file_export
from autograder.export.notebook import one_file, prose
from tests.hangman_lab.test_handing_in import HAND_IN, run_cells
from tests.source.clever_hangman.test_jupyterlab_course import click_to_the_end, key
from tests.support.handouts import COURSE, handout_files
from tests.support.jupyter_driver import serving

ASSIGNMENTS = ["clever_hangman", "hangman_player"]
SVG = b'<svg xmlns="http://www.w3.org/2000/svg" width="30" height="9"><circle r="4"/></svg>'


def edition(assignment, solved=False):
    return one_file(COURSE.master(assignment), handout_files(assignment, solved))


def right_answers(assignment):
    cells = edition(assignment, solved=True)[0]["cells"]
    marked = [(cell["metadata"].get("nbgrader", {}), cell["source"]) for cell in cells]
    return {marks["grade_id"]: source for marks, source in marked if marks.get("solution")}


def packed_files(document):
    packed = re.search(r'\("""([\w+/=\n]{1000,})"""\)', document["cells"][1]["source"])[1]
    with ZipFile(io.BytesIO(base64.b64decode(packed))) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_its_text_is_true_of_one_file_and_holds_its_pictures(assignment):
    document, untrue_lines = edition(assignment)
    nbformat.validate(document)
    assert untrue_lines == [] and document == edition(assignment)[0]
    text = "\n".join(cell["source"] for cell in document["cells"][2:])
    assert not re.search(r"load_earlier|[Nn]otebook \d|pictures/|\.ipynb", text)
    assert text.count('src="data:image/') == 3 and "part 1" in text
    assert sum(cell["source"].endswith("hand_in()") for cell in document["cells"]) == 1


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_it_holds_no_solution_or_hidden_test_packed_or_not(assignment):
    master, (document, _) = COURSE.master(assignment), edition(assignment)
    packed, handout = packed_files(document), handout_files(assignment)
    assert [n for n in packed if packed[n] != handout[n]] == ["hangman_lab/outline.json"]
    everything = "\n".join(cell["source"] for cell in document["cells"])
    everything += b"".join(packed.values()).decode().replace('\\"', '"')

    def lines(sources):
        return {line.strip() for source in sources for line in source.splitlines()}

    visible = lines(test.visible_source for test in master.tests)
    hidden = lines(test.source for test in master.tests) - visible
    secrets = [line for line in hidden if line.startswith("case(") and len(line) > 40]
    assert len(secrets) > 20
    secrets += [
        answer.rpartition('"""')[2].strip() for answer in right_answers(assignment).values()
    ]
    assert [secret for secret in secrets if secret in everything] == []


def test_pictures_in_either_form_are_embedded_and_others_are_left():
    files, embedded = {"a b.svg": SVG, "c.gif": b"GIF"}, set()
    text = '![A "dot"](./a%20b.svg "Title") <img src=\'c.gif\'> ![far](https://example.org/d.png)'
    shown = prose.with_pictures(text, files, embedded)
    assert re.match(r'<img alt="A &quot;dot&quot;" src="data:image/png;[^"]+" width="30">', shown)
    assert '<img src="data:image/gif;base64,R0lG"> ![far](https' in shown
    assert embedded == set(files)
    with pytest.raises(CourseError, match=r"a\.svg can't be drawn"):
        prose.with_pictures("![](a.svg)", {"a.svg": b"<svg"}, set())


def test_an_untagged_line_about_saving_is_pointed_out():
    files = dict(handout_files("clever_hangman"))
    files["01_basic_game.ipynb"] = files["01_basic_game.ipynb"].replace(b"separate-notebooks", b"x")
    _, untrue_lines = one_file(COURSE.master("clever_hangman"), files)
    assert untrue_lines and all(line.startswith("01_basic_game: ") for line in untrue_lines)


def test_only_an_untouched_export_is_written_over(tmp_path, monkeypatch):
    monkeypatch.setattr(one_file_export, "proved_handout", lambda _, m: handout_files(m.name))
    master, out = COURSE.master("clever_hangman"), tmp_path / "all.ipynb"
    for _ in range(2):
        assert "whole assignment" in one_file_export.export(COURSE, master, out)
    work = out.read_text("utf-8").replace('"execution_count": null', '"execution_count": 1')
    out.write_text(work, "utf-8")
    for path, reason in [(out, "someone's work"), (tmp_path / "a.zip", "ends in")]:
        with pytest.raises(CourseError, match=reason):
            one_file_export.export(COURSE, master, path)
    assert out.read_text("utf-8") == work


@pytest.mark.slow
@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_every_cell_runs_in_one_kernel_and_a_students_own_file_is_kept(assignment, tmp_path):
    from nbclient import NotebookClient

    (tmp_path / "data").mkdir()
    (tmp_path / "data/README.md").write_text("mine")
    document = nbformat.from_dict(edition(assignment, solved=True)[0])
    NotebookClient(document, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in document.cells for output in cell.get("outputs", [])]
    assert [output for output in outputs if output.output_type == "error"] == []
    assert (tmp_path / "data/README.md").read_text() == "mine"
    assert {path.name for path in tmp_path.iterdir()} - {"my_hangman.py"} == {"data"}


def test_its_first_cell_is_harmless_to_see_where_it_is_not_folded():
    lines = edition("clever_hangman")[0]["cells"][1]["source"].splitlines()
    assert "nothing here to read" in lines[1]
    assert len(lines) < 300 and max(map(len, lines)) < 5_000


@pytest.mark.slow
def test_hand_in_says_what_to_run_and_names_the_parts(tmp_path):
    unpack = edition("clever_hangman")[0]["cells"][1]["source"]
    right, notebooks = right_answers("clever_hangman"), COURSE.master("clever_hangman").notebooks
    early = [right[task] for notebook in notebooks[:2] for task in notebook.outline.tasks]
    later = [task for notebook in notebooks[2:] for task in notebook.outline.tasks]
    stubs = [f"def {task}(*_, **__):\n    raise NotImplementedError()" for task in later]

    shown = run_cells(tmp_path, unpack, *early, HAND_IN)
    assert shown.startswith("Run all the cells") and "all of part 3 and part 4." in shown
    assert "not started" not in shown and "03_" not in shown
    shown = run_cells(tmp_path, unpack, *early, *stubs, HAND_IN)
    assert shown.startswith("Your work so far passes. Still to do: part 3 and part 4.")
    assert "restart Python and run all the cells" in shown.partition("Hand in this notebook")[0]


def test_an_old_python_is_named_by_the_first_cell_of_either_edition(tmp_path, monkeypatch, capsys):
    sources = [edition("clever_hangman")[0]["cells"][1]["source"]]
    sources.append(handout_files("clever_hangman")["hangman_lab/__init__.py"])
    unpack, package = (compile(ast.parse(s, feature_version=(3, 7)), "", "exec") for s in sources)
    monkeypatch.chdir(tmp_path)
    with monkeypatch.context() as old, pytest.raises(ImportError, match=r"needs Python 3\.10"):
        old.setattr(sys, "version_info", (3, 9, 6))
        exec(unpack, {})
        exec(package, {})
    assert "needs Python 3.10" in capsys.readouterr().out and not any(tmp_path.iterdir())


def stripped(cells):
    """A notebook as it comes back from an editor that keeps no metadata."""
    bare = [{"cell_type": c["cell_type"], "source": c["source"], "metadata": {}} for c in cells]
    return json.dumps({"cells": bare, "metadata": {}, "nbformat": 4, "nbformat_minor": 0})


def filled(cells, answers):
    ids = [cell["metadata"].get("nbgrader", {}).get("grade_id") for cell in cells]
    return [c | {"source": answers.get(id, c["source"])} for c, id in zip(cells, ids, strict=True)]


def test_stripped_and_renamed_it_earns_the_marks_of_the_separate_notebooks(course, tmp_path):
    course.hangman("export", "notebook", "clever_hangman", "--out", "all.ipynb")
    whole = json.loads((course.root / "all.ipynb").read_bytes())["cells"]
    essays = {"why_largest": "It keeps the most words.", "never_caught": "Every word fits."}
    right = right_answers("clever_hangman") | essays
    slip = "def find_positions(guess, secret):\n    return [secret.find(guess)] * (guess in secret)"
    flawed = {id: right[id] for id in right if id not in ("play_clever", "never_caught")}
    for student, answers in {"right": right, "flawed": flawed | {"find_positions": slip}}.items():
        for edition_name in ("one", "many"):
            (tmp_path / f"{student}-{edition_name}").mkdir()
        file = tmp_path / f"{student}-one" / "Copy of Untitled3.ipynb"
        file.write_text(stripped(filled(whole, answers)))
        for path in (course.root / "assignments/clever_hangman").glob("*.ipynb"):
            document = json.loads(path.read_bytes())
            document["cells"] = filled(document["cells"], answers)
            (tmp_path / f"{student}-many" / path.name).write_text(json.dumps(document))
    course.grade(tmp_path)
    grades = course.grades()
    compared = ["status", "score", *COURSE.master("clever_hangman").points]
    for student in ("right", "flawed"):
        one, many = ({c: grades[f"{student}-{e}"][c] for c in compared} for e in ("one", "many"))
        assert one == many
    assert float(grades["right-one"]["score"]) == 92 > float(grades["flawed-one"]["score"]) > 60


@pytest.fixture
def kernel_with_no_kit(tmp_path, monkeypatch):
    """A new environment with the ipywidgets that Colab has. test_first_minute.py has today's."""
    widgets = ["ipywidgets==7.7.1", "jupyterlab_widgets<2"]
    home = tmp_path / "environment"
    python, uv = home / "bin" / "python", [sys.executable, "-m", "uv", "--quiet"]
    subprocess.run([*uv, "venv", "--python", sys.executable, home], check=True)
    install = [*uv, "pip", "install", "--python", python, "ipykernel", *widgets]
    subprocess.run(install, check=True)
    spec = home / "share/jupyter/kernels/python3/kernel.json"
    start = [str(python), "-E", "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    spec.write_text(json.dumps(json.loads(spec.read_bytes()) | {"argv": start}))
    monkeypatch.setenv("JUPYTER_PATH", str(home / "share/jupyter"))


@pytest.mark.install
def test_alone_in_a_folder_it_is_filled_in_checked_and_played(kernel_with_no_kit, page, tmp_path):
    folder = tmp_path / "student"
    folder.mkdir()
    (folder / "mine.ipynb").write_text(json.dumps(edition("clever_hangman")[0]))
    with serving(folder, tmp_path) as lab:
        notebook = lab.open(page, "mine.ipynb")
        probe = notebook.cell("week = [")
        notebook.edit(probe, "import ipywidgets; print(ipywidgets.__version__)\nimport autograder")
        said = notebook.run(probe)
        expect(said).to_contain_text("7.7.1")
        expect(said).to_contain_text("No module named 'autograder'")
        notebook.edit(probe, "pass")

        def run_all():
            page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells').then(() => {})")
            expect(notebook.panel.locator(".hm-frame .hm-news p")).to_have_count(7)
            return "\n".join(notebook.panel.locator(".jp-OutputArea").all_inner_texts())

        assert not re.search("✗|Traceback|(?<!NotImplemented)Error", run_all())
        page.evaluate(
            """sources => jupyterapp.shell.currentWidget.model.sharedModel.cells.forEach(cell => {
                const source = sources[cell.getMetadata("nbgrader")?.grade_id];
                if (source) cell.setSource(source);
            })""",
            right_answers("clever_hangman"),
        )
        shown = run_all()
        assert shown.count("✓") > 40 and "✓ Saved my_hangman.py" in shown
        assert not re.search("✗|◔(?! This waits until your checks catch)|Traceback", shown)
        assert "passes its visible checks" in shown and "Download .ipynb" in shown
        pictures = notebook.panel.locator(".jp-RenderedMarkdown img")
        assert pictures.evaluate_all("all => all.map(one => one.naturalWidth > 0)") == [True] * 3

        before = notebook.sources()
        _, tiles, _, explorer, clever, *_, tree = notebook.panel.locator(".hm-frame").all()
        click_to_the_end(tiles)
        key(explorer, "o").click()
        expect(explorer.locator(".hm-chart")).to_contain_text("_ o _ _")
        clever.get_by_label("Peek").check()
        clever.get_by_label("Letters").select_option("4")
        expect(clever.locator(".hm-tile")).to_have_count(4)
        key(clever, "e").click()
        page.keyboard.type("a")
        expect(clever.locator(".hm-chart")).to_contain_text("“a” split")
        expect(tree.locator(".hm-tree")).to_contain_text("better")
        assert notebook.sources() == before
