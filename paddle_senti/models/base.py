"""What the tasks, the loop and the export ask of a network."""

from collections.abc import Callable, Mapping
from typing import Any, ClassVar

import paddle
import paddle.nn.functional as F
from paddle import Tensor, nn

from paddle_senti import runtime
from paddle_senti.arrays import Floats, Ints
from paddle_senti.features.base import Features, FeatureSettings, Outputs, in_order
from paddle_senti.features.words import WordSettings
from paddle_senti.ops.cpu import bridge
from paddle_senti.settings import Settings

TAGS = "OBI"


class Network(nn.Layer):
    inputs: tuple[str, ...] = ("words", "lengths")
    """The featurizer's arrays that it reads, in the order of its arguments."""
    batch_tokens = 400_000
    """The best size of batch for predicting on the CPU kernels, which for some keep nothing for each token."""
    graph_batch_tokens = 1024
    """The same for its portable form and its export, on a CPU."""

    def infer(self, *inputs: Tensor) -> Tensor:
        """What prediction runs and the export holds."""
        return F.softmax(self(*inputs))

    def trained_logits(self, *inputs: Tensor) -> dict[str, Tensor]:
        """The logits that each get a cross-entropy loss, by the loss's name."""
        return {"cross_entropy": self(*inputs)}

    def initialize(self, features: Features) -> None:
        """Improve on the random weights of a new network, given its training texts."""

    def tensors(self, features: Features, rows: Ints) -> list[Tensor]:
        convert = paddle.to_tensor if runtime.on_gpu() else bridge.wrap
        return [convert(array) for array in features.batch(rows, self.inputs).values()]

    def run(self, features: Features, method: Callable[..., Tensor] | None = None) -> Outputs:
        """`infer`, or another method, for every text, in batches and without gradients."""
        batches = features.by_length(self.batch_tokens if runtime.uses_kernels() else self.graph_batch_tokens)
        with paddle.no_grad():
            return in_order(
                batches, [(method or self.infer)(*self.tensors(features, rows)).numpy() for rows in batches]
            )


class Classifier(Network):
    """`forward` returns logits [B, C]. The other methods are for a network that needs more than gradients."""

    def solve(self, features: Features, classes: Ints, importance: Floats) -> None:
        """Set the weights that are computed from training data directly."""

    def calibrate(self, features: Features, classes: Ints, importance: Floats) -> None:
        """Set the weights that are fitted on development data."""


class AspectClassifier(Classifier):
    inputs: tuple[str, ...] = ("vectors", "words", "rows", "lengths", "aspect")
    batch_tokens = graph_batch_tokens = 4096
    parser_weight = 0.0
    """Above 0, its `parser` learns from a treebank at each step, with this weight."""

    def attention(self, *inputs: Tensor) -> Tensor:
        """[B, T]: each token's weight in the verdict."""
        raise NotImplementedError


class Tagger(Network):
    """`forward` returns logits [B, T, 3] for `TAGS`."""

    inputs: tuple[str, ...] = ("vectors", "rows", "lengths")
    batch_tokens = graph_batch_tokens = 2048

    def best_tags(self, chances: Floats) -> list[int]:
        """One text's tags, from its rows of `infer`."""
        return list(chances.argmax(axis=1).tolist())

    def tag_loss(self, logits: Tensor, tags: Tensor, mask: Tensor) -> Tensor:
        """The loss for each token, on average. Log-probabilities do as well as logits."""
        return -(F.log_softmax(logits) * F.one_hot(tags, len(TAGS)) * mask).sum() / mask.sum()


def mean_of(members: Mapping[str, Tensor]) -> Tensor:
    return paddle.stack(list(members.values())).mean(axis=0)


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
