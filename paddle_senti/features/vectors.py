"""Texts as pretrained word vectors, with each token's place in its text."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np
from pydantic import Field, NonNegativeInt, PositiveInt

from paddle_senti.arrays import Array, Ints, Ragged
from paddle_senti.core import resources
from paddle_senti.core.errors import UserError
from paddle_senti.dataset.corpus import Corpus, texts_of
from paddle_senti.features.base import Input, SpanFeatures
from paddle_senti.features.domain_vectors import WINDOW, domain_vectors, reviews_in, skip_gram_vectors
from paddle_senti.features.words import WordFeaturizer, WordSettings
from paddle_senti.text.index import MAX_KEYS
from paddle_senti.text.tokenizer import Tokenizer
from paddle_senti.text.vectors import WordVectors, read_vectors
from paddle_senti.text.vocabulary import Vocabulary, shared_words

logger = logging.getLogger(__name__)

GLOVE = resources.Resource(
    "vectors/glove.840B.300d.zip",
    urls=("https://nlp.stanford.edu/data/glove.840B.300d.zip",),
    checksum="md5:2ffafcc9f9ae46fc8c95f32372976137",
    advice="Any GloVe or word2vec text file will also do, as vectors/en.300d.txt or with features.general_vectors.",
    megabytes=2100,
)
CHINESE = resources.Resource(
    "vectors/zh.300d.txt",
    advice="Use a word2vec text file, such as one from github.com/Embedding/Chinese-Word-Vectors.",
)
_PRESPLIT = Tokenizer("presplit")
_GENERAL, _DOMAIN = "general_vectors.safetensors", "domain_vectors.safetensors"
_OWN, _MERGED = "skip_gram_vectors.safetensors", "vectors.safetensors"


@dataclass(frozen=True)
class TokenFeatures(SpanFeatures):
    """Its `words` are rows of the arrays in `by_word`, which hold each distinct word once. Row 0 pads."""

    by_word: Mapping[str, Array]
    spellings: Sequence[str]

    def batch(self, rows: Ints, names: Iterable[str]) -> dict[str, Array]:
        own = self._own(rows)
        return {name: own[name] if name in own else self.arrays[name].padded(rows) for name in names}

    def _own(self, rows: Ints, *also: str) -> dict[str, Array]:
        """The batch's share of `by_word`, with `rows` and the arrays in `also` counted within that."""
        padded = {"rows": self.arrays["words"].padded(rows), **{name: self.arrays[name].padded(rows) for name in also}}
        places = np.zeros(len(self.by_word["words"]), np.int64)
        for array in padded.values():
            places[array] = 1
        distinct = places.nonzero()[0]
        places[distinct] = np.arange(len(distinct))
        return {
            **{name: array.take(distinct, axis=0) for name, array in self.by_word.items()},
            **{name: places.take(array) for name, array in padded.items()},
            "lengths": self.lengths[rows].clip(1),  # a blank text is read as one pad, so no tensor is empty
        }


class VectorFeaturizer(WordFeaturizer):
    """The frozen vectors stay here and not in the network, so a word that training never saw still gets one."""

    def __init__(self, words: WordFeaturizer, sources: Mapping[str, WordVectors]) -> None:
        super().__init__(words.tokenizer, words.vocabulary)
        self.sources = sources
        self.size = sum(source.size for source in sources.values())
        self.inputs = {
            "vectors": Input("float32", ("distinct", self.size), f"for each distinct word: {' then '.join(sources)}"),
            "words": Input("int64", ("distinct",), "for each distinct word, its position in vocabulary.json"),
            "rows": Input("int64", ("batch", "tokens"), "for each token, its row among the distinct words"),
            "lengths": Input("int64", ("batch",), "tokens in each text, at least 1"),
            "aspect": Input("int64", ("batch", 2), "the aspect's first token, and the one after its last"),
        }

    def encode(self, texts: Sequence[str], *, presplit: bool = False) -> TokenFeatures:
        """With `presplit`, spaces alone separate the words, as in a treebank."""
        tokens = (_PRESPLIT if presplit else self.tokenizer).scan(texts)
        words, places = tokens.distinct()
        vectors = np.hstack([source.look_up(words) for source in self.sources.values()])
        vectors = np.vstack([np.zeros((1, self.size), np.float32), vectors])
        ids = np.full(len(vectors), self.vocabulary.unknown)
        ids[places.values + 1] = self.vocabulary.ids(tokens).values
        rows = Ragged(places.values + 1, places.offsets)
        return TokenFeatures(
            {"words": rows},
            rows.count(np.asarray(vectors.any(axis=1))),
            Ragged(tokens.spans, places.offsets),
            {"vectors": vectors, "words": ids},
            ["", *words],
        )

    def files(self) -> dict[str, bytes]:
        return {**super().files(), **{name: source.to_bytes() for name, source in self.sources.items()}}


