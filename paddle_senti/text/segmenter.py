"""Chinese word boundaries, from jieba."""

import io
import re
import threading
import warnings
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np

from paddle_senti.arrays import Array, Ints
from paddle_senti.text.alphabets import is_chinese

# jieba's time on characters that it has no words for grows with the square of their run.
_PIECE = re.compile(r"[\w+#&.%-]{1,500}")
_loading = threading.Lock()


class Segmenter:
    def __init__(self, user_dictionary: str) -> None:
        """`user_dictionary` is in jieba's format: a word a line, then optionally a frequency and a tag."""
        self._user_dictionary = user_dictionary

    def glue(self, codes: Array, bounds: Ints) -> Array:
        """Which of the folded characters continue a Chinese word. `bounds` separate the texts."""
        joined = codes.tobytes().decode("utf-32-le")
        glued = np.zeros(len(codes), np.bool_)
        for start, stop in pairwise(bounds.tolist()):
            for piece in _PIECE.finditer(joined, start, stop):
                if piece[0].isascii():
                    continue
                glued[piece.start() : piece.end()] = _glue(piece[0], self._user_dictionary)
        return glued


@lru_cache(100_000)  # training reads its texts several times
def _glue(piece: str, user_dictionary: str) -> Array:
    glued, at = np.zeros(len(piece), np.bool_), 0
    with _loading:
        cutter = _jieba(user_dictionary)
    for word in cutter.cut(piece):
        if len(word) > 1 and any(map(is_chinese, word)):
            glued[at + 1 : at + len(word)] = True
        at += len(word)
    return glued


@lru_cache(100_000)
def is_noun_phrase(term: str) -> bool:
    """By jieba's parts of speech: nouns, verbs and Latin words alone, and not a verb at the end."""
    tags = [word.flag for word in _tagger().cut(term)]
    return all(tag.startswith(("n", "v", "eng")) for tag in tags) and tags[-1] != "v"


@lru_cache(1)
def _tagger() -> Any:
    cutter = _jieba("")
    from jieba import posseg

    return posseg.POSTokenizer(cutter)


@lru_cache(4)
def _jieba(user_dictionary: str) -> Any:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # its old escapes and its use of pkg_resources
        import jieba

        cutter = jieba.Tokenizer()
        # Not `initialize()`: that unmarshals a cache from the temp folder, which any user can write to.
        cutter.FREQ, cutter.total = cutter.gen_pfdict(cutter.get_dict_file())
    cutter.initialized = True
    cutter.load_userdict(io.StringIO(user_dictionary.lower()))
    return cutter
