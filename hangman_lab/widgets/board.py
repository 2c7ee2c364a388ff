"""Draw a board as tiles, and say it in words."""

from collections.abc import Container, Sequence
from html import escape

BLANK = "_"


def spoken(board: Sequence[str], blank: str = BLANK) -> str:
    """`blank, o, o, blank`."""
    return ", ".join({blank: "blank", " ": "space"}.get(face, face) for face in board)


def tiles(
    board: Sequence[str], fresh: Container[str] = (), answer: str = "", blank: str = BLANK
) -> str:
    """A row of tiles. The `fresh` letters flip over, and an `answer` shows through the blanks."""
    drawn = []
    for place, face in enumerate(board):
        if face == blank:
            style, face = ("hm-told", answer[place]) if answer else ("hm-blank", "")
        else:
            style = "hm-shown hm-fresh" if face in fresh else "hm-shown"
        drawn.append(f'<span class="hm-tile {style}">{escape(face)}</span>')
    label = escape(f"Board: {spoken(board, blank)}")
    return f'<div class="hm-tiles" role="img" aria-label="{label}">{"".join(drawn)}</div>'


def chips(texts: Sequence[str], style: str = "", most: int = 30) -> str:
    """Words or letters as small labels, and how many more there are."""
    shown = [f'<span class="hm-chip {style}">{escape(text)}</span> ' for text in texts[:most]]
    if len(texts) > most:
        shown.append(f'<span class="hm-quiet">and {len(texts) - most:,} more</span>')
    return "".join(shown)


def guess_chip(guess: str, hit: bool) -> str:
    return chips([f"{guess} ✓"]) if hit else chips([f"{guess} ✗"], "hm-missed")
