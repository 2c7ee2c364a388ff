"""The solution cells of source/clever_hangman. `hangman build` writes this file."""

import random


def start_knowledge(length: int) -> list[str]:
    """Return the knowledge at the start of a game: a new list of `length` blanks.

    start_knowledge(2) gives ["_", "_"].
    """
    return ["_"] * length


def format_knowledge(knowledge: list[str]) -> str:
    """Return the knowledge as one string, with a single space between its items.

    format_knowledge(["_", "o", "o", "_"]) gives "_ o o _".
    """
    return " ".join(knowledge)


def game_status(knowledge: list[str], misses_left: int) -> str:
    """Return "won", "lost" or "playing".

    game_status(["a", "_"], 0) gives "lost".
    """
    if "_" not in knowledge:
        return "won"
    if misses_left == 0:
        return "lost"
    return "playing"


def find_positions(guess: str, secret: str) -> list[int]:
    """Return every index at which `secret` has the letter `guess`, smallest first.

    find_positions("o", "noon") gives [1, 2], and find_positions("x", "noon") gives [].
    """
    positions = []
    for index in range(len(secret)):
        if secret[index] == guess:
            positions.append(index)
    return positions


def clean_guess(text: str, guessed: list[str]) -> str | None:
    """Return the lower-case letter that the player means by `text`, or None.

    Once stripped, the text must be exactly one letter from a to z, in either case.
    That letter must not be in `guessed`, the list of letters tried so far.
    Don't change `guessed`.

    clean_guess(" E ", ["a"]) gives "e", and clean_guess("A", ["a"]) gives None.
    """
    letter = text.strip().lower()
    if len(letter) == 1 and letter in "abcdefghijklmnopqrstuvwxyz" and letter not in guessed:
        return letter
    return None


def load_words(path: str, length: int) -> list[str]:
    """Return the words in the file at `path` that have `length` letters.

    The words come stripped, in lower case, and in the same order as in the file.
    If the file's lines are "Cat", "horse" and "dog", length 3 gives ["cat", "dog"].
    """
    words = []
    with open(path, encoding="utf-8") as file:
        for line in file:
            word = line.strip().lower()
            if len(word) == length:
                words.append(word)
    return words


def change_knowledge(guess: str, secret: str, knowledge: list[str]) -> list[str]:
    """Return new knowledge: all that was known, plus every copy of `guess` in `secret`.

    Don't change the list `knowledge`.
    change_knowledge("o", "noon", ["n", "_", "_", "n"]) gives ["n", "o", "o", "n"].
    """
    new_knowledge = list(knowledge)
    for index in find_positions(guess, secret):
        new_knowledge[index] = guess
    return new_knowledge


def take_turn(
    guess: str, secret: str, knowledge: list[str], misses_left: int
) -> tuple[list[str], int]:
    """Return the knowledge and the misses left after one guess.

    You can trust that `guess` is a lower-case letter that hasn't been tried before.
    take_turn("z", "at", ["a", "_"], 3) gives (["a", "_"], 2).
    """
    if guess not in secret:
        misses_left -= 1
    return change_knowledge(guess, secret, knowledge), misses_left


def play_hangman(secret: str, misses_allowed: int) -> bool:
    """Play one game by the six rules above. Return True if the player wins, else False."""
    knowledge = start_knowledge(len(secret))
    misses_left = misses_allowed
    guessed: list[str] = []
    missed: list[str] = []
    while game_status(knowledge, misses_left) == "playing":
        board = format_knowledge(knowledge)
        print(board, "   missed:", " ".join(missed), "   misses left:", misses_left)
        guess = clean_guess(input("Your guess: "), guessed)
        if guess is None:
            print("Type one letter that you haven't tried.")
            continue
        guessed.append(guess)
        knowledge, misses_left = take_turn(guess, secret, knowledge, misses_left)
        if guess in knowledge:
            print("A hit!")
        else:
            print("A miss.")
            missed.append(guess)
    if game_status(knowledge, misses_left) == "won":
        print("You win:", secret)
        return True
    print("You lose. The word was", secret)
    return False


def family_key(guess: str, word: str, knowledge: list[str]) -> str:
    """Return the board that the player would see after `guess`, if `word` were the secret.

    family_key("n", "noon", ["_", "o", "o", "_"]) gives "n o o n".
    """
    return format_knowledge(change_knowledge(guess, word, knowledge))


