"""From the `data` section of a config to a corpus."""

import hashlib
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from pydantic import Field, PositiveInt, field_validator

from paddle_senti.console import say
from paddle_senti.dataset import chnsenticorp, imdb, movie_reviews, online_shopping, rt_polarity, sst
from paddle_senti.dataset.examples import Corpus, Example
from paddle_senti.dataset.labelled import LabelledSettings, read_examples
from paddle_senti.dataset.splits import hold_out
from paddle_senti.errors import UserError, suggest
from paddle_senti.text.tokenizer import fingerprints

CORPORA: dict[str, Callable[[], Corpus]] = {
    "imdb_book": imdb.book_corpus,
    "imdb": imdb.corpus,
    "movie_reviews": movie_reviews.corpus,
    "chnsenticorp": chnsenticorp.corpus,
    "online_shopping": online_shopping.corpus,
    "rt_polarity": rt_polarity.corpus,
    "sst2": sst.binary_corpus,
}


class DataSettings(LabelledSettings):
    corpus: str | None = None
    """A built-in corpus. `file` takes its place."""
    file: Path | None = None
    """Your own examples; the same as `--data`."""
    dev_file: Path | None = None
    """Development examples, instead of a share of `file`."""
    test_file: Path | None = None
    """Test examples, instead of a share of `file`."""
    dev_fraction: float = Field(0.1, ge=0, lt=0.5)
    """The share of `file` that chooses the epoch and calibrates."""
    test_fraction: float = Field(0.1, ge=0, lt=0.5)
    """The share of `file` that is only scored. 0 trains on it too."""
    limit: PositiveInt | None = None
    """Keep only so many examples of each split, evenly spaced, for a quick trial."""

    @field_validator("corpus")
    @classmethod
    def _is_known(cls, name: str | None) -> str | None:
        if name is not None and name not in CORPORA:
            raise ValueError(f"there is no corpus '{name}'. {suggest(name, CORPORA)}")
        return name


def load_corpus(settings: DataSettings, known_labels: Sequence[str] | None = None) -> Corpus:
    """`known_labels` are those of an existing model, which the corpus must keep to."""
    if settings.file:
        corpus = _from_files(settings.file, settings, known_labels)
    elif settings.corpus:
        if settings.dev_file or settings.test_file:
            raise UserError("A built-in corpus has its own splits. data.dev_file and data.test_file go with --data.")
        corpus = CORPORA[settings.corpus]()
        if known_labels and not set(corpus.labels) <= set(known_labels):
            raise UserError(f"{settings.corpus} has the labels {corpus.labels}, but the model's are {known_labels}.")
    else:
        raise UserError("There is no data. Give a file with --data, or a built-in corpus with -o data.corpus=NAME.")
    train, dev, test = (_thinned(split, settings.limit) for split in (corpus.train, corpus.dev, corpus.test))
    return replace(corpus, train=train, dev=dev, test=test, labels=known_labels or corpus.labels)


def describe(corpus: Corpus) -> None:
    for name, split in (("train", corpus.train), ("dev", corpus.dev), ("test", corpus.test)):
        counts = Counter(example.label for example in split)
        say(
            f"{name:>5}: {len(split):>7,}  "
            + ", ".join(f"{label} {counts[label]:,}" for label in corpus.labels if split)
        )


def digest(corpus: Corpus) -> str:
    """Changes when the data that a model learnt from does."""
    state = hashlib.sha256()
    for split in (corpus.train, corpus.dev):
        state.update(fingerprints([example.text for example in split]).tobytes())
        state.update(repr([example.label for example in split]).encode())
    return state.hexdigest()


def _from_files(file: Path, settings: DataSettings, known_labels: Sequence[str] | None) -> Corpus:
    examples = read_examples(file, settings, known_labels)
    labels = known_labels or sorted({example.label for example in examples})
    if len(labels) < 2:
        raise UserError(f"Every row of {file} has the label '{labels[0]}'. Training needs at least two classes.")
    dev_fraction = 0 if settings.dev_file else settings.dev_fraction
    train, dev, test = hold_out(examples, dev_fraction, 0 if settings.test_file else settings.test_fraction)
    dev = read_examples(settings.dev_file, settings, labels) if settings.dev_file else dev
    test = read_examples(settings.test_file, settings, labels) if settings.test_file else test
    return Corpus(train, dev, test, labels)


def _thinned(examples: Sequence[Example], limit: int | None) -> Sequence[Example]:
    if limit is None or len(examples) <= limit:
        return examples
    return [examples[place] for place in np.linspace(0, len(examples) - 1, limit, dtype=int)]
