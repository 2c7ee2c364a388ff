"""Make the text of separate notebooks true of one file, and put the pictures inside it."""

import mimetypes
import posixpath
import re
from base64 import b64encode
from collections.abc import Mapping, Sequence
from functools import partial
from html import escape, unescape
from urllib.parse import unquote

import resvg_py

from autograder.course.errors import CourseError

SHARPNESS = 2  # Pixels for each one of an SVG's own.
ONLY_IN_A_FOLDER = re.compile(r"\bsave\b|\bsaved\b|\bzip\b|\.ipynb\b", re.I)
_NOTEBOOK = re.compile(
    r"\b(?:(?:this|two|three|four|five|six|next|last|previous|earlier) notebook"
    r"|notebook(?=s? \d))",
    re.I,
)
_NOTEBOOK_LINK = re.compile(r"\[[^\]\n]*\]\((?:\./)?([^)\n]+)\.ipynb\)")
_MARKDOWN_PICTURE = re.compile(r"!\[([^\]]*)\]\(<?([^)>\"]+?)>?(?: +\"[^\"]*\")?\)")
_HTML_PICTURE = re.compile(r"""<img\b[^>]*?\bsrc=(["'])(.*?)\1""")


def as_parts(text: str, notebooks: Sequence[str]) -> str:
    """Call each notebook a part, as in "part 3", in the words and in links."""

    def link(found: re.Match[str]) -> str:
        name = unquote(found[1])
        return f"part {notebooks.index(name) + 1}" if name in notebooks else found[0]

    def word(found: re.Match[str]) -> str:
        return found[0].replace("notebook", "part").replace("Notebook", "Part")

    return _NOTEBOOK.sub(word, _NOTEBOOK_LINK.sub(link, text))


def with_pictures(text: str, files: Mapping[str, bytes], embedded: set[str]) -> str:
    """Put in each picture that is one of the `files`, and add its name to `embedded`."""

    def as_html(found: re.Match[str]) -> str:
        if _file_name(found[2]) not in files:
            return found[0]
        return f'<img alt="{escape(found[1])}" src="{escape(found[2])}">'

    def embed(found: re.Match[str]) -> str:
        name = _file_name(unescape(found[2]))
        if name not in files:
            return found[0]
        embedded.add(name)
        return found[0][: found.start(1) - found.start()] + _source(name, files[name])

    return _HTML_PICTURE.sub(embed, _MARKDOWN_PICTURE.sub(as_html, text))


def _file_name(address: str) -> str:
    return posixpath.normpath(unquote(address))


def _source(name: str, content: bytes) -> str:
    """An <img>'s quoted address. An SVG becomes a PNG, as some viewers refuse it in this form."""
    kind, size = mimetypes.guess_type(name)[0], ""
    if kind == "image/svg+xml" and (png := _as_png(name, content)):
        width = int.from_bytes(png[16:20], "big")  # Where every PNG states it.
        content, kind, size = png, "image/png", f' width="{width // SHARPNESS}"'
    return f'"data:{kind};base64,{b64encode(content).decode()}"{size}'


def _as_png(name: str, svg: bytes) -> bytes | None:
    """None if this computer has no font for the picture's text, which would then be lost."""
    try:
        draw = partial(resvg_py.svg_to_bytes, svg.decode("utf-8-sig"), zoom=SHARPNESS, dpi=96)
        png = bytes(draw())
    except ValueError as error:
        raise CourseError(f"{name} can't be drawn: {error}. Save it as a PNG.") from None
    return None if b"<text" in svg and png == draw(skip_system_fonts=True) else png
