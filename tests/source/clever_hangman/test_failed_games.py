"""What a student is told about a failed game, and what it costs, on the course's own checks."""

import os
import random
from pathlib import Path

import pytest

from hangman_lab.checks.drawing import as_html, as_text
from hangman_lab.checks.report import Report
from tests.corpus.entries import edited, read_entries
from tests.corpus.trials import failure_of, master_of, names_with, try_answer
from tests.support.bench import solution_of

ASK = 'guess = clean_guess(input("Your guess: "), guessed)'
BOARD = 'print(board, "   missed:", " ".join(missed), "   misses left:", misses_left)'
CLEVER_TURN = "words, knowledge, misses_left = clever_turn(guess, words, knowledge, misses_left)"
LOOP = 'while game_status(knowledge, misses_left) == "playing":'
LAST_PRINT = 'print("You lose. The word was", secret)'
TURN = "knowledge, misses_left = take_turn(guess, secret, knowledge, misses_left)"
START = "misses_left = misses_allowed"
NEVER_TIDIES = f"""- {ASK}
+ guess = input("Your guess: ")
+ guess = guess if guess.strip().isalpha() and guess != "no" and guess not in guessed else None"""
REFUSES_SPACES = f"""- {ASK}
+ while len(guess := input("Your guess: ").lower()) != 1:
+     pass
+ guess = clean_guess(guess, guessed)"""
CHARGES_HITS = '- print("A hit!")\n+ print("A hit!")\n+ misses_left -= 1'


def answer_with(edits, task="play_hangman"):
    return edited(solution_of(task, master_of(task)), edits)


def report_on(answer, cell="", task="play_hangman", **how):
    """The report of one test cell. `cell` ends its id, or is a source of its own."""
    master, names = master_of(task), names_with(task, answer)
    sources = {test.id.partition("__")[2]: test.visible_source for test in master.tests_of(task)}
    how = {"outline": master.outline, "seconds": 60} | how
    return failure_of(sources.get(cell, cell), names, **how).report


@pytest.fixture(autouse=True)
def no_line_search(monkeypatch):
    monkeypatch.setattr("hangman_lab.checks.failure.line_to_look_at", lambda *_: None)


def wrong_turn(report):
    (turn,) = [turn for turn in report.turns if turn.wrong]
    return turn


def test_a_guess_that_is_not_tidied_is_found_by_tidying_it():
    report = report_on(answer_with(NEVER_TIDIES), "tidy")
    assert [turn.typed for turn in report.turns] == ["", '"A"', '"t"']
    assert wrong_turn(report).typed == '"A"' and "A miss." in wrong_turn(report).printed
    assert wrong_turn(report).should == "a hit, with the board `a _`"
    assert report.findings == [
        "It passes when the player types `a` in place of `A`.",
        "Your `clean_guess` passes its checks, and this game never calls it.",
    ]


def test_a_refused_guess_is_the_turn_named_though_the_game_goes_wrong_later():
    report = report_on(answer_with(REFUSES_SPACES), "tidy")
    assert wrong_turn(report).typed == '" a "'
    assert report.findings == ['It passes when the player types `a` in place of `" a "`.']


def test_a_verdict_that_is_wrong_only_for_an_untidy_guess_says_so():
    cell = """from hangman_lab import check, replay
with check("play_hangman", "says hit or miss") as case:
    game = replay(case, "fizz", 5, typing=["q", " Z", ...])
    other = replay(case, "fizz", 5, typing=[" Z", "q", ...])
    game.after(" Z").says_hit(unlike=other.after("q"))"""
    report = report_on(answer_with(NEVER_TIDIES), cell)
    assert wrong_turn(report).typed == '" Z"'
    assert report.findings[0] == 'It passes when the player types `z` in place of `" Z"`.'


