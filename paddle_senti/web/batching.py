"""Running concurrent requests' texts through a model together."""

import asyncio
from collections import deque
from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple

from paddle_senti.core.errors import UserError
from paddle_senti.heads.base import Record

MAX_WAITING_TEXTS, MAX_WAITING_CHARACTERS = 20_000, 20_000_000
_BATCH_CHARACTERS = 200_000


class QueueFullError(Exception):
    pass


class _Job(NamedTuple):
    texts: Sequence[str]
    options: Hashable
    size: int
    answer: asyncio.Future[list[Record]]


class Batcher:
    """No request waits for others to arrive: a batch is whatever came while the last one ran."""

    def __init__(self, run: Callable[[list[str], Any], list[Record]]) -> None:
        """`run` takes texts and the options that they share."""
        self._run, self._waiting = run, deque[_Job]()
        self._texts = self._characters = 0
        self._worker: asyncio.Task[None] | None = None

    async def submit(self, texts: Sequence[str], options: Hashable) -> list[Record]:
        job = _Job(texts, options, sum(map(len, texts)), asyncio.get_running_loop().create_future())
        if self._texts + len(texts) > MAX_WAITING_TEXTS or self._characters + job.size > MAX_WAITING_CHARACTERS:
            raise QueueFullError
        self._count(job, 1)
        self._waiting.append(job)
        if self._worker is None or self._worker.done():
            self._worker = asyncio.create_task(self._work())
        return await job.answer

    async def _work(self) -> None:
        while self._waiting:
            batch = [self._waiting.popleft()]
            room = _BATCH_CHARACTERS - batch[0].size
            while self._waiting and self._waiting[0].options == batch[0].options and self._waiting[0].size <= room:
                batch.append(self._waiting.popleft())
                room -= batch[-1].size
            for job, outcome in zip(batch, await asyncio.to_thread(self._outcomes, batch), strict=True):
                self._count(job, -1)
                if not job.answer.done():
                    job.answer.set_exception(outcome) if isinstance(outcome, Exception) else job.answer.set_result(
                        outcome
                    )

    def _outcomes(self, batch: Sequence[_Job]) -> list[list[Record] | Exception]:
        try:
            records = iter(self._run([text for job in batch for text in job.texts], batch[0].options))
        except Exception as error:
            if isinstance(error, UserError) and len(batch) > 1:  # one request's mistake must not reach the others
                return [outcome for job in batch for outcome in self._outcomes([job])]
            return [error] * len(batch)
        return [[next(records) for _ in job.texts] for job in batch]

    def _count(self, job: _Job, sign: int) -> None:
        self._texts += sign * len(job.texts)
        self._characters += sign * job.size
