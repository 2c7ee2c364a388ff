"""The computer player's own hints, widgets and helpers. Students get all of this folder."""

from .measuring import win_rate
from .scripted import ScriptedGame
from .servers import play_class_server, play_own_server
from .words import lookup

__all__ = ["ScriptedGame", "lookup", "play_class_server", "play_own_server", "win_rate"]
