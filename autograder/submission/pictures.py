"""Take the pictures out of a written answer, so that its marker can be shown them."""

import base64
import hashlib
import re
from collections.abc import Mapping
from urllib.parse import unquote

from hangman_lab.notebooks.statements import Cell
from hangman_lab.notebooks.written import PICTURE

MAX_PICTURES = 10
MAX_BYTES = 12 * 2**20  # Of one answer's pictures together.
# By how a file starts. SVG isn't among them, as it can hold a script.
KINDS = {"png": rb"\x89PNG", "jpeg": rb"\xff\xd8\xff", "gif": rb"GIF8", "webp": rb"RIFF....WEBP"}
NOT_SHOWN = "[a picture that is too large, or of a kind that we can't show: see the notebook]"


class Pictures:
    """One answer's pictures. `files` are the student's own, which a link may name."""

    def __init__(self, files: Mapping[str, bytes]) -> None:
        self.files = files
        self.uris: list[str] = []
        self._labels: dict[bytes, str] = {}

    def take_from(self, cell: Cell) -> str:
        """The cell's text, with a label in place of each picture."""
        attached = {f"attachment:{name}": encoded for name, encoded in cell.attachments}
        labels: dict[str, str] = {}

        def label(link: re.Match[str]) -> str:
            target = (link["link"] or link["source"] or "").partition(' "')[0].strip("<> ")
            if target not in labels:
                content = self._content(target, attached)
                labels[target] = link[0] if content is None else self._label(content)
            return labels[target]

        return PICTURE.sub(label, cell.source)

    def _content(self, target: str, attached: dict[str, str]) -> bytes | None:
        """None if the picture wasn't handed in, such as one on the web."""
        if target.startswith("data:"):  # Colab puts a pasted picture in the text itself.
            encoded = target.partition(",")[2]
        elif not (encoded := attached.get(target) or attached.get(unquote(target), "")):
            return self.files.get(unquote(target).removeprefix("./"))
        try:
            return base64.b64decode(encoded)
        except ValueError:
            return b""

    def _label(self, content: bytes) -> str:
        if content not in self._labels:
            kind = next((kind for kind in KINDS if re.match(KINDS[kind], content, re.S)), None)
            size = len(content) + sum(map(len, self._labels))
            if not kind or len(self.uris) == MAX_PICTURES or size > MAX_BYTES:
                return NOT_SHOWN
            self.uris.append(f"data:image/{kind};base64,{base64.b64encode(content).decode()}")
            # With the digest in the text, a changed picture is a changed answer.
            digest = hashlib.sha256(content).hexdigest()[:6]
            self._labels[content] = f"[picture {len(self.uris)}, {digest}]"
        return self._labels[content]
