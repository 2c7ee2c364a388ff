"""Each task's hint rules. The first that fits wins, and the rules about Python come last."""

from hangman_lab.hints.results import (
    only_the_format_differs,
    order_changed,
    prints_its_answer,
    remembers_earlier_calls,
    results_swapped,
)

from . import basics, boards, choices, families, turns

BOARD_RULES = [
    only_the_format_differs,
    boards.wrong_length,
    boards.earlier_letter_gone,
    boards.shows_too_much,
    boards.letter_not_found,
    boards.copies_missed,
    boards.wrong_places,
]
RULES = {
    "load_words": [
        basics.word_not_stripped,
        basics.word_not_in_the_file,
        basics.wrong_length_kept,
        basics.word_missing,
    ],
    "start_knowledge": [basics.wrong_number_of_items],
    "clean_guess": [
        prints_its_answer,
        basics.refuses_without_none,
        basics.only_untidy_text_fails,
        basics.accepts_what_it_should_refuse,
        basics.good_guess_refused,
    ],
    "find_positions": [
        remembers_earlier_calls,
        order_changed,
        boards.letter_not_found,
        boards.copies_missed,
        boards.wrong_places,
    ],
    "game_status": [only_the_format_differs, basics.no_such_status, basics.wrong_status],
    "change_knowledge": BOARD_RULES,
    "take_turn": [*BOARD_RULES, turns.hit_charged, turns.miss_miscounted],
    "play_hangman": [turns.wrong_winner],
    "family_key": BOARD_RULES,
    "build_families": [
        families.family_is_no_list,
        only_the_format_differs,
        families.holds_something_else,
        families.word_lost,
        families.word_placed_twice,
        families.empty_family,
        families.wrong_keys,
    ],
    "family_counts": [families.wrong_count],
    "largest_family": [
        choices.not_a_key,
        choices.sizes_differ,
        choices.blanks_differ,
        choices.keys_are_level,
    ],
    "clever_turn": [
        only_the_format_differs,
        results_swapped,
        turns.wrong_family_kept,
        turns.knowledge_out_of_step,
        turns.hit_charged,
        turns.miss_miscounted,
    ],
    "play_clever": [turns.wrong_winner],
    "forced_misses": [turns.too_few_misses, turns.too_many_misses],
}
