"""`hangman build`: make the handout and the solutions from the master notebooks."""
