"""A pretrained transformer with no head: BERT, ERNIE, RoBERTa, XLM-R or MiniLM."""

from typing import ClassVar, Literal

import numpy as np
import paddle
from pydantic import Field, NonNegativeInt, PositiveInt

from paddle_senti.core.errors import UserError
from paddle_senti.features.base import Features, FeatureSettings
from paddle_senti.features.piece_cutters import TokenCutter
from paddle_senti.features.pieces import PieceFeaturizer, PieceSettings
from paddle_senti.features.pretrained_files import locate
from paddle_senti.features.pretrained_weights import read_weights
from paddle_senti.models.base import Network, NetworkSettings
from paddle_senti.ops.transformer import Architecture, Transformer


class EncoderSettings(NetworkSettings):
    features: ClassVar[type[FeatureSettings]] = PieceSettings
    fine_tuning: ClassVar = {
        "epochs": 4,
        "batch_size": 16,
        "optimizer": "adamw",
        "learning_rate": 0.001,
        "body_learning_rate": 0.00004,
        "warmup": 0.1,
        "clip_norm": 2,
        "reuse_dev": False,
    }

    frozen: bool = False
    """Train only the head. For classification this is the tree-BiGRU paper's BERT baseline."""
    dropout: float = Field(0.1, ge=0, lt=1)
    """In the encoder, unless it is frozen, and in the head."""
    word_embeddings: Literal["trained", "sparse", "frozen"] = "trained"
    """`frozen` is quickest. With `sparse`, AdamW on a CPU moves only the rows of the pieces in a batch."""
    frozen_layers: NonNegativeInt = 0
    """Leave the embeddings and the lowest so many layers as they are. A frozen layer costs a third of the time."""
    layers: PositiveInt | None = None
    """Keep only the checkpoint's first so many layers."""

    def build(self, featurizer: PieceFeaturizer, classes: int = 0) -> Network:
        return Encoder(featurizer, self)


class Encoder(Transformer, Network):
    """Called with its `inputs`, it returns each text's mean over its pieces [B, D] and its tokens' states [B, T, D].

    The states are in the order of `features.spans`. Those of padding, where `words` is 0, mean nothing.
    """

    inputs = ("pieces", "segments", "lengths", "words")
    batch_tokens, graph_batch_tokens = 16_384, 1024

    def __init__(self, featurizer: PieceFeaturizer, settings: EncoderSettings) -> None:
        rate = 0.0 if settings.frozen else settings.dropout
        super().__init__(_architecture(featurizer, settings.layers), rate, isinstance(featurizer.cutter, TokenCutter))
        paddle.utils.unique_name.generate("linear")  # the pooler's, by which 0.3.0's checkpoints number the head
        self.source, self.size = featurizer.encoder, self.plan.size
        for weight in self.parameters():
            weight.trainable = not settings.frozen
        if settings.frozen_layers:
            for part in (self.embeddings, *list(self.encoder["layers"])[: settings.frozen_layers]):
                for weight in part.parameters():
                    weight.trainable = False
        words = self.embeddings["word_embeddings"].weight
        words.trainable = words.trainable and settings.word_embeddings != "frozen"
        words.optimize_attr["sparse"] = settings.word_embeddings == "sparse"

    def initialize(self, features: Features | None = None) -> None:
        """Load the checkpoint. A weight that it lacks is an error."""
        file, unloaded = locate(self.source).weights, self.state_dict()
        for name, array in read_weights(file):
            if name in unloaded and list(array.shape) == list(unloaded[name].shape):
                unloaded.pop(name).set_value(np.ascontiguousarray(array, np.float32))
        if unloaded:
            raise UserError(
                f"{file} lacks {len(unloaded)} of the encoder's weights, or has them in another shape: "
                f"{', '.join(list(unloaded)[:5])}. Does its config.json belong to it?"
            )


def _architecture(featurizer: PieceFeaturizer, layers: int | None) -> Architecture:
    blueprint, shape = featurizer.blueprint, featurizer.blueprint.shape
    if layers and layers > shape.num_hidden_layers:
        raise UserError(f"model.layers is {layers}, but {featurizer.encoder} has only {shape.num_hidden_layers}.")
    tables = {
        "word_embeddings": shape.vocab_size,
        "position_embeddings": shape.max_position_embeddings,
        "token_type_embeddings": blueprint.segments,
        "task_type_embeddings": shape.task_type_vocab_size * shape.use_task_id,
    }
    return Architecture(
        size=shape.hidden_size,
        inner=shape.intermediate_size,
        heads=shape.num_attention_heads,
        layers=layers or shape.num_hidden_layers,
        tables={name: rows for name, rows in tables.items() if rows},
        activation=shape.hidden_act,
        epsilon=shape.layer_norm_eps,
        opener=featurizer.cutter.opener,
        first_position=blueprint.first_position,
    )
