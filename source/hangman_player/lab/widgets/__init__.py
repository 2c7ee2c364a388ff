"""The phrase games."""

from .thinking import candidate_game, watch_player

__all__ = ["candidate_game", "watch_player"]
