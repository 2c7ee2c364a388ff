"""The page at `/`, in Chromium."""

import pytest
from playwright.sync_api import expect

LONG_WAIT = {"timeout": 30_000}


@pytest.fixture
def server(start_server, page):
    """A server with its page open. The page may raise no error, and ask no other server."""
    server = start_server(phrase="his truth")
    errors, requested = [], []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("request", lambda request: requested.append(request.url))
    page.goto(server.url)
    yield server
    assert errors == []
    assert all(url.startswith(server.url + "/") for url in requested)


def hear(page, news):
    expect(page.get_by_role("status")).to_contain_text(news, **LONG_WAIT)


def new_game(page, name=""):
    page.get_by_label("Your name").fill(name)
    page.get_by_role("button", name="New game").dblclick()
    hear(page, "New game.")


def test_a_game_is_won_by_keyboard_alone_with_each_turn_announced(server, page):
    page.keyboard.press("Tab")
    page.keyboard.type("<i>Ada</i>\n")
    hear(page, "New game. 3 misses left. Word 1: 3 blanks. Word 2: 5 blanks.")
    page.keyboard.press("t")
    hear(page, "T appears 2 times. 3 misses left. Word 1: 3 blanks. Word 2: T, 2 blanks, T, 1")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    hear(page, "No A. 2 misses left.")
    expect(page.get_by_role("button", name="A, miss")).to_be_focused()
    page.keyboard.press("Space")
    hear(page, "You have already tried A.")
    page.keyboard.type("HISru")
    hear(page, "You won! The phrase is “HIS TRUTH”.")
    page.keyboard.press("Enter")  # One too many starts no game.
    page.keyboard.press("a")
    hear(page, "Press New game to play again.")
    page.keyboard.press("Shift+Tab")
    expect(page.get_by_role("button", name="New game")).to_be_focused()
    expect(page.get_by_role("row").last).to_have_text("– <i>Ada</i> 11 100.0%", **LONG_WAIT)


def test_a_game_is_lost_by_mouse_and_marked_without_colour(server, page):
    new_game(page, "Ada")
    for letter in "TXYZ":
        page.get_by_role("button", name=letter, exact=True).click()
    hear(page, "No Z. You lost. The phrase was “HIS TRUTH”.")
    expect(page.get_by_role("button", name="T, hit")).to_have_text("T ✓")
    expect(page.get_by_role("button", name="X, miss")).to_have_text("X ✗")
    # The double click on New game started just one.
    expect(page.get_by_role("row").last).to_have_text("– Ada 01 0.0%", **LONG_WAIT)


def test_a_closed_tab_keeps_the_game_and_letters_work_after_a_click_outside_it(server, page):
    new_game(page)
    page.keyboard.type("te")
    hear(page, "No E.")
    page.close()
    first, second = page.context.new_page(), page.context.new_page()
    for tab in (first, second):
        tab.goto(server.url)
        hear(tab, "Your game goes on. 2 misses left.")
    second.get_by_role("heading", name="Leaderboard").click()
    second.keyboard.press("h")
    for tab in (first, second):
        expect(tab.locator("#phrase")).to_have_text("H__ T__TH", **LONG_WAIT)


def test_a_dead_server_is_reported_and_the_letter_is_not_spent(server, page):
    new_game(page)
    server.kill()
    page.keyboard.press("t")
    hear(page, "The server didn't answer.")
    expect(page.get_by_role("button", name="T", exact=True)).to_be_enabled()


def lose_one_reply(page):
    """The next guess reaches the server, and its reply never comes back."""
    page.evaluate("""() => {
        const real = fetch;
        window.fetch = async (address, options) => {
            const reply = await real(address, options);
            if (!address.includes("guess=")) return reply;
            window.fetch = real;
            throw new TypeError("Failed to fetch");
        };
    }""")


@pytest.mark.parametrize(
    ("lost", "then", "tally", "board"),
    [
        ("x", "t", "2 misses left. Missed: X.", "___ T__T_"),
        ("h", "t", "3 misses left. Missed: none.", "H__ T__TH"),
        ("x", "x", "2 misses left. Missed: X.", "___ _____"),
        ("x", "reload", "2 misses left. Missed: X.", "___ _____"),
    ],
)
def test_a_guess_whose_reply_was_lost_is_sent_again_first(server, page, lost, then, tally, board):
    new_game(page)
    lose_one_reply(page)
    page.keyboard.press(lost)
    hear(page, "The server didn't answer.")
    page.reload() if then == "reload" else page.keyboard.press(then)
    expect(page.locator("#tally")).to_have_text(tally, **LONG_WAIT)
    expect(page.locator("#phrase")).to_have_text(board, **LONG_WAIT)


def test_a_lost_reply_that_ended_the_game_is_told_as_the_end(server, page):
    new_game(page)
    page.keyboard.type("xy")
    hear(page, "No Y.")
    lose_one_reply(page)
    page.keyboard.type("zt")
    hear(page, "No Z. You lost.")


def test_a_game_is_given_up_only_after_a_question_and_says_whose_it_is(server, page):
    new_game(page)
    page.keyboard.press("t")
    hear(page, "T appears")
    page.get_by_label("Your name").fill("Ada")
    expect(page.locator("#player")).to_contain_text("has no name")
    expect(page.locator("#player")).to_contain_text("counts from your next game")
    asked = []
    page.once("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss()))
    page.keyboard.press("Enter")
    page.keyboard.press("h")
    expect(page.locator("#phrase")).to_have_text("H__ T__TH", **LONG_WAIT)
    assert asked == ["Give up this game, and start a new one?"]
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="New game").click()
    expect(page.locator("#player")).to_have_text("This game is Ada’s.", **LONG_WAIT)


@pytest.mark.parametrize("size", [(390, 720), (320, 480), (720, 340)])
def test_on_a_phone_every_message_is_in_sight(server, page, size):
    page.set_viewport_size({"width": size[0], "height": size[1]})
    for letters, news in [("HISTRU", "You won"), ("XYZ", "You lost"), ("A", "didn't answer")]:
        new_game(page, "Ada")
        page.context.set_offline(news == "didn't answer")
        for letter in letters:
            page.get_by_role("button", name=letter, exact=True).click()
        hear(page, news)
        expect(page.locator("#news")).to_be_in_viewport(ratio=0.99)


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 320)])
def test_axe_finds_no_serious_fault(server, page, serious_faults, scheme, width):
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 900})
    assert serious_faults(page) == []
    new_game(page, "W" * 60)
    page.keyboard.type("te")
    hear(page, "No E.")
    assert serious_faults(page) == []
    page.keyboard.type("xy")
    expect(page.get_by_role("table")).to_be_visible(**LONG_WAIT)
    assert serious_faults(page) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= width