class VectorSettings(WordSettings):
    max_words: int = Field(10_000, gt=0, le=MAX_KEYS)
    """The commonest training words, whose vectors a network may tune."""
    general_vectors: str | None = "en"
    """`en`, `zh`, a GloVe or word2vec text file, or null for none."""
    keep_vectors: NonNegativeInt = 50_000
    """The model keeps so many of the commonest general vectors, beside those of its training words."""
    domain_corpus: list[str] = Field([])
    """Files of unlabelled reviews, or built-in corpora, to train in-domain fastText vectors on."""
    domain_epochs: PositiveInt = 30
    """Passes over `domain_corpus`."""
    domain_window: PositiveInt = WINDOW
    """Words to each side that fastText reads. Fewer give vectors that say more of a word's role than of its topic."""
    domain_vectors: Path | None = None
    """Ready in-domain vectors, as the `vectors` command writes them, instead of `domain_corpus`."""
    skip_gram: PositiveInt | None = None
    """Also train skip-gram vectors of this size on the training texts alone."""
    merge_to: PositiveInt | None = None
    """For a small model: reduce all the vectors to one table of this size, with `keep_vectors` words in all."""

    def fit(self, texts: Sequence[str], corpus: Corpus) -> VectorFeaturizer:
        if not (self.general_vectors or self.domain_vectors or self.domain_corpus or self.skip_gram):
            raise UserError("This network needs word vectors. Set features.general_vectors or features.domain_corpus.")
        general = self._general_file()  # before the slow steps, in case it is missing
        tokenizer = self.make_tokenizer()
        trees = {document.text for document in (*corpus.train, *corpus.dev) if document.has("dependencies")}
        plain, presplit = [text for text in texts if text not in trees], [text for text in texts if text in trees]
        seen = [*tokenizer.scans(plain), *_PRESPLIT.scans(presplit)]
        own, texts = (tokenizer, plain) if plain else (_PRESPLIT, presplit)
        allowed = shared_words(own, texts, corpus.min_texts)
        by_count, sources = Vocabulary.of(seen, allowed=allowed).words[:-1], {}
        wanted = set(by_count)
        if self.domain_vectors:
            sources[_DOMAIN] = read_vectors(self.domain_vectors, wanted, self.keep_vectors)
        elif self.domain_corpus:
            reviews = [text for source in self.domain_corpus for text in reviews_in(source)]
            held_out = texts_of(corpus.dev, corpus.test)
            sources[_DOMAIN] = domain_vectors(
                reviews,
                tokenizer,
                held_out,
                epochs=self.domain_epochs,
                window=self.domain_window,
                min_texts=corpus.min_texts,
            )
        if general:
            useful = wanted.union(*(source.rows for source in sources.values()))
            sources = {_GENERAL: read_vectors(general, useful, self.keep_vectors), **sources}
        if self.skip_gram:
            sources[_OWN] = skip_gram_vectors(texts, tokenizer, self.skip_gram, corpus.min_texts)
        if self.merge_to:
            ranked = dict.fromkeys(chain(by_count, *(source.rows for source in sources.values())))
            known = [word for word in ranked if any(word in source.rows for source in sources.values())]
            sources = {_MERGED: WordVectors.merged(sources.values(), known[: self.keep_vectors], self.merge_to)}
        words, places = own.scan(texts).distinct()
        for name, source in sources.items():
            covered = np.array([word in source.rows for word in words])
            logger.info(
                f"{name} covers {covered.mean():.1%} of training words, {covered[places.values].mean():.1%} of tokens"
            )
        vocabulary = Vocabulary.of(seen, self.min_count, self.max_words, allowed)
        return VectorFeaturizer(WordFeaturizer(tokenizer, vocabulary), sources)

    def restore(self, files: Mapping[str, bytes]) -> VectorFeaturizer:
        used = {
            _GENERAL: self.general_vectors,
            _DOMAIN: self.domain_vectors or self.domain_corpus,
            _OWN: self.skip_gram,
        }
        names = [_MERGED] if self.merge_to else [name for name in used if used[name]]
        sources = {name: WordVectors.from_bytes(files[name]) for name in names}
        return VectorFeaturizer(super().restore(files), sources)

    def _general_file(self) -> Path | None:
        if self.general_vectors == "en":
            return resources.find("vectors/en.300d.txt") or GLOVE.path()
        if self.general_vectors == "zh":
            return CHINESE.path()
        return Path(self.general_vectors) if self.general_vectors else None
