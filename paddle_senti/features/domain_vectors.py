"""Word vectors that gensim trains: fastText on unlabelled reviews, and skip-gram on the training texts."""

import hashlib
import logging
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from paddle_senti.core import cache, progress, resources, threads
from paddle_senti.core.errors import UserError
from paddle_senti.dataset.catalog import CORPORA
from paddle_senti.dataset.overlap import gives_away
from paddle_senti.tables.columns import TEXT
from paddle_senti.tables.formats import open_table
from paddle_senti.tables.table import TableSettings, as_text
from paddle_senti.text.tokenizer import Tokenizer
from paddle_senti.text.vectors import LONGEST_SUBWORD, SHORTEST_SUBWORD, WordVectors
from paddle_senti.text.vocabulary import Vocabulary, shared_words

logger = logging.getLogger(__name__)

WINDOW = 5  # fastText's own
_BUCKETS = 50_000  # gensim's two million would take 800 MB
_MAX_WORDS = 50_000
_SKIP_GRAM_EPOCHS, _SKIP_GRAM_LENGTH, _COMMON = 5, 0.2, 2000


def reviews_in(source: str, settings: TableSettings | None = None) -> list[str]:
    """The texts of a file, of a file on the data path, or of a built-in corpus's training split."""
    if source in CORPORA:
        return [document.text for document in CORPORA[source]().train]
    advice = "It is unlabelled reviews from the domain, one a line. Name your own with features.domain_corpus."
    path = Path(source) if Path(source).exists() else resources.Resource(source, advice=advice).path()
    settings = settings or TableSettings()
    table = open_table(path, settings)
    column = TEXT.find(table, settings.text_column)
    return [as_text(cells[column]) for _, cells in table.rows()]


def domain_vectors(
    texts: Sequence[str],
    tokenizer: Tokenizer,
    held_out: Sequence[str] = (),
    size: int = 100,
    epochs: int = 30,
    window: int = WINDOW,
    min_texts: int = 1,
) -> WordVectors:
    """Vectors from the texts that do not give away one of `held_out`. They are trained once and cached.

    `size`, `epochs` and `window` are fastText's. Words that fewer than `min_texts` distinct texts hold are not read.
    """
    kept = [text for text, leaks in zip(texts, gives_away(texts, held_out), strict=True) if not leaks]
    lines = [" ".join(words) + "\n" for words in _word_lists(kept, tokenizer, min_texts) if words]
    content = "".join(lines).encode()
    # A resumed run must find the vectors that it began with, so a name never changes.
    unusual = f"-w{window}" if window != WINDOW else ""
    name = f"{hashlib.sha256(content).hexdigest()[:16]}-{size}d-{epochs}{unusual}.safetensors"
    logger.info(f"In-domain vectors: {len(lines):,} of {len(texts):,} texts are used.")
    return cache.remembered(
        "vectors", name, lambda: _train(content, size, epochs, window).to_bytes(), WordVectors.from_bytes
    )


def skip_gram_vectors(texts: Sequence[str], tokenizer: Tokenizer, size: int, min_texts: int) -> WordVectors:
    """word2vec on a model's own training texts. One thread, so that a run can be repeated."""
    sentences = list(_word_lists(texts, tokenizer, min_texts))
    model = _gensim().Word2Vec(sentences, vector_size=size, sg=1, min_count=1, epochs=_SKIP_GRAM_EPOCHS, workers=1)
    # As trained, the vectors are long and share one direction, so an attention over them would start saturated.
    vectors = model.wv.vectors - model.wv.vectors[:_COMMON].mean(axis=0)
    length = np.linalg.norm(vectors[:_COMMON], axis=1).mean().clip(1e-6)
    return WordVectors(model.wv.index_to_key, vectors * (_SKIP_GRAM_LENGTH / length))


def _word_lists(texts: Sequence[str], tokenizer: Tokenizer, min_texts: int) -> Iterator[list[str]]:
    if min_texts == 1:
        return tokenizer.word_lists(texts)
    kept = set(Vocabulary.of(tokenizer.scans(texts), allowed=shared_words(tokenizer, texts, min_texts)).words)
    return ([word for word in words if word in kept] for words in tokenizer.word_lists(texts))


def _gensim() -> Any:
    from gensim import models  # slow to import

    logging.getLogger("gensim").setLevel(logging.WARNING)  # Paddle has turned on every library's log
    return models


def _train(content: bytes, size: int, epochs: int, window: int) -> WordVectors:
    model = _gensim().FastText(
        vector_size=size,
        sg=1,
        window=window,
        alpha=0.05,
        sample=1e-4,
        bucket=_BUCKETS,
        min_n=SHORTEST_SUBWORD,
        max_n=LONGEST_SUBWORD,
        max_final_vocab=_MAX_WORDS,
        workers=threads.count(),
    )
    with tempfile.TemporaryDirectory() as folder, progress.stage("Training vectors"):
        corpus = Path(folder, "corpus.txt")
        corpus.write_bytes(content)
        model.build_vocab(corpus_file=str(corpus))
        if not len(model.wv):
            raise UserError("There is too little text to train vectors on: no word occurs five times.")
        model.train(corpus_file=str(corpus), epochs=epochs, total_words=model.corpus_total_words)
    return WordVectors(model.wv.index_to_key, model.wv.vectors, model.wv.vectors_ngrams)
