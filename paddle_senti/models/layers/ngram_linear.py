"""Linear classifiers on sets of n-grams, after Wang and Manning, "Baselines and Bigrams" (ACL 2012)."""

from collections.abc import Sequence

import numpy as np
import paddle
from paddle import Tensor, nn

from paddle_senti.arrays import Floats, Ints, Ragged
from paddle_senti.core import threads
from paddle_senti.features.ngrams import NgramFeaturizer
from paddle_senti.ops.bag import bag_sum
from paddle_senti.ops.cpu import bridge, svm

_RATIO_WEIGHTS, _RATIO_SQUARES, _IDF_WEIGHTS, _IDF_SQUARES, _RATIOS = _COLUMNS = range(5)


class NgramLinear(nn.Layer):
    """Three scores from one look-up: an SVM on naive Bayes log-ratios, an SVM on IDF, and naive Bayes itself.

    They err differently, and their blend beats each of them. Texts are scaled to unit length. Each
    class is set against the rest; two classes share one set of weights.
    """

    def __init__(self, ngrams: int, classes: int, cost: float) -> None:
        super().__init__()
        self.cost, self.sides = cost, 1 if classes == 2 else classes
        self.register_buffer("table", paddle.zeros([ngrams, len(_COLUMNS) * self.sides]))
        self.register_buffer("bias", paddle.zeros([2, self.sides]))
        self._start: tuple[Floats, Floats] | None = None

    def forward(self, ngrams: Tensor) -> Tensor:
        sums = bag_sum(self.table, ngrams).split(len(_COLUMNS), axis=1)  # [B, sides] each
        by_ratio, by_idf = (sums[_RATIO_SQUARES] + 1).rsqrt(), (sums[_IDF_SQUARES] + 1).rsqrt()
        ratio_bias, idf_bias = paddle.unbind(self.bias)
        svms = [sums[_RATIO_WEIGHTS] * by_ratio + ratio_bias, sums[_IDF_WEIGHTS] * by_idf + idf_bias]
        scores = paddle.stack([*svms, sums[_RATIOS] * by_ratio], axis=2)
        return paddle.concat([scores, -scores], axis=1) if self.sides == 1 else scores  # [B, C, 3]

    def add_token_logits(
        self, featurizer: NgramFeaturizer, texts: Sequence[str], logits: Floats, scales: Floats
    ) -> None:
        """Add to `logits` [all the texts' tokens, C] each token's equal part of each n-gram that it is in."""
        ngrams, owners, tokens, parts = featurizer.occurrences(texts)
        np.add.at(logits, tokens, (self._ngram_scores(ngrams) @ scales)[owners] * parts[:, None])

    def _ngram_scores(self, ngrams: Ragged) -> Floats:
        """[all the texts' n-grams, C, 3]: what each adds to its text's three scores."""
        rows = bridge.view(self.table.cpu())[ngrams.values].reshape(-1, len(_COLUMNS), self.sides)
        sums = np.zeros((len(ngrams), *rows.shape[1:]))
        np.add.at(sums, ngrams.owners, rows)
        norms = (sums[:, [_RATIO_SQUARES, _IDF_SQUARES, _RATIO_SQUARES]] + 1) ** -0.5
        scores = (rows[:, [_RATIO_WEIGHTS, _IDF_WEIGHTS, _RATIOS]] * norms[ngrams.owners]).transpose(0, 2, 1)
        return np.concatenate([scores, -scores], axis=1) if self.sides == 1 else scores

    def solve(self, texts: Ragged, classes: Ints, importance: Floats) -> None:
        """Every call starts from the weights that the first one found here: zeros, or an earlier model's."""
        self._start = self._start or (self.table.numpy(), self.bias.numpy())
        table, bias = self._start[0].T.copy().reshape(len(_COLUMNS), self.sides, -1), self._start[1].copy()

        def weigh(side: int) -> None:
            inside, outside = svm.document_counts(texts.values, texts.offsets, classes == side, table.shape[2])
            seen = np.flatnonzero(inside + outside)
            inside, outside = inside[seen] + 1, outside[seen] + 1
            ratios = np.log(inside / inside.sum()) - np.log(outside / outside.sum())
            idf = np.log((len(texts) + 2) / (inside + outside - 1))
            table[_RATIOS, side, seen] += ratios
            for column, scale in ((_RATIO_SQUARES, ratios), (_IDF_SQUARES, idf)):
                table[column, side, seen] = np.maximum(table[column, side, seen], scale**2)

        def fit(job: tuple[int, int]) -> None:
            weights, squares = table[2 * job[0] : 2 * job[0] + 2, job[1]]
            bias[job] = svm.solve(texts, classes == job[1], self.cost * importance, weights, squares, float(bias[job]))

        threads.spread(weigh, range(self.sides))
        threads.spread(fit, [(kind, side) for kind in range(2) for side in range(self.sides)])
        self.bias.set_value(bias)
        self.table.set_value(np.ascontiguousarray(table.reshape(len(_COLUMNS) * self.sides, -1).T))
