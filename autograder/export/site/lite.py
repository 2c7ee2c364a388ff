"""Lay out a JupyterLite project, and build it."""

import json
import shutil
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from jupyter_core.paths import jupyter_path
from jupyterlite_pyodide_kernel.constants import PYODIDE_KERNEL_NPM_NAME, PYODIDE_KERNEL_PLUGIN_ID

from autograder.course.errors import CourseError
from autograder.course.files import write_whole
from autograder.course.master import Master
from autograder.export.site.runtime import packages_in
from hangman_lab.outline import with_outline

# Only these: nbgrader's extension, for one, would look for a server.
EXTENSIONS = [PYODIDE_KERNEL_NPM_NAME, "@jupyter-widgets/jupyterlab-manager"]
START_PAGE = "Start here.md"
GUARD, STARTUP = "hangman_lab/kernel_guard.py", "hangman_lab/kernel_startup.py"
# IPython runs this among the student's own names as a kernel starts, so it defines none.
STARTUP_CODE = f"__import__('runpy').run_path('/drive/{GUARD}')['guard_each_cell'](get_ipython())"
SETTINGS = {
    "@jupyterlab/apputils-extension:themes": {"adaptive-theme": True},
    "@jupyterlab/docmanager-extension:plugin": {
        "autosaveInterval": 30,
        "defaultViewers": {"markdown": "Markdown Preview"},
    },
}


def build_site(project: Path, master: Master, files: Mapping[str, bytes], runtime: Path) -> Path:
    """Build in the empty folder `project`, and return the folder that holds the site."""
    start = Path(__file__).with_name("start.md").read_text(encoding="utf-8")
    start = start.format(assignment=master.name, first=f"{master.notebooks[0].name}.ipynb")
    guard = Path(__file__).with_name("kernel_guard.py").read_text(encoding="utf-8")
    own: dict[str, str | bytes] = {START_PAGE: start, GUARD: guard, STARTUP: STARTUP_CODE}
    given = [START_PAGE, *(name for name in files if not name.startswith("hangman_lab/"))]
    files = with_outline(files, files=given)  # `hand_in` packs every file that isn't listed.
    for name, content in {**own, **files}.items():
        write_whole(project / "files" / name, content)
    shutil.copytree(runtime, project / "static" / "pyodide")
    options = {"packages": packages_in(runtime), "env": {"PYTHONSTARTUP": f"/drive/{STARTUP}"}}
    kernel = {"disablePyPIFallback": True, "loadPyodideOptions": options}
    app = {
        "appName": master.name,
        "exposeAppInBrowser": True,
        "litePluginSettings": {PYODIDE_KERNEL_PLUGIN_ID: kernel},
    }
    build = {
        "apps": ["lab"],
        "no_sourcemaps": True,
        "no_unused_shared_packages": True,
        "ignore_sys_prefix": True,
        "federated_extensions": [_installed(name) for name in EXTENSIONS],
    }
    configuration = {
        "jupyter-lite.json": {"jupyter-lite-schema-version": 0, "jupyter-config-data": app},
        "jupyter_lite_config.json": {"LiteBuildConfig": build},
        "overrides.json": SETTINGS,
        "workspaces/default.jupyterlab-workspace": _first_view(),
    }
    for name, values in configuration.items():
        write_whole(project / name, json.dumps(values))
    command = [sys.executable, "-m", "jupyterlite_core", "build", "--output-dir", "_output"]
    built = subprocess.run(command, cwd=project, capture_output=True, text=True, errors="replace")
    if built.returncode:
        raise CourseError(f"JupyterLite couldn't build the site:\n{built.stderr[-1500:]}")
    return project / "_output"


def _installed(extension: str) -> str:
    for folder in jupyter_path("labextensions"):
        if Path(folder, extension).is_dir():
            return str(Path(folder, extension))
    raise CourseError(f"The extension {extension} is missing. Install the kit again, with [site].")


def _first_view() -> dict[str, Any]:
    """A workspace with the start page open."""
    tab = f"markdownviewer-widget:{START_PAGE}"
    layout = {
        "main": {"dock": {"type": "tab-area", "currentIndex": 0, "widgets": [tab]}, "current": tab},
        "left": {"collapsed": False, "current": "filebrowser"},
        "relativeSizes": [0.2, 0.8, 0],
    }
    opened = {"data": {"path": START_PAGE, "factory": "Markdown Preview"}}
    return {"data": {"layout-restorer:data": layout, tab: opened}, "metadata": {"id": "default"}}
