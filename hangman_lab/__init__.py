"""For students: checks, earlier notebooks and handing in, and all that their assignment's lab adds.

Each name loads on first use, so the grader never pays for ipywidgets.
"""

from importlib import import_module
from typing import Any

from hangman_lab import lab

_ENGINE = {
    "Mistake": "checks.cases",
    "check": "checks.check",
    "file_holding": "checks.cases",
    "hand_in": "notebooks.handing_in",
    "load_earlier": "notebooks.earlier",
    "predict": "notebooks.predictions",
}
__path__ += map(str, lab.own_folders())  # For `from hangman_lab.<a lab's module> import ...`.


def __getattr__(name: str) -> Any:
    if name in _ENGINE:
        return getattr(import_module(f"{__name__}.{_ENGINE[name]}"), name)
    offered = [*_ENGINE]
    if name == "__all__" or not (name.startswith("_") or lab.is_engine_module(name)):
        for module in lab.offering_modules():
            if name in module.__all__:
                return getattr(module, name)
            offered += module.__all__
    if name == "__all__":
        return offered
    raise AttributeError(f"hangman_lab has no {name!r}. It has: {', '.join(offered)}")
