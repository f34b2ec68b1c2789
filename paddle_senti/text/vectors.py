"""Word vectors: read from GloVe and word2vec text files, plain or compressed, and kept in safetensors."""

import io
import json
import zipfile
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import safetensors.numpy

from paddle_senti.arrays import Floats
from paddle_senti.core.compressed import open_bytes
from paddle_senti.core.errors import UserError

SHORTEST_SUBWORD, LONGEST_SUBWORD = 3, 6


class WordVectors:
    """A word that is missing gets the mean of its fastText subwords if there are buckets for them, or else zeros."""

    def __init__(self, words: Sequence[str], table: Floats, buckets: Floats | None = None) -> None:
        self.rows = {word: row for row, word in enumerate(words)}
        self.size = table.shape[1]
        self._table = table.astype(np.float16)  # half the space, and finer than the vectors' own noise
        self._buckets = (table[:0] if buckets is None else buckets).astype(np.float16)

    def look_up(self, words: Sequence[str]) -> Floats:
        rows = np.array([self.rows.get(word, -1) for word in words], np.int64)
        vectors = np.zeros((len(words), self.size), np.float32)
        vectors[rows >= 0] = self._table[rows[rows >= 0]]
        for place in np.flatnonzero(rows < 0).tolist() if len(self._buckets) else ():
            vectors[place] = self._buckets[subword_buckets(words[place][:50], len(self._buckets))].mean(0, np.float32)
        return vectors

    @classmethod
    def merged(cls, sources: Iterable["WordVectors"], words: Sequence[str], size: int) -> "WordVectors":
        """One small table for these words: the sources side by side, reduced to their main directions."""
        table = np.hstack([source.look_up(words) for source in sources])
        directions = np.linalg.eigh(table.T @ table)[1][:, ::-1]
        return cls(words, table @ directions[:, :size])

    def to_bytes(self) -> bytes:
        words = np.frombuffer(json.dumps(list(self.rows)).encode(), np.uint8)
        return safetensors.numpy.save({"words": words, "table": self._table, "buckets": self._buckets})

    @classmethod
    def from_bytes(cls, content: bytes) -> "WordVectors":
        stored = safetensors.numpy.load(content)
        return cls(json.loads(stored["words"].tobytes()), stored["table"], stored["buckets"])


def subword_buckets(word: str, buckets: int) -> list[int]:
    """fastText's hashes of a word's character n-grams. gensim has this too, but takes a second to import."""
    marked, hashes = f"<{word}>", []
    for start in range(len(marked)):
        state = 2166136261
        for length, character in enumerate(marked[start : start + LONGEST_SUBWORD], 1):
            for byte in character.encode():
                state = (state ^ (byte | 0xFFFFFF00 * (byte > 127))) * 16777619 & 0xFFFFFFFF  # FNV-1a, on signed bytes
            if length >= SHORTEST_SUBWORD:
                hashes.append(state % buckets)
    return hashes


def read_vectors(path: Path, wanted: Collection[str], commonest: int) -> WordVectors:
    """The vectors of the `wanted` words and of the file's first `commonest`, all in lower case.

    Only those lines are parsed and kept, so a 5 GB file takes seconds and little memory. A lower-case
    entry is preferred to the same word in capitals.
    """
    if path.suffix == ".safetensors":
        try:
            return WordVectors.from_bytes(path.read_bytes())
        except (safetensors.SafetensorError, KeyError):
            raise UserError(f"{path} is not a file that `paddle-senti vectors` wrote.") from None
    found: dict[str, Floats] = {}
    size, exact, leading = 0, set(), 0
    for number, line in enumerate(_lines(path), 1):
        if not size:
            if b"\0" in line:
                raise UserError(f"{path} is a binary file. Give word vectors as text, which may be in gzip or zip.")
            size = max(0, len(line.split()) - 1) * (len(line.split()) > 2)  # word2vec opens with two counts
            line = line.removeprefix(b"\xef\xbb\xbf")
        spelling = line[: line.find(b" ")].decode(errors="replace")
        word = spelling.lower()
        is_better = word not in found or (spelling == word and word not in exact)
        if not (size and is_better and (leading < commonest or word in wanted or word in found)):
            continue
        fields = line.split()
        if len(fields) > size + 1 or not fields or line[:1].isspace():  # a token with spaces in it, which no text has
            continue
        try:
            vector = np.array(fields[1:], np.float32).reshape(size)
        except ValueError:
            raise UserError(f"{path}, line {number}: expected a word and {size} numbers, as text.") from None
        leading += word not in found
        found[word] = vector
        exact.update([word] if spelling == word else [])
    if not found:
        raise UserError(f"{path} has no word vectors. Each line should be a word and its numbers.")
    return WordVectors(list(found), np.stack(list(found.values())))


def _lines(path: Path) -> Iterator[bytes]:
    with ExitStack() as stack:
        if path.suffix == ".zip":
            archive = stack.enter_context(zipfile.ZipFile(path))
            yield from io.BufferedReader(stack.enter_context(archive.open(archive.namelist()[0])), 1 << 20)  # type: ignore[type-var]
        else:
            yield from stack.enter_context(open_bytes(path))
