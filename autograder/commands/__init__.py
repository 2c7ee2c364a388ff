"""One module for each of the instructor's commands, and what makes them start sooner."""

import gc
import sys
from importlib import import_module
from importlib.util import find_spec, module_from_spec

# nbgrader imports jsonschema, which spends two seconds on this optional checker of IRIs if it can
# import it. No notebook's schema has an IRI.
sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
# At the usual 700, Python spends a fifth of our start on looking for garbage.
gc.set_threshold(20_000)


def skip_nbgraders_server() -> None:
    """Let nbgrader's modules be imported without its __init__.py, which loads Jupyter's server."""
    if "nbgrader" not in sys.modules and (spec := find_spec("nbgrader")):
        package = sys.modules["nbgrader"] = module_from_spec(spec)
        vars(package)["__version__"] = import_module("nbgrader._version").__version__
