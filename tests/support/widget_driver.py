"""Use a widget with no browser."""

import json
import re
from html import unescape

from hangman_lab.outline import NotebookOutline, Outline
from tests.support.handouts import handout_files


def outline_of(assignment):
    stored = json.loads(handout_files(assignment)["hangman_lab/outline.json"])
    notebooks = [NotebookOutline(**notebook) for notebook in stored["notebooks"]]
    return Outline(**stored | {"notebooks": notebooks})


def text(*parts):
    """What some HTML widgets show, without their tags."""
    markup = " ".join(part.value for part in parts)
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", markup)).split())


def told(widget):
    """The news, with any fault's details and what the student's code printed."""
    return text(widget.news, widget.report)


def click(widget, letters):
    for letter in letters:
        widget.keyboard.keys[letter].click()


def type_in(widget, typed):
    widget.keyboard.box.value += typed
