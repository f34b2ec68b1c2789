"""From the `data` section of a config to a corpus."""

import hashlib
import json
import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import Field, NonNegativeInt, PlainSerializer, PlainValidator, PositiveInt, field_validator

from paddle_senti.core.errors import UserError, suggest
from paddle_senti.dataset import dependencies
from paddle_senti.dataset.catalog import CORPORA
from paddle_senti.dataset.corpus import Corpus, Labels, texts_of
from paddle_senti.dataset.files import read_documents
from paddle_senti.dataset.overlap import apart_from
from paddle_senti.dataset.splits import hold_out
from paddle_senti.document import Document, Layer
from paddle_senti.tables.labels import LabelledSettings
from paddle_senti.tables.memory import FRAME, Source, as_source
from paddle_senti.text.tokenizer import fingerprints

logger = logging.getLogger(__name__)

_PRIVATE_WORD_TEXTS = 3  # a name or a phone number is seldom in so many
_Examples = Annotated[
    Source, PlainValidator(as_source), PlainSerializer(lambda source: source if isinstance(source, Path) else FRAME)
]
"""A file or a data frame. A stored config has only its name."""


class DataSettings(LabelledSettings):
    corpus: str | None = None
    """A built-in corpus, or several joined by `+`, which may have different layers. `file` takes its place."""
    file: _Examples | None = None
    """Your own examples; the same as `--data`."""
    dev_file: _Examples | None = None
    """Development examples, instead of a share of `file`."""
    test_file: _Examples | None = None
    """Test examples, instead of a share of `file`."""
    dev_fraction: float = Field(0.1, ge=0, lt=0.5)
    """The share of `file` that chooses the epoch and calibrates."""
    test_fraction: float = Field(0.1, ge=0, lt=0.5)
    """The share of `file` that is only scored. 0 trains on it too."""
    drop_overlap: bool = True
    """Texts that are in `dev_file` or `test_file` leave the training set."""
    min_texts: PositiveInt | None = None
    """The model keeps no word that fewer distinct training texts hold. By default 3 for a file, and 1 for a corpus."""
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
    """`ewt` or a CoNLL-U file, whose trees are added for a head that learns to parse."""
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


def load_corpus(settings: DataSettings, layers: Sequence[Layer], known_labels: Labels) -> Corpus:
    """The splits, for a model that learns `layers`. `known_labels` are a model's, which the corpus must keep to."""
    if settings.file:
        corpus = _from_files(settings.file, layers, settings, known_labels)
    elif settings.corpus:
        if settings.dev_file or settings.test_file:
            raise UserError("A built-in corpus has its own splits. data.dev_file and data.test_file go with --data.")
        corpus = _pooled([_built_in(name, layers, known_labels) for name in settings.corpus.split("+")])
    else:
        raise UserError("There is no data. Give a file with --data, or a built-in corpus with -o data.corpus=NAME.")
    for name in settings.without:
        other = CORPORA[name]()
        barred = [*other.train, *other.dev, *other.test]
        corpus = replace(corpus, train=apart_from(corpus.train, barred), dev=apart_from(corpus.dev, barred))
    if settings.splits:
        pooled = [*corpus.train, *corpus.dev, *corpus.test]
        parts = hold_out(pooled, settings.dev_fraction, settings.test_fraction, draw=settings.split)
        corpus = replace(corpus, train=parts[0], dev=parts[1], test=parts[2])
    if settings.dev_examples and len(corpus.dev) > settings.dev_examples:
        spare, kept = hold_out(corpus.dev, settings.dev_examples / len(corpus.dev))
        corpus = replace(corpus, train=[*corpus.train, *spare], dev=kept)
    train, dev, test = (_thinned(split, settings) for split in (corpus.train, corpus.dev, corpus.test))
    labels = {layer: names for layer, names in {**corpus.labels, **known_labels}.items() if layer in layers}
    min_texts = settings.min_texts or (_PRIVATE_WORD_TEXTS if settings.file else 1)
    return replace(corpus, train=train, dev=dev, test=test, labels=labels, min_texts=min_texts)


def for_training(corpus: Corpus, settings: DataSettings, layers: Sequence[Layer]) -> Corpus:
    """Take out what the held-out files hold too, and add other corpora's training documents."""
    if settings.drop_overlap and (settings.dev_file or settings.test_file):
        train, dev = apart_from(corpus.train, corpus.dev, corpus.test), apart_from(corpus.dev, corpus.test)
        logger.info(
            f"Dropped {len(corpus.train) - len(train):,} training texts that are also development or test texts, "
            f"and {len(corpus.dev) - len(dev):,} development texts that are also test texts."
        )
        if not train:
            raise UserError(
                f"Every text of {settings.file} is also in data.dev_file or data.test_file. Give other files."
            )
        corpus = replace(corpus, train=train, dev=dev)
    for name in settings.also_train_on:
        extra = _evenly_spaced(_built_in(name, layers, corpus.labels).train, settings.limit)
        new = apart_from(extra, corpus.train, corpus.dev, corpus.test)
        logger.info(f"Added {len(new):,} training texts from {name}; {len(extra) - len(new):,} overlap the corpus.")
        corpus = replace(corpus, train=[*corpus.train, *new])
    return corpus


