"""The HTTP service."""

import asyncio
import gc
import ipaddress
import logging
import secrets
import signal
import socket
import sys
import time
from collections.abc import Callable, Coroutine
from contextlib import suppress
from itertools import islice
from typing import Any

import uvicorn
from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.responses import HTMLResponse
from fastapi.routing import APIRoute
from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import ClientDisconnect

import paddle_senti
from paddle_senti.analysis.analyzer import Analyzer
from paddle_senti.core.errors import UserError
from paddle_senti.document import Record
from paddle_senti.inference.predictor import Predictor
from paddle_senti.tables.writers import to_json
from paddle_senti.text.tokenizer import check_length
from paddle_senti.web.batching import Batcher, QueueFullError
from paddle_senti.web.report import PAGES

logger = logging.getLogger(__name__)

MAX_BODY_BYTES = 4_000_000
MAX_TEXTS = 1000
MAX_EXPLAINED_CHARACTERS = 100_000
MAX_SILENT_SECONDS = 15
MAX_UPLOAD_SECONDS = 300
_SMALL_BODY_BYTES = 10_000
_GRACE_SECONDS = 30
_SWITCH_SECONDS = 0.0002
_CLIENT_GONE = 499  # a status that nobody receives
_POLICY = "default-src 'none'; connect-src 'self'; img-src data:; style-src 'unsafe-inline'"

Options = tuple[tuple[str, Any], ...]
"""A question's fields other than its texts, in a form that can be compared and hashed."""


class Question(BaseModel):
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)

    texts: list[str] = Field(max_length=MAX_TEXTS)
    explain: bool = False
    """Add each token's weight in the overall label."""

    @model_validator(mode="before")
    @classmethod
    def _first_fields(cls, body: Any) -> Any:
        """One unknown field is enough to refuse a body, and describing thousands would hold up every request."""
        if isinstance(body, dict):
            return dict(islice(body.items(), len(cls.model_fields) + 1))
        return body

    def options(self) -> Options:
        return tuple((name, value) for name, value in self if name != "texts")


class PredictQuestion(Question):
    aspects: tuple[str, ...] | None = Field(None, max_length=100)
    """For a polarity model: the terms to judge in every text."""
    emotions: tuple[str, ...] | None = Field(None, max_length=100)
    """For an emotion cause model: the words to explain, instead of those that it finds."""


class Answer(BaseModel):
    results: list[dict[str, Any]]


class _PlainRoute(APIRoute):
    """Calls its endpoint with the request alone, which spares a small request FastAPI's search for dependencies."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        return self.endpoint


def create_app(analyzer: Analyzer, predictor: Predictor | None = None) -> FastAPI:
    """With no `predictor`, /predict is the analyzer's sentiment stage."""
    # FastAPI's documentation pages load scripts from elsewhere.
    app = FastAPI(title="paddle_senti", version=paddle_senti.__version__, docs_url=None, redoc_url=None)

    def predict(texts: list[str], options: Options) -> list[Record]:
        """What the served model says of each text."""
        chosen = dict(options)
        if predictor:
            return predictor.predict(texts, **chosen)
        if chosen["aspects"] or chosen["emotions"]:
            raise UserError("`aspects` and `emotions` are for a model that is served with -m.")
        return analyzer.sentiment(texts, chosen["explain"])

    def analyze(texts: list[str], options: Options) -> list[Record]:
        """Each text's language, overall label, aspects and emotion causes."""
        return analyzer.analyze(texts, **dict(options))

    _add_route(app, predict, PredictQuestion)
    _add_route(app, analyze, Question)

    @app.get("/health")
    async def health() -> dict[str, str]:
        return {"status": "ok"}

    @app.get("/", include_in_schema=False)
    async def front_page() -> HTMLResponse:
        nonce = secrets.token_hex(16)
        policy = f"{_POLICY}; script-src 'nonce-{nonce}'"
        page = PAGES.get_template("front.html").render(nonce=nonce)
        return HTMLResponse(page, headers={"Content-Security-Policy": policy})

    return app


