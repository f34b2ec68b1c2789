"""The front page: the report's view, with the scripts that bring a file to it."""

import secrets
from importlib import resources

from fastapi.responses import HTMLResponse
from markupsafe import Markup

from paddle_senti.web.report import PAGES, view_script, view_style
from paddle_senti.web.uploads import schema

_SCRIPTS = ("words", "server", "parts", "typed", "columns", "topics", "labels", "results", "main")
_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; base-uri 'none'; frame-ancestors 'none'"


def front_page() -> HTMLResponse:
    nonce, own = secrets.token_hex(16), resources.files("paddle_senti.web") / "pages" / "front"
    page = PAGES.get_template("front.html").render(
        nonce=nonce,
        style=Markup(view_style() + (own / "front.css").read_text("utf-8")),
        view_script=Markup(view_script()),
        script=Markup("\n".join((own / f"{name}.js").read_text("utf-8") for name in _SCRIPTS)),
        limits={
            "bytes": schema.MAX_FILE_BYTES,
            "rows": schema.MAX_ROWS,
            "idleHours": schema.IDLE_SECONDS // 3600,
            "leastChecked": schema.LEAST_CHECKED,
        },
    )
    return as_response(page, f"; connect-src 'self'; script-src 'nonce-{nonce}'")


def as_response(page: str, allowed: str = "") -> HTMLResponse:
    """A page that loads nothing but what is `allowed`, and that no other site can put in a frame."""
    return HTMLResponse(page, headers={"Content-Security-Policy": _POLICY + allowed})
