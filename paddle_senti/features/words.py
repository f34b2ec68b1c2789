"""Texts as word ids."""

import json
import logging
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import Field, PositiveInt

from paddle_senti.core.errors import UserError
from paddle_senti.core.settings import Settings
from paddle_senti.dataset.corpus import Corpus
from paddle_senti.features.base import Features, FeatureSettings, Input
from paddle_senti.tables.decoding import read_text
from paddle_senti.text.index import MAX_KEYS
from paddle_senti.text.tokenizer import Style, Tokenizer, Tokens
from paddle_senti.text.vocabulary import Vocabulary, shared_words

logger = logging.getLogger(__name__)

_FILE = "vocabulary.json"


class _Stored(Settings):
    tokenizer: Style
    user_dictionary: str
    words: list[str] = Field(min_length=1)


class WordFeaturizer:
    inputs: Mapping[str, Input] = {
        "words": Input("int64", ("batch", "tokens"), f"positions in the words of {_FILE}, padded with 0"),
        "lengths": Input("int64", ("batch",), "tokens in each text"),
    }

    def __init__(self, tokenizer: Tokenizer, vocabulary: Vocabulary) -> None:
        self.tokenizer = tokenizer
        self.vocabulary = vocabulary

    def encode(self, texts: Sequence[str]) -> Features:
        return Features.join(self.tokenizer.map(self._from_tokens, texts))

    def _from_tokens(self, tokens: Tokens) -> Features:
        words = self.vocabulary.ids(tokens)
        return Features({"words": words}, words.count(self.vocabulary.is_word))

    def files(self) -> dict[str, bytes]:
        content = {
            "tokenizer": self.tokenizer.style,
            "user_dictionary": self.tokenizer.user_dictionary,
            "words": self.vocabulary.words,
        }
        return {_FILE: json.dumps(content, ensure_ascii=False, indent=0).encode()}

    def sample_texts(self) -> list[str]:
        random, words = np.random.default_rng(0), self.vocabulary.words[:2000]
        return [" ".join(random.choice(words, length)) for length in (0, 1, 2, 7, 40)]


class WordSettings(FeatureSettings):
    tokenizer: Literal["standard", "jieba"] = "standard"
    """`standard` takes Chinese a character at a time; `jieba` joins the characters into words."""
    user_dictionary: Path | None = None
    """Extra words for jieba, one a line. The model keeps a copy."""
    min_count: PositiveInt = 1
    """Rarer words are read as `<unk>`."""
    max_words: int = Field(20_000, gt=0, le=MAX_KEYS)
    """The commonest words are kept."""

    def fit(self, texts: Sequence[str], corpus: Corpus) -> WordFeaturizer:
        if corpus.book_dictionary is not None:
            if self != type(self)():
                raise UserError("imdb_book fixes the tokeniser and the words. To change them, set data.corpus=imdb.")
            return WordFeaturizer(Tokenizer("book"), Vocabulary(corpus.book_dictionary))
        tokenizer = self.make_tokenizer()
        allowed = shared_words(tokenizer, texts, corpus.min_texts)
        if allowed is not None:
            logger.info(f"The model keeps only the words that {corpus.min_texts} texts or more hold (data.min_texts).")
        return WordFeaturizer(tokenizer, Vocabulary.of(tokenizer.scans(texts), self.min_count, self.max_words, allowed))

    def make_tokenizer(self) -> Tokenizer:
        if self.user_dictionary and self.tokenizer != "jieba":
            raise UserError("features.user_dictionary is for jieba. Add features.tokenizer=jieba.")
        return Tokenizer(self.tokenizer, read_text(self.user_dictionary) if self.user_dictionary else "")

    def restore(self, files: Mapping[str, bytes]) -> WordFeaturizer:
        stored = _Stored(**json.loads(files[_FILE]))
        return WordFeaturizer(Tokenizer(stored.tokenizer, stored.user_dictionary), Vocabulary(stored.words))
