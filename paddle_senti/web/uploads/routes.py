"""The routes under /files, which the front page uses."""

import asyncio
import re
import secrets
from collections.abc import Callable, Coroutine
from pathlib import PurePath
from typing import Annotated, Any

from fastapi import APIRouter, Cookie, Depends, HTTPException, Path, Query, Request, Response
from fastapi.responses import FileResponse, JSONResponse
from fastapi.routing import APIRoute
from starlette.background import BackgroundTask
from starlette.types import Message

from paddle_senti.core.errors import UserError
from paddle_senti.core.threads import AbandonedError
from paddle_senti.tables.dates import AmbiguousDates
from paddle_senti.web import bodies
from paddle_senti.web.schema import TOO_SLOW, refusals
from paddle_senti.web.uploads import schema
from paddle_senti.web.uploads.schema import Correction, DateQuestion, Joining, Layout, NewTopic, Preview, State
from paddle_senti.web.uploads.store import Store, StoreFullError
from paddle_senti.web.uploads.upload import Download, NotNowError, Upload

TAG = "Files"
ABOUT = (
    "These routes are the front page's own, and may change with it. A file answers only to the browser that sent it, "
    f"which a cookie tells. It is deleted on request, {schema.LEFT_SECONDS} seconds after its page has closed, "
    f"after {schema.IDLE_SECONDS // 3600} hours without a request, and when the server stops."
)
COOKIE = "paddle_senti_browser"
_GONE = "There is no such file. It was deleted, or another browser sent it."
_PRIVATE = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff", "Content-Security-Policy": "sandbox"}
_NOT_YET = "The file has not been analysed."
_BUSY = "A job is running on this file."


class _FileRoute(APIRoute):
    """Bounds a JSON body before FastAPI reads it, words mistakes for the page, and keeps answers out of caches."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def answer(request: Request) -> Response:
            if self.body_field:
                request = await _with_body_read(request)
            try:
                response = await handle(request)
            except AbandonedError:
                raise HTTPException(404, _GONE) from None
            except (UserError, OSError) as error:
                response = _refusal(error, request.scope.get("upload"))
            response.headers.update(_PRIVATE)
            return response

        return answer


async def _with_body_read(request: Request) -> Request:
    body = await bodies.whole(request, schema.MAX_JSON_BYTES, "Send less.")

    async def receive() -> Message:
        return {"type": "http.request", "body": body}

    return Request(request.scope, receive)


def _refusal(error: UserError | OSError, upload: Upload | None) -> Response:
    if isinstance(error, OSError):
        return JSONResponse({"detail": f"The server's disk failed: {error.strerror}."}, 507)
    answer: dict[str, Any] = {"detail": upload.plain_words(error) if upload else str(error)}
    if isinstance(error, AmbiguousDates):
        answer.update(example=str(error.example), readings={key: str(date) for key, date in error.readings.items()})
    return JSONResponse(answer, 409 if isinstance(error, NotNowError) else 422)


async def _store(request: Request) -> Store:
    store: Store = request.app.state.uploads
    return store


TheStore = Annotated[Store, Depends(_store)]
Browser = Annotated[str, Cookie(alias=COOKIE, description="Set by the first upload.")]


async def _own_upload(
    request: Request, store: TheStore, id: Annotated[str, Path(description="The file's `id`.")], browser: Browser = ""
) -> Upload:
    if (upload := store.find(id, browser)) is None:
        raise HTTPException(404, _GONE)
    request.scope["upload"] = upload
    return upload


Own = Annotated[Upload, Depends(_own_upload)]
router = APIRouter(prefix="/files", tags=[TAG], route_class=_FileRoute)


def _refusals(*, has_body: bool = False, not_now: str | None = None, wrong: str | None = None) -> dict[int | str, Any]:
    reasons = {404: _GONE, 422: f"A field is wrong, or {wrong}." if wrong else "A field is wrong."}
    if has_body:
        reasons |= {408: TOO_SLOW, 413: f"The body is over {schema.MAX_JSON_BYTES:,} bytes."}
    return refusals(reasons | ({409: not_now} if not_now else {}))


@router.post(
    "",
    status_code=201,
    responses=refusals(
        {
            408: TOO_SLOW,
            413: f"The file is over {schema.MAX_FILE_BYTES:,} bytes.",
            422: "The name is missing or too long.",
            503: f"The server holds {schema.MAX_FILES} files already.",
            507: "The server's disk is full.",
        }
    ),
    openapi_extra={
        "requestBody": {
            "required": True,
            "description": "The file's bytes, with no form around them.",
            "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
        }
    },
)
async def send_file(
    request: Request,
    response: Response,
    store: TheStore,
    name: Annotated[str, Query(min_length=1, max_length=255, description="Its extension gives the format.")],
    browser: Browser = "",
) -> State:
    """Send a workbook, or a CSV, TSV, JSON, Parquet or text file."""
    owner = browser if re.fullmatch(r"[0-9a-f]{32}", browser) else secrets.token_hex(16)
    try:
        upload = store.add(name, owner)
    except StoreFullError:
        raise HTTPException(503, f"The server holds {schema.MAX_FILES} files already. Close one first.") from None
    try:
        with upload.path.open("wb") as stream:
            async for piece in bodies.pieces(request, schema.MAX_FILE_BYTES, "Split the file."):
                stream.write(piece)
    except BaseException:
        await store.delete(upload.id)
        raise
    response.set_cookie(COOKIE, owner, httponly=True, samesite="strict")
    return upload.state()


@router.get("/{id}", responses=_refusals())
async def state(upload: Own) -> State:
    """How far the work is. Asking keeps the file on the server."""
    return upload.state()


@router.delete("/{id}", status_code=204, response_class=Response, responses=_refusals())
async def delete(upload: Own, store: TheStore) -> None:
    """Stop its job, and delete the file with all that was made from it."""
    await store.delete(upload.id)


@router.post("/{id}/leaving", status_code=204, response_class=Response, responses=_refusals())
async def leave(upload: Own, store: TheStore) -> None:
    """Say that the page has closed. The file is deleted soon, unless a reloaded page asks for it."""
    store.leave(upload.id)


_UNREADABLE = (
    f"the file cannot be read, unpacks to over {schema.MAX_UNPACKED_BYTES:,} bytes, "
    f"or has over {schema.MAX_ROWS:,} rows or {schema.MAX_COLUMNS:,} columns"
)


@router.post("/{id}/preview", responses=_refusals(has_body=True, wrong=_UNREADABLE))
def preview(upload: Own, layout: Layout) -> Preview:
    """Read the table, and guess its columns."""
    return upload.preview(layout)


@router.post(
    "/{id}/analysis",
    status_code=202,
    responses={
        **_refusals(has_body=True, not_now=f"{_BUSY} Or `trained` is set, and there is no model."),
        422: {"model": DateQuestion, "description": "A column does not fit. Only `detail`, unless dates are in doubt."},
    },
)
def analyse(upload: Own, request: schema.Request) -> State:
    """Start the analysis. Corrections are kept as long as the column of reviews is the same."""
    upload.analyse(request)
    return upload.state()


@router.post(
    "/{id}/training",
    status_code=202,
    responses=_refusals(not_now=f"{_BUSY} Or fewer than {schema.LEAST_CHECKED} reviews are checked."),
)
def train(upload: Own) -> State:
    """Start training on the checked reviews, in a process of its own. No model of the server's is changed."""
    upload.train()
    return upload.state()


