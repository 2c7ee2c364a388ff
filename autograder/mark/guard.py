"""Who may talk to the marking server: those with its link, and only from its own page."""

import secrets

from fastapi import Request

MAX_REQUEST_BYTES = 100_000
LOOPBACK = ("127.0.0.1", "localhost", "::1")
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; style-src-attr 'unsafe-inline'; "
        "img-src data:; connect-src 'self'; form-action 'none'; base-uri 'none'; "
        "frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",  # The page's address holds the token.
    "X-Content-Type-Options": "nosniff",
}


def refusal(request: Request, token: str, host: str) -> tuple[int, str] | None:
    """The status and the reason, if this request mustn't be served. We listen on `host`."""
    headers = request.headers
    if not secrets.compare_digest(request.query_params.get("token", "").encode(), token.encode()):
        return 403, "This needs the whole link that `hangman mark` printed. Ask for today's."
    # Following the link from a mail or a chat is the one thing that another site may do.
    follows_link = request.method == "GET" and headers.get("sec-fetch-dest") == "document"
    own_origins = [None, *(f"{scheme}://{headers.get('host')}" for scheme in ("http", "https"))]
    if (
        headers.get("origin") not in own_origins
        or (
            headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
            and not follows_link
        )
        or (host in LOOPBACK and request.url.hostname not in LOOPBACK)
    ):
        return 403, "This came from another site. Open the link that `hangman mark` printed."
    length = headers.get("content-length", "0")
    if "transfer-encoding" in headers or int(length) > MAX_REQUEST_BYTES:
        return 413, f"A request must state its length, of at most {MAX_REQUEST_BYTES:,} bytes."
    return None
