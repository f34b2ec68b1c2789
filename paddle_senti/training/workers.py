"""Data-parallel training under `paddle.distributed.launch`. With one process, all of this does nothing."""

from collections.abc import Sequence
from typing import Any, TypeVar

import paddle
import paddle.distributed as dist
from paddle import Tensor

from paddle_senti import runtime
from paddle_senti.arrays import Ints

Value = TypeVar("Value")


def join() -> None:
    if runtime.workers() > 1 and not dist.is_initialized():
        dist.init_parallel_env()


def is_leader() -> bool:
    """Only the leader reads and writes the run folder, so machines need not share a disk."""
    return runtime.rank() == 0


def own_rows(rows: Ints) -> Ints:
    return rows[runtime.rank() :: runtime.workers()]


def from_leader(value: Value) -> Value:
    box: list[Any] = [value]
    if runtime.workers() > 1:
        dist.broadcast_object_list(box, src=0)
    shared: Value = box[0]
    return shared


def sum_across(tensors: Sequence[Tensor]) -> None:
    """Replace each tensor by its sum over the workers."""
    if runtime.workers() > 1:
        with paddle.no_grad():
            for tensor in tensors:
                dist.all_reduce(tensor)
