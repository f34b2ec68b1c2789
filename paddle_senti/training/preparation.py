"""From a config to all that training starts from: the corpus, the fitted featurizer and a parser."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from paddle_senti import runtime
from paddle_senti.config import Config
from paddle_senti.dataset import catalog
from paddle_senti.dataset.examples import Corpus
from paddle_senti.features.base import Featurizer
from paddle_senti.heads import TASKS
from paddle_senti.inference.predictor import Predictor
from paddle_senti.store.model import Model
from paddle_senti.training import lessons, parses, workers

Obtain = Callable[[str], Path]
"""From the name of a helper, a parser or a teacher, to its model."""


@dataclass(frozen=True)
class Prepared:
    corpus: Corpus
    digest: str
    featurizer: Featurizer
    parser: Model | None

    def new_model(self, settings: Config) -> Model:
        model = Model(settings, self.corpus.labels, self.featurizer, self.digest, self.parser)
        if self.parser:
            self.featurizer.parser = parses.cached(self.parser.as_parser(), self.parser.digest())  # type: ignore[attr-defined]
        return model


def prepare(settings: Config, start: Model | None, obtain: Obtain) -> Prepared:
    """`start` is a model to go on from, whose featurizer, parser and labels are kept."""
    kind = TASKS[settings.model.head].kind
    corpus = catalog.load_corpus(settings.data, kind, start.labels if start else None)
    digest, own_texts = catalog.digest(corpus), [example.text for example in corpus.train]
    corpus = catalog.with_extras(corpus, settings.data, kind)
    catalog.describe(corpus)

    def teacher(name: str) -> Predictor:
        return Predictor(Model.read(obtain(name)), "dynamic", settings)

    labelled = [lessons.taught(lesson, corpus, own_texts, kind, teacher) for lesson in settings.lessons]
    corpus = replace(corpus, train=list(chain(*[corpus.train] * settings.data.repeat, *labelled)))
    if start:
        return Prepared(corpus, digest, start.featurizer, start.parser)
    parser = getattr(settings.features, "parser", None)
    return Prepared(corpus, digest, _fitted(settings, corpus), Model.read(obtain(parser)) if parser else None)


def _fitted(settings: Config, corpus: Corpus) -> Featurizer:
    learnt = [*corpus.train, *corpus.dev] if settings.training.reuse_dev else corpus.train
    if not workers.is_leader():  # in-domain vectors would come out differently for each worker
        return settings.features.restore(workers.from_leader({}))
    featurizer = settings.features.fit([example.text for example in learnt], corpus)
    if runtime.workers() > 1:
        workers.from_leader(featurizer.files())
    return featurizer
