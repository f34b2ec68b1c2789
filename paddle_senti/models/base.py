"""What the tasks, the loop and the export ask of a network."""

from collections.abc import Callable
from typing import Any, ClassVar

import paddle
import paddle.nn.functional as F
from paddle import Tensor, nn

from paddle_senti import runtime
from paddle_senti.arrays import Array, Floats, Ints
from paddle_senti.features.base import Features, FeatureSettings, in_order
from paddle_senti.features.words import WordSettings
from paddle_senti.ops.cpu import bridge
from paddle_senti.settings import Settings

# Kernels keep nothing for each token and gain from large batches; Paddle's CPU operations want theirs in cache.
_KERNEL_TOKENS, _PORTABLE_TOKENS = 400_000, 32_000


class Network(nn.Layer):
    inputs: tuple[str, ...] = ("words", "lengths")
    """The featurizer's arrays that it reads, in the order of its arguments."""
    graph_batch_tokens = 1024
    """The size of batch at which its exported graph is fastest on a CPU."""

    def infer(self, *inputs: Tensor) -> Tensor:
        """What prediction runs and the export holds."""
        raise NotImplementedError

    def initialize(self, features: Features) -> None:
        """Improve on the random weights of a new network, given its training texts."""

    def tensors(self, features: Features, rows: Ints) -> list[Tensor]:
        convert = paddle.to_tensor if runtime.on_gpu() else bridge.wrap
        return [convert(array) for array in features.batch(rows, self.inputs).values()]

    def run(self, features: Features, method: Callable[..., Tensor] | None = None) -> Array:
        """`infer`, or another method, for every text, in batches and without gradients."""
        batches = features.by_length(_KERNEL_TOKENS if runtime.uses_kernels() else _PORTABLE_TOKENS)
        with paddle.no_grad():
            return in_order(
                batches, [(method or self.infer)(*self.tensors(features, rows)).numpy() for rows in batches]
            )


class Classifier(Network):
    """`forward` returns logits [B, C]. The other methods are for a network that needs more than gradients."""

    def infer(self, *inputs: Tensor) -> Tensor:
        return F.softmax(self(*inputs))

    def trained_logits(self, *inputs: Tensor) -> dict[str, Tensor]:
        """The logits that each get a cross-entropy loss, by the loss's name."""
        return {"cross_entropy": self(*inputs)}

    def solve(self, features: Features, classes: Ints, importance: Floats) -> None:
        """Set the weights that are computed from training data directly."""

    def calibrate(self, features: Features, classes: Ints, importance: Floats) -> None:
        """Set the weights that are fitted on development data."""


class NetworkSettings(Settings):
    name: str

    features: ClassVar[type[FeatureSettings]] = WordSettings
    """The settings of the featurizer that makes this network's inputs."""
    task: ClassVar[str] = "classification"

    def build(self, featurizer: Any, classes: int) -> Network:
        raise NotImplementedError

    def arguments(self) -> dict[str, Any]:
        """Config keys are constructor arguments."""
        return self.model_dump(exclude={"name"})
