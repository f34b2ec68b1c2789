"""The one loop: it fits one network on one split, and knows no head or network by name."""

import logging
import math
import time
from collections.abc import Mapping

import numpy as np
import paddle

from paddle_senti import runtime
from paddle_senti.arrays import Array, Ints
from paddle_senti.config import TrainingSettings
from paddle_senti.core.errors import UserError
from paddle_senti.core.progress import stage
from paddle_senti.heads.passes import Splits, as_report
from paddle_senti.ops.cpu import bridge
from paddle_senti.store.model import Model, set_weights, weights_of
from paddle_senti.store.run_folder import RunFolder
from paddle_senti.training import workers
from paddle_senti.training.checkpoint import Checkpoint
from paddle_senti.training.log import Log, scalar_log
from paddle_senti.training.optimizers import make_optimizer

logger = logging.getLogger(__name__)

_SHUFFLE, _STEP = 1, 2  # separate streams of one seed


def fit(model: Model, train: Splits, dev: Splits, test: Splits, run: RunFolder | None, title: str = "Training") -> None:
    """Train from the checkpoint of `run`, if any, and leave the model with the weights of its best epoch on `dev`.

    An epoch is one pass over the first of the `train` splits. `test` is only logged, and only if the config asks.
    With no `run`, nothing is kept on disk. `title` names the stage for the listener.
    """
    network, settings, seed = model.network, model.config.training, model.config.seed
    model.heads.prepare(train, settings.max_imbalance)
    run, origin = run if workers.is_leader() else None, str(run and run.checkpoint)
    state = workers.from_leader(Checkpoint.read(run.checkpoint) if run else Checkpoint())
    progress, parameters = state.progress, [weight for weight in network.parameters() if weight.trainable]
    optimizer = make_optimizer(settings, *network.body_and_head_weights())
    if state.weights:
        set_weights(network, state.weights, origin)
        optimizer.set_state_dict({name: paddle.to_tensor(array) for name, array in state.optimizer.items()})
        state.weights, state.optimizer = {}, {}

    examples = len(next(iter(train.values())))
    epoch_steps = math.ceil(examples / settings.batch_size)
    last_step = min(settings.epochs * epoch_steps, settings.max_steps or 2**62) if parameters else 0
    saved_at, order = time.monotonic(), None
    with (
        runtime.without_views(),
        scalar_log(run.vdl if run else None, progress) as log,
        stage(title, last_step, progress.step) as report,
    ):
        if not parameters:
            _end_epoch(model, dev, 1, state, log)
        while progress.step < last_step and not progress.stopped:
            epoch, batch = divmod(progress.step, epoch_steps)
            if order is None or batch == 0:
                order = runtime.seed(seed, _SHUFFLE, epoch).permutation(examples)
            runtime.seed(seed, _STEP, progress.step, runtime.rank())
            optimizer.set_lr(_learning_rate(settings, progress.step, last_step))
            losses = _step(model, train, order[batch * settings.batch_size :][: settings.batch_size], parameters)
            progress.step += 1
            if not math.isfinite(sum(losses.values())):
                raise UserError(f"The loss became NaN at step {progress.step}. Lower training.learning_rate.")
            optimizer.step()
            optimizer.clear_grad()
            log("train", losses)
            report(progress.step, f"epoch {epoch + 1}, loss {np.mean(list(losses.values())):.3f}")

            if settings.test_every and progress.step % settings.test_every == 0:
                log("test", as_report(model.heads.metrics(test)) or {})
            if batch + 1 == epoch_steps or progress.step == last_step:
                _end_epoch(model, dev, epoch + 1, state, log)
                progress.stopped = epoch + 1 - progress.best_epoch >= (settings.patience or math.inf)
            is_due = time.monotonic() - saved_at >= settings.checkpoint_seconds
            if run and (is_due or progress.stopped or progress.step == last_step):
                state.weights, state.optimizer = _arrays(network.state_dict()), _arrays(optimizer.state_dict())
                state.write(run.checkpoint)
                saved_at = time.monotonic()
    if state.best_weights:
        set_weights(network, state.best_weights, origin)


def _arrays(tensors: Mapping[str, paddle.Tensor]) -> dict[str, Array]:
    """On a CPU they share the tensors' memory: a copy would double what a large encoder needs."""
    return {name: tensor.numpy() if runtime.on_gpu() else bridge.view(tensor) for name, tensor in tensors.items()}


def _learning_rate(settings: TrainingSettings, step: int, last_step: int) -> float:
    rising = (step + 1) / max(1, settings.warmup * last_step)
    falling = (1 - step / last_step) / (1 - settings.warmup) if settings.decay == "linear" else 1
    return settings.learning_rate * min(1, rising, falling)


def _step(model: Model, train: Splits, rows: Ints, parameters: list[paddle.Tensor]) -> dict[str, float]:
    """Leave the gradient of the whole batch's loss in the parameters, and return the losses."""
    own = workers.own_rows(rows)
    model.network.train()
    # A worker with no rows of a short last batch still takes part, with a weight of zero.
    losses = model.heads.losses(train, own if len(own) else rows[:1], model.config.head_weights)
    model.network.eval()
    values = paddle.stack(list(losses.values())) * (len(own) / len(rows))
    values.sum().backward()
    totals = values.detach()
    workers.sum_across([totals, *(weight.grad for weight in parameters if weight.grad is not None)])
    return dict(zip(losses, totals.tolist(), strict=True))


def _end_epoch(model: Model, dev: Splits, epoch: int, state: Checkpoint, log: Log) -> None:
    """Score the epoch's weights, or the running mean of them, and remember them if they are the best so far."""
    settings, learning = model.config.training, None
    if settings.average_from and epoch >= settings.average_from:
        learning, count = weights_of(model.network), epoch - settings.average_from + 1
        state.average = {
            name: mean + (learning[name] - mean) / count for name, mean in (state.average or learning).items()
        }
        set_weights(model.network, state.average, "the average")
    cost = -float(epoch)
    if dev:
        loss, score = _score_epoch(model, dev, epoch, log)
        cost = {"lowest_loss": loss, "best_score": -score, "last": cost}[settings.keep]
    if state.progress.best_cost is None or cost < state.progress.best_cost:
        state.progress.best_cost, state.progress.best_epoch = cost, epoch
        is_passing = learning or (dev and settings.keep != "last")  # or else training ends with the best weights
        state.best_weights = weights_of(model.network) if is_passing else {}
    if learning:
        set_weights(model.network, learning, "the network")


def _score_epoch(model: Model, dev: Splits, epoch: int, log: Log) -> tuple[float, float]:
    """The sums of the heads' losses and of their headline scores."""
    for layer, split in dev.items():
        model.heads[layer].tune(split)
    scores = workers.from_leader(model.heads.metrics(dev))  # so that all workers stop together
    loss, score, summary = 0.0, 0.0, []
    for layer, metrics in scores.items():
        headline, title = model.heads[layer].headline, f"{layer} " if len(scores) > 1 else ""
        log(f"dev {title}".strip(), metrics)
        loss += metrics["loss"]
        score += metrics[headline]
        summary.append(f"{title}{headline} {metrics[headline]:.4f}, loss {metrics['loss']:.4f}")
    logger.info(f"epoch {epoch}: dev {'; '.join(summary)}")
    return loss, score
