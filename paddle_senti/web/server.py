"""The HTTP service."""

import gc
import ipaddress
import logging
import secrets
import signal
import socket
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import uvicorn
from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.responses import HTMLResponse
from pydantic import BaseModel, ConfigDict, Field, ValidationError
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import ClientDisconnect

import paddle_senti
from paddle_senti.analysis.analyzer import Analyzer
from paddle_senti.core.errors import UserError
from paddle_senti.heads.base import Record
from paddle_senti.inference.predictor import Predictor
from paddle_senti.tables.writers import to_json
from paddle_senti.web.batching import Batcher, QueueFullError
from paddle_senti.web.report import PAGES

logger = logging.getLogger(__name__)

MAX_BODY_BYTES, MAX_TEXTS, MAX_EXPLAINED_CHARACTERS = 4_000_000, 1000, 100_000
_GRACE_SECONDS = 30
_POLICY = "default-src 'none'; connect-src 'self'; img-src data:; style-src 'unsafe-inline'"


class Question(BaseModel):
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)

    texts: list[str]
    explain: bool = False
    """Add each token's weight in the overall label."""


class PredictQuestion(Question):
    aspects: tuple[str, ...] | None = Field(None, max_length=100)
    """For a polarity model: the terms to judge in every text."""
    emotions: tuple[str, ...] | None = Field(None, max_length=100)
    """For an emotion cause model: the words to explain, instead of those that it finds."""


class Answer(BaseModel):
    results: list[dict[str, Any]]


def create_app(analyzer: Analyzer, predictor: Predictor | None = None) -> FastAPI:
    """With no `predictor`, /predict is the analyzer's sentiment stage."""
    # FastAPI's documentation pages load scripts from elsewhere.
    app = FastAPI(title="paddle_senti", version=paddle_senti.__version__, docs_url=None, redoc_url=None)

    def predict(texts: list[str], options: tuple[tuple[str, Any], ...]) -> list[Record]:
        """What the served model says of each text."""
        if predictor:
            return predictor.predict(texts, **dict(options))
        if dict(options)["aspects"] or dict(options)["emotions"]:
            raise UserError("`aspects` and `emotions` are for a model that is served with -m.")
        return analyzer.sentiment(texts, dict(options)["explain"])

    def analyze(texts: list[str], options: tuple[tuple[str, Any], ...]) -> list[Record]:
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
        return HTMLResponse(
            PAGES.get_template("front.html").render(nonce=nonce), headers={"Content-Security-Policy": policy}
        )

    return app


def serve(app: FastAPI, host: str, port: int) -> None:
    """Runs until SIGINT or SIGTERM, then answers the requests that it has."""
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=2048
        )
    except OSError as error:
        raise UserError(
            f"Cannot listen on {host}:{port} ({error.strerror}). Choose another --host or --port."
        ) from None
    address, port = listener.getsockname()[:2]
    shown = f"[{address}]" if ":" in address else address
    if ipaddress.ip_address(address).is_loopback:  # or a web page could reach it under a name of its own
        app.add_middleware(TrustedHostMiddleware, allowed_hosts=["localhost", "127.0.0.1", "[::1]", shown])
    gc.freeze()  # a full collection of all that Paddle has loaded would hold up every request
    logger.info(f"Serving on http://{shown}:{port}")
    config = uvicorn.Config(app, log_level="warning", access_log=False, timeout_graceful_shutdown=_GRACE_SECONDS)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # uvicorn raises the signal again once it has stopped
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])


def _add_route(app: FastAPI, run: Callable[[list[str], Any], list[Record]], kind: type[Question]) -> None:
    """The body is read here and not by FastAPI, which would take in any size before it could be refused."""
    batcher = Batcher(run)

    async def answer(request: Request) -> Response:
        question = await _question(request, kind)
        try:
            results = await batcher.submit(question.texts, tuple(item for item in question if item[0] != "texts"))
        except QueueFullError:
            raise HTTPException(503, "The queue is full. Try again shortly.", {"Retry-After": "1"}) from None
        except UserError as error:
            raise HTTPException(422, str(error)) from None
        return Response(to_json({"results": results}).encode(errors="backslashreplace"), media_type="application/json")

    body = {"required": True, "content": {"application/json": {"schema": kind.model_json_schema()}}}
    app.post(
        f"/{run.__name__}",
        name=run.__name__,
        description=run.__doc__,
        response_model=Answer,
        openapi_extra={"requestBody": body},
    )(answer)


async def _question(request: Request, kind: type[Question]) -> Question:
    too_large, body = (
        f"The body is over the limit of {MAX_BODY_BYTES:,} bytes. Send fewer texts at a time.",
        bytearray(),
    )
    if int(request.headers.get("content-length", 0)) > MAX_BODY_BYTES:
        raise HTTPException(413, too_large)
    with suppress(ClientDisconnect):
        async for chunk in request.stream():
            body += chunk
            if len(body) > MAX_BODY_BYTES:
                raise HTTPException(413, too_large)
    try:
        question = kind.model_validate_json(body)
    except ValidationError as error:
        problem = error.errors(include_input=False)[0]
        place = ".".join(map(str, problem["loc"]))[:100] or "The body"
        raise HTTPException(422, f'{place}: {problem["msg"]}. Send JSON like {{"texts": ["Great food"]}}.') from None
    if len(question.texts) > MAX_TEXTS:
        raise HTTPException(413, f"There are {len(question.texts):,} texts; the limit is {MAX_TEXTS:,} a request.")
    if question.explain and sum(map(len, question.texts)) > MAX_EXPLAINED_CHARACTERS:
        raise HTTPException(413, f"The limit with `explain` is {MAX_EXPLAINED_CHARACTERS:,} characters a request.")
    return question
