import hashlib
import http.server
import socket
import tarfile
import threading
from dataclasses import replace
from functools import partial
from pathlib import Path

import paddle
import pytest

from paddle_senti import UserError
from paddle_senti.dataset import catalog, imdb


@pytest.fixture
def archive(tmp_path, monkeypatch):
    """A tiny IMDB, unpacked in site/imdb/aclImdb and packed in site/tiny.tar.gz."""
    monkeypatch.setenv("PADDLE_SENTI_CACHE", str(tmp_path / "cache"))
    with tarfile.open("tiny.tar.gz", "w:gz") as tar:
        for part in ("train/neg", "train/pos", "train/unsup", "test/neg", "test/pos"):
            for number in range(12):
                file = Path(f"site/imdb/aclImdb/{part}/{number}_7.txt")
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_text(f"The {part[-3:]}, " * (7 + number) + "É\u0085rare<br />end", "utf-8")
                tar.add(file, file.relative_to("site/imdb"))
    return Path("tiny.tar.gz").rename("site/tiny.tar.gz")


@pytest.fixture
def site(archive, monkeypatch):
    """Points the download at a port that refuses, then at a local server."""
    handler = partial(http.server.SimpleHTTPRequestHandler, directory=archive.parent.resolve())
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server, socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        urls = tuple(
            f"http://127.0.0.1:{port}/{archive.name}" for port in (closed.getsockname()[1], server.server_port)
        )
        checksum = hashlib.sha256(archive.read_bytes()).hexdigest()
        monkeypatch.setattr(imdb, "ARCHIVE", replace(imdb.ARCHIVE, urls=urls, checksum=checksum))
        yield
        server.shutdown()


@pytest.mark.filterwarnings("ignore")
def test_download_folder_and_cache_all_mirror_paddle(archive, site, monkeypatch):
    monkeypatch.setattr(paddle.dataset.common, "download", lambda *_: str(archive))
    theirs = paddle.dataset.imdb.word_dict()
    for data_path in ("", "", "site"):
        monkeypatch.setenv("PADDLE_SENTI_DATA", data_path)
        if data_path:
            Path("cache", imdb.ARCHIVE.name).unlink()
        ours = imdb.word_dict()
        assert ours == {word.decode() if isinstance(word, bytes) else word: index for word, index in theirs.items()}
        assert list(imdb.train(ours)()) == list(paddle.dataset.imdb.train(theirs)())
        assert list(imdb.test(ours)()) == list(paddle.dataset.imdb.test(theirs)())
    assert len(ours) == 4
    assert [len(batch) for batch in paddle.batch(paddle.reader.shuffle(imdb.train(ours), 100), 16)()] == [16, 8]


def test_a_failed_download_keeps_nothing_and_offers_the_quickstart(archive, site):
    archive.write_bytes(archive.read_bytes()[:500])
    with pytest.raises(UserError, match=r"(?s)no connection.*incomplete.*-c quickstart"):
        imdb.word_dict()
    assert not [path for path in Path("cache").rglob("*") if path.is_file()]


def test_half_an_archive_is_named(archive, monkeypatch):
    Path("site", imdb.ARCHIVE.name).write_bytes(archive.read_bytes()[:900])
    monkeypatch.setenv("PADDLE_SENTI_DATA", "site")
    with pytest.raises(UserError, match=r"aclImdb_v1\.tar\.gz is damaged or incomplete"):
        imdb.word_dict()


@pytest.mark.parametrize(
    ("name", "total", "test"),
    [
        ("imdb", 50_000, 25_000),
        ("chnsenticorp", 12_000, 1_200),
        ("sst2", 9_613, 1_821),
        ("rt_polarity", 10_662, 1_066),
        ("online_shopping", 62_773, 6_280),
    ],
)
def test_real_corpora(shared, name, total, test):
    corpus = catalog.CORPORA[name]()
    assert (len(corpus.train) + len(corpus.dev) + len(corpus.test), len(corpus.test)) == (total, test)


def test_quickstart_holds_out_a_fifth():
    corpus = catalog.CORPORA["movie_reviews"]()
    assert len(corpus.train) + len(corpus.test) == 25_000
    assert abs(len(corpus.test) - 5_000) < 20
