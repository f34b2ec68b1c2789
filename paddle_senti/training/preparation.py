"""From a config to all that training starts from: the corpus, the fitted featurizer and a parser."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from paddle_senti import runtime
from paddle_senti.config import Config
from paddle_senti.core import cache
from paddle_senti.core.errors import UserError
from paddle_senti.dataset import loading
from paddle_senti.dataset.corpus import Corpus, texts_of
from paddle_senti.features.base import Featurizer
from paddle_senti.inference.predictor import Predictor
from paddle_senti.store.model import Model, layer_named
from paddle_senti.training import lessons, starting, workers

Obtain = Callable[[str], Path]
"""From the name of a parser or a teacher to its model."""


@dataclass(frozen=True)
class Prepared:
    corpus: Corpus
    digest: str
    """Of the training and development splits as they were read."""
    other_digest: str
    """Of the rest that a resumed run must find unchanged: the exact texts, the test split and the treebank."""
    featurizer: Featurizer
    parser: Model | None
    terms: list[str]
    """Of the models that this one starts from, learns from or holds."""

    def new_model(self, settings: Config) -> Model:
        settings = settings.with_terms(self.terms)
        return Model(settings, self.corpus.labels, self.featurizer, self.digest, self.parser, keep_parses=True)


def prepare(settings: Config, start: Model | None, obtain: Obtain) -> Prepared:
    """Read the data that `settings` name. `start` is a model to go on from, whose featurizer and parser are kept."""
    data, layers = settings.data, settings.layers
    corpus, trees = loading.load_corpus(data, layers, starting.required_labels(settings, start)), loading.treebank(data)
    if start:
        corpus = starting.with_earlier_labels(corpus, settings, start)
    digest, own_texts = loading.digest(corpus.train, corpus.dev), texts_of(corpus.train)
    other_digest = cache.key(loading.digest(corpus.test, trees), texts_of(corpus.train, corpus.dev, corpus.test))
    corpus = loading.for_training(corpus, data, layers)
    loading.describe(corpus)

    terms = list(start.config.terms) if start else []

    def helper(name: str) -> Model:
        model = Model.read(obtain(name))
        terms.extend(model.config.terms)
        return model

    def teacher(name: str) -> Predictor:
        return Predictor(helper(name), "dynamic", settings, only=layer_named(name))

    labelled = [lessons.labelled_by_teacher(lesson, corpus, own_texts, layers, teacher) for lesson in settings.lessons]
    corpus = replace(corpus, train=list(chain(*[corpus.train] * data.repeat, *labelled, trees)))
    for layer in layers:
        if not (start and layer in start.heads) and not any(document.has(layer) for document in corpus.train):
            raise UserError(
                f"This model has a head for {layer}, and no training text has that layer. "
                "Add data that has it (for trees, data.treebank), or leave the head out."
            )
    if start:
        return Prepared(corpus, digest, other_digest, start.featurizer, start.parser, terms)
    parser = settings.features.parser_source()
    featurizer = _fitted(settings, corpus)
    return Prepared(corpus, digest, other_digest, featurizer, helper(parser) if parser else None, terms)


def _fitted(settings: Config, corpus: Corpus) -> Featurizer:
    if not workers.is_leader():  # in-domain vectors would come out differently for each worker
        return settings.features.restore(workers.from_leader({}))
    texts = texts_of(corpus.train, corpus.dev if settings.training.reuse_dev else ())
    featurizer = settings.features.fit(texts, corpus)
    if runtime.workers() > 1:
        workers.from_leader(featurizer.files())
    return featurizer
