# @title Run this cell first.
# There is nothing here to read or change. The long lines at the end are the assignment's
# checks, games and word lists, packed as text. Run this cell, and go on to the next one.
def _unpack_hangman_lab(packed: str) -> None:
    """Put the checks in a temporary folder, and the files that cells open in this one."""
    import atexit
    import base64
    import importlib.util
    import io
    import pathlib
    import shutil
    import sys
    import tempfile
    import zipfile

    if sys.version_info < (3, 10):  # noqa: UP036
        print(f"✗ This assignment needs Python 3.10 or newer. This is {sys.version.split()[0]}.")
        print("  Install one from python.org and choose it as the kernel, or use Google Colab.")
        return
    home = tempfile.mkdtemp(prefix="hangman-")
    atexit.register(shutil.rmtree, home, ignore_errors=True)
    sys.path.insert(0, home)
    with zipfile.ZipFile(io.BytesIO(base64.b64decode(packed))) as archive:
        archive.extractall(home)
        for name in archive.namelist():
            if name.startswith("hangman_lab/") or name == "predictions.json":
                continue
            if not pathlib.Path(name).exists():
                archive.extract(name)
            elif pathlib.Path(name).read_bytes() != archive.read(name):
                print(f"{name} isn't our copy. To get ours, delete it and run this cell again.")
    if importlib.util.find_spec("ipywidgets"):
        print("Ready. Go on to the next cell.")
    else:
        print("The games need ipywidgets. Run this in a new cell:  %pip install ipywidgets")
