import pytest

from autograder.sandbox.remote import open_sandbox


@pytest.fixture(scope="module")
def remote(tmp_path_factory):
    tmp_path_factory.getbasetemp()  # Now, before the sandbox moves the temporary folder.
    with open_sandbox({"data/numbers.txt": b"1 2 3"}, []) as opened:
        yield opened
