"""Rules for tasks that place a letter: which places differ from those that the case expects?"""

from dataclasses import dataclass
from typing import Any

from hangman_lab.checks.cases import Case
from hangman_lab.hints.rules import Cases, returned, rule

BOARDS = ("change_knowledge", "take_turn", "family_key")
PLACES = (*BOARDS, "find_positions")


def _tiles(case: Case, result: Any) -> list[str]:
    board = result[0] if case.task == "take_turn" and type(result[1]) is int else result
    if isinstance(board, str):
        return list(board.replace(" ", ""))
    if isinstance(board, list) and all(isinstance(tile, str) and tile for tile in board):
        return board
    raise TypeError


@dataclass
class _Tile:
    before: str
    got: str
    expected: str


def _compare(case: Case) -> list[_Tile]:
    rows = case.arguments[2], _tiles(case, case.got), _tiles(case, case.expected)
    return [_Tile(*tile) for tile in zip(*rows, strict=True)]


def _places(case: Case) -> tuple[list[int], list[int]]:
    """The places that the student's result fills, and those that the expected one does."""
    if case.task == "find_positions":
        return [place + 0 for place in case.got], case.expected
    tiles = list(enumerate(_compare(case)))
    got = [place for place, tile in tiles if tile.got != tile.before]
    return got, [place for place, tile in tiles if tile.expected != tile.before]


def _misplaced(case: Case) -> bool:
    got, expected = _places(case)
    return got != expected


@rule(
    *BOARDS,
    kind="board too long",
    hint="Your board has grown. Can more than one item be added for one letter of the word?",
)
def _(case: Case, cases: Cases) -> object:
    return len(_tiles(case, case.got)) > len(case.arguments[2])


@rule(
    *BOARDS,
    kind="board too short",
    hint="Your board has shrunk. Does every place in the word get an item before you return?",
)
def _(case: Case, cases: Cases) -> object:
    return len(_tiles(case, case.got)) < len(case.arguments[2])


@rule(
    *BOARDS,
    kind="shown and hidden swapped",
    hint="Look at which letters you show and which you hide. Which may the player see?",
)
def _(case: Case, cases: Cases) -> object:
    tiles = [tile for other in returned(cases) for tile in _compare(other) if tile.before == "_"]
    swapped = all((tile.got == "_") != (tile.expected == "_") for tile in tiles)
    return swapped and any(tile.got != "_" for tile in tiles)


@rule(
    *BOARDS,
    kind="earlier letters vanish",
    hint="A letter that the player had found is gone. What should the other places hold?",
)
def _(case: Case, cases: Cases) -> object:
    return any(tile.before != "_" == tile.got for tile in _compare(case))


@rule(
    *PLACES,
    kind="failed search used",
    hint="This letter isn't in the word. What does your search give then, and what do you do "
    "with that?",
)
def _(case: Case, cases: Cases) -> object:
    if case.task == "find_positions":
        return case.got in ([-1], -1)
    last = len(case.arguments[1]) - 1
    absent = _places(case) == ([last], []) and _compare(case)[-1].got == case.arguments[0]
    return absent and any(not other.complaint for other in cases)


@rule(
    *BOARDS,
    kind="shows too much",
    hint="Your board shows a letter that the player hasn't earned. Which ones may they see?",
)
def _(case: Case, cases: Cases) -> object:
    known = ("_", case.arguments[0])
    return any(t.got.islower() and t.got not in (*known, t.before) for t in _compare(case))


@rule(
    "find_positions",
    kind="letters for indexes",
    hint="You have found the right letters. Does the task want them, or where they are?",
)
def _(case: Case, cases: Cases) -> object:
    return case.got == [case.arguments[0]] * len(case.expected)


@rule(
    *PLACES,
    kind="index off by one",
    hint="Each place is out by one. What is the index of a word's first letter?",
)
def _(case: Case, cases: Cases) -> object:
    pairs = [_places(other) for other in returned(cases)]
    return _misplaced(case) and any(
        all(got == [place + step for place in expected] for got, expected in pairs)
        for step in (1, -1)
    )


@rule(
    *PLACES,
    kind="letter never found",
    hint="The guess never shows up in your result. What do you compare it with, and do you keep "
    "what you find?",
)
def _(case: Case, cases: Cases) -> object:
    return _misplaced(case) and not any(_places(other)[0] for other in returned(cases))


@rule(
    *PLACES,
    kind="loop misses places",
    hint="Print each index that your loop visits. Does it get to all of them before `return`?",
)
def _(case: Case, cases: Cases) -> object:
    def skips(other: Case, part: slice) -> bool:
        got, expected = _places(other)
        visited = range(len(other.arguments[1]))[part]
        return got == [place for place in expected if place in visited]

    parts = (slice(-1), slice(1, None), slice(1))  # All but the last or first; only the first.
    return _misplaced(case) and any(all(skips(c, p) for c in returned(cases)) for p in parts)


@rule(
    *PLACES,
    kind="only one copy",
    hint="How many copies of the letter does this word have? How many does your search find?",
)
def _(case: Case, cases: Cases) -> object:
    got, expected = _places(case)
    return len(expected) > 1 and set(got) in ({expected[0]}, {expected[-1]})


@rule(
    *PLACES,
    kind="copies missed",
    hint="You find some copies of the letter, but not all. Does your search look at every place, "
    "however many copies there are?",
)
def _(case: Case, cases: Cases) -> object:
    got, expected = _places(case)
    return len(set(got)) > 1 and set(got) < set(expected)


@rule(
    *PLACES,
    kind="wrong places",
    hint="You mark a place where the guess isn't. What is your test, and which index do you use "
    "when it is true?",
)
def _(case: Case, cases: Cases) -> object:
    got, expected = _places(case)
    return set(got) - set(expected)
