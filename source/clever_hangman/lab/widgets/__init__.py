"""The notebooks' games and explorers, and the activities that show a result."""

from .clever import clever_game
from .comparing import compare_hosts
from .explorer import family_explorer
from .mystery import mystery_game
from .saving import save_game
from .student_games import fair_game, tile_game
from .tree import game_tree

__all__ = [
    "clever_game",
    "compare_hosts",
    "fair_game",
    "family_explorer",
    "game_tree",
    "mystery_game",
    "save_game",
    "tile_game",
]
