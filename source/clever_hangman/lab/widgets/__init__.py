"""The notebooks' games and explorers."""

from .clever import clever_game
from .explorer import family_explorer
from .mystery import mystery_game
from .student_games import fair_game, tile_game
from .tree import game_tree

__all__ = [
    "clever_game",
    "fair_game",
    "family_explorer",
    "game_tree",
    "mystery_game",
    "tile_game",
]
