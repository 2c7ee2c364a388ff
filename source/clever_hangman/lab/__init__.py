"""Clever Hangman's own hints, widgets and helpers. Students get all of this folder."""

from hangman_lab.outline import own_outline

from . import screens
from .liar import catch_the_liar, check_fix, show_game
from .replaying import replay

__all__ = ["CLEVER_MISSES", "FAIR_MISSES", "replay", "screens"]
__all__ += ["catch_the_liar", "check_fix", "show_game"]

# The misses that each game allows, unless the course sets `c.Hangman.misses`.
_outline = own_outline()
FAIR_MISSES = (_outline and _outline.misses) or 8
CLEVER_MISSES = (_outline and _outline.misses) or 10
