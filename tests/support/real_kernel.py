"""A real IPython kernel in a student's folder, on any Python, with no browser."""

import os
import sys
from contextlib import contextmanager

import pytest
from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import KernelManager

WAIT_SECONDS = 120


def python_named(variable):
    if not os.environ.get(variable):
        pytest.skip(f"set {variable} to a Python that has ipykernel and ipywidgets")
    return os.environ[variable]


@contextmanager
def real_kernel(folder, python=sys.executable):
    """Yield a function that runs cells, and returns the text of all that the last one showed."""
    manager = KernelManager()
    command = [python, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    manager._kernel_spec = KernelSpec(argv=command)
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    manager.start_kernel(cwd=folder, env=environment | {"IPYTHONDIR": str(folder / ".ipython")})
    client = manager.client()
    client.start_channels()

    def run(*cells):
        for cell in cells:
            shown = []
            client.execute_interactive(
                cell, timeout=WAIT_SECONDS, stop_on_error=False, output_hook=shown.append
            )
        return "\n".join(_text_of(message["content"]) for message in shown).strip()

    try:
        client.wait_for_ready(WAIT_SECONDS)
        yield run
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def _text_of(output):
    return (
        output.get("text") or output.get("evalue") or output.get("data", {}).get("text/plain", "")
    )
