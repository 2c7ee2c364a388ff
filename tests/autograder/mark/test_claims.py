"""Sharing out the answers among markers."""

from types import SimpleNamespace

import pytest

from autograder.mark.claims import CLAIM_SECONDS, Claims
from autograder.mark.messages import Seat

ANN, BO = (Seat(tab=tab, marker=name, question="why") for tab, name in (("a", "Ann"), ("b", "Bo")))


class Room:
    """Three unmarked answers, and a clock that the test moves."""

    def __init__(self, path):
        self.path, self.now = path, 0
        self.answers = {digest: SimpleNamespace(digest=digest, awaits=True) for digest in "123"}
        self.restart()

    def restart(self):
        self.claims = Claims(self.path, lambda: self.now)

    def next(self, seat, **changes):
        answer, _ = self.claims.choose(seat.model_copy(update=changes), self.answers, [])
        return answer and answer.digest


@pytest.fixture
def room(tmp_path):
    return Room(tmp_path / "claims.json")


def test_after_a_crash_each_marker_still_has_their_own_answer(room):
    assert [room.next(ANN), room.next(BO)] == ["1", "2"]
    room.now = 1000
    room.restart()
    room.answers["1"].awaits = False
    assert room.next(ANN) == "3"


@pytest.mark.parametrize("content", ["", "[[1]]", "7"])
def test_a_damaged_file_is_passed_over(room, content):
    room.path.write_text(content)
    room.restart()
    assert room.next(ANN) == "1"


def test_an_answer_goes_back_unless_its_tab_renews_the_claim(room):
    room.next(ANN)
    room.now += CLAIM_SECONDS - 1
    room.claims.renew(ANN.model_copy(update={"answer": "1"}))
    room.now += CLAIM_SECONDS - 1
    assert room.claims.of_others("b", "why") == {"1": "Ann"}
    room.now += 2
    assert room.next(BO) == "1"


def test_a_marker_keeps_their_answer_while_they_look_back_at_a_marked_one(room):
    room.answers["1"].awaits = False
    assert room.next(ANN, skipped=["2"]) == "3"
    assert room.next(ANN, answer="1") == "1"
    assert room.next(BO, skipped=["2"]) is None
    assert room.next(ANN) == "3"


def test_a_marker_gets_the_answer_that_they_left_in_a_closed_tab(room):
    room.next(ANN)
    assert room.next(ANN, tab="c") == "2"
    assert room.next(ANN, tab="c", skipped=["2", "3"]) == "1"
