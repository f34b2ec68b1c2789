"""Where uploads are kept, who may see them, and when they are deleted."""

import asyncio
import secrets
import shutil
import tempfile
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import filelock

from paddle_senti.web.uploads import schema
from paddle_senti.web.uploads.upload import Models, Upload

_PREFIX, _IN_USE = "paddle_senti-uploads-", "in-use.lock"
_SWEEP_SECONDS = 10


class StoreFullError(Exception):
    pass


@dataclass
class _Entry:
    upload: Upload
    owner: str
    expires: float


class Store:
    """Call it only from the event loop."""

    def __init__(self, models: Models) -> None:
        self._models = models
        self._entries: dict[str, _Entry] = {}
        self._now = 0.0  # counted by the sweeps, so that a night with the laptop shut loses nobody's work
        self._folder: Path | None = None
        self._cleanup = ExitStack()

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """While the server runs, expired uploads are deleted. When it stops, all are."""
        _delete_what_killed_servers_left()
        stopping = asyncio.Event()
        sweeper = asyncio.create_task(self._sweep(stopping))
        with self._cleanup:
            yield
            stopping.set()
            await asyncio.gather(sweeper, *map(self.delete, list(self._entries)))

    def add(self, name: str, owner: str) -> Upload:
        """An upload whose file the caller then writes."""
        if len(self._entries) >= schema.MAX_FILES:
            raise StoreFullError
        folder = self._private_folder() / secrets.token_hex(16)
        folder.mkdir(0o700)
        upload = Upload(folder, name, self._models)
        self._entries[upload.id] = _Entry(upload, owner, self._now + schema.IDLE_SECONDS)
        return upload

    def find(self, id: str, owner: str) -> Upload | None:
        """The upload, if it is this owner's. Asking for it keeps it."""
        entry = self._entries.get(id)
        if entry is None or not secrets.compare_digest(entry.owner.encode(), owner.encode()):
            return None
        entry.expires = self._now + schema.IDLE_SECONDS
        return entry.upload

    def leave(self, id: str) -> None:
        """Its page has closed, but may only be reloading."""
        self._entries[id].expires = self._now + schema.LEFT_SECONDS

    async def delete(self, id: str) -> None:
        if entry := self._entries.pop(id, None):
            await asyncio.to_thread(entry.upload.delete)

    async def _sweep(self, stopping: asyncio.Event) -> None:
        while not stopping.is_set():
            expired = [id for id, entry in self._entries.items() if entry.expires < self._now]
            await asyncio.gather(*map(self.delete, expired))
            with suppress(asyncio.TimeoutError):
                await asyncio.wait_for(stopping.wait(), _SWEEP_SECONDS)
            self._now += _SWEEP_SECONDS

    def _private_folder(self) -> Path:
        """Made for the first upload, so that the API alone needs no disk; and again if the system has cleared it."""
        if self._folder is None or not self._folder.is_dir():
            made = tempfile.TemporaryDirectory(prefix=_PREFIX, ignore_cleanup_errors=True)
            self._folder = Path(self._cleanup.enter_context(made)).resolve()
            self._cleanup.enter_context(filelock.FileLock(self._folder / _IN_USE))
        return self._folder


def _delete_what_killed_servers_left() -> None:
    for lock in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*/{_IN_USE}"):
        with suppress(OSError):  # its server is running, or it is another user's
            with filelock.FileLock(lock, timeout=0):
                pass
            shutil.rmtree(lock.parent)
