"""The hint rules for this assignment's tasks."""

from . import basics, boards, choices, families, games, guesses, turns  # noqa: F401
