"""How the service shares a model among requests, shown with a model that waits where it is told to."""

import asyncio
import functools
import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from samples import write_encoder

import paddle_senti
from paddle_senti import UserError
from paddle_senti.core import threads
from paddle_senti.features import piece_cutters
from paddle_senti.features.pieces import PieceSettings
from paddle_senti.web import batching, bodies, server

PATIENCE = 60  # seconds, which only a failing test uses up
SLICE = batching.SLICE_CHARACTERS


def in_an_event_loop(test):
    @functools.wraps(test)
    def run(*arguments, **fixtures):
        with ThreadPoolExecutor(1) as pool:  # the browser's driver may hold this thread's event loop
            pool.submit(asyncio.run, asyncio.wait_for(test(*arguments, **fixtures), PATIENCE)).result()

    return run


class Model:
    """Stops at a text that starts with "wait" until it is released or abandoned."""

    def __init__(self):
        self.calls = []
        self.waiting = threading.Event()
        self.released = threading.Event()
        self.abandoned = threading.Event()

    def analyze(self, texts, explain=False, topics=None):
        self.calls.append([text.strip() for text in texts])
        if "bad" in texts:
            raise UserError("bad")
        if any(text.startswith("wait") for text in texts):
            self._wait()
        return [{"word": text.strip()} for text in texts]

    sentiment = analyze

    def _wait(self):
        self.waiting.set()
        for _ in range(PATIENCE * 100):
            if self.released.wait(0.01):
                return
            try:
                threads.stop_if_abandoned()
            except threads.AbandonedError:
                self.abandoned.set()
                raise


class Client:
    """One request, made straight to the application."""

    def __init__(self, app, texts, path="/analyze", *, complete=True):
        self._incoming = asyncio.Queue()
        body = json.dumps({"texts": texts}).encode()
        self._incoming.put_nowait({"type": "http.request", "body": body, "more_body": not complete})
        self._outgoing = asyncio.Queue()
        scope = {"type": "http", "method": "POST", "path": path, "headers": [], "query_string": b""}
        self.task = asyncio.create_task(app(scope, self._incoming.get, self._outgoing.put))

    async def leave(self):
        self._incoming.put_nowait({"type": "http.disconnect"})
        await self.task

    async def status(self):
        await self.task
        return self._outgoing.get_nowait()["status"]

    async def words(self):
        assert await self.status() == 200
        answer = json.loads(self._outgoing.get_nowait()["body"])
        return [record["word"] for record in answer["results"]]


@pytest.fixture
def model():
    model = Model()
    yield model
    model.released.set()


@pytest.fixture
def app(model):
    return server.create_app(model)


def padded(words, size):
    return [word.ljust(size) for word in words]


async def happens(event):
    assert await asyncio.to_thread(event.wait, PATIENCE)


async def queued():
    """Let the requests that have been made reach their queue."""
    for _ in range(20):
        await asyncio.sleep(0)


@pytest.mark.parametrize("path", ["/predict", "/analyze"])
@pytest.mark.parametrize(("count", "size"), [(1000, 3990), (4, 999_000)])
@in_an_event_loop
async def test_a_small_request_passes_a_large_one(app, model, path, count, size):
    words = [f"wait{number}" for number in range(count)]
    large = Client(app, padded(words, size), path)
    await happens(model.waiting)
    assert await Client(app, ["small"], path).words() == ["small"]
    assert not large.task.done()
    model.released.set()
    assert await large.words() == words


@in_an_event_loop
async def test_large_requests_take_turns_and_pass_a_long_text(app, model):
    first = Client(app, padded(["wait", "a2", "a3"], SLICE))
    await happens(model.waiting)
    second = Client(app, padded(["b1", "b2"], SLICE))
    await queued()
    model.released.set()
    await asyncio.gather(first.task, second.task)
    assert model.calls == [["wait"], ["b1"], ["a2"], ["b2"], ["a3"]]

    model.released.clear()
    model.waiting.clear()
    long = Client(app, padded(["wait"], SLICE + 1))
    await happens(model.waiting)
    assert await Client(app, padded(["c1", "c2"], SLICE)).words() == ["c1", "c2"]
    await long.leave()


