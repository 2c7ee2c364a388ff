"""Notice what changes in a running function's variables."""

from types import FrameType
from typing import Any

from hangman_lab.checks.showing import show

FIXED = (str, int, float, bool, type(None))
CHANGEABLE: dict[type, str] = {list: "list", dict: "dictionary", set: "set"}


class Variables:
    def __init__(self, frame: FrameType, mentioned: frozenset[str]) -> None:
        self._frame = frame
        self._outside = sorted(
            mentioned.intersection(frame.f_globals) - {*frame.f_code.co_varnames}
        )
        self._shown: dict[str, str] = {}
        self._fixed: dict[str, Any] = {}  # While a name keeps one of these, it needs no look.
        self._shared: list[str] = []

    def look(self) -> tuple[dict[str, str], list[str], int]:
        """The new values, notes on newly shared lists, and how many characters we compared."""
        variables, changed, work = self._read(), {}, 0
        for name, value in variables.items():
            if name not in self._fixed or self._fixed[name] is not value:
                text = show(value)
                work += len(text)
                if self._shown.get(name) != text:
                    self._shown[name] = changed[name] = text
        self._fixed = {name: value for name, value in variables.items() if type(value) in FIXED}
        before, self._shared = self._shared, _shared(variables)
        return changed, [note for note in self._shared if note not in before], work

    def _read(self) -> dict[str, Any]:
        """The function's own variables, and the data from outside that it mentions."""
        variables, outside = dict(self._frame.f_locals), self._frame.f_globals
        for name in self._outside:
            used = name in self._frame.f_code.co_names and name in outside
            if used and issubclass(type(outside[name]), (*FIXED, *CHANGEABLE, tuple)):
                variables.setdefault(name, outside[name])
        return variables


def _shared(variables: dict[str, Any]) -> list[str]:
    """A note for each list, dictionary or set that has several names."""
    names: dict[tuple[int, str], list[str]] = {}
    for name, value in variables.items():
        if kind := CHANGEABLE.get(type(value)):
            names.setdefault((id(value), kind), []).append(name)
    return [
        f"{' and '.join(same)} are names for the same {kind}"
        for (_, kind), same in names.items()
        if len(same) > 1
    ]
