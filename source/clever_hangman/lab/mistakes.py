"""The mistakes that a replay can see. Most hints give the rule, and then ask one question."""

from hangman_lab.checks.cases import Mistake

# The earlier tasks that do each job. The first that comes before the game is the one to call.
CLEANS, PLAYS, JUDGES = ("clean_guess",), ("clever_turn", "take_turn"), ("game_status",)

# When the game ends.
ENDS_EARLY = Mistake(
    "ends too soon", "The game isn't over yet. Which test or `return` ends it here?", JUDGES
)
GOES_ON = Mistake(
    "asks too often",
    "The game is over once the word is complete, or no misses are left. Watch this call: which "
    "test should end the game after this turn, and what values does that test see?",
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
HIT_CHARGED = Mistake(
    "hit costs a miss", "A hit is free. Which line changes your count after a hit?", PLAYS
)
COUNTS_TURNS = Mistake(
    "counts turns",
    "A `for` loop counts every input, but only a miss should count. Which kind of loop goes on "
    "for as long as a test is true?",
    JUDGES,
)
MISCOUNTED = Mistake(
    "misses miscounted",
    "A miss costs exactly one, a hit costs nothing, and the game ends when none are left. What "
    "is your count each time that your game tests it?",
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
FIRST_BOARD = Mistake("wrong board", "It starts with a blank for each letter. What makes yours?")
WRONG_BOARD = Mistake(
    "wrong board",
    "The board keeps the letters found so far, and gains every copy of a hit. Watch this turn: "
    "which line should store that board?",
    PLAYS,
)
WRONG_FAMILY = Mistake(
    "wrong board",
    "The board is the key of the largest family, and only that family's words go on to the next "
    "turn. Watch this turn: which words does your game keep?",
    PLAYS,
)
NO_BOARD = Mistake(
    "board not shown",
    "Show the newest board before every guess, even the first. Which line should print it here?",
)
NO_MISSES = Mistake("misses not shown", "Does each turn show all the letters missed so far?")
HIT_AMONG_MISSES = Mistake(
    "hit listed as missed",
    "A hit doesn't belong in this list. Watch this turn: which line puts it there, and why?",
)
NO_VERDICT = Mistake(
    "hit or miss not told",
    "A hit and a miss each need a message of their own, before the next guess. Which test "
    "chooses between the two?",
)
STALE_VERDICT = Mistake(
    "verdict not the host's",
    "Only the family that the host has just kept can say whether this is a hit. What does your "
    "test look at?",
)
SWAPPED = Mistake("hit and miss swapped", "When your test is true, is that a hit or a miss?")
GIVEN_AWAY = Mistake("word shown too early", "Which line shows the word before the game is lost?")
NO_WORD = Mistake("word not shown", "Which line should print the word here?")
OLD_WORD = Mistake(
    "word no longer fits",
    "Only the words in the family that the host kept are still possible. From which list do you "
    "choose the word that you show, and when?",
)
NO_DEBUG = Mistake(
    "no debug view", "Watch this call: which lines test `debug`, and is each test true or false?"
)
DEBUG_LEAKS = Mistake("debug view always shown", "Which lines should run only if `debug` is true?")
NO_NUMBERS = Mistake(
    "debug numbers wrong", "Show how many words are still possible. Which list do you count?"
)
NO_FAMILIES = Mistake(
    "debug numbers wrong",
    "Show every family that the guess makes, from the words that were possible before it. Watch "
    "this turn: which families does your game build, and how many does it print?",
)
WRONG_SIZES = Mistake(
    "debug numbers wrong", "A family's size is the number of its words. What do you count?"
)
NO_KEYS = Mistake("debug keys not shown", "Can the reader tell which family each size belongs to?")
NOT_RANDOM = Mistake("word not drawn at random", "Would two games show the same secret word?")

SILENT, HIT_AGAIN = NO_VERDICT, REPEAT_USED  # Older test cells may use these names.
