"""One module for each kind of `hangman export`."""
