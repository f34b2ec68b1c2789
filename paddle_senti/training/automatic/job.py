"""From a file and an allowance of time to a training job."""

import logging
import math
from collections.abc import Mapping
from functools import partial
from typing import Any, Literal, get_args

import numpy as np

from paddle_senti import runtime
from paddle_senti.config import Config, TrainingSettings
from paddle_senti.core.errors import UserError
from paddle_senti.dataset.corpus import texts_of
from paddle_senti.heads import HEADS
from paddle_senti.heads.base import Metrics
from paddle_senti.ready import READY
from paddle_senti.store.model import Model
from paddle_senti.store.run_folder import RunFolder
from paddle_senti.training.automatic import sentiments
from paddle_senti.training.automatic.aspects import learn_aspects
from paddle_senti.training.automatic.budget import USUAL_MINUTES, Budget, mean_pieces
from paddle_senti.training.automatic.contents import layers_in, with_corrected_labels
from paddle_senti.training.automatic.labels import LabelLearner
from paddle_senti.training.automatic.ngrams import with_ngrams
from paddle_senti.training.learning import Job, Learnt, as_configured
from paddle_senti.training.preparation import Prepared

logger = logging.getLogger(__name__)

Use = Literal["encoder", "ngrams", "blend"]

START = READY["reviews"].file
_TRAINING = {"body_learning_rate": 0.0001, "decay": "linear", "keep": "last"}
_RECIPE_KEYS = ("model", "features", "heads", "head_weights", "lessons", "init_from")
_FREE_TRAINING_KEYS = ("max_imbalance", "checkpoint_seconds")
_MANY_ROWS = 15_000  # from which the n-gram model is nearly as good as the blend
_MOST_UNREAD = 5  # times what the encoder can read. The test split alone then takes half of the time
_FOR_COMPARING = 0.1  # of the time


def is_automatic(
    has_config: bool, settings: Config, overrides: Mapping[str, Any], minutes: float | None, use: Use | None
) -> bool:
    """Whether the model is left to us. A config spells one out, and so do the keys of one."""
    if use not in (None, *get_args(Use)):
        raise UserError(f"The model to use is {', '.join(get_args(Use))} or None, not {use!r}.")
    if minutes is not None and not 0 < minutes < math.inf:
        raise UserError(f"minutes must be above 0, not {minutes}.")
    keys = [key for key in _RECIPE_KEYS if overrides.get(key)]
    keys += [f"training.{key}" for key in overrides.get("training") or () if key not in _FREE_TRAINING_KEYS]
    given = "a config" if has_config else f"-o {keys[0]}" if keys else "several workers" * (runtime.workers() > 1)
    given = given or "a built-in corpus" * bool(settings.data.corpus and settings.data.file is None)
    if given and (minutes or use in ("encoder", "blend") or (use and (has_config or settings.init_from))):
        raise UserError(
            f"--minutes and --use are for `train --data FILE` with no recipe, and do not go with {given}. "
            "To fine-tune with settings of your own, use -o init_from=reviews init_labels=replace."
        )
    if keys and not (has_config or use or settings.init_from or "name" in overrides.get("model", ())):
        logger.info(f"Training the n-gram model, as `{keys[0]}` is set. Without it, the best model is chosen.")
    return not given and use != "ngrams" and settings.data.file is not None


def began_as_ngrams(run: RunFolder) -> bool:
    """Whether the run that was stopped here is of the n-gram model, as all were before the model could be chosen."""
    return run.stopped_recipe().get("model.name") == "ngram_cnn"


def ngrams_for(settings: Config, minutes: float | None) -> Config:
    """The n-gram model's `settings`, with its CNN's steps in proportion to the time."""
    if not minutes or not settings.training.max_steps:
        return settings
    steps = math.ceil(settings.training.max_steps * minutes / USUAL_MINUTES)
    return settings.model_copy(update={"training": settings.training.model_copy(update={"max_steps": steps})})


def automatic_job(ngrams: Config, overrides: Mapping[str, Any], minutes: float | None, use: Use | None) -> Job:
    """`ngrams` are the settings of the n-gram model, with the user's `overrides` in them."""
    layers = layers_in(ngrams.data)
    if use == "blend" and layers != ["label"]:
        raise UserError("This file has aspects, and the blend learns only labels. Leave out --use.")
    if layers == ["label"]:
        ngrams = ngrams.model_copy(update={"data": with_corrected_labels(ngrams.data)})
    start, budget = Model.read(START), Budget.of(minutes or USUAL_MINUTES)
    free = {key: getattr(ngrams.training, key) for key in _FREE_TRAINING_KEYS}
    fine_tuning = {
        "init_from": START,
        "init_labels": overrides.get("init_labels", "replace"),
        "features": start.config.features,
        "model": start.config.model.model_copy(update={"word_embeddings": "frozen"}),  # so that no word leaves a trace
        "heads": [name for name in start.config.heads if HEADS[name].layer in layers],
        "head_weights": start.config.head_weights,
        "training": TrainingSettings(**{**start.config.model.fine_tuning, **_TRAINING, **free}),
    }
    learn = partial(learn_aspects, start, budget)
    if layers == ["label"]:
        learn = partial(_learn_labels, start, budget, ngrams_for(ngrams, minutes), use)
    recipe = {"--minutes": minutes or USUAL_MINUTES, "--use": use, "the processor": budget.learning_speed}
    return Job(ngrams.model_copy(update=fine_tuning), start, learn, recipe)


def _learn_labels(
    start: Model, budget: Budget, ngrams: Config, use: Use | None, prepared: Prepared, settings: Config, run: RunFolder
) -> Learnt:
    corpus, ngrams = prepared.corpus, ngrams.model_copy(update={"seed": settings.seed, "data": settings.data})
    rows, pieces = len(corpus.train) + len(corpus.dev), mean_pieces(start.featurizer, corpus.train)
    to_read = rows * pieces / (1 if rows > _MANY_ROWS else _MOST_UNREAD)
    if use or to_read <= budget.readable:
        return LabelLearner(start, budget, prepared, settings, run).learn(ngrams, use)
    model, metrics = as_configured(None, with_ngrams(prepared, ngrams), ngrams, run)
    needed = math.ceil(to_read / Budget.of(1).readable)
    reason = (
        "Chose the n-gram model, as the encoder cannot read this much text in the time. "
        f"With --minutes {needed} or more, the encoder and the blend are tried too."
    )
    score = _test_score(model, start, prepared, math.ceil(budget.readable * _FOR_COMPARING / pieces))
    return Learnt(model, {**metrics, "choice": {"model": "ngrams", "reason": reason}, "score": score})


def _test_score(model: Model, start: Model, prepared: Prepared, most_rows: int) -> Metrics | None:
    """Beside the ready model's, on as much of the test split as that has time for."""
    test, labels = prepared.corpus.test, model.labels["label"]
    if not test:
        return None
    rows = [test[row] for row in np.random.default_rng(0).permutation(len(test))[:most_rows]]
    texts, classes = texts_of(rows), np.array([labels.index(str(document.label)) for document in rows])
    chances, ready = (
        np.asarray(
            each.heads.pass_of("label").only(["label"]).run(each.featurizer.encode(texts))["label.probabilities"]
        )
        for each in (model, start)
    )
    return {"method": "test", **sentiments.comparison(labels, texts, classes, chances, start.labels["label"], ready)}
