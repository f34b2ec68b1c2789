"""What the tasks, the loop and the export ask of a network."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar

import paddle
import paddle.nn.functional as F
from paddle import Tensor, nn
from pydantic import field_validator

from paddle_senti import runtime
from paddle_senti.arrays import Floats, Ints
from paddle_senti.core import threads
from paddle_senti.core.errors import UserError
from paddle_senti.core.settings import Settings
from paddle_senti.features.base import Features, FeatureSettings, Outputs, in_order
from paddle_senti.features.words import WordSettings
from paddle_senti.ops.cpu import bridge
from paddle_senti.ops.packed import Packing
from paddle_senti.ops.sequence import LOWEST, look_up

TAGS = "OBI"
MAX_SIZE = 8192


class Network(nn.Layer):
    inputs: tuple[str, ...] = ("words", "lengths")
    """The featurizer's arrays that it reads, in the order of its arguments."""
    batch_tokens = 400_000
    """The best size of batch for predicting on the CPU kernels, which for some keep nothing for each token."""
    graph_batch_tokens = 1024
    """The same for its portable form and its export, on a CPU."""
    head_layers: tuple[str, ...] = ("output", "head")
    """The names of the layers that make its head. All others are its body."""

    def is_in_head(self, weight_name: str) -> bool:
        return any(f".{layer}." in f".{weight_name}." for layer in self.head_layers)

    def body_and_head_weights(self) -> tuple[list[Tensor], list[Tensor]]:
        """The trainable ones."""
        weights = [(self.is_in_head(name), weight) for name, weight in self.named_parameters() if weight.trainable]
        body = [weight for in_head, weight in weights if not in_head]
        return body, [weight for in_head, weight in weights if in_head]

    def infer(self, *inputs: Tensor) -> Tensor:
        """What prediction runs and the export holds."""
        return F.softmax(self(*inputs))

    def trained_logits(self, *inputs: Tensor) -> dict[str, Tensor]:
        """The logits that each get a cross-entropy loss, by the loss's name."""
        return {"cross_entropy": self(*inputs)}

    def initialize(self, features: Features) -> None:
        """Improve on the random weights of a new network, given its training texts."""

    def tensors(self, features: Features, rows: Ints) -> list[Tensor]:
        threads.stop_if_abandoned()  # between the batches of a long run
        convert = paddle.to_tensor if runtime.on_gpu() else bridge.wrap
        return [convert(array) for array in features.batch(rows, self.inputs).values()]

    def run(self, features: Features, method: Callable[..., Tensor] | None = None) -> Outputs:
        """`infer`, or another method, for every text, in batches and without gradients."""
        batches = features.by_length(self.batch_tokens if runtime.uses_kernels() else self.graph_batch_tokens)
        with paddle.no_grad(), runtime.without_views():
            return in_order(
                batches, [(method or self.infer)(*self.tensors(features, rows)).numpy() for rows in batches]
            )


class Classifier(Network):
    """`forward` returns logits [B, C]. The other methods are for a network that needs more than gradients."""

    def embed(self, *inputs: Tensor) -> Tensor:
        """[B, D]: the sentence embedding that the classifier reads."""
        raise UserError("This network has no sentence embedding. Use a BiGRU, a tree-BiGRU or a pretrained one.")

    def shares(self, featurizer: Any, texts: Sequence[str]) -> Floats | None:
        """[all the texts' tokens, C]: each one's part of its text's logits, if those are a sum of such parts."""
        return None

    def solve(self, features: Features, classes: Ints, importance: Floats) -> None:
        """Set the weights that are computed from training data directly."""

    def calibrate(self, features: Features, classes: Ints, importance: Floats) -> None:
        """Set the weights that are fitted on development data."""


class AspectClassifier(Classifier):
    inputs: tuple[str, ...] = ("vectors", "words", "rows", "lengths", "aspect")
    batch_tokens = graph_batch_tokens = 4096
    by_clause = False
    """Whether it is shown only the aspect's clause, and not its sentence."""
    parser_weight = 0.0
    """Above 0, its `parser` learns from a treebank at each step, with this weight."""

    def attention(self, *inputs: Tensor) -> Tensor:
        """[B, T]: each token's weight in the verdict."""
        raise UserError("This network has no single attention over the tokens. Leave out --attention.")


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


class CauseFinder(Network):
    """`forward` returns a score [C, 1] for each of the batch's clauses, and the attention [C, T] on their words."""

    inputs: tuple[str, ...] = ("vectors", "words", "rows", "lengths", "emotions", "distances", "clauses")
    batch_tokens = graph_batch_tokens = 8192
    in_context = False
    """Whether an emotion's clauses share one softmax. Otherwise each is a yes or a no by itself."""
    phrase_weight = 0.0
    """Above 0, the attention also learns to fall on the marked phrase, with this weight."""

    def answers(self, *inputs: Tensor) -> list[tuple[Tensor, Tensor]]:
        """What `forward` returns, from each member that is trained apart."""
        return [self(*inputs)]

    def infer(self, *inputs: Tensor) -> Tensor:
        scores, attention = self(*inputs)
        chances = among_clauses(scores, inputs[-1]) if self.in_context else F.sigmoid(scores)
        return look_up(paddle.concat([chances, attention], axis=1), (inputs[-1] - 1).clip(min=0))


def among_clauses(scores: Tensor, clauses: Tensor) -> Tensor:
    """[C, 1]: the softmax of `scores` over each emotion's `clauses` [B, K]."""
    packing = Packing(clauses, (clauses > 0).astype("int64").sum(axis=1))
    return packing.pack(F.softmax(packing.unpack(scores) + (1 - packing.mask) * LOWEST, axis=1))


def mean_of(members: Mapping[str, Tensor]) -> Tensor:
    return paddle.stack(list(members.values())).mean(axis=0)


class NetworkSettings(Settings):
    name: str

    features: ClassVar[type[FeatureSettings]] = WordSettings
    """The settings of the featurizer that makes this network's inputs."""
    head: ClassVar[str] = "label"

    @field_validator("*")
    @classmethod
    def _is_buildable(cls, value: Any) -> Any:
        if any(isinstance(size, int) and size > MAX_SIZE for size in (value if isinstance(value, list) else [value])):
            raise ValueError(f"the limit for a size or a count is {MAX_SIZE:,}")
        return value

    def build(self, featurizer: Any, classes: int) -> Network:
        raise NotImplementedError

    def arguments(self) -> dict[str, Any]:
        """Config keys are constructor arguments."""
        return self.model_dump(exclude={"name"})
