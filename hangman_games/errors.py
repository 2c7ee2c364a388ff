"""The one kind of error that the game commands show to their user."""


class GameError(Exception):
    """Something that the user can correct. The message names the cause and the fix."""
