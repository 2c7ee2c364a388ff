"""One turn of a replayed game, and what its screen must show. The earliest fault stands."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from hangman_lab.checks.cases import Case, Mistake, TryAgain
from hangman_lab.checks.showing import show

from . import mistakes, reading, verdicts

ORDINALS = {1: "", 2: "the second ", 3: "the third "}


def quoted(text: str) -> str:
    return f"`{text if text.isalnum() else show(text)}`"


def with_tidy(text: str) -> str:
    return f"when the player types {quoted(reading.as_letter(text))} in place of {quoted(text)}"


def state_not_passed_on(game: Case) -> list[str]:
    """From the trace: a turn's function returns new state, but its next call doesn't get it."""
    turn = next((step.function for step in game.steps if step.function in mistakes.PLAYS), None)
    returned: list[str] = []
    for step in (step for step in game.steps if step.function == turn):
        if step.kind == "call" and len(returned) > 1:
            given = list(step.changed.items())[:4][-len(returned) :]  # The state comes last.
            for (name, value), result in zip(given, returned, strict=False):
                if value != result:
                    fact = f"`{turn}` returned {result} for `{name}`"
                    return [f"{fact}, but its next call is given {value}."]
        returned = step.returned
    return []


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
    def prompt(self) -> list[str]:
        return reading.prompt_of("".join(self.screens), "".join(self.case.typing or ()).lower())

    @property
    def name(self) -> str:
        last = self.typed[-1]
        return ORDINALS.get(self.typed.count(last), "another ") + quoted(last)

    @property
    def moment(self) -> str:
        return f"After {self.name}" if self.typed else "Before the first guess"

    def require(
        self, holds: object, fault: str, mistake: Mistake | None, should_be: str = ""
    ) -> "Turn":
        """`should_be` is for the table, in place of what the cell's boards say of this turn."""
        case = self.case
        if not holds and (not case.complaint or self.number < case.faulty_turn):
            case.complaint, case.mistake = [f"{self.moment}, {fault}"], mistake
            case.wrong_turn = self.number
            if should_be:  # The experiments don't look for this, so they can't explain it.
                column = case.should() | {self.number: should_be}
                case.should = lambda: column
                case.experiments = lambda _: state_not_passed_on(case)
        return self

    def ends_the_game(self) -> None:
        fault = "the game should be over. Yours asks for more input."
        self.require(not self.case.asked_too_often, fault, mistakes.WRONG_ENDING)

    def other_board(self, board: str) -> str | None:
        """The board that the screen has in place of this one, if that is plain to see."""
        if reading.has_board(self.text, board):
            return None
        length = len(board.split())
        blank = reading.blank_sign(Turn(self.case, 0).text, length)
        letters = self.letters_typed.union(str(self.case.arguments[:1]))  # With the secret's.
        one_blank = not self.typed and self.text.count("_") == 1 and "_" in self.text.split()
        return reading.board_in(self.text, length, letters, blank) or ("_" if one_blank else None)

    def shows_board(self, board: str) -> "Turn":
        should, there = f"the board should be `{board}`.", f"the board `{board}`"
        if yours := self.other_board(board):
            has_choice = any(type(given) is list and given[1:] for given in self.case.arguments)
            mistake = mistakes.WRONG_FAMILY if has_choice and self.typed else mistakes.WRONG_BOARD
            should_be = self.case.should().get(self.number) or there
            return self.require(False, f"{should} Yours shows `{yours}`.", mistake, should_be)
        fault = f"{should} We can't find that in what your game shows."
        return self.require(reading.has_board(self.text, board), fault, mistakes.NOT_SHOWN, there)

    def shows_missed(self, letters: str) -> "Turn":
        should = f"the letters missed should be `{' '.join(letters)}`."
        there = f"the letters missed, `{' '.join(letters)}`"
        shown = reading.has_letters(self.text, letters, self.letters_typed)
        self.require(shown, f"{should} We can't find that list.", mistakes.NOT_SHOWN, there)
        for listed in reading.lists_of_misses(self.text):
            # The word "a" or "I" may follow the list, or the head of a drawn figure.
            others = set(listed).difference(letters, set("aio") - self.letters_typed)
            is_hit = others <= self.letters_typed
            mistake = mistakes.HIT_AMONG_MISSES if is_hit else mistakes.OLD_STATE
            fault = f"{should} Yours shows `{' '.join(listed)}`."
            self.require(not (others and set(letters) <= set(listed)), fault, mistake, there)
        return self

    def says_hit(self, unlike: "Turn", mistake: Mistake = mistakes.WRONG_VERDICT) -> "Turn":
        """`unlike` follows a miss, in a game that has had the same guesses in another order."""
        if self.case.complaint or unlike.case.complaint:
            return self
        hit, miss = self.wording, unlike.wording
        for_hit, for_miss = "a message that it is a hit", "a message that it is a miss"
        fault = "your game says the same for this hit as it does for a miss."
        self.require(hit != miss, fault, mistake, for_hit)
        if hit != miss:
            fault = "your game doesn't say that this is a "
            self.require(hit - miss, fault + "hit.", mistakes.WRONG_VERDICT, for_hit)
            unlike.require(miss - hit, fault + "miss.", mistakes.WRONG_VERDICT, for_miss)
        fault = "your game gives bad news for this hit. For a miss, it gives good news."
        self.require(not verdicts.are_swapped(hit, miss), fault, mistakes.WRONG_VERDICT, for_hit)
        if self.case.complaint:
            self.case.experiments = lambda try_again: self._says_hit_if_tidy(unlike, try_again)
        return self

    def _says_hit_if_tidy(self, unlike: "Turn", try_again: TryAgain) -> list[str]:
        """An experiment: compare the same two turns again, with every letter typed tidily."""
        text, letter = self.typed[-1], reading.as_letter(self.typed[-1])
        hit, miss = (
            text != letter and try_again(turn.case, typing=[*map(reading.as_letter, turn.typed)])
            for turn in (self, unlike)
        )
        if hit and miss:
            Turn(hit, self.number).says_hit(Turn(miss, unlike.number))
            if not (hit.complaint or miss.complaint):
                self.case.mistake = mistakes.NOT_TIDIED
                return [f"It passes {with_tidy(text)}."]
        return []

    def says_hit_by_the_host(self, unlike: "Turn") -> "Turn":
        """The same, where only the host's earlier answers have made this guess a hit."""
        self.case.suspected = mistakes.WRONG_FAMILY  # So a plainer failure is shown first.
        return self.says_hit(unlike, mistakes.WRONG_FAMILY)

    def just_asks_again(self, like: "Turn") -> "Turn":
        """This turn follows a hit and its repeat, and `like` follows text that is no guess."""
        hit = Turn(self.case, self.number - 1).wording
        refusal = verdicts.wording("".join(like.screens), self.letters_typed)
        # A game may keep its last verdict on show, whatever is typed next.
        announced_again = self.wording == hit and hit - refusal
        fault = "your game should just ask again. It says the same as it did for the hit."
        should_be = "a repeat, so no hit or miss"
        return self.require(not announced_again, fault, mistakes.REPEAT_USED, should_be)

    def shows_a_word(self, one_of: Sequence[str], none_of: Sequence[str] = ()) -> "Turn":
        there = f"the word {' or '.join(one_of)}"
        unfit = " and ".join(sorted(set(none_of).intersection(reading.words_in(self.text))))
        fault = f"your game shows {unfit}, which is no longer possible."
        self.require(not unfit, fault, mistakes.WRONG_FAMILY, there)
        shown = any(reading.spells(self.text, word) for word in one_of)
        fault = f"your game should show {there}. It shows no such word."
        return self.require(shown, fault, mistakes.NOT_SHOWN, there)

    def shows_no_word_of(self, words: Iterable[str]) -> "Turn":
        shown = " and ".join(sorted(set(words).intersection(reading.words_in(self.text))))
        fault = f"your game shows {shown}, though it is still going on."
        return self.require(not shown, fault, mistakes.GIVEN_AWAY, "no secret word yet")

    def shows_numbers(self, numbers: Iterable[int], fault: str, should_be: str = "") -> "Turn":
        shown = Counter(map(str, numbers)) <= reading.numbers_in(self.text)
        return self.require(shown, fault, mistakes.WRONG_DEBUG, should_be)

    def shows_families(self, sizes: Mapping[str, int]) -> "Turn":
        listed = " and ".join(f"`{key}` with {size}" for key, size in sizes.items())
        should, there = f"the families should be {listed}.", f"the families {listed}"
        missing = [f"`{key}`" for key in sizes if not reading.has_board(self.text, key)]
        fault = f"{should} We can't find {' or '.join(missing)}."
        self.require(not missing, fault, mistakes.WRONG_DEBUG, there)
        fault = f"{should} We find those keys, but not all those sizes."
        return self.shows_numbers(sizes.values(), fault, there)

    def shows_words_possible(self, count: int) -> "Turn":
        """The count may come just after the next input. It is a family's size too, so twice."""
        fault = f"your game should also say how many words are possible: {count}."
        both = Turn(self.case, self.number, until=self.number + 1)
        both.shows_numbers([count, count], fault, f"the number of possible words, {count}")
        return self

    def shows_more(self, than: "Turn") -> "Turn":
        """`than` is the same turn of the same game, with the debug view off."""
        fault = "your game shows nothing more with debug on than with debug off."
        return self.require(self.text != than.text, fault, mistakes.NO_DEBUG, "the debug view")

    def hides_families(self, keys: Sequence[str]) -> "Turn":
        """One of these keys might be a wrong board. All of them at once are the debug view."""
        shown = all(reading.spells(self.text, key.split()) for key in keys)
        fault = "your game shows the families, though debug is off."
        return self.require(not shown, fault, mistakes.GIVEN_AWAY, "no debug view")
