"""A file of aspects, or a corrected output of `analyze`: the ready model's heads for its layers are fine-tuned."""

import math

import numpy as np

from paddle_senti.config import Config
from paddle_senti.document import Layer
from paddle_senti.heads import HEADS
from paddle_senti.heads.passes import Pass, as_report
from paddle_senti.store.model import Model
from paddle_senti.store.run_folder import RunFolder
from paddle_senti.training import starting
from paddle_senti.training.automatic import sentiments
from paddle_senti.training.automatic.budget import Budget, for_epochs, mean_pieces
from paddle_senti.training.automatic.choosing import calibrated
from paddle_senti.training.automatic.head_solver import HeadWeights
from paddle_senti.training.learning import Learnt
from paddle_senti.training.loop import fit
from paddle_senti.training.preparation import Prepared

_FOR_SCORING = 0.25  # of the time
_SCORINGS = 5  # of a split's worth of texts: two splits before and after, and one to calibrate on
_FEWEST_SCORED = 20


def learn_aspects(start: Model, budget: Budget, prepared: Prepared, settings: Config, run: RunFolder) -> Learnt:
    corpus = prepared.corpus
    taught = [layer for layer in settings.layers if any(document.has(layer) for document in corpus.train)]
    kept = {*taught, "aspects", "polarity"}  # an aspect is of little use unless it is both found and judged
    settings = settings.model_copy(update={"heads": [name for name in settings.heads if HEADS[name].layer in kept]})
    pieces = mean_pieces(start.featurizer, corpus.train)
    scoring = pieces * len(taught)  # each head is scored in a run of its own
    most = max(_FEWEST_SCORED, int(budget.readable * _FOR_SCORING / (_SCORINGS * scoring)))
    dev_documents, test = (split[:: max(1, math.ceil(len(split) / most))] for split in (corpus.dev, corpus.test))
    held = [*dev_documents, *test]
    scored = 2 * len(held) + len(dev_documents) + (0 if settings.data.test_file else len(corpus.test))
    left = budget.after_reading(min(scored * scoring, budget.readable / 2))
    epochs = left.epochs(settings, len(corpus.train), pieces)
    model = prepared.new_model(for_epochs(settings, epochs, len(corpus.train)))

    starting.take_weights(model, start)
    are_sentiments = _inherit_heads(model, start)
    heads = model.heads
    held_splits = heads.splits(held)
    before = as_report(heads.metrics(held_splits)) if are_sentiments else None
    fit(model, heads.training_splits(corpus.train), {}, {}, run)
    after = as_report(heads.metrics(held_splits))
    dev = heads.splits(dev_documents)
    if "label" in dev:
        outputs = heads.pass_of("label").outputs_of(heads["label"], Pass.run, dev["label"].features)
        logits = np.log(np.asarray(outputs["probabilities"]).clip(1e-30))[:, :, None]
        fitted = calibrated(logits, [1.0], dev["label"].targets, np.ones(len(model.labels["label"])))
        branch = heads["label"].network
        HeadWeights.of(branch).rescaled(fitted.scales.item(), fitted.bias).write(branch)

    reason = f"Fine-tuned `reviews` for {epochs:.2g} epochs, on the file's {', '.join(taught)}."
    more = " With more --minutes, it learns for longer." * (epochs < settings.training.epochs)
    score = after and {"method": "held-out", "layers": list(held_splits), "after": after, "before": before}
    choice = {"model": "encoder", "reason": reason + more}
    return Learnt(model, {"dev": as_report(heads.metrics(dev)), "choice": choice, "score": score})


def _inherit_heads(model: Model, start: Model) -> bool:
    """Start each label from the sentiment that it stands for. Returns whether each has one of its own."""
    sources: dict[Layer, list[int | None]] = {}
    for layer, labels in model.labels.items():
        ranked = None if layer == "label" else sentiments.by_rank(labels)  # a polarity is surely a sentiment
        sources[layer] = starting.places_in(start.labels[layer], ranked or list(map(sentiments.of_name, labels)))
    starting.take_heads(model, start, sources)
    return all(None not in own and len(set(own)) == len(own) for own in sources.values())
