"""Each task's hint rules. The first that fits wins, and the rules about Python come last."""

from hangman_lab.hints.results import only_the_format_differs, remembers_earlier_calls

from . import boards, candidates, guesses, scores, server

SCORE_RULES = [
    candidates.uses_an_example,
    scores.rounded,
    scores.scores_what_cannot_be_guessed,
    scores.scores_a_letter_without_votes,
]
RULES = {
    "mask": [
        boards.hides_more_than_letters,
        only_the_format_differs,
        boards.wrong_length,
        boards.wrong_letters_on_show,
    ],
    "missed_letters": [remembers_earlier_calls, boards.not_a_miss],
    "fits": [candidates.rules_out_a_word_that_fits, candidates.lets_in_a_word_that_does_not_fit],
    "top_words": [
        candidates.uses_an_example,
        candidates.too_many_words,
        candidates.keeps_a_word_that_does_not_fit,
        candidates.tie_not_settled,
        candidates.not_by_frequency,
    ],
    "word_complexity": [scores.rounded, scores.wrong_fraction],
    "letter_scores": [*SCORE_RULES, scores.wrong_votes],
    "phrase_scores": [*SCORE_RULES, scores.wrong_average],
    "next_guess": [
        guesses.guesses_a_letter_again,
        guesses.warm_up_wrong,
        guesses.no_votes_not_handled,
        guesses.not_the_best_letter,
    ],
    "server_reply": [
        server.wrong_keys_or_token,
        only_the_format_differs,
        server.wrong_state,
        server.wrong_count,
        server.wrong_status,
    ],
    "answer_guess": [
        server.capital_kept,
        server.guess_should_not_count,
        server.list_wrong,
        server.reply_out_of_step,
    ],
    "play_game": [server.wrong_winner],
}
