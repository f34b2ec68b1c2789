"""Sharing a model among requests: small ones run together, and large ones in slices beside them."""

import asyncio
from collections import deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

from paddle_senti.core import threads
from paddle_senti.core.errors import UserError

MAX_WAITING_TEXTS = 20_000
MAX_WAITING_CHARACTERS = 20_000_000
SLICE_CHARACTERS = 50_000  # half a second of a transformer's work, and enough to keep the fastest model efficient

Run = Callable[[list[str], Any], list[bytes]]
"""From texts, and the options that they share, to each text's encoded result."""


class QueueFullError(Exception):
    pass


class Batcher:
    """Three lanes run side by side, so that a request waits only for work of its own kind.

    One has the small requests. One has the large requests' slices, which take turns. One has the texts that are
    longer than a slice, as a text cannot be cut without changing its result.
    """

    def __init__(self, run: Run) -> None:
        self._small = _Lane(run, in_background=False)
        self._slices = _Lane(run, in_background=True)
        self._long_texts = _Lane(run, in_background=True)
        self._texts = 0
        self._characters = 0

    async def submit(self, texts: Sequence[str], options: Hashable, *, small: bool) -> list[bytes]:
        """Each text's result. Cancelling the call drops the work that remains.

        Only texts with equal `options` run together. A `small` request never waits for a large one.
        """
        characters = sum(map(len, texts))
        if self._texts + len(texts) > MAX_WAITING_TEXTS or self._characters + characters > MAX_WAITING_CHARACTERS:
            raise QueueFullError
        self._texts += len(texts)
        self._characters += characters
        try:
            if small:
                return await self._small.submit(texts, options)
            results = []
            for part in _sliced(texts):
                is_long = len(part[0]) > SLICE_CHARACTERS
                lane = self._long_texts if is_long else self._slices
                results += await lane.submit(part, options)
            return results
        finally:
            self._texts -= len(texts)
            self._characters -= characters


class _Job(NamedTuple):
    texts: Sequence[str]
    options: Hashable
    characters: int
    answer: asyncio.Future[list[bytes]]


class _Lane:
    """A queue with a thread. No job waits for others to arrive: a batch is whatever came while the last one ran."""

    def __init__(self, run: Run, *, in_background: bool) -> None:
        self._run = run
        self._in_background = in_background
        self._waiting: deque[_Job] = deque()
        self._thread = ThreadPoolExecutor(1)
        self._worker: asyncio.Task[None] | None = None

    async def submit(self, texts: Sequence[str], options: Hashable) -> list[bytes]:
        answer = asyncio.get_running_loop().create_future()
        job = _Job(texts, options, sum(map(len, texts)), answer)
        self._waiting.append(job)
        if self._worker is None or self._worker.done():
            self._worker = asyncio.create_task(self._work())
        try:
            return await job.answer
        except asyncio.CancelledError:
            self._waiting = deque(other for other in self._waiting if other is not job)
            raise

    async def _work(self) -> None:
        loop = asyncio.get_running_loop()
        while self._waiting:
            batch = self._next_batch()
            outcomes = await loop.run_in_executor(self._thread, self._outcomes, batch)
            for job, outcome in zip(batch, outcomes, strict=True):
                if job.answer.cancelled():
                    continue
                if isinstance(outcome, Exception):
                    job.answer.set_exception(outcome)
                else:
                    job.answer.set_result(outcome)

    def _next_batch(self) -> list[_Job]:
        first = self._waiting.popleft()
        batch = [first]
        room = SLICE_CHARACTERS - first.characters
        while self._waiting:
            job = self._waiting[0]
            if job.options != first.options or job.characters > room:
                break
            batch.append(self._waiting.popleft())
            room -= job.characters
        return batch

    def _outcomes(self, batch: Sequence[_Job]) -> list[list[bytes] | Exception]:
        try:
            results = iter(self._results(batch))
        except Exception as error:
            if isinstance(error, UserError) and len(batch) > 1:  # one request's mistake must not reach the others
                return [self._outcomes([job])[0] for job in batch]
            return [error] * len(batch)
        return [[next(results) for _ in job.texts] for job in batch]

    def _results(self, batch: Sequence[_Job]) -> list[bytes]:
        texts = [text for job in batch for text in job.texts]
        options = batch[0].options
        if not self._in_background:
            return self._run(texts, options)
        with threads.in_background(is_abandoned=lambda: all(job.answer.cancelled() for job in batch)):
            return self._run(texts, options)


def _sliced(texts: Sequence[str]) -> Iterator[list[str]]:
    """Neighbouring texts of up to `SLICE_CHARACTERS` in all. A longer text is a slice by itself."""
    part: list[str] = []
    characters = 0
    for text in texts:
        if part and characters + len(text) > SLICE_CHARACTERS:
            yield part
            part = []
            characters = 0
        part.append(text)
        characters += len(text)
    if part:
        yield part
