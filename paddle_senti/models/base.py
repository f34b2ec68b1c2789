"""What the heads, the loop and the export ask of a network."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple

import paddle
import paddle.nn.functional as F
from paddle import Tensor, nn
from pydantic import field_validator

from paddle_senti import runtime
from paddle_senti.arrays import Floats, Ints
from paddle_senti.core import threads
from paddle_senti.core.errors import UserError
from paddle_senti.core.settings import Settings
from paddle_senti.features.base import Features, FeatureSettings, Outputs, Rows, in_order
from paddle_senti.features.words import WordSettings
from paddle_senti.ops.cpu import bridge
from paddle_senti.ops.packed import Packing, take
from paddle_senti.ops.sequence import LOWEST, look_up

TAGS = "OBI"
MAX_SIZE = 8192
_MOST_GPU_TOKENS = 131_072


class Reading(NamedTuple):
    """What a body makes of a batch, for the heads that are added to it."""

    text: Tensor
    """[B, D]: a vector for each text."""
    tokens: Tensor
    """[N, D]: one for each token, without padding."""
    places: Tensor
    """[B, T]: each token's row in `tokens` counted from 1, and 0 for padding."""

    def padded(self, values: Tensor) -> Tensor:
        """From values for `tokens` [N, K] to [B, T, K]."""
        return take(values, self.places)

    def of(self, texts: Ints, lengths: Ints) -> "Reading":
        """The reading of only these `texts` of the batch, which have `lengths` tokens."""
        chosen = paddle.to_tensor(texts)
        return Reading(
            self.text.gather(chosen), self.tokens, self.places.gather(chosen)[:, : int(lengths.max(initial=1))]
        )


class Network(nn.Layer):
    """A body, and usually the layers of one head of its own. Heads from a config's `heads` go in `added`."""

    inputs: tuple[str, ...] = ("words", "lengths")
    """The featurizer's arrays that it reads, in the order of its arguments."""
    batch_tokens = 400_000
    """The best size of batch for predicting on the CPU kernels, which for some keep nothing for each token."""
    graph_batch_tokens = 1024
    """The same for its portable form and its export, on a CPU."""
    head_layers: tuple[str, ...] = ("output", "head")
    """The names of the layers that make its own head. All others are its body."""
    class_columns = ("output", 0)
    """For a head's branch: the layer that has a column for each class, and the first of those columns."""
    state_size = 0
    """The D of `read`, if it has one."""

    def outputs(self, *inputs: Any) -> dict[str, Tensor]:
        """What prediction runs and the export holds, under the names that its head gives in `Head.outputs`."""
        raise NotImplementedError

    def read(self, *inputs: Tensor) -> Reading:
        """Run the body alone, for the heads that are added to it."""
        raise NotImplementedError

    def embed(self, *inputs: Tensor) -> Tensor:
        """[B, D]: the sentence embedding that its classifier reads."""
        raise UserError("This network has no sentence embedding. Use a BiGRU, a tree-BiGRU or a pretrained one.")

    def side_heads(self) -> list[tuple[str, "Network", float]]:
        """Heads that only training runs: each one's name, the part of this network that it reads, and its weight."""
        return []

    def initialize(self, features: Features) -> None:
        """Improve on the random weights of a new network, given its training texts."""

    def is_in_head(self, weight_name: str) -> bool:
        return any(f".{layer}." in f".{weight_name}." for layer in (*self.head_layers, "added"))

    def body_and_head_weights(self) -> tuple[list[Tensor], list[Tensor]]:
        """The trainable ones."""
        weights = [(self.is_in_head(name), weight) for name, weight in self.named_parameters() if weight.trainable]
        body = [weight for in_head, weight in weights if not in_head]
        return body, [weight for in_head, weight in weights if in_head]

    def tensors(self, features: Features, rows: Ints) -> list[Tensor]:
        threads.stop_if_abandoned()  # between the batches of a long run
        convert = paddle.to_tensor if runtime.on_gpu() else bridge.wrap
        return [convert(array) for array in features.batch(rows, self.inputs).values()]

    def run(self, features: Features, method: Callable[..., Mapping[str, Tensor]] | None = None) -> Outputs:
        """`outputs`, or another `method` like it, for every text, in batches and without gradients."""
        batches = features.by_length(
            self.batch_tokens if runtime.uses_kernels() else for_device(self.graph_batch_tokens)
        )
        results = []
        with paddle.no_grad(), runtime.without_views():
            for rows in batches:
                tensors = (method or self.outputs)(*self.tensors(features, rows))
                results.append({name: tensor.numpy() for name, tensor in tensors.items()})
        return in_order(batches, results)

    def rows_of(self, features: Features, method: Callable[..., Tensor]) -> Rows:
        """`run` for a `method` that returns one tensor."""
        return self.run(features, lambda *inputs: {"only": method(*inputs)})["only"]