@pytest.mark.parametrize(
    ("edits", "cell", "finding", "hint"),
    [
        (CHARGES_HITS, "misses", "So the hit `a` cost a miss.", "A hit is free"),
        (f"- {LOOP}\n+ for _ in range(misses_allowed):", "misses", "cost a miss", "`for` loop"),
        (f"- {START}\n+ {START} + 1", "misses", "allowed are 0, in place of 1", "exactly one"),
        ("- guessed.append(guess)\n+ pass", "careless", "without the second `z`", "tried before"),
        ("- continue\n+ break", "careless", "passes without", "isn't one letter"),
        (f"- {LOOP}\n+ while misses_left:", "", "ends after 9 more", "word is complete"),
        (
            '- return True\n+ return input("Again?")',
            "",
            "presses Enter at the end",
            "only for guesses",
        ),
        (f'- {START}\n+ {START}\n+ input("Name?")', "", "presses Enter first", "only for guesses"),
    ],
)
def test_an_experiment_finds_the_cause(edits, cell, finding, hint):
    report = report_on(answer_with(edits), cell)
    assert finding in report.findings[0] and hint in report.hint


def test_a_change_that_only_helps_is_not_said_to_pass():
    report = report_on(
        answer_with(f'{NEVER_TIDIES}\n- return True\n+ return input("Again?")'), "tidy"
    )
    assert report.findings[0] == "It gets further when the player types `a` in place of `A`."


@pytest.mark.parametrize(("above", "default"), [("guessed = []\n", ""), ("", ", guessed=[]")])
def test_a_list_that_outlives_its_game_is_named(above, default):
    edits = f"- guessed: list[str] = []\n+ pass\n- : int) ->\n+ {default}) ->"
    assert "when `guessed` starts empty" in report_on(above + answer_with(edits)).findings[0]


def test_a_default_list_of_a_helper_is_named():
    above = "def all_tried(guess, tried=[]):\n    return tried\n"
    answer = above + answer_with("- guessed: list[str] = []\n+ guessed = all_tried('')")
    assert "when `tried` starts empty" in report_on(answer).findings[0]


def test_an_argument_that_is_never_read_is_named():
    report = report_on(answer_with(f"- {START}\n+ misses_left = 6"), "misses")
    assert "No line of your function reads its argument `misses_allowed`." in report.findings


@pytest.mark.parametrize(
    ("edits", "cell", "finding"),
    [
        (f"- {TURN}\n+ {TURN.partition(' = ')[2]}", "", "calls `take_turn`, and doesn't use"),
        (
            "- secret, knowledge, misses_left)\n+ secret, knowledge, misses_allowed)",
            "misses",
            "returned 1 for `misses_left`, but its next call is given 2.",
        ),
        ("- missed: list[str] = []\n+ missed = guessed", "shows", "`guessed` and `missed` at once"),
        (f"- {START}\n+ misses_allowed = 6\n+ {START}", "misses", "the caller gave is lost"),
    ],
)
def test_state_that_goes_astray_is_named(edits, cell, finding):
    assert finding in " ".join(report_on(answer_with(edits), cell).findings)


def test_one_functions_result_is_not_compared_with_anothers_arguments():
    edits = f"- {CLEVER_TURN}\n+ {CLEVER_TURN}\n+ take_turn(guess, words[0], knowledge, 5)"
    answer = answer_with(f"{edits}\n- {LOOP}\n+ while True:", "play_clever")
    assert "next call" not in as_text(report_on(answer, "ending", "play_clever"))


def test_misses_from_an_earlier_game_are_caught():
    answer = "missed = []\n" + answer_with("- missed: list[str] = []\n+ pass")
    assert try_answer("play_hangman", answer).failed == ["test_play_hangman__shows"]
    assert "start fresh" in report_on(answer, "shows").hint


@pytest.mark.parametrize("after", ["'  ', board", "'I think. ', board", "'| ', board"])
def test_what_follows_the_list_of_misses_is_no_part_of_it(after):
    answer = answer_with(f"- {BOARD}\n+ print('missed:', *missed, {after})")
    assert not try_answer("play_hangman", answer).failed


@pytest.mark.parametrize(
    ("new", "said"),
    [("print(key, len(key))", "but not all those sizes"), ("break", "We can't find `d _ _ _` or")],
)
def test_wrong_sizes_are_told_from_missing_families(new, said):
    answer = answer_with(f"- print(key, counts[key])\n+ print(0)\n+ {new}", "play_clever")
    assert said in report_on(answer, "debug", "play_clever").message


