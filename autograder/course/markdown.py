"""People's Markdown as HTML that runs nothing, loads nothing and leads nowhere."""

import base64
import html
import mimetypes
import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

MAX_RENDERED = 20_000  # Characters. Longer text is shown as it was typed.

# A link stays as it was typed, so its address can be read but not followed by a stray click.
_MARKDOWN = MarkdownIt("js-default", {"html": False, "breaks": True}).disable(
    ["link", "autolink", "reference"]
)


def render(text: str, files: Mapping[str, bytes] | None = None) -> Markup:
    """A picture is shown only if `files` has it, by its path."""
    if len(text) > MAX_RENDERED:
        return Markup("<pre>{}</pre>").format(text)
    return Markup(_MARKDOWN.render(text, {"files": files or {}}))


render_cached = lru_cache(256)(render)  # Every student's feedback has the same prompts.


@lru_cache(1024)
def render_line(text: str) -> Markup:
    return Markup(_MARKDOWN.renderInline(text, {"files": {}}))


def with_code(text: str) -> Markup:
    """For our own messages, which are plain text but for `code` in backticks."""
    return Markup(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", html.escape(text)))


def _picture(_: Any, tokens: Sequence[Token], index: int, _options: Any, env: Any) -> str:
    path, label = str(tokens[index].attrs["src"]), tokens[index].content
    if path not in env["files"]:
        return html.escape(f"[a picture that isn't here: {label or path[:80]}]")
    kind, content = mimetypes.guess_type(path)[0], base64.b64encode(env["files"][path]).decode()
    return f'<img alt="{html.escape(label)}" src="data:{kind};base64,{content}">'


_MARKDOWN.add_render_rule("image", _picture)
# A student's heading is no part of the page's outline.
_MARKDOWN.add_render_rule("heading_open", lambda *_: "<p><b>")
_MARKDOWN.add_render_rule("heading_close", lambda *_: "</b></p>\n")
