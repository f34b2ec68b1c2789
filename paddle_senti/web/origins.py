"""Keeping other sites' pages out. A browser lets any page post a form to this server, but says where it came from."""

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

_OPEN_TO_LINKS = ("/", "/docs", "/openapi.json", "/health")
_REFUSAL = JSONResponse({"detail": "A page from another origin may not use this server."}, 403)


class SameOriginOnly:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_refused = (
            scope["type"] == "http" and scope["path"] not in _OPEN_TO_LINKS and is_foreign(Headers(scope=scope))
        )
        await (_REFUSAL if is_refused else self._app)(scope, receive, send)


def is_foreign(headers: Headers) -> bool:
    """Programs send neither header. Browsers send the first only to localhost and over HTTPS."""
    if site := headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    if (origin := headers.get("origin")) is None:
        return False
    return origin.partition("://")[2] not in (headers.get("host"), headers.get("x-forwarded-host"))
