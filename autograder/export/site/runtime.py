"""Python for the browser: Pyodide from npm, and the wheels that its kernel needs from pip."""

import hashlib
import json
import shutil
import subprocess
import sys
import tarfile
import tempfile
from importlib.metadata import version
from pathlib import Path
from typing import Any

from filelock import FileLock
from jupyterlite_pyodide_kernel.constants import (
    PYODIDE_LOCK,
    PYODIDE_PYTHON_VERSION,
    PYODIDE_VERSION,
)
from packaging.utils import canonicalize_name, parse_wheel_filename
from platformdirs import user_cache_path

from autograder.course.errors import CourseError

IN_PYODIDE = ["micropip", "ipython", "jedi"]  # At the versions that Pyodide was tested with.
AS_INSTALLED = ["comm", "ipywidgets"]  # At the versions that match our widgets' front end.
DOWNLOAD_SECONDS = 600


def runtime_folder() -> Path:
    """A cached folder of Pyodide and the wheels, downloaded if this is its first use."""
    name = "-".join(["pyodide", PYODIDE_VERSION, *map(version, AS_INSTALLED)])
    folder = user_cache_path("hangman-kit", ensure_exists=True) / name
    with FileLock(folder.with_name(".lock")):
        if not folder.is_dir():
            with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
                fresh = Path(scratch, name)
                fresh.mkdir()
                _add_pyodide(fresh, Path(scratch))
                _add_wheels(fresh)
                fresh.rename(folder)
    return folder


def _add_pyodide(folder: Path, scratch: Path) -> None:
    if not (npm := shutil.which("npm")):
        raise CourseError(
            "The site needs Pyodide, which comes through npm, and there is no npm here. "
            "Install Node.js, which includes it, and export again."
        )
    _download("Pyodide", [npm, "pack", f"pyodide@{PYODIDE_VERSION}", "--fetch-retries=0"], scratch)
    with tarfile.open(next(scratch.glob("*.tgz"))) as archive:
        for entry in archive:
            wanted = entry.name.endswith((".mjs", ".wasm", ".zip", PYODIDE_LOCK))
            if wanted and (file := archive.extractfile(entry)):
                (folder / Path(entry.name).name).write_bytes(file.read())


def _add_wheels(folder: Path) -> None:
    """npm's package has no wheels. Fetch ours, and make the lock file list those alone."""
    lock = json.loads((folder / PYODIDE_LOCK).read_bytes())
    pins = {name: version(name) for name in AS_INSTALLED}
    waiting = list(IN_PYODIDE)
    while waiting:
        if (name := canonicalize_name(waiting.pop())) not in pins:
            pins[name] = lock["packages"][name]["version"]
            waiting += lock["packages"][name]["depends"]
    command = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:"]
    command += [f"--python-version={PYODIDE_PYTHON_VERSION}", "--platform=any", "--retries=1"]
    _download("the kernel's wheels", command + [f"{n}=={v}" for n, v in pins.items()], folder)
    entries = map(_lock_entry, sorted(folder.glob("*.whl")))
    lock["packages"] = {entry["name"]: entry for entry in entries}
    (folder / PYODIDE_LOCK).write_text(json.dumps(lock), encoding="utf-8")


def _lock_entry(wheel: Path) -> dict[str, Any]:
    name, release, *_ = parse_wheel_filename(wheel.name)
    return {
        "name": name,
        "version": str(release),
        "file_name": wheel.name,
        "sha256": hashlib.sha256(wheel.read_bytes()).hexdigest(),
        "install_dir": "site",
        "package_type": "package",
        "depends": [],  # The kernel loads them all as it starts.
        "imports": [],
    }


def packages_in(folder: Path) -> list[str]:
    return list(json.loads((folder / PYODIDE_LOCK).read_bytes())["packages"])


def _download(what: str, command: list[str], folder: Path) -> None:
    try:
        subprocess.run(
            command, cwd=folder, capture_output=True, check=True, timeout=DOWNLOAD_SECONDS
        )
    except subprocess.SubprocessError as error:
        said = (getattr(error, "stderr", None) or b"").decode(errors="replace").strip()
        raise CourseError(
            f"We couldn't download {what}. The first export needs the network: "
            f"check your connection, and export again.\n{said[-600:]}"
        ) from None
