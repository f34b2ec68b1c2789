"""The HTTP service: its parts put together, and run."""

import gc
import ipaddress
import logging
import signal
import socket
import sys
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import ClientDisconnect

import paddle_senti
from paddle_senti.analysis.analyzer import Analyzer
from paddle_senti.core.errors import UserError
from paddle_senti.inference.predictor import Predictor
from paddle_senti.web import api, front, reference
from paddle_senti.web.origins import SameOriginOnly
from paddle_senti.web.uploads import routes
from paddle_senti.web.uploads.store import Store
from paddle_senti.web.uploads.upload import Models

logger = logging.getLogger(__name__)

_GRACE_SECONDS = 30
_SWITCH_SECONDS = 0.0002
_CLIENT_GONE = 499  # a status that nobody receives
_ABOUT_FILES = ("tables", "analysis", "inference.bulk")  # their notices would quote uploads on the console
_ABOUT = """Sentiment, aspects, opinions and topics of reviews. Bodies and answers are JSON in UTF-8.

There is no password and no TLS. On loopback, the server answers only to the names `localhost` and `127.0.0.1`, and \
gives any other `Host` the status 400. It refuses what a browser sends for a page from another origin."""


def create_app(
    analyzer: Analyzer, predictor: Predictor | None = None, choices: Mapping[str, Any] | None = None
) -> FastAPI:
    """The service, which loads nothing from elsewhere.

    Args:
        analyzer: Answers /analyze, and reads uploaded files.
        predictor: Answers /predict. Without it, the analyzer's sentiment stage does.
        choices: The arguments that `analyzer` was made with, for a model that is trained on the page to join.
    """
    store = Store(Models(analyzer, dict(choices or {})))
    app = FastAPI(
        title="paddle_senti",
        version=paddle_senti.__version__,
        description=_ABOUT,
        openapi_tags=[
            {"name": api.TAG, "description": "For programs. Nothing that they send is kept."},
            {"name": routes.TAG, "description": routes.ABOUT},
        ],
        docs_url=None,
        redoc_url=None,
        lifespan=lambda _: store.running(),
        exception_handlers={UserError: _mistake, RequestValidationError: _wrong_field, ClientDisconnect: _nothing},
    )
    app.state.uploads = store
    app.add_middleware(SameOriginOnly)
    api.add_routes(app, analyzer, predictor)
    app.include_router(routes.router)
    app.add_api_route("/", front.front_page, include_in_schema=False)

    @app.get("/docs", include_in_schema=False)
    def docs() -> HTMLResponse:
        return front.as_response(reference.render(app.openapi()))

    return app


def serve(app: FastAPI, host: str, port: int) -> None:
    """Runs until it is told to stop or its terminal closes. It then answers its requests, and deletes the uploads."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        raise UserError(
            f"Cannot listen on {host}:{port} ({error.strerror}). Choose another --host or --port."
        ) from None
    address, port = listener.getsockname()[:2]
    shown = f"[{address}]" if ":" in address else address
    if ipaddress.ip_address(address).is_loopback:  # or a web page could reach it under a name of its own
        app.add_middleware(TrustedHostMiddleware, allowed_hosts=["localhost", "127.0.0.1", "[::1]", shown])
    gc.freeze()  # a full collection of all that Paddle has loaded would hold up every request
    # A small request gives up the GIL hundreds of times, and beside a large one would wait 5 ms to get it back.
    sys.setswitchinterval(_SWITCH_SECONDS)
    for name in _ABOUT_FILES:
        logging.getLogger(f"paddle_senti.{name}").setLevel(logging.ERROR)
    logger.info(f"Serving on http://{shown}:{port}")
    logger.info("Open that address in a browser. Ctrl-C stops the server.")
    config = uvicorn.Config(app, log_level="warning", access_log=False, timeout_graceful_shutdown=_GRACE_SECONDS)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # uvicorn raises the signal again once it has stopped
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # nohup ignores it
        signal.signal(signal.SIGHUP, lambda *_: signal.raise_signal(signal.SIGTERM))
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])


async def _mistake(_: Request, error: UserError) -> Response:
    return JSONResponse({"detail": str(error)}, 422)


async def _wrong_field(_: Request, error: RequestValidationError) -> Response:
    problem = error.errors()[0]
    return JSONResponse({"detail": f"{'.'.join(map(str, problem['loc']))[:100]}: {problem['msg']}."}, 422)


async def _nothing(_: Request, error: ClientDisconnect) -> Response:
    return Response(status_code=_CLIENT_GONE)