def test_a_tie_is_found_by_playing_without_one():
    edits = f"""- {CLEVER_TURN}
+ families = build_families(guess, words, knowledge)
+ key = max(families, key=lambda key: len(families[key]))
+ words, knowledge, misses_left = families[key], key.split(), misses_left - (guess not in key)"""
    answer = answer_with(edits, "play_clever")
    report = report_on(answer, "ties", "play_clever")
    assert "Here they tie" in report.findings[0] and "`clever_turn`" in report.hint
    assert report.findings[1].startswith("Your `clever_turn` passes its checks")
    assert try_answer("play_clever", answer).failed == ["test_play_clever__ties"]


@pytest.mark.parametrize(
    "above",
    [
        "def clean_guess(text, guessed):\n    return text",
        "class Asker:\n    def ask(self):\n        clean_guess('a', [])",
    ],
)
def test_no_helper_is_offered_that_fails_or_that_is_called(above):
    call = "Asker().ask()" if "Asker" in above else "pass"
    answer = f"{above}\n" + answer_with(f"{NEVER_TIDIES}\n- {START}\n+ {START}\n+ {call}")
    assert "never calls" not in as_text(report_on(answer, "tidy"))


@pytest.mark.parametrize(
    ("edits", "said", "typed"),
    [
        ('-   words possible:", len(words))\n+ ")', "how many words are possible: 5", '"a"'),
        (f"- {START}\n+ {START}\n+ debug = False", "nothing more with debug on", '"e"'),
    ],
)
def test_a_fault_of_the_debug_view_marks_the_turn_that_it_names(edits, said, typed):
    report = report_on(answer_with(edits, "play_clever"), "debug", "play_clever")
    assert said in report.message and wrong_turn(report).typed == typed


def test_a_secret_that_is_never_shown_is_called_missing():
    report = report_on(answer_with(f"- {LAST_PRINT}\n+ pass"), "secret")
    assert "It shows no such word." in report.message and "fit" not in report.hint


@pytest.mark.parametrize("rule", ["-" * n for n in (4, 6, 10, 11, 12)] + ["- " * 9, "_" * 12])
def test_a_line_across_the_screen_is_not_a_first_board(rule):
    edits = f"- {BOARD}\n+ print(format_knowledge(knowledge) if guessed else {rule!r}, *missed)"
    assert try_answer("play_hangman", answer_with(edits)).failed == ["test_play_hangman__shows"]


@pytest.mark.parametrize(
    "first",
    ["knowledge = list('_' * (len(secret) + 1))", "knowledge = [secret[0], *knowledge[1:]]"],
)
def test_a_board_that_is_wrong_from_the_start_is_the_first_wrong_turn(first):
    answer = answer_with(f"- {START}\n+ {START}\n+ {first}")
    for cell in ("", "shows"):
        assert wrong_turn(report_on(answer, cell)).typed == ""


@pytest.mark.parametrize(
    ("edits", "cells"),
    [
        (REFUSES_SPACES, ["tidy"]),
        (CHARGES_HITS, ["misses"]),
        ("- guessed.append(guess)\n+ pass", ["careless"]),
        ("- return False\n+ pass", ["result"]),
        (f"- {BOARD}\n+ pass", ["shows"]),
        (f'- {START}\n+ {START}\n+ input("Name?")', ["", "result", "shows", "secret"]),
        (f"- {LAST_PRINT}\n+ print(unknown)", ["result", "secret"]),
    ],
)
def test_a_slip_costs_only_the_cells_whose_rule_it_breaks(edits, cells):
    failed = try_answer("play_hangman", answer_with(edits)).failed
    assert [cell.partition("__")[2] for cell in failed] == cells


@pytest.mark.parametrize("body", ["while True:\n        input()", "return True", "input()"])
@pytest.mark.parametrize("task", ["play_hangman", "play_clever"])
def test_what_plays_no_game_earns_nothing(task, body):
    assert try_answer(task, f"def {task}(*arguments):\n    {body}").score == 0


def test_the_speed_check_waits_for_the_others():
    answer = answer_with(
        "- families[key].append(word)\n+ families[key] += [word] * 2", "build_families"
    )
    report = report_on(answer, "speed", "build_families")
    assert report.state == "waiting" and "✗" not in report.message


