"""The mistakes that a replay can see. Each hint gives the rule, and then asks about the code.

What went wrong, and on which turn, is said by the complaint and by the experiments.
"""

from hangman_lab.checks.cases import Mistake

# The earlier tasks that do each job. The first that comes before the game is the one to call.
CLEANS, PLAYS, JUDGES = ("clean_guess",), ("clever_turn", "take_turn"), ("game_status",)

WRONG_ENDING = Mistake(
    "ends at the wrong time",
    "A game ends once the word is complete or no misses are left, and not before. Watch this "
    "turn: which test or `return` decides that, and what values does it see?",
    JUDGES,
)

# What the experiments can show.
NOT_TIDIED = Mistake(
    "guess not tidied",
    "Capitals and spaces shouldn't matter. Which line still uses the text as it was typed?",
    CLEANS,
)
INVALID_USED = Mistake(
    "invalid guess used",
    "Text that isn't one letter should change nothing, even on a second try. Which lines still "
    "run after it?",
    CLEANS,
)
REPEAT_USED = Mistake(
    "repeat taken as a guess",
    "A letter that was tried before, hit or miss, should change nothing. Where does your game "
    "remember it, and skip the turn?",
    CLEANS,
)
COUNTS_TURNS = Mistake(
    "counts turns",
    "A `for` loop counts every input, but only a miss should count. Which kind of loop goes on "
    "for as long as a test is true?",
    JUDGES,
)
MISCOUNTED = Mistake(
    "misses miscounted",
    "A hit is free, a miss costs exactly one, and the game ends when none are left. Which lines "
    "change your count, and what is it each time that your game tests it?",
    PLAYS,
)
STRAY_INPUT = Mistake("stray input", "Call `input` only for guesses. What is this one for?")
OLD_STATE = Mistake(
    "remembers earlier games", "Each game should start fresh. Where could you make that variable?"
)
TIE = Mistake(
    "tie rules not used",
    "The rules for a tie are in `largest_family`, which `clever_turn` uses. Which line of your "
    "game chooses the family?",
    PLAYS,
)

# What the screens show.
WRONG_BOARD = Mistake(
    "wrong board",
    "The board starts with a blank for each letter. It gains every copy of a hit, and keeps "
    "them. Watch this turn: which line makes the board that you show?",
    PLAYS,
)
WRONG_FAMILY = Mistake(
    "not from the family kept",
    "The host keeps only the largest family. The board, the hit or miss, and any word that you "
    "show must come from that family. Watch this turn: which words does your game use?",
    PLAYS,
)
NOT_SHOWN = Mistake(
    "something not shown",
    "The player needs to see this on this turn. Which line should print it, and what does that "
    "line do here?",
)
GIVEN_AWAY = Mistake(
    "something given away",
    "The player shouldn't see this here. Which line prints it, and why does that line run?",
)
HIT_AMONG_MISSES = Mistake(
    "hit listed as missed",
    "A hit doesn't belong in this list. Watch this turn: which line puts it there, and why?",
)
WRONG_VERDICT = Mistake(
    "hit or miss not told",
    "A hit and a miss each need a message of their own, before the next guess. Which test "
    "chooses between the two, and what does it give here?",
)
NO_DEBUG = Mistake(
    "no debug view", "Watch this call: does any line test `debug`, and is that test true or false?"
)
WRONG_DEBUG = Mistake(
    "debug view wrong",
    "On every turn, the debug view shows how many words were possible, and all their families. "
    "Watch this turn: do your debug lines run, and what do they count and print?",
)
NOT_RANDOM = Mistake("word not drawn at random", "Would two games show the same secret word?")
