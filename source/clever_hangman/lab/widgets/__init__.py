"""The notebooks' games and explorers, and the activities that show a result."""

from .comparing import compare_hosts
from .explorers import family_explorer, game_tree
from .games import clever_game, fair_game, tile_game
from .mystery import mystery_game
from .saving import save_game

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
