"""An attempt's files are kept, so that it can be run again without its download."""

from autograder.gradebook.kept_work import pack, unpack
from autograder.submission.contents import Contents, File
from tests.support.term import work


def test_kept_work_comes_back_as_it_was_handed_in(tmp_path):
    names = ["a.ipynb", "a.ipynb", "w.zip/é/x.py", "..", "y" * 70_000, "nul\0l"]
    contents = Contents([File(name, b"%d" % n, n / 2) for n, name in enumerate(names)], ["Big."])
    (tmp_path / "kept.zip").write_bytes(pack(contents))
    assert unpack(tmp_path / "kept.zip") == contents
    (tmp_path / "kept.zip").write_bytes(pack(contents)[:100])
    assert unpack(tmp_path / "kept.zip") is unpack(tmp_path / "absent.zip") is None


def test_a_zip_that_was_cut_short_is_kept_again_from_the_download(term):
    download = term.download(ann=work())
    term.grade(download)
    (kept,) = term.root.glob("grades/*/attempts/*.zip")
    kept.write_bytes(kept.read_bytes()[:100])
    term.grade(download)
    assert unpack(kept).files[0].content.decode() == work()