def build_families(guess: str, words: list[str], knowledge: list[str]) -> dict[str, list[str]]:
    """Return a dictionary from each key to the list of the words that have that key.

    Every word is in exactly one family, and no family is empty.
    build_families("t", ["at", "to", "it"], ["_", "_"])
    gives {"_ t": ["at", "it"], "t _": ["to"]}.
    """
    families: dict[str, list[str]] = {}
    for word in words:
        key = family_key(guess, word, knowledge)
        if key not in families:
            families[key] = []
        families[key].append(word)
    return families


def family_counts(families: dict[str, list[str]]) -> dict[str, int]:
    """Return a new dictionary from each key to the number of words in its family.

    family_counts({"a _": ["at", "an"], "_ _": ["be"]}) gives {"a _": 2, "_ _": 1}.
    """
    counts = {}
    for key in families:
        counts[key] = len(families[key])
    return counts


def largest_family(families: dict[str, list[str]]) -> str:
    """Return the key of the family that the host keeps, by the three rules above.

    largest_family({"a _": ["at", "an"], "_ _": ["be"]}) gives "a _".
    """
    keys = sorted(families)
    best = keys[0]
    for key in keys:
        if (len(families[key]), key.count("_")) > (len(families[best]), best.count("_")):
            best = key
    return best


def tie_words() -> list[str]:
    """Return a list of words on which the first guess "e" needs rule 3.

    The words are all different, all of one length, and in lower case.
    The family that the host keeps must have at least two words.
    """
    return ["bed", "hen", "toe", "ice", "cat"]


def clever_turn(
    guess: str, words: list[str], knowledge: list[str], misses_left: int
) -> tuple[list[str], list[str], int]:
    """Return the possible words, the knowledge and the misses left after one guess.

    You can trust that `guess` is a lower-case letter that hasn't been tried before.
    clever_turn("a", ["at", "an", "be"], ["_", "_"], 3) gives (["at", "an"], ["a", "_"], 3).
    """
    families = build_families(guess, words, knowledge)
    key = largest_family(families)
    if guess not in key:
        misses_left -= 1
    return families[key], key.split(), misses_left


def play_clever(words: list[str], misses_allowed: int, debug: bool = False) -> bool:
    """Play one game as the clever host. Return True if the player wins, else False.

    `words` holds at least one word, and they all have the same length. Don't change it.
    """
    knowledge = start_knowledge(len(words[0]))
    misses_left = misses_allowed
    guessed: list[str] = []
    missed: list[str] = []
    while game_status(knowledge, misses_left) == "playing":
        if debug:
            print("(secret word: " + random.choice(words) + ")  words possible:", len(words))
        board = format_knowledge(knowledge)
        print(board, "   missed:", " ".join(missed), "   misses left:", misses_left)
        guess = clean_guess(input("Your guess: "), guessed)
        if guess is None:
            print("Type one letter that you haven't tried.")
            continue
        guessed.append(guess)
        if debug:
            counts = family_counts(build_families(guess, words, knowledge))
            for key in counts:
                print(key, counts[key])
        words, knowledge, misses_left = clever_turn(guess, words, knowledge, misses_left)
        words = list(words)  # A family may be a set, and random.choice needs a list.
        if guess in knowledge:
            print("A hit!")
        else:
            print("A miss.")
            missed.append(guess)
    if game_status(knowledge, misses_left) == "won":
        print("You win:", random.choice(words))
        return True
    print("You lose. The word was", random.choice(words))
    return False


def greedy_trap() -> tuple[str, list[str]]:
    """Return a first guess and a list of words, on which the largest family is a mistake.

    The words are all different, all of one length, and in lower case.
    """
    return "e", ["tale", "late", "milk"]


def forced_misses(words: list[str], knowledge: list[str]) -> int:
    """Return the misses that a perfect host forces on a perfect player, from here on.

    `words` holds the possible words, at least one. They all fit `knowledge`.
    forced_misses(["at", "an"], ["a", "_"]) gives 1.
    """
    remembered: dict[tuple[str, ...], int] = {}

    def solve(words: list[str], knowledge: list[str]) -> int:
        if tuple(words) not in remembered:
            fewest = len(words) - 1  # At worst, each miss rules out one word.
            for guess in set("".join(words)):
                families = build_families(guess, words, knowledge)
                if len(families) > 1:
                    costs = [
                        (guess not in key) + solve(families[key], key.split()) for key in families
                    ]
                    fewest = min(fewest, max(costs))
            remembered[tuple(words)] = fewest
        return remembered[tuple(words)]

    return solve(words, knowledge)
