"""Starting a run from another model, whose heads and labels it may keep, add to or replace."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from paddle_senti.config import Config, validated
from paddle_senti.dataset.corpus import Corpus, Labels
from paddle_senti.document import Document, Layer
from paddle_senti.heads import HEADS
from paddle_senti.store.model import Model, set_weights, weights_of


def continuing(settings: Config, start: Model, has_config: bool) -> Config:
    """`settings` with `start`'s features and heads and, unless the user `has_config`, its network."""
    network = settings.model if has_config else start.config.model
    heads = [*start.config.heads, *settings.heads]
    return validated(Config, {**dict(settings), "features": start.config.features, "model": network, "heads": heads})


def required_labels(settings: Config, start: Model | None) -> Labels:
    """The labels that the data must keep to."""
    if not start or settings.init_labels != "keep":
        return {}
    return {layer: labels for layer, labels in start.labels.items() if _keeps_head(settings, start, layer)}


def with_earlier_labels(corpus: Corpus, settings: Config, start: Model) -> Corpus:
    """Put `start`'s labels first where they are added to, and keep them for a head that the data has nothing for."""
    labels = dict(corpus.labels)
    for layer, earlier in start.labels.items():
        if layer not in settings.layers:
            continue
        if layer not in labels:
            labels[layer] = earlier
        elif settings.init_labels == "add":
            spellings = {label.casefold(): label for label in (*labels[layer], *earlier)}
            for document in (*corpus.train, *corpus.dev, *corpus.test):
                _respell(document, layer, spellings)
            labels[layer] = list(dict.fromkeys([*earlier, *(spellings[label.casefold()] for label in labels[layer])]))
    return replace(corpus, labels=labels)


def take_weights(model: Model, start: Model) -> None:
    """Give `model` the body of `start`, and each head that it keeps. Other heads keep their new weights."""
    settings, earlier, weights = model.config, weights_of(start.network), weights_of(model.network)
    for name in [name for name in weights if not model.network.is_in_head(name)]:
        del weights[name]  # so that a body that differs is reported
    weights.update({name: array for name, array in earlier.items() if not start.network.is_in_head(name)})

    for name in [name for name in weights if name in earlier and model.network.is_in_head(name)]:
        if settings.model.head is None and not name.startswith("added."):  # it serves all the heads
            weights[name] = earlier[name]
            continue
        layer = _layer_of(name, settings)
        before, now = start.labels.get(layer, []), model.labels.get(layer, [])
        if not _keeps_head(settings, start, layer) or (settings.init_labels == "replace" and before != now):
            continue
        if before == now or earlier[name].shape == weights[name].shape:
            weights[name] = earlier[name]
        elif (earlier[name].shape[-1], weights[name].shape[-1]) == (len(before), len(now)):
            weights[name] = np.concatenate([earlier[name], weights[name][..., len(before) :]], axis=-1)
    set_weights(model.network, weights, str(settings.init_from))
    if settings.init_labels == "add":
        added = [HEADS[name].layer for name in settings.heads if name in start.config.heads]
        labels = {layer: (start.labels[layer], model.labels[layer]) for layer in added if layer in start.labels}
        take_heads(model, start, {layer: places_in(*both) for layer, both in labels.items()})


def take_heads(model: Model, start: Model, sources: Mapping[Layer, Sequence[int | None]]) -> None:
    """Give `model` the added heads of `start`, under its own labels.

    `sources` has, for each label of a layer, the place of the earlier label that it starts as, or None for a new one.
    """
    for layer, places in sources.items():
        branch, weights = model.heads[layer].network, weights_of(start.heads[layer].network)
        (owner, first), fresh = branch.class_columns, weights_of(branch)
        for name in (f"{owner}.weight", f"{owner}.bias"):
            before, classes, after = np.split(weights[name], [first, first + len(start.labels[layer])], axis=-1)
            columns = [
                fresh[name][..., first + own] if place is None else classes[..., place]
                for own, place in enumerate(places)
            ]
            weights[name] = np.concatenate([before, np.stack(columns, axis=-1), after], axis=-1)
        set_weights(branch, weights, str(model.config.init_from))


def places_in(earlier: Sequence[str], labels: Sequence[str | None]) -> list[int | None]:
    return [earlier.index(label) if label in earlier else None for label in labels]


def _layer_of(head_weight: str, settings: Config) -> Layer:
    group, _, rest = head_weight.partition(".")
    return HEADS[rest.partition(".")[0]].layer if group == "added" else settings.layers[0]


def _keeps_head(settings: Config, start: Model, layer: Layer) -> bool:
    def maker(config: Config) -> str | None:
        added = [name for name in config.heads if HEADS[name].layer == layer]
        return added[0] if added else config.model.name if layer in config.layers else None

    return maker(settings) == maker(start.config)


def _respell(document: Document, layer: Layer, spellings: dict[str, str]) -> None:
    for item in document.labelled(layer):
        if item.label:
            item.label = spellings[item.label.casefold()]
