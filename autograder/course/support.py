"""All that lies beside an assignment's notebooks: pictures, data, its lab and the engine."""

import re
import traceback
from pathlib import Path

import hangman_lab
from autograder.course.errors import CourseError
from autograder.course.files import files_under
from hangman_lab import lab
from hangman_lab.home import HOME

ENGINE = Path(hangman_lab.__file__).parent
COPIED_BY_THE_BUILD = ("data", "hangman_lab")  # Beside the masters, so that they can be run.
_WIDGETS = "hangman_lab/widgets/"
_IN_A_LAB = re.compile(rf".*/(?:{lab.BESIDE_MASTERS}|{lab.IN_HANDOUT}/[^/]+)/(.+)")


def own_files(source: Path) -> dict[str, Path]:
    """The instructor's files in an assignment's folder, other than its masters and its lab."""
    found = {path.relative_to(source).as_posix(): path for path in files_under(source)}
    return {
        name: path
        for name, path in found.items()
        if name.partition("/")[0] not in (*COPIED_BY_THE_BUILD, lab.BESIDE_MASTERS)
        and not re.fullmatch(r"[^/]*\.ipynb|.*-hand-in\.zip", name)
    }


def lab_folders(source: Path) -> list[Path]:
    """The assignment's own lab. For one that has none, any of the kit's that it draws on."""
    if (source / lab.BESIDE_MASTERS).is_dir():
        return [source / lab.BESIDE_MASTERS]
    imports = re.findall(r"hangman_lab(?:\.| import )(\([^)]*\)|\w[\w, ]*)", _masters_text(source))
    imported = set(re.findall(r"\w+", " ".join(imports).replace("\\n", " ")))
    return [
        folder
        for folder in sorted(HOME.glob(f"source/*/{lab.BESIDE_MASTERS}"))
        if folder.parent.name == source.name or imported & _names_offered_by(folder)
    ]


def _masters_text(source: Path) -> str:
    return "".join(path.read_text("utf-8", "replace") for path in source.glob("[!.]*.ipynb"))


def _names_offered_by(folder: Path) -> set[str]:
    with lab.using_labs([folder]):
        return {name for module in lab.offering_modules() for name in module.__all__}


def read_support(root: Path, source: Path, data: list[str]) -> dict[str, bytes]:
    """By their paths in a student's folder. `source` holds the masters, in the course `root`."""
    found = {name: path for name, path in own_files(source).items() if path.suffix != ".ipynb"}
    for name in data:
        if not (paths := files_under(root / "data" / name)):
            raise CourseError(f"data/{name} is missing. Put it back, or fix c.Hangman.data.")
        found |= {path.relative_to(root).as_posix(): path for path in paths}
    labs = lab_folders(source)
    for folder in labs:
        inside = f"{lab.IN_HANDOUT}/{folder.parent.name}"
        found |= {f"{inside}/{p.relative_to(folder).as_posix()}": p for p in files_under(folder)}
    found |= {path.relative_to(ENGINE.parent).as_posix(): path for path in files_under(ENGINE)}
    files = {name: path.read_bytes() for name, path in found.items()}
    without_widgets = {name: files[name] for name in files if not name.startswith(_WIDGETS)}
    code = [_masters_text(source).encode(), *without_widgets.values()]
    needs_widgets = any(b"hangman_lab.widgets" in text for text in code)
    return _tidied(files if needs_widgets else without_widgets, labs)


def _tidied(files: dict[str, bytes], labs: list[Path]) -> dict[str, bytes]:
    """Let each lab's `staff.data.tidy` fix the data, or refuse it with a ValueError."""
    try:
        with lab.using_labs(labs):
            for module in lab.modules(f"{lab.STAFF}.data"):
                files = files | module.tidy(files)
    except ValueError as fault:
        raise CourseError(str(fault)) from None
    except Exception as error:
        raise CourseError(lab_error(error)) from None
    return files


def lab_line(error: BaseException) -> str:
    """The last line of a lab that the error passed through, as in "line 7 of lab/hints.py"."""
    places = [(step.filename, step.lineno) for step in traceback.extract_tb(error.__traceback__)]
    if isinstance(error, SyntaxError):
        places.append((error.filename or "", error.lineno))
    for file, number in reversed(places):
        if inside := _IN_A_LAB.fullmatch(Path(file).as_posix()):
            return f"line {number} of {lab.BESIDE_MASTERS}/{inside[1]}"
    return ""


def lab_error(error: Exception) -> str:
    """Say where an instructor's own lab code went wrong."""
    return f"Fix {lab_line(error) or 'the lab'}: {type(error).__name__}: {error}"
