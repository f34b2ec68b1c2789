"""From the `data` section of a config to a corpus."""

import hashlib
import json
import logging
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import Field, NonNegativeInt, PositiveInt, field_validator

from paddle_senti.core.errors import UserError, suggest
from paddle_senti.dataset import (
    chnsenticorp,
    constituency,
    imdb,
    movie_reviews,
    online_shopping,
    opinions_zh,
    rt_polarity,
    semeval_sentences,
    sst,
    treebank,
)
from paddle_senti.dataset.aspects import corpora as aspects
from paddle_senti.dataset.aspects.formats import read_aspects
from paddle_senti.dataset.causes import formats as causes
from paddle_senti.dataset.examples import AspectExample, CauseExample, Corpus, Example, Kind, Tree, labels_in
from paddle_senti.dataset.labelled import read_examples
from paddle_senti.dataset.overlap import gives_away
from paddle_senti.dataset.splits import hold_out
from paddle_senti.tables.labels import LabelledSettings
from paddle_senti.text.brackets import Bracketing
from paddle_senti.text.tokenizer import fingerprints

logger = logging.getLogger(__name__)

CORPORA: dict[str, Callable[[], Corpus]] = {
    "imdb_book": imdb.book_corpus,
    "imdb": imdb.corpus,
    "movie_reviews": movie_reviews.corpus,
    "chnsenticorp": chnsenticorp.corpus,
    "online_shopping": online_shopping.corpus,
    "opinions_zh": opinions_zh.corpus,
    "rt_polarity": rt_polarity.corpus,
    "sst2": sst.binary_corpus,
    "sst2_phrases": sst.phrase_corpus,
    **{name: partial(semeval_sentences.corpus, name) for name in semeval_sentences.FILES},
    "sst5": sst.fine_corpus,
    "laptop14": aspects.laptop14,
    "rest14": aspects.rest14,
    "rest16": aspects.rest16,
    "chinese_absa": aspects.chinese,
    "chinese_absa_joined": partial(aspects.chinese, joined=True),
    **{f"{name}_zh": partial(aspects.chinese, [name], joined=True) for name in aspects.PRODUCTS},
    "emotion_cause_zh": causes.chinese,
    "emotion_stimulus_en": causes.english,
    "ewt": treebank.ewt,
    "masc_gum": constituency.masc_gum,
}
_EXAMPLES: dict[Kind, type] = {
    "labels": Example,
    "spans": AspectExample,
    "aspects": AspectExample,
    "causes": CauseExample,
    "trees": Tree,
    "brackets": Bracketing,
}


class DataSettings(LabelledSettings):
    corpus: str | None = None
    """A built-in corpus, or several joined by `+`. `file` takes its place."""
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
    splits: PositiveInt | None = None
    """Pool the data and divide it at random so many times, by the two fractions. Metrics are means over them."""
    split: NonNegativeInt = 0
    """The first of those divisions."""
    dev_examples: PositiveInt | None = None
    """Keep at most so many development examples, and train on the others."""
    also_train_on: list[str] = Field([])
    """Built-in corpora whose training examples are added, less any that overlap this corpus."""
    without: list[str] = Field([])
    """Built-in corpora whose texts are dropped from training and development, as when their terms do not allow it."""
    repeat: PositiveInt = 1
    """Times that an epoch reads these examples, to weigh them against those of `lessons`."""
    treebank: str | None = None
    """`ewt` or a CoNLL-U file, for a network that learns to parse on the side."""
    longest: PositiveInt | None = None
    """Keep only texts of at most so many characters, in every split, as when a large encoder's time is short."""
    limit: PositiveInt | None = None
    """Keep only so many examples of each split, evenly spaced, for a quick trial."""

    @field_validator("corpus", "also_train_on", "without")
    @classmethod
    def _are_known(cls, names: str | list[str] | None) -> str | list[str] | None:
        for name in names.split("+") if isinstance(names, str) else names or []:
            if name not in CORPORA:
                raise ValueError(f"there is no corpus '{name}'. {suggest(name, CORPORA)}")
        return names


def load_corpus(settings: DataSettings, kind: Kind, known_labels: Sequence[str] | None = None) -> Corpus:
    """`known_labels` are those of an existing model, which the corpus must keep to."""
    if settings.file:
        corpus = _from_files(settings.file, kind, settings, known_labels)
    elif settings.corpus:
        if settings.dev_file or settings.test_file:
            raise UserError("A built-in corpus has its own splits. data.dev_file and data.test_file go with --data.")
        corpus = _pooled([_built_in(name, kind, known_labels) for name in settings.corpus.split("+")])
    else:
        raise UserError("There is no data. Give a file with --data, or a built-in corpus with -o data.corpus=NAME.")
    for name in settings.without:
        other = CORPORA[name]()
        barred = [*other.train, *other.dev, *other.test]
        corpus = replace(corpus, train=_apart(corpus.train, barred), dev=_apart(corpus.dev, barred))
    if settings.splits:
        pooled = [*corpus.train, *corpus.dev, *corpus.test]
        parts = hold_out(pooled, settings.dev_fraction, settings.test_fraction, draw=settings.split)
        corpus = replace(corpus, train=parts[0], dev=parts[1], test=parts[2])
    if settings.dev_examples and len(corpus.dev) > settings.dev_examples:
        spare, kept = hold_out(corpus.dev, settings.dev_examples / len(corpus.dev))
        corpus = replace(corpus, train=[*corpus.train, *spare], dev=kept)
    train, dev, test = (
        _thinned(_short(split, settings.longest), settings.limit) for split in (corpus.train, corpus.dev, corpus.test)
    )
    labels = (known_labels or corpus.labels) if kind in ("labels", "aspects") else ()
    return replace(corpus, train=train, dev=dev, test=test, labels=labels)


