"""`hangman export site`: the handout as a static JupyterLite site."""

import shutil
import sys
import tempfile
from importlib.metadata import requires
from pathlib import Path

from autograder.build.proof import proved_handout
from autograder.course.errors import CourseError
from autograder.course.folder import Course
from autograder.course.master import Master

MARKER = ".hangman-site"


def export(course: Course, master: Master, out: Path) -> str:
    try:
        from autograder.export.site.lite import build_site
        from autograder.export.site.runtime import runtime_folder
    except ModuleNotFoundError:
        lines = [line.partition(";") for line in requires("hangman-kit") or []]
        extra = " ".join(f'"{package}"' for package, _, marker in lines if "site" in marker)
        raise CourseError(
            "The site needs JupyterLite. Run this, and export again:\n"
            f"  {sys.executable} -m pip install {extra}"
        ) from None
    if any(out.glob("[!.]*")) and not (out / MARKER).exists():
        raise CourseError(f"{out} isn't empty, and nothing was written. Name a new folder.")
    runtime, handout = runtime_folder(), proved_handout(course, master)
    with tempfile.TemporaryDirectory(prefix="hangman-") as scratch:
        site = build_site(Path(scratch), master, handout, runtime)
        (site / ".nojekyll").touch()  # Or GitHub Pages leaves out every __init__.py.
        out.mkdir(parents=True, exist_ok=True)
        (out / MARKER).touch()
        for part in site.iterdir():  # A file that has left the handout must leave the site.
            if (out / part.name).is_dir():
                shutil.rmtree(out / part.name)
        shutil.copytree(site, out, dirs_exist_ok=True)
    return (
        f"The site is in {out}. Put that folder on any static host that uses https.\n"
        f'To try it: python -m http.server --bind 127.0.0.1 --directory "{out}"'
    )