@router.delete("/{id}/work", responses=_refusals())
async def stop(upload: Own) -> State:
    """Stop the analysis or the training. An earlier result stays."""
    await asyncio.to_thread(upload.stop)
    return upload.state()


@router.post("/{id}/topics", responses=_refusals(has_body=True, not_now=_NOT_YET))
def add_topic(upload: Own, topic: NewTopic) -> State:
    """Add a topic."""
    upload.edit_topics(lambda analysis: analysis.add(topic.name, topic.examples))
    return upload.state()


@router.post(
    "/{id}/topics/joining",
    responses=_refusals(has_body=True, not_now=_NOT_YET, wrong="there is no such topic"),
)
def join_topics(upload: Own, joining: Joining) -> State:
    """Rename a topic, or merge several."""
    upload.edit_topics(lambda analysis: analysis.merge(joining.names, joining.name))
    return upload.state()


@router.delete("/{id}/topics/last-change", responses=_refusals(not_now="The topics have not been changed."))
def undo_topic_change(upload: Own) -> State:
    """Undo the last addition, rename or merge."""
    upload.undo_topic_edit()
    return upload.state()


@router.put(
    "/{id}/labels/{index}",
    responses=_refusals(has_body=True, not_now=_NOT_YET, wrong="there is no such review or label"),
)
def correct(
    upload: Own, index: Annotated[int, Path(description="The review's place, from 0.")], correction: Correction
) -> State:
    """Correct or confirm a review's label."""
    upload.relabel(index, correction.label)
    return upload.state()


@router.get(
    "/{id}/results/{kind}",
    response_class=FileResponse,
    response_description="The file.",
    responses=_refusals(not_now=f"{_NOT_YET} Or there is no model.", wrong="the table does not fit in a workbook"),
)
def download(
    upload: Own, kind: Annotated[Download, Path(description="`view.json` is the data that the page draws.")]
) -> FileResponse:
    """A result, with the corrections and the changed topics. `corrections.csv` is for `paddle-senti train --data`."""
    file = upload.write(kind)
    name = f"{PurePath(upload.name).stem}-{kind}"
    return FileResponse(file, filename=name, background=BackgroundTask(file.unlink, missing_ok=True))
