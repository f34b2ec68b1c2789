"""From the `training` section of a config to an optimiser."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import paddle
from paddle import Tensor

from paddle_senti import runtime
from paddle_senti.config import TrainingSettings
from paddle_senti.ops.cpu.updates import RMS_DECAY, RMS_EPSILON
from paddle_senti.training.fused_optimizers import FusedAdamW, FusedRmsProp


def make_optimizer(settings: TrainingSettings, body: Sequence[Tensor], heads: Sequence[Tensor]) -> Any:
    """An optimiser for the trainable weights of a network's `body` and of its `heads`.

    The loop sets the heads' learning rate at each step, and the body's follows in proportion.
    """
    body_rate = settings.body_learning_rate or settings.learning_rate
    for weight in body:
        weight.optimize_attr["learning_rate"] = body_rate / settings.learning_rate  # Paddle takes this as a factor
    if settings.optimizer in ("adam", "adamw") and runtime.uses_kernels():
        decay = settings.weight_decay if settings.optimizer == "adamw" else 0
        return FusedAdamW(settings.learning_rate, [*body, *heads], decay, settings.clip_norm)
    if settings.optimizer == "rmsprop" and runtime.uses_kernels():
        return FusedRmsProp(settings.learning_rate, [*body, *heads], settings.clip_norm)
    matrices = {weight.name for weight in (*body, *heads) if weight.ndim > 1}
    kinds: dict[str, Any] = {
        "adagrad": paddle.optimizer.Adagrad,
        "adam": paddle.optimizer.Adam,
        "adamw": partial(
            paddle.optimizer.AdamW, weight_decay=settings.weight_decay, apply_decay_param_fun=matrices.__contains__
        ),
        "rmsprop": partial(paddle.optimizer.RMSProp, rho=RMS_DECAY, epsilon=RMS_EPSILON),
    }
    clip = paddle.nn.ClipGradByGlobalNorm(settings.clip_norm) if settings.clip_norm else None
    return kinds[settings.optimizer](settings.learning_rate, parameters=[*body, *heads], grad_clip=clip)
