"""The n-gram model, by itself and as the encoder's partner."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from paddle_senti.arrays import Floats, Ints
from paddle_senti.config import Config
from paddle_senti.dataset.corpus import texts_of
from paddle_senti.document import Document
from paddle_senti.features.blended import BlendedFeaturizer, BlendedSettings
from paddle_senti.features.ngrams import NgramFeaturizer
from paddle_senti.features.pieces import PieceFeaturizer
from paddle_senti.models.encoder.with_ngrams import EncoderNgrams, EncoderNgramsSettings
from paddle_senti.store.model import Model, set_weights, weights_of
from paddle_senti.training.preparation import Prepared


def with_ngrams(prepared: Prepared, settings: Config) -> Prepared:
    """The same data for the n-gram model of `settings`, which owes nothing to the encoder."""
    corpus = prepared.corpus
    return replace(prepared, featurizer=settings.features.fit(texts_of(corpus.train, corpus.dev), corpus), terms=[])


class LinearPart:
    """The n-gram model without its CNN, which is solved in a moment for any of the `documents`."""

    def __init__(self, prepared: Prepared, settings: Config, documents: Sequence[Document]) -> None:
        linear = settings.model_copy(update={"model": settings.model.model_copy(update={"cnns": 0})})
        self.model, self._documents = with_ngrams(prepared, settings).new_model(linear), documents

    def solve(self, without: Ints) -> None:
        kept = [self._documents[row] for row in np.setdiff1d(np.arange(len(self._documents)), without)]
        self.model.heads.prepare(self.model.heads.training_splits(kept), self.model.config.training.max_imbalance)

    def held_out_scores(self, rows: Ints) -> Floats:
        """[rows, C, 3], from a model of all the other rows."""
        self.solve(without=rows)
        features = self.model.featurizer.encode([self._documents[row].text for row in rows])
        return np.asarray(self.model.network.rows_of(features, self.model.network.scores))


def blend_of(encoder: Model, linear: Model) -> Model:
    """One model with both of them in it. Its blend is still to be set."""
    assert isinstance(encoder.featurizer, PieceFeaturizer)
    assert isinstance(linear.featurizer, NgramFeaturizer)
    features = BlendedSettings(**dict(encoder.config.features), ngrams=linear.config.features)
    network = EncoderNgramsSettings(**{**dict(encoder.config.model), "name": "encoder_ngrams"})
    settings = encoder.config.model_copy(update={"features": features, "model": network, "heads": []})
    featurizer = BlendedFeaturizer(features, encoder.featurizer, linear.featurizer)
    model = Model(settings, encoder.labels, featurizer, encoder.data_digest)
    assert isinstance(model.network, EncoderNgrams)
    parts = {
        name.replace("added.attended_label.", "voting."): array for name, array in weights_of(encoder.network).items()
    }
    parts |= {f"linear.{name}": array for name, array in weights_of(linear.network.linear).items()}
    parts |= {f"blend.{name}": array for name, array in weights_of(model.network.blend).items()}
    set_weights(model.network, parts, "the blend's parts")
    return model
