"""The hint rules for this assignment's tasks."""

from . import boards, candidates, complexity, guesses, scores, server  # noqa: F401