def serve(app: FastAPI, host: str, port: int) -> None:
    """Runs until SIGINT or SIGTERM, then answers the requests that it has."""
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
    logger.info(f"Serving on http://{shown}:{port}")
    config = uvicorn.Config(app, log_level="warning", access_log=False, timeout_graceful_shutdown=_GRACE_SECONDS)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # uvicorn raises the signal again once it has stopped
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])


def _add_route(app: FastAPI, run: Callable[[list[str], Options], list[Record]], kind: type[Question]) -> None:
    """The body is read here and not by FastAPI, which would take in any size before it could be refused."""

    def run_and_encode(texts: list[str], options: Options) -> list[bytes]:
        """Record by record and off the event loop, which a large answer would otherwise hold up."""
        return [to_json(record).encode(errors="backslashreplace") for record in run(texts, options)]

    batcher = Batcher(run_and_encode)

    async def answer(request: Request) -> Response:
        try:
            body = await _read_body(request)
            question = _parse(body, kind)
            work = batcher.submit(question.texts, question.options(), small=len(body) <= _SMALL_BODY_BYTES)
            results = await _while_connected(request, work)
        except ClientDisconnect:
            return Response(status_code=_CLIENT_GONE)
        except QueueFullError:
            raise HTTPException(503, "The queue is full. Try again shortly.", {"Retry-After": "1"}) from None
        except UserError as error:
            raise HTTPException(422, str(error)) from None
        return Response(b'{"results": [%b]}' % b", ".join(results), media_type="application/json")

    schema = {"required": True, "content": {"application/json": {"schema": kind.model_json_schema()}}}
    app.router.add_api_route(
        f"/{run.__name__}",
        answer,
        methods=["POST"],
        route_class_override=_PlainRoute,
        name=run.__name__,
        description=run.__doc__,
        response_model=Answer,
        openapi_extra={"requestBody": schema},
    )


async def _read_body(request: Request) -> bytearray:
    _check_size(int(request.headers.get("content-length", 0)))
    deadline = time.monotonic() + MAX_UPLOAD_SECONDS
    body = bytearray()
    while True:
        patience = min(MAX_SILENT_SECONDS, deadline - time.monotonic())
        try:
            message = await asyncio.wait_for(request.receive(), patience)
        except asyncio.TimeoutError:
            raise HTTPException(408, "The body did not arrive in time.", {"Connection": "close"}) from None
        if message["type"] == "http.disconnect":
            raise ClientDisconnect
        body += message.get("body", b"")
        _check_size(len(body))
        if not message.get("more_body"):
            return body


def _check_size(size: int) -> None:
    if size > MAX_BODY_BYTES:
        raise HTTPException(413, f"The body is over the limit of {MAX_BODY_BYTES:,} bytes. Send fewer texts at a time.")


def _parse(body: bytearray, kind: type[Question]) -> Question:
    try:
        question = kind.model_validate_json(body)
    except ValidationError as error:
        problem = error.errors(include_input=False)[0]
        if problem["type"] == "too_long" and problem["loc"] == ("texts",):
            raise HTTPException(413, f"There are too many texts; the limit is {MAX_TEXTS:,} a request.") from None
        place = ".".join(map(str, problem["loc"]))[:100] or "The body"
        raise HTTPException(422, f'{place}: {problem["msg"]}. Send JSON like {{"texts": ["Great food"]}}.') from None
    if question.explain and sum(map(len, question.texts)) > MAX_EXPLAINED_CHARACTERS:
        raise HTTPException(413, f"The limit with `explain` is {MAX_EXPLAINED_CHARACTERS:,} characters a request.")
    for text in question.texts:
        check_length(text)  # now, and not once the slices before it have been worked
    return question


async def _while_connected(request: Request, work: Coroutine[Any, Any, list[bytes]]) -> list[bytes]:
    """The work's result. If the client goes first, the work is cancelled."""
    working = asyncio.ensure_future(work)
    leaving = asyncio.ensure_future(request.receive())  # after the body, the only message is a disconnection
    leaving.add_done_callback(lambda _: working.cancel())
    try:
        return await working
    except asyncio.CancelledError:
        if leaving.done():
            raise ClientDisconnect from None
        raise
    finally:
        leaving.cancel()
