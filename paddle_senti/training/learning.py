"""What a run does between its prepared data and its finished model, and the way that a config spells out."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from paddle_senti.config import Config
from paddle_senti.core.errors import UserError
from paddle_senti.heads.base import Metrics
from paddle_senti.heads.passes import as_report
from paddle_senti.store.model import Model
from paddle_senti.store.run_folder import RunFolder
from paddle_senti.training import starting, workers
from paddle_senti.training.loop import fit
from paddle_senti.training.preparation import Prepared


class Learnt(NamedTuple):
    model: Model
    metrics: Metrics
    """The entries of metrics.json other than `test`."""


class Job(NamedTuple):
    settings: Config
    start: Model | None
    """The model to go on from."""
    learn: Callable[[Prepared, Config, RunFolder], Learnt]
    """Takes the settings of one seed and split."""
    recipe: Mapping[str, Any] = {}
    """What else than the settings decides the weights."""


def as_configured(start: Model | None, prepared: Prepared, settings: Config, run: RunFolder) -> Learnt:
    model, corpus = prepared.new_model(settings), prepared.corpus
    heads = model.heads
    train, dev, test = heads.training_splits(corpus.train), heads.splits(corpus.dev), heads.splits(corpus.test)
    if not train:
        raise UserError("None of the training texts can be learnt from. Check the counts above.")
    if start:
        starting.take_weights(model, start)
    else:
        model.network.initialize(next(iter(train.values())).features)
    fit(model, train, dev, test, run)
    if not workers.is_leader():
        return Learnt(model, {})
    dev_scores = heads.metrics(dev)
    if settings.training.reuse_dev and dev:
        heads.prepare(heads.training_splits([*corpus.train, *corpus.dev]), settings.training.max_imbalance)
    return Learnt(model, {"dev": as_report(dev_scores)})