def with_extras(corpus: Corpus, settings: DataSettings, kind: Kind) -> Corpus:
    """Add what only training needs: other corpora's training examples, and a treebank."""
    for name in settings.also_train_on:
        extra = _thinned(_built_in(name, kind, corpus.labels).train, settings.limit)
        new = _apart(extra, [*corpus.train, *corpus.dev, *corpus.test])
        logger.info(f"Added {len(new):,} training texts from {name}; {len(extra) - len(new):,} overlap the corpus.")
        corpus = replace(corpus, train=[*corpus.train, *new])
    if not settings.treebank:
        return corpus
    trees = treebank.ewt().train if settings.treebank == "ewt" else treebank.read_trees(Path(settings.treebank))
    return replace(corpus, treebank=_thinned(trees, settings.limit))


def _apart(examples: Sequence[Any], others: Sequence[Any]) -> list[Any]:
    leaks = gives_away([example.text for example in examples], [other.text for other in others])
    return [example for example, leak in zip(examples, leaks, strict=True) if not leak]


def _pooled(corpora: Sequence[Corpus]) -> Corpus:
    if len(corpora) == 1:
        return corpora[0]
    train, dev, test = ([e for corpus in corpora for e in getattr(corpus, split)] for split in ("train", "dev", "test"))
    labels = list(dict.fromkeys(label for corpus in corpora for label in corpus.labels))
    return Corpus(_apart(train, [*dev, *test]), _apart(dev, test), test, labels)


def _built_in(name: str, kind: Kind, known_labels: Sequence[str] | None) -> Corpus:
    corpus = CORPORA[name]()
    if not isinstance(corpus.train[0], _EXAMPLES[kind]):
        raise UserError(f"This network learns from {kind}, which {name} does not have.")
    if known_labels and not set(corpus.labels) <= set(known_labels):
        raise UserError(
            f"{name} has the labels {', '.join(corpus.labels)}, but the model's are {', '.join(known_labels)}."
        )
    return corpus


def read_file(
    path: Path,
    kind: Kind,
    settings: LabelledSettings,
    known_labels: Sequence[str] | None,
    like: LabelledSettings | None = None,
) -> Sequence[Any]:
    if kind == "trees":
        return treebank.read_trees(path, settings.encoding)
    if kind == "brackets":
        return constituency.read_trees(path, settings.encoding)
    if kind == "causes":
        return causes.read_causes(path, settings)
    if kind == "labels":
        return read_examples(path, settings, known_labels, like)
    examples = read_aspects(path, settings, known_labels if kind == "aspects" else None, like)
    if kind == "aspects" and not any(map(labels_in, examples)):
        raise UserError(f"The aspects of {path} have no labels. Add a label column, or name it with --label-column.")
    return examples


def describe(corpus: Corpus) -> None:
    for name, split in (("train", corpus.train), ("dev", corpus.dev), ("test", corpus.test)):
        counts = Counter(label for example in split for label in labels_in(example))
        logger.info(
            f"{name:>5}: {len(split):>7,}  "
            + ", ".join(f"{label} {counts[label]:,}" for label in corpus.labels if split)
        )


def digest(corpus: Corpus) -> str:
    """Changes when the data that a model learnt from does."""
    state = hashlib.sha256()
    for split in (corpus.train, corpus.dev):
        state.update(fingerprints([example.text for example in split]).tobytes())
        state.update(json.dumps([example[1] for example in split]).encode())
    return state.hexdigest()


def _from_files(file: Path, kind: Kind, settings: DataSettings, known_labels: Sequence[str] | None) -> Corpus:
    examples = read_file(file, kind, settings, known_labels)
    labels = known_labels or sorted({label for example in examples for label in labels_in(example)})
    if kind in ("labels", "aspects") and len(labels) < 2:
        raise UserError(f"Every row of {file} has the label '{labels[0]}'. Training needs at least two classes.")
    dev_fraction = 0 if settings.dev_file else settings.dev_fraction
    train, dev, test = hold_out(examples, dev_fraction, 0 if settings.test_file else settings.test_fraction)
    return Corpus(
        train,
        read_file(settings.dev_file, kind, settings, labels) if settings.dev_file else dev,
        read_file(settings.test_file, kind, settings, labels) if settings.test_file else test,
        labels,
    )


def _short(examples: Sequence[Any], longest: int | None) -> Sequence[Any]:
    return [example for example in examples if len(example.text) <= longest] if longest else examples


def _thinned(examples: Sequence[Any], limit: int | None) -> Sequence[Any]:
    if limit is None or len(examples) <= limit:
        return examples
    return [examples[place] for place in np.linspace(0, len(examples) - 1, limit, dtype=int)]
