"""For students: checks, earlier notebooks and handing in, and all that their assignment's lab adds.

Each name loads on first use, so the grader never pays for ipywidgets.
"""

import sys
from importlib import import_module
from pkgutil import iter_modules
from typing import Any

if sys.version_info < (3, 10):  # noqa: UP036
    raise ImportError(
        f"This assignment needs Python 3.10 or newer. This is {sys.version.split()[0]}. "
        "Install one from python.org, and start JupyterLab with it."
    )

from hangman_lab import lab

_ENGINE = {
    "Mistake": "checks.cases",
    "check": "checks.check",
    "file_holding": "checks.cases",
    "hand_in": "notebooks.handing_in",
    "load_earlier": "notebooks.earlier",
    "predict": "notebooks.predictions",
    "ready": "checks.quiet",
    "rule": "hints.rules",
    "watch": "checks.watch",
}
_SUBMODULES = {module.name for module in iter_modules(__path__)}
__path__ += map(str, lab.own_folders())


def __getattr__(name: str) -> Any:
    if name in _ENGINE:
        return getattr(import_module(f"{__name__}.{_ENGINE[name]}"), name)
    if name in _SUBMODULES or (name.startswith("_") and name != "__all__"):
        raise AttributeError(name)  # Python itself is asking, and no lab need be loaded to answer.
    offered = [*_ENGINE]
    for module in lab.offering_modules():
        if name in module.__all__:
            return getattr(module, name)
        offered += module.__all__
    if name == "__all__":
        return offered
    raise AttributeError(f"hangman_lab has no {name!r}. It has: {', '.join(offered)}")
