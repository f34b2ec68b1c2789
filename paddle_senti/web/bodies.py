"""Reading a request's body within limits. FastAPI would take in any size before it could be refused."""

import asyncio
import time
from collections.abc import AsyncIterator

from fastapi import HTTPException, Request
from starlette.requests import ClientDisconnect

MAX_SILENT_SECONDS = 15
MAX_UPLOAD_SECONDS = 300


async def pieces(request: Request, limit: int, advice: str) -> AsyncIterator[bytes]:
    """The body as it arrives. Past `limit` bytes it is refused with the `advice`."""

    def check(size: int) -> None:
        if size > limit:
            raise HTTPException(413, f"The body is over the limit of {limit:,} bytes. {advice}")

    check(int(request.headers.get("content-length", 0)))
    deadline = time.monotonic() + MAX_UPLOAD_SECONDS
    size = 0
    while True:
        patience = min(MAX_SILENT_SECONDS, deadline - time.monotonic())
        try:
            message = await asyncio.wait_for(request.receive(), patience)
        except asyncio.TimeoutError:
            raise HTTPException(408, "The body did not arrive in time.", {"Connection": "close"}) from None
        if message["type"] == "http.disconnect":
            raise ClientDisconnect
        piece = message.get("body", b"")
        size += len(piece)
        check(size)
        yield piece
        if not message.get("more_body"):
            return


async def whole(request: Request, limit: int, advice: str) -> bytes:
    return b"".join([piece async for piece in pieces(request, limit, advice)])
