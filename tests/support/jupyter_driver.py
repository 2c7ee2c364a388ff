"""Start a real JupyterLab on a folder, and work in it from a Playwright page as a student does."""

import json
import os
import secrets
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

from playwright.sync_api import expect

WAIT_MS = 60_000
SETTINGS = {
    # Draw every cell, so that tests can find those that are out of view.
    "notebook-extension/tracker": {"windowingMode": "none"},
    "docmanager-extension/plugin": {"autosave": False},  # A test says when to save.
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "apputils-extension/themes": {"adaptive-theme": True},
}


@contextmanager
def serving(folder, home):
    """Serve `folder` on loopback, with all of Jupyter's own files under `home`. Yield a `Lab`."""
    for name, values in SETTINGS.items():
        path = home / "settings" / "@jupyterlab" / f"{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values), encoding="utf-8")
    folders = {
        "JUPYTER_CONFIG_DIR": "config",
        "JUPYTER_DATA_DIR": "data",
        "JUPYTER_RUNTIME_DIR": "runtime",
        "JUPYTERLAB_SETTINGS_DIR": "settings",
        "JUPYTERLAB_WORKSPACES_DIR": "workspaces",
        "IPYTHONDIR": "ipython",
    }
    environment = os.environ | {name: str(home / part) for name, part in folders.items()}
    environment["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment.pop("PYTHONPATH", None)  # It could hide the hangman_lab in the folder.
    environment["JUPYTER_TOKEN"] = token = secrets.token_hex(16)
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root"]
    command += [
        "--ip=127.0.0.1",
        "--port=0",
        "--LabApp.extension_manager=readonly",
        "--expose-app-in-browser",
    ]
    log = home / "jupyter.log"
    with log.open("w") as output:
        server = subprocess.Popen(
            command, cwd=folder, env=environment, stdout=output, stderr=output
        )
    try:
        yield Lab(_address(server, home / "runtime", log), token)
    finally:
        server.terminate()  # It shuts its kernels down.
        try:
            server.wait(30)
        except subprocess.TimeoutExpired:
            server.kill()


def _address(server, runtime, log):
    deadline = time.monotonic() + WAIT_MS / 1000
    while server.poll() is None and time.monotonic() < deadline:
        for path in runtime.glob("jpserver-*.json"):
            if (text := path.read_text(encoding="utf-8")).endswith("}"):
                return json.loads(text)["url"]
        time.sleep(0.1)
    raise RuntimeError(f"JupyterLab didn't start:\n{log.read_text(encoding='utf-8')}")


class Lab:
    def __init__(self, url, token):
        self.url, self.token = url, token

    def open(self, page, name):
        """Open the notebook `name` by itself in `page`, and wait for its kernel."""
        expect.set_options(timeout=WAIT_MS)
        workspace = secrets.token_hex(4)
        page.goto(f"{self.url}lab/workspaces/{workspace}/tree/{quote(name)}?token={self.token}")
        notebook = Notebook(page)
        expect(notebook.cells.first).to_be_visible()
        expect(page.locator("#jupyterlab-splash")).to_have_count(0)
        notebook.wait_until_idle()
        return notebook


class Notebook:
    def __init__(self, page):
        self.page = page
        self.panel = page.locator(".jp-NotebookPanel:visible")
        self.cells = self.panel.locator(".jp-Cell")

    def wait_until_idle(self):
        expect(self.panel.locator(".jp-InputPrompt", has_text="*")).to_have_count(0)
        # The toolbar's indicator says "idle" before there is a kernel, so ask the app itself.
        self.page.wait_for_function(
            "jupyterapp.shell.currentWidget.sessionContext.kernelDisplayStatus === 'idle'"
        )

    def cell(self, text):
        """The first code cell whose source holds `text`."""
        sources = self.sources()
        expect(self.cells).to_have_count(len(sources))  # A long notebook is drawn in stages.
        code = self.cells.evaluate_all("all => all.map(c => c.matches('.jp-CodeCell'))")
        found = [index for index, source in enumerate(sources) if code[index] and text in source]
        assert found, f"no code cell holds {text!r}"
        return self.cells.nth(found[0])

    def sources(self):
        """Each cell's text, as the editor holds it now."""
        return self.page.evaluate(
            "jupyterapp.shell.currentWidget.model.sharedModel.cells.map(cell => cell.getSource())"
        )

    def edit(self, cell, source):
        """Replace a cell's source in its editor. Keys one by one would be indented twice."""
        self._enter(cell)
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.insert_text(source)

    def run(self, cell):
        """Run a cell, wait for its end, and return its output area."""
        prompt = cell.locator(".jp-InputPrompt")
        self._enter(cell)
        before = prompt.text_content()
        self.page.keyboard.press("ControlOrMeta+Enter")
        expect(prompt).not_to_have_text(before)
        expect(prompt).not_to_contain_text("*")
        return cell.locator(".jp-OutputArea")

    def widget(self, cell):
        """Run a play cell, and return its widget once it has drawn itself."""
        widget = self.run(cell).locator(".hm-frame[role=group]")
        expect(widget.locator(".hm-news p")).to_be_visible()
        return widget

    def save(self):
        with self.page.expect_response(
            lambda response: response.request.method == "PUT" and "/api/contents/" in response.url
        ):
            self.page.keyboard.press("ControlOrMeta+s")

    def use_theme(self, theme):
        """Switch JupyterLab to "light" or "dark"."""
        self.page.emulate_media(color_scheme=theme)
        name = f"JupyterLab {theme.title()}"
        expect(self.page.locator("body")).to_have_attribute("data-jp-theme-name", name)
        expect(self.page.locator("#jupyterlab-splash")).to_have_count(0)

    def _enter(self, cell):
        cell.scroll_into_view_if_needed()
        if (folded := cell.locator(".jp-InputPlaceholder .jp-PlaceholderText")).count():
            folded.click()
        cell.locator(".cm-line").first.click()
