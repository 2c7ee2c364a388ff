"""Which of the files beside the notebooks are the student's own, and go to the grader.

`hand_in` packs by these rules, and the grader applies them again to whatever arrives.
"""

import re
import sys
from collections.abc import Collection, Mapping
from pathlib import Path

MAX_FILE_BYTES = 8 * 2**20
MAX_TOTAL_BYTES = 24 * 2**20
MAX_FILES = 300
MAX_PATH_BYTES = 150
CHECKPOINTS = ".ipynb_checkpoints"
_CLUTTER = re.compile(
    r"""
      \..*                                            # Hidden: .git, .virtual_documents, .DS_Store
    | __MACOSX | Icon\r                               # macOS
    | (eh)?thumbs\.db | desktop\.ini | \$recycle\.bin # Windows
    | .*(zone\.identifier | com\.dropbox\.attrs | com\.apple\.\w+)(.\$data)?  # A file's labels
    | ~\$.* | \#.*\# | .*\.sw[op]                     # Locks and swap files of Word, Emacs and Vim
    | __pycache__ | venv | site-packages | node_modules | anaconda_projects | hangman_lab
    """,
    re.I | re.S | re.X,
)
_KIT_MODULES = {"autograder", "hangman_cli", "hangman_games", "hangman_lab"}
_STARTUP_MODULES = {"ipython", "ipywidgets", "sitecustomize", "usercustomize"}
_TAKEN_MODULES = {*map(str.lower, sys.stdlib_module_names), *_KIT_MODULES, *_STARTUP_MODULES}
_COMPILED = (".pyc", ".pyd", ".so", ".dll", ".dylib")
# What some system can't have in a file's name, or reads as a device.
_UNPORTABLE = re.compile(
    r'[\0-\37\ud800-\udfff<>:"\\|?*]|[ .](/|$)|(^|/)(con|prn|aux|nul|com\d|lpt\d)([./]|$)'
)


def is_clutter(name: str) -> bool:
    """Whether a file or folder of this name is a tool's or the kit's, and holds no answers."""
    return name not in (CHECKPOINTS, "..") and bool(_CLUTTER.fullmatch(name))


def is_environment(folder: Path) -> bool:
    """Whether the folder is a Python of its own, whatever it is called."""
    return (folder / "pyvenv.cfg").exists() or (folder / "conda-meta").exists()


def choose_own(
    sizes: Mapping[str, int], handout: Collection[str]
) -> tuple[list[str], dict[str, str]]:
    """The paths that go to the grader, and a sentence for each path that doesn't.

    `sizes` has each file's size by its path from the notebooks' folder. The handout's own files
    are passed over in silence. If there is too much, code comes first, and then small files.
    """
    given = {path.lower() for path in handout}
    files = set(given)  # In lower case, as some systems can't tell cases apart.
    folders = {folder for path in files for folder in _folders_of(path)}
    chosen: list[str] = []
    left_out, total = {}, 0
    for path in sorted(sizes, key=lambda path: (not path.endswith(".py"), sizes[path], path)):
        lower = path.lower()
        if lower in given or CHECKPOINTS in path or any(map(is_clutter, path.split("/"))):
            continue
        if lower in files or lower in folders or not files.isdisjoint(_folders_of(lower)):
            reason = "another file or folder has that name"
        elif len(chosen) == MAX_FILES or total + min(sizes[path], MAX_FILE_BYTES) > MAX_TOTAL_BYTES:
            reason = f"you have more than {MAX_FILES} files or {MAX_TOTAL_BYTES >> 20} MB"
        else:
            reason = _fault(lower, sizes[path])
        if reason:
            left_out[path] = f"{path[:MAX_PATH_BYTES]} was left out, because {reason}."
        else:
            chosen.append(path)
            files.add(lower)
            folders.update(_folders_of(lower))
            total += sizes[path]
    return sorted(chosen), left_out


def _folders_of(path: str) -> list[str]:
    return [path[: slash.start()] for slash in re.finditer("/", path)]


def _fault(path: str, size: int) -> str:
    module = re.fullmatch(r"(\w+)(/__init__)?\.pyw?", path)
    if module and module[1] in _TAKEN_MODULES:
        return f"Python or the kit has a module called {module[1]}"
    if path.endswith(_COMPILED):
        return "it is compiled code"
    if size > MAX_FILE_BYTES:
        return f"it is over {MAX_FILE_BYTES >> 20} MB"
    if len(path.encode("utf-8", "replace")) > MAX_PATH_BYTES:
        return f"its path is over {MAX_PATH_BYTES} characters long"
    if _UNPORTABLE.search(path):
        return "some computers can't have a file of that name"
    return ""
