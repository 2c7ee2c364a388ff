"""An assignment's lab: the package of hints, widgets and helpers beside its master notebooks.

    lab/__init__.py   notebooks import from hangman_lab all that its `__all__` lists
    lab/widgets       the same, but loaded only when one of them is asked for
    lab/hints         the hint rules for the assignment's tasks
    lab/staff         what only the instructor's commands use; it isn't handed out

Each part may be a file or a folder, or be left out. The labs in use are the folders that follow
hangman_lab's own in its `__path__`, so that `from hangman_lab.NAME import ...` finds their modules.
"""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from zlib import crc32

import hangman_lab
from hangman_lab.home import HOME
from hangman_lab.outline import own_outline

BESIDE_MASTERS = "lab"
IN_HANDOUT = "hangman_lab/labs"  # Each lab lies here under its assignment's name.
STAFF = "staff"


def own_folders() -> list[Path]:
    """The lab of the folder that we are in. The kit itself has those of all its assignments."""
    if not own_outline():
        return sorted(HOME.glob(f"source/*/{BESIDE_MASTERS}"))
    return sorted(HOME.glob(f"{IN_HANDOUT}/*")) or list(HOME.glob(BESIDE_MASTERS))


@contextmanager
def using_labs(folders: Iterable[Path]) -> Iterator[None]:
    """For the instructor's commands, which run the kit's engine with one assignment's lab."""
    before = hangman_lab.__path__[1:]
    hangman_lab.__path__[1:] = map(str, folders)
    try:
        yield
    finally:
        hangman_lab.__path__[1:] = before


@contextmanager
def using_labs_of(handout: Path) -> Iterator[None]:
    with using_labs(sorted(handout.glob(f"{IN_HANDOUT}/*"))):
        yield


def modules(part: str = "") -> Iterator[ModuleType]:
    """A module such as "hints" or "staff.data" from each lab that has it. "" is the lab itself."""
    for folder in hangman_lab.__path__[1:]:
        name = _import_folder(folder)
        for step in filter(None, part.split(".")):
            name += f".{step}"
            if not find_spec(name):
                break
        else:
            yield import_module(name)


def offering_modules() -> Iterator[ModuleType]:
    """The modules whose names notebooks may import. The widgets come last, as they load slowly."""
    for part in ("", "widgets"):
        yield from (module for module in modules(part) if hasattr(module, "__all__"))


def _import_folder(folder: str) -> str:
    """Import a lab as a package, and return its name. One process may hold several."""
    name = f"lab_{crc32(ascii(folder).encode()):x}"
    if name not in sys.modules:
        start = Path(folder, "__init__.py")
        spec = spec_from_file_location(name, start) if start.exists() else None
        spec = spec or ModuleSpec(name, loader=None)
        spec.submodule_search_locations = [folder]
        sys.modules[name] = module_from_spec(spec)
        try:
            if start.exists() and spec.loader:
                spec.loader.exec_module(sys.modules[name])
        except BaseException:
            del sys.modules[name]
            raise
    return name