def for_device(batch_tokens: int) -> int:
    """A CPU's batch fits its cache, and would leave a GPU mostly idle."""
    return min(16 * batch_tokens, _MOST_GPU_TOKENS) if runtime.on_gpu() else batch_tokens


class _Softmax(Network):
    def infer(self, *inputs: Any) -> Tensor:
        """Probabilities, where `forward` gives logits."""
        return F.softmax(self(*inputs))

    def trained_logits(self, *inputs: Any) -> dict[str, Tensor]:
        """The logits that each get a cross-entropy loss, by the loss's name."""
        return {"cross_entropy": self(*inputs)}


class Classifier(_Softmax):
    """`forward` returns logits [B, C]. The other methods are for a network that needs more than gradients."""

    def outputs(self, *inputs: Any) -> dict[str, Tensor]:
        return {"probabilities": self.infer(*inputs)}

    def token_logits(self, featurizer: Any, texts: Sequence[str]) -> Floats | None:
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

    def attention(self, *inputs: Tensor) -> Tensor:
        """[B, T]: each token's weight in the verdict."""
        raise UserError("This network has no single attention over the tokens. Leave out --attention.")


class Tagger(_Softmax):
    """`forward` returns logits [B, T, 3] for `TAGS`."""

    inputs: tuple[str, ...] = ("vectors", "rows", "lengths")
    batch_tokens = graph_batch_tokens = 2048
    by_sentence = True
    """Whether it is shown a long text a sentence at a time."""

    def outputs(self, *inputs: Any) -> dict[str, Tensor]:
        return {"tags": self.infer(*inputs)}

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

    def outputs(self, *inputs: Tensor) -> dict[str, Tensor]:
        scores, attention = self(*inputs)
        chances = among_clauses(scores, inputs[-1]) if self.in_context else F.sigmoid(scores)
        clauses = (inputs[-1] - 1).clip(min=0)
        return {"causes": look_up(chances, clauses), "attention": look_up(attention, clauses)}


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
    head: ClassVar[str | None] = "label"
    """Its own head, by its name in `heads.HEADS`. None for a body that only carries added heads."""

    fine_tuning: ClassVar[Mapping[str, Any]] = {}
    """Keys of `training` that suit it better than the default config's, for `init_from` with no config."""

    @field_validator("*")
    @classmethod
    def _is_buildable(cls, value: Any) -> Any:
        if any(isinstance(size, int) and size > MAX_SIZE for size in (value if isinstance(value, list) else [value])):
            raise ValueError(f"the limit for a size or a count is {MAX_SIZE:,}")
        return value

    def side_heads(self) -> list[str]:
        """The names of its network's `side_heads`."""
        return []

    def build(self, featurizer: Any, classes: int) -> Network:
        """A network with new weights, for the fitted `featurizer` and so many `classes` in its own head."""
        raise NotImplementedError

    def arguments(self) -> dict[str, Any]:
        """Config keys are constructor arguments."""
        return self.model_dump(exclude={"name"})
