"""The games and explorers that end each notebook."""

from .clever import clever_game
from .explorer import family_explorer
from .fair_games import fair_game, tile_game
from .tree import game_tree

__all__ = ["clever_game", "fair_game", "family_explorer", "game_tree", "tile_game"]
