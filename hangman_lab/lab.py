"""An assignment's lab: the package of hints, widgets and helpers beside its master notebooks.

Notebooks import from hangman_lab whatever `lab` and `lab.widgets` list in their `__all__`.
`lab.hints` holds the assignment's hint rules. Each of the three may be left out.
"""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from zlib import crc32

from hangman_lab.home import HOME
from hangman_lab.outline import own_outline

BESIDE_MASTERS = "lab"
IN_HANDOUT = "hangman_lab/labs"  # Each lab lies here under its assignment's name.
_in_use: ContextVar[Sequence[Path] | None] = ContextVar("labs in use", default=None)


def folders_in(handout: Path) -> list[Path]:
    return sorted((handout / IN_HANDOUT).glob("*"))


@cache
def own_folders() -> list[Path]:
    """The lab of the folder that we are in. The kit itself has those of all its assignments."""
    if not own_outline():
        return sorted(HOME.glob(f"source/*/{BESIDE_MASTERS}"))
    return folders_in(HOME) or list(HOME.glob(BESIDE_MASTERS))


@contextmanager
def using_labs_of(handout: Path) -> Iterator[None]:
    """For the grader, which runs the kit's engine with one assignment's lab."""
    before = _in_use.set(folders_in(handout))
    try:
        yield
    finally:
        _in_use.reset(before)


def modules(part: str = "") -> Iterator[ModuleType]:
    """The module called `part` from each lab that has one, or else the labs themselves."""
    folders = _in_use.get()
    for folder in own_folders() if folders is None else folders:
        package = _import_folder(folder)
        if not part:
            yield package
        elif find_spec(f"{package.__name__}.{part}"):
            yield import_module(f"{package.__name__}.{part}")


def offering_modules() -> Iterator[ModuleType]:
    """The modules whose names notebooks may import. The widgets come last, as they load slowly."""
    for part in ("", "widgets"):
        yield from (module for module in modules(part) if hasattr(module, "__all__"))


def is_engine_module(name: str) -> bool:
    """Python asks for `hangman_lab.name` before it imports a module of that name."""
    return any(path.stem == name for path in Path(__file__).parent.iterdir())


def _import_folder(folder: Path) -> ModuleType:
    name = f"lab_{crc32(bytes(folder)):x}"  # One process may hold several labs.
    if name not in sys.modules:
        start = folder / "__init__.py"
        spec = start.exists() and spec_from_file_location(name, start)
        spec = spec or ModuleSpec(name, None, is_package=True)
        spec.submodule_search_locations = [str(folder)]
        sys.modules[name] = module_from_spec(spec)
        try:
            if spec.loader:
                spec.loader.exec_module(sys.modules[name])
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]
