"""The mistakes that a replay can see on a game's screens."""

from hangman_lab.checks.cases import Mistake

WRONG_BOARD = Mistake(
    "wrong board",
    "Follow that input through your loop. Is it used as a guess? What is the new board made "
    "from, does the guess fill all its places, and is that the board that you keep and show?",
)
NO_BOARD = Mistake("board not shown", "Is the newest board shown on every turn, before you ask?")
NO_MISSES = Mistake("misses not shown", "Does each turn show all the letters missed so far?")
HIT_AMONG_MISSES = Mistake("hit listed as missed", "Which letters go into the list that you show?")
NO_VERDICT = Mistake(
    "hit or miss not told",
    "Does the player hear whether a guess was a hit? If you test for that, look at both sides of "
    "the test: are they tidy, and up to date?",
)
SILENT = Mistake("hit or miss not told", "Has a hit a message of its own, and has a miss?")
STALE_VERDICT = Mistake(
    "verdict not the host's",
    "Watch the possible words on each turn. Do they shrink as the host's rules say, and does "
    "your hit or miss come from the host's newest answer?",
)
SWAPPED = Mistake("hit and miss swapped", "When your test is true, is that a hit or a miss?")
HIT_AGAIN = Mistake("repeat taken as a guess", "Does your game remember its hits as guesses too?")
GIVEN_AWAY = Mistake("word shown too early", "Which line shows the word, and when should it run?")
NO_WORD = Mistake(
    "no fitting word shown",
    "What do you show as the word, and where does it come from? Does it fit every answer so far?",
)
DEBUG_LEAKS = Mistake("debug view always shown", "Which lines should run only if `debug` is true?")
NO_NUMBERS = Mistake("debug numbers wrong", "What do you count, and when? Is it shown each turn?")
NO_KEYS = Mistake("debug keys not shown", "Can the reader tell which family each size belongs to?")
NOT_RANDOM = Mistake("word not drawn at random", "Would two games show the same secret word?")
