"""A linear-chain CRF (Lafferty et al., ICML 2001)."""

import numpy as np
import paddle
import paddle.nn.functional as F
from paddle import Tensor, nn

from paddle_senti.arrays import Floats


class Crf(nn.Layer):
    def __init__(self, tags: int) -> None:
        super().__init__()
        self.transitions = self.create_parameter([tags, tags], nn.initializer.Constant(0))  # [from, to]

    def loss(self, emissions: Tensor, tags: Tensor, mask: Tensor) -> Tensor:
        """[B]: the negative log-likelihood of `tags` [B, T], given `emissions` [B, T, K] and `mask` [B, T, 1]."""
        chosen = F.one_hot(tags, emissions.shape[2]) * mask
        gold = (emissions * chosen).sum(axis=[1, 2])
        steps, alive = emissions.unbind(1), mask.unbind(1)
        paths = steps[0]  # [B, K]: the log of the summed scores of all paths that end in each tag
        for emission, is_alive in zip(steps[1:], alive[1:], strict=True):
            longer = paddle.logsumexp(paths.unsqueeze(2) + self.transitions, axis=1) + emission
            paths = paths + is_alive * (longer - paths)
        if len(steps) > 1:
            gold += (paddle.matmul(chosen[:, :-1], self.transitions) * chosen[:, 1:]).sum(axis=[1, 2])
        return paddle.logsumexp(paths, axis=1) - gold

    def best_path(self, emissions: Floats) -> list[int]:
        """Viterbi, for one text's emissions [T, K]. (`paddle.text.viterbi_decode` does not export on Paddle 3.3.)"""
        if not len(emissions):
            return []
        transitions, best, came_from = self.transitions.numpy(), emissions[0], []
        for emission in emissions[1:]:
            candidates = best[:, None] + transitions
            came_from.append(candidates.argmax(axis=0))
            best = candidates.max(axis=0) + emission
        path = [int(np.argmax(best))]
        for sources in reversed(came_from):
            path.append(int(sources[path[-1]]))
        return path[::-1]
