"""Chinese word boundaries, from jieba."""

import io
import re
import warnings
from itertools import pairwise

import numpy as np

from paddle_senti.arrays import Array, Ints
from paddle_senti.text.alphabets import is_chinese

# jieba's time on characters that it has no words for grows with the square of their run.
_PIECE = re.compile(r"[\w+#&.%-]{1,500}")


class Segmenter:
    def __init__(self, user_dictionary: str) -> None:
        """`user_dictionary` is in jieba's format: a word a line, then optionally a frequency and a tag."""
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # its old escapes and its use of pkg_resources
            import jieba

            self._jieba = jieba.Tokenizer()
            # Not `initialize()`: that unmarshals a cache from the temp folder, which any user can write to.
            self._jieba.FREQ, self._jieba.total = self._jieba.gen_pfdict(self._jieba.get_dict_file())
        self._jieba.initialized = True
        self._jieba.load_userdict(io.StringIO(user_dictionary.lower()))

    def glue(self, codes: Array, bounds: Ints) -> Array:
        """Which of the folded characters continue a Chinese word. `bounds` separate the texts."""
        joined = codes.tobytes().decode("utf-32-le")
        glued = np.zeros(len(codes), np.bool_)
        for start, stop in pairwise(bounds.tolist()):
            for piece in _PIECE.finditer(joined, start, stop):
                if piece[0].isascii():
                    continue
                at = piece.start()
                for word in self._jieba.cut(piece[0]):
                    if len(word) > 1 and any(map(is_chinese, word)):
                        glued[at + 1 : at + len(word)] = True
                    at += len(word)
        return glued
