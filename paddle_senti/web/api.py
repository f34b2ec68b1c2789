"""The routes for programs: /predict, /analyze and /health."""

import asyncio
import json
from collections.abc import Callable, Coroutine
from typing import Any

from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.routing import APIRoute
from pydantic import ValidationError
from starlette.requests import ClientDisconnect

from paddle_senti.analysis.analyzer import Analyzer
from paddle_senti.core.errors import UserError
from paddle_senti.document import Record
from paddle_senti.inference.predictor import Predictor
from paddle_senti.tables.writers import to_json
from paddle_senti.text.tokenizer import check_length
from paddle_senti.web import bodies, schema
from paddle_senti.web.batching import Batcher, QueueFullError
from paddle_senti.web.schema import MAX_BODY_BYTES, MAX_EXPLAINED_CHARACTERS, MAX_TEXTS, Question

TAG = "Texts"
_SMALL_BODY_BYTES = 10_000


class _PlainRoute(APIRoute):
    """Calls its endpoint with the request alone, which spares a small request FastAPI's search for dependencies."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        return self.endpoint


def add_routes(app: FastAPI, analyzer: Analyzer, predictor: Predictor | None) -> None:
    """With no `predictor`, /predict is the analyzer's sentiment stage."""

    def analyze(texts: list[str], explain: bool, topics: list[str] | dict[str, list[str]] | None) -> list[Record]:
        """Each text's label and score, its aspects and opinions, its emotions' causes and, on request, its topics."""
        return analyzer.analyze(texts, explain, topics=topics)

    def predict(texts: list[str], **options: Any) -> list[Record]:
        """What the model of `serve -m` says of each text. Without one, the label alone, from the fastest models."""
        if predictor:
            return predictor.predict(texts, **options)
        if options["aspects"] or options["emotions"]:
            raise UserError("`aspects` and `emotions` are for a model that is served with -m.")
        return analyzer.sentiment(texts, options["explain"])

    _add_route(app, analyze, schema.AnalyzeQuestion, *schema.ANALYZE_EXAMPLE)
    _add_route(app, predict, schema.PredictQuestion, *schema.PREDICT_EXAMPLE)

    @app.get("/health", tags=[TAG], responses={200: schema.with_example({"status": "ok"})})
    async def health() -> schema.Health:
        """Whether the server is running."""
        return schema.Health(status="ok")


def _add_route(
    app: FastAPI, run: Callable[..., list[Record]], kind: type[Question], example: Any, its_result: Record
) -> None:
    def run_and_encode(texts: list[str], options: str) -> list[bytes]:
        """Record by record and off the event loop, which a large answer would otherwise hold up."""
        return [to_json(record).encode(errors="backslashreplace") for record in run(texts, **json.loads(options))]

    batcher = Batcher(run_and_encode)

    async def answer(request: Request) -> Response:
        body = await bodies.whole(request, MAX_BODY_BYTES, "Send fewer texts at a time.")
        question = _parse(body, kind)
        work = batcher.submit(question.texts, question.options(), small=len(body) <= _SMALL_BODY_BYTES)
        try:
            results = await _while_connected(request, work)
        except QueueFullError:
            raise HTTPException(503, "The queue is full. Try again shortly.", {"Retry-After": "1"}) from None
        return Response(b'{"results": [%b]}' % b", ".join(results), media_type="application/json")

    content = {"application/json": {"schema": kind.model_json_schema(), "example": example}}
    app.router.add_api_route(
        f"/{run.__name__}",
        answer,
        methods=["POST"],
        route_class_override=_PlainRoute,
        name=run.__name__,
        description=run.__doc__,
        tags=[TAG],
        response_model=schema.Answer,
        responses={200: schema.with_example({"results": [its_result]}), **schema.refusals(schema.QUESTION_REFUSALS)},
        openapi_extra={"requestBody": {"required": True, "content": content}},
    )


def _parse(body: bytes, kind: type[Question]) -> Question:
    try:
        question = kind.model_validate_json(body)
    except ValidationError as error:
        problem = error.errors(include_input=False)[0]
        if problem["type"] == "too_long" and problem["loc"] == ("texts",):
            raise HTTPException(413, f"There are too many texts; the limit is {MAX_TEXTS:,} a request.") from None
        if problem["loc"][:1] == ("topics",) and problem["type"] != "extra_forbidden":
            raise HTTPException(422, schema.TOPICS_ADVICE) from None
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
