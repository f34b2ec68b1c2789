"""The book's text CNN."""

from collections.abc import Sequence

import numpy as np
from paddle import Tensor, nn
from pydantic import PositiveInt

from paddle_senti.arrays import Floats, Ragged
from paddle_senti.features.words import WordFeaturizer
from paddle_senti.models.base import Classifier, NetworkSettings
from paddle_senti.models.layers.attribution import convolved, credit
from paddle_senti.models.layers.fluid import Fc, SequenceConvPool
from paddle_senti.ops.convolution import words_to_convolve


class ConvolutionNet(Classifier):
    """Convolutions of widths 3 and 4, tanh, "sqrt" pooling and a softmax layer.

    From the PaddlePaddle book, chapter "understand_sentiment". Takes word ids [B, T] and lengths [B].
    """

    graph_batch_tokens = 32_768
    head_layers = ("fc",)

    def __init__(self, input_dim: int, class_dim: int = 2, emb_dim: int = 128, hid_dim: int = 512) -> None:
        super().__init__()
        self.embedding = nn.Embedding(input_dim, emb_dim)
        self.sequence_conv = nn.LayerList([SequenceConvPool(emb_dim, hid_dim, width) for width in (3, 4)])
        self.fc = nn.LayerList([Fc([hid_dim, hid_dim], class_dim)])

    def forward(self, words: Tensor, lengths: Tensor) -> Tensor:
        columns = (3 + 4) * self.sequence_conv[0].weight.shape[1]
        vectors, rows = words_to_convolve(self.embedding, words, columns)  # [U, emb_dim], [B, T]
        conv_3 = self.sequence_conv[0](vectors, rows, lengths)  # [B, hid_dim]
        conv_4 = self.sequence_conv[1](vectors, rows, lengths)
        return self.fc[0](conv_3, conv_4)  # [B, class_dim]

    def token_logits(self, featurizer: WordFeaturizer, texts: Sequence[str]) -> Floats:
        words = featurizer.encode(texts).arrays["words"]
        by_token = Ragged(np.zeros((len(words.values), len(self.fc[0].bias))), words.offsets)
        embedding = self.embedding.weight.numpy()
        for conv, output in zip(self.sequence_conv, self.fc[0].weights, strict=True):
            weight, bias, to_logits = conv.weight.numpy(), conv.bias.numpy(), output.numpy()
            for row, length in enumerate(words.lengths):
                for first, values in convolved(embedding, words[row], weight):
                    logits = np.tanh(values + bias) @ to_logits / length**0.5
                    credit(by_token[row], first + np.arange(len(values)), len(weight) // embedding.shape[1], logits)
        return by_token.values


class ConvolutionNetSettings(NetworkSettings):
    emb_dim: PositiveInt = 128
    """Size of a word's vector."""
    hid_dim: PositiveInt = 512
    """Filters of each width."""

    def build(self, featurizer: WordFeaturizer, classes: int) -> ConvolutionNet:
        return ConvolutionNet(len(featurizer.vocabulary), classes, **self.arguments())