@pytest.mark.parametrize("size", [SLICE, SLICE + 1])
@in_an_event_loop
async def test_work_stops_when_its_client_goes(app, model, monkeypatch, size):
    monkeypatch.setattr(batching, "MAX_WAITING_TEXTS", 3)
    client = Client(app, padded(["wait", "never", "never"], size))
    await happens(model.waiting)
    await client.leave()
    await happens(model.abandoned)
    assert await Client(app, padded(["next"], size)).words() == ["next"]
    assert model.calls == [["wait"], ["next"]]


@in_an_event_loop
async def test_a_waiting_request_is_dropped_and_the_rest_form_a_batch(app, model):
    first = Client(app, ["wait"])
    await happens(model.waiting)
    before, gone, after = (Client(app, [text]) for text in ("before", "gone", "after"))
    await queued()
    await gone.leave()
    model.released.set()
    assert [await client.words() for client in (first, before, after)] == [["wait"], ["before"], ["after"]]
    assert model.calls == [["wait"], ["before", "after"]]


@in_an_event_loop
async def test_the_queue_is_bounded_and_mistakes_stay_apart(app, model, monkeypatch):
    monkeypatch.setattr(batching, "MAX_WAITING_TEXTS", 3)
    clients = [Client(app, [text]) for text in ("a", "bad", "c", "d")]
    assert [await client.status() for client in clients] == [200, 422, 200, 503]
    assert model.calls[0] == ["a", "bad", "c"]
    assert await Client(app, ["e", "f", "g"]).words() == ["e", "f", "g"]


@pytest.mark.parametrize("limit", ["MAX_SILENT_SECONDS", "MAX_UPLOAD_SECONDS"])
@in_an_event_loop
async def test_a_stalled_body_times_out(app, model, monkeypatch, limit):
    monkeypatch.setattr(bodies, limit, 0.01)
    assert await Client(app, ["text"], complete=False).status() == 408
    assert model.calls == []


@in_an_event_loop
async def test_an_unfinished_body_and_an_overlong_text_cause_no_work(app, model):
    await Client(app, ["text"], complete=False).leave()
    assert await Client(app, ["fine", "a" * 1_000_001]).status() == 422
    assert model.calls == []


@pytest.mark.parametrize("way", [{}, {"kernels": "portable"}, {"engine": "inference"}])
def test_a_real_model_stops_between_its_steps_and_works_afterwards(run, way):
    predictor = paddle_senti.load(run, **way)
    expected = predictor.predict("good")
    with pytest.raises(threads.AbandonedError), threads.in_background(is_abandoned=lambda: True):
        predictor.predict("good")
    assert predictor.predict("good") == expected


def test_background_kernels_have_threads_of_their_own():
    def workers():
        return set(threads.spread(lambda _: threading.get_ident(), range(8)))

    with threads.using(2):
        usual = workers()
        with threads.in_background(is_abandoned=lambda: False):
            assert usual.isdisjoint(workers())


def test_a_text_that_is_cut_without_the_gil_gives_the_same_pieces(tmp_path, monkeypatch):
    featurizer = PieceSettings(encoder=str(write_encoder(tmp_path / "encoder"))).featurizer()
    texts = ["The plot was 👍🏻 great. 屏幕太差 " * 3]
    expected = featurizer.encode(texts).arrays
    monkeypatch.setenv("TOKENIZERS_PARALLELISM", "false")  # or later tests' forks would print its warning
    monkeypatch.setattr(piece_cutters, "_LONG_TEXT", 10)
    for name, array in featurizer.encode(texts).arrays.items():
        assert array.values.tolist() == expected[name].values.tolist()