def test_a_random_index_past_the_end_gets_its_own_hint():
    edits = '- was", random.choice(words))\n+ was", words[random.randint(0, len(words))])'
    random.seed(0)
    assert "`randint" in report_on(answer_with(edits, "play_clever"), "result", "play_clever").hint


def test_a_recursive_call_without_return_gets_its_own_hint():
    answer = """def play_hangman(secret, left, found=""):
    if set(secret) <= set(found) or not left:
        return left > 0
    guess = input()
    play_hangman(secret, left - (guess not in secret), found + guess)"""
    assert "calls itself" in report_on(answer, "result").hint


def test_a_misspelled_flag_is_pointed_out():
    edits = f"""- {LOOP}
+ game_over = False
+ while not game_over:
- if guess in knowledge:
+ game_ovr = game_status(knowledge, misses_left) != "playing"
+ if guess in knowledge:"""
    answer = answer_with(edits)
    line = next(n for n, text in enumerate(answer.split("\n"), start=1) if "game_ovr" in text)
    assert f"Line {line} sets `game_ovr`, which no line reads." in as_text(report_on(answer))


def test_a_loop_variable_that_is_not_read_is_no_misspelling():
    edits = f"- {START}\n+ {START} + 1\n+ letters = list(secret)\n+ [0 for letter in letters]"
    assert "no line reads" not in as_text(report_on(answer_with(edits), "misses"))


def test_a_loose_replay_with_no_typing_fails_as_a_check():
    cell = """from hangman_lab import check, replay
with check("play_hangman", "asks nothing", loose=True) as case:
    replay(case, "at", 0)"""
    assert (
        report_on("def play_hangman(secret, misses):\n    input('Guess?')", cell).state == "wrong"
    )


def test_replays_leave_the_students_variables_and_files_alone(tmp_path):
    log = tmp_path / "games.txt"
    keep = f"games.append(1)\n+ with open({str(log)!r}, 'a') as file:\n+     file.write('x')"
    answer = "games = []\n" + answer_with(f"{CHARGES_HITS}\n- {START}\n+ {START}\n+ {keep}")
    cell = """from hangman_lab import check, replay
with check("play_hangman", "goes on") as case:
    replay(case, "at", 1, typing=["a", "t"], boards={"a": "a _", "t": "a t"})"""
    names, outline = names_with("play_hangman", answer), master_of("play_hangman").outline
    assert "cost a miss" in failure_of(cell, names, outline=outline, seconds=60).report.findings[0]
    assert (names["games"], log.read_text()) == ([1], "x")


@pytest.mark.parametrize(
    ("prints", "seconds"),
    [("while True: print('<b>' * 99)", 0.2), ("print('<img src=x onerror=y>\\n' * 9999)", 60)],
)
def test_a_flood_of_output_or_html_gives_a_small_table_of_text(prints, seconds):
    answer = f"def play_hangman(secret, misses):\n    {prints}"
    report = report_on(answer, seconds=seconds)
    assert Report.from_data(report.to_data()).turns == report.turns
    assert len(as_text(report)) < 3000 and "&lt;" in as_html(report)
    assert "<img" not in as_html(report) and "<b><b>" not in as_html(report)


def test_a_long_game_shows_the_turns_around_the_first_wrong_one():
    edits = (
        f"- {LOOP}\n+ for _ in range(26):\n+     if not misses_left or '_' not in knowledge: break"
    )
    turns = report_on(answer_with(edits), "careless").turns
    assert len(turns) < 10 and turns[0].typed == "…" and any(turn.wrong for turn in turns)


@pytest.mark.corpus
def test_learners_drafts_are_judged_and_each_failed_game_has_a_wrong_turn():
    if not (shared := os.environ.get("HANGMAN_SHARED")):
        pytest.skip("Set HANGMAN_SHARED to the folder that holds data/learner-games.")
    paths = sorted(Path(shared, "data/learner-games").glob("*.txt"))
    entries = [entry for path in paths for entry in read_entries(path)]
    assert entries
    for entry in entries:
        trial = try_answer(entry.task, entry.body)
        assert bool(trial.failed) == trial.hinted == (not entry.correct), entry
        assert all(wrong_turn(f.report) for f in trial.seen if entry.task.startswith("play_"))
