"""One turn of a replayed game, and what its screen must show. The first complaint stands."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from hangman_lab.checks.cases import Case, Mistake
from hangman_lab.checks.showing import show

from . import mistakes, reading, verdicts

ORDINALS = {1: "", 2: "the second ", 3: "the third "}


@dataclass(frozen=True)
class Turn:
    """What a game showed after `number` inputs, up to its next `input` or its end."""

    case: Case
    number: int
    until: int | None = None  # A later turn, if the screens up to that one count too.

    @property
    def typed(self) -> list[str]:
        return list(self.case.typing or ())[: self.number]

    @property
    def letters_typed(self) -> set[str]:
        return set("".join(self.typed).lower())

    @property
    def screens(self) -> list[str]:
        return self.case.screens[self.number : (self.until or self.number) + 1]

    @property
    def text(self) -> str:
        return reading.plain_text(self.screens)

    @property
    def wording(self) -> verdicts.Wording:
        return verdicts.wording("".join(self.screens), self.letters_typed)

    @property
    def moment(self) -> str:
        if not self.typed:
            return "Before the first guess"
        last = self.typed[-1]
        which = ORDINALS.get(self.typed.count(last), "another ")
        return f"After {which}`{last if last.isalnum() else show(last)}`"

    def require(self, holds: object, fault: str, mistake: Mistake | None) -> "Turn":
        if not holds and not self.case.complaint:
            self.case.require(False, f"{self.moment}, {fault}", mistake)
            self.case.faulty_screens = self.screens
        return self

    def other_board(self, board: str) -> str | None:
        """The board that the screen has in place of this one, if that is plain to see."""
        if reading.has_board(self.text, board):
            return None
        return reading.board_in(self.text, len(board.split()), self.letters_typed)

    def shows_board(self, board: str) -> "Turn":
        if yours := self.other_board(board):
            fault = f"the board should be `{board}`. Yours shows `{yours}`."
            return self.require(False, fault, mistakes.WRONG_BOARD)
        fault = f"the board should be `{board}`. We can't find that in what your game shows."
        return self.require(reading.has_board(self.text, board), fault, mistakes.NO_BOARD)

    def shows_missed(self, letters: str) -> "Turn":
        should = f"the letters missed should be `{' '.join(letters)}`."
        shown = reading.has_letters(self.text, letters, self.letters_typed)
        self.require(shown, f"{should} We can't find them all.", mistakes.NO_MISSES)
        for listed in reading.lists_of_misses(self.text):
            has_a_hit = set(letters) < set(listed) <= self.letters_typed
            fault = f"{should} Yours shows `{' '.join(listed)}`."
            self.require(not has_a_hit, fault, mistakes.HIT_AMONG_MISSES)
        return self

    def says_hit(self, unlike: "Turn", mistake: Mistake = mistakes.NO_VERDICT) -> "Turn":
        """`unlike` follows a miss, in a game that has had the same guesses in another order."""
        if self.case.complaint or unlike.case.complaint:
            return self
        hit, miss = self.wording, unlike.wording
        fault = "your game says the same for this miss as it does for a hit."
        unlike.require(hit != miss, fault, mistake)
        if hit != miss:
            self.require(hit - miss, "your game doesn't say that this is a hit.", mistakes.SILENT)
            unlike.require(
                miss - hit, "your game doesn't say that this is a miss.", mistakes.SILENT
            )
        fault = "your game gives good news for this miss. For a hit, it gives bad news."
        unlike.require(not verdicts.are_swapped(hit, miss), fault, mistakes.SWAPPED)
        return self

    def says_hit_by_the_host(self, unlike: "Turn") -> "Turn":
        """The same, where only the host's earlier answers have made this guess a hit."""
        return self.says_hit(unlike, mistakes.STALE_VERDICT)

    def just_asks_again(self, like: "Turn") -> "Turn":
        """This turn follows a hit and its repeat, and `like` follows text that is no guess."""
        hit = Turn(self.case, self.number - 1).wording
        refusal = verdicts.wording("".join(like.screens), self.letters_typed)
        # A game may keep its last verdict on show, whatever is typed next.
        announced_again = self.wording == hit and hit - refusal
        fault = "your game should just ask again. It says the same as it did for the hit."
        return self.require(not announced_again, fault, mistakes.HIT_AGAIN)

    def shows_a_word(self, one_of: Sequence[str], none_of: Sequence[str] = ()) -> "Turn":
        unfit = " and ".join(sorted(set(none_of).intersection(reading.words_in(self.text))))
        self.require(not unfit, f"your game shows {unfit}, which no longer fits.", mistakes.NO_WORD)
        shown = any(reading.spells(self.text, word) for word in one_of)
        fault = f"your game should show the word {' or '.join(one_of)}."
        return self.require(shown, fault, mistakes.NO_WORD)

    def shows_no_word_of(self, words: Iterable[str]) -> "Turn":
        shown = " and ".join(sorted(set(words).intersection(reading.words_in(self.text))))
        fault = f"your game shows {shown}, though it is still going on."
        return self.require(not shown, fault, mistakes.GIVEN_AWAY)

    def shows_numbers(self, numbers: Iterable[int], fault: str) -> "Turn":
        shown = Counter(map(str, numbers)) <= reading.numbers_in(self.text)
        return self.require(shown, fault, mistakes.NO_NUMBERS)

    def shows_families(self, sizes: Mapping[str, int]) -> "Turn":
        listed = " and ".join(f"`{key}` with {size}" for key, size in sizes.items())
        should = f"the families should be {listed}."
        self.shows_numbers(sizes.values(), f"{should} We can't find all those sizes.")
        keys_shown = all(reading.has_board(self.text, key) for key in sizes)
        return self.require(keys_shown, f"{should} We can't find all those keys.", mistakes.NO_KEYS)

    def shows_words_possible(self, count: int) -> "Turn":
        """The count may come just after the next input. It is a family's size too, so twice."""
        fault = f"your game should also say how many words are possible: {count}."
        Turn(self.case, self.number, until=self.number + 1).shows_numbers([count, count], fault)
        return self

    def hides_families(self, keys: Sequence[str]) -> "Turn":
        """One of these keys might be a wrong board. All of them at once are the debug view."""
        shown = all(reading.spells(self.text, key.split()) for key in keys)
        fault = "your game shows the families, though debug is off."
        return self.require(not shown, fault, mistakes.DEBUG_LEAKS)
