"""`hangman grade`: spread a class over workers, and work out where each student stands."""
