import pytest

from tests.support.term import Term


@pytest.fixture
def term(small_course):
    return Term(small_course.root)