def treebank(settings: DataSettings) -> Sequence[Document]:
    """The trees that `data.treebank` names."""
    if not settings.treebank:
        return []
    is_built_in = settings.treebank == "ewt"
    trees = dependencies.ewt().train if is_built_in else dependencies.read_dependencies(Path(settings.treebank))
    return _evenly_spaced(trees, settings.limit)


def describe(corpus: Corpus) -> None:
    """Log the size of each split and of its classes."""
    for name, split in (("train", corpus.train), ("dev", corpus.dev), ("test", corpus.test)):
        classes = []
        for layer, labels in corpus.labels.items() if split else ():
            counts = Counter(label for document in split for label in document.labels(layer))
            title = f"{layer}: " if len(corpus.labels) > 1 else ""
            classes.append(title + ", ".join(f"{label} {counts[label]:,}" for label in labels))
        logger.info(f"{name:>5}: {len(split):>7,}  {'; '.join(classes)}")


def digest(*splits: Sequence[Document]) -> str:
    """Changes when the documents do. Models and checkpoints hold it, so it must stay as it is."""
    state = hashlib.sha256()
    for split in splits:
        state.update(fingerprints(texts_of(split)).tobytes())
        state.update(json.dumps(list(map(_annotation, split))).encode())
    return state.hexdigest()


def _annotation(document: Document) -> Any:
    known: list[Any] = [document.label] if document.label else []
    for spans in (document.aspects, document.opinions):
        if spans is not None:
            known.append([(span.start, span.end, span.label) for span in spans])
    for emotion in document.emotions or ():
        known.append((emotion.start, emotion.end, [cause[:2] for cause in emotion.causes], emotion.is_happy))
    if document.dependencies:
        known.append([word.head for word in document.dependencies])
    if document.constituents:
        known.append(document.constituents)
    return known[0] if len(known) == 1 else known


def _pooled(corpora: Sequence[Corpus]) -> Corpus:
    if len(corpora) == 1:
        return corpora[0]
    train = [document for corpus in corpora for document in corpus.train]
    dev = [document for corpus in corpora for document in corpus.dev]
    test = [document for corpus in corpora for document in corpus.test]
    labels: dict[Layer, list[str]] = {}
    for corpus in corpora:
        for layer, names in corpus.labels.items():
            labels[layer] = list(dict.fromkeys([*labels.get(layer, ()), *names]))
    return Corpus(apart_from(train, dev, test), apart_from(dev, test), test, labels)


def _built_in(name: str, layers: Sequence[Layer], known_labels: Labels) -> Corpus:
    corpus = CORPORA[name]()
    if not any(document.has(layer) for document in corpus.train for layer in layers):
        raise UserError(f"This network learns from {' and '.join(layers)}, which {name} does not have.")
    for layer, known in known_labels.items():
        if not set(own := corpus.labels.get(layer, ())) <= set(known):
            raise UserError(f"{name} has the labels {', '.join(own)}, but the model's are {', '.join(known)}.")
    return corpus


def _from_files(file: Source, layers: Sequence[Layer], settings: DataSettings, known_labels: Labels) -> Corpus:
    documents, labels = read_documents(file, layers, settings, known_labels), dict(known_labels)
    for layer in set(layers) - set(known_labels):
        if names := sorted({label for document in documents for label in document.labels(layer)}):
            labels[layer] = names
        if len(names) == 1:
            raise UserError(f"Every row of {file} has the label '{names[0]}'. Training needs at least two classes.")
    dev_fraction = 0 if settings.dev_file else settings.dev_fraction
    train, dev, test = hold_out(documents, dev_fraction, 0 if settings.test_file else settings.test_fraction)
    if settings.dev_file:
        dev = read_documents(settings.dev_file, layers, settings, labels)
    if settings.test_file:
        test = read_documents(settings.test_file, layers, settings, labels)
    return Corpus(train, dev, test, labels)


def _thinned(documents: Sequence[Document], settings: DataSettings) -> Sequence[Document]:
    if settings.longest:
        documents = [document for document in documents if len(document.text) <= settings.longest]
    return _evenly_spaced(documents, settings.limit)


def _evenly_spaced(documents: Sequence[Document], limit: int | None) -> Sequence[Document]:
    if limit is None or len(documents) <= limit:
        return documents
    return [documents[place] for place in np.linspace(0, len(documents) - 1, limit, dtype=int)]
