"""Clever Hangman's own hints, widgets and helpers. Students get all of this folder."""

from . import screens

__all__ = ["screens"]
