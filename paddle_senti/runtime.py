"""The device, the threads, the seeds and the workers of this process."""

import os
import signal
import sys
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout, suppress
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any, Literal

import numpy as np
import threadpoolctl
from pydantic import Field

from paddle_senti.core import threads
from paddle_senti.core.errors import UserError
from paddle_senti.core.settings import Settings

try:
    import paddle
except ModuleNotFoundError as missing:
    if missing.name != "paddle":
        raise
    raise UserError(
        "PaddlePaddle is not installed. Run `pip install paddlepaddle`, or `pip install paddlepaddle-gpu` for a GPU."
    ) from None
except (ImportError, OSError) as broken:
    raise UserError(
        f"PaddlePaddle cannot be loaded ({broken}). Install the library that it names. If that is part of CUDA, "
        "you can use the CPU instead: `pip uninstall paddlepaddle-gpu`, then `pip install paddlepaddle`."
    ) from None

_FLAGS = paddle.base.core.globals()
_VIEWS = "FLAGS_use_stride_kernel"
_quieting = threading.RLock()
_copying = 0
_copying_lock = threading.Lock()
_float32 = ContextVar("float32", default=False)


class RuntimeSettings(Settings):
    device: str = Field("auto", pattern=r"^(auto|cpu|gpu(:\d+)?)$")
    """`auto`, `cpu`, `gpu` or `gpu:N`."""
    threads: int | None = Field(None, ge=1, le=1024)
    """By default the process's CPU quota, divided among the workers on this machine."""
    kernels: Literal["auto", "float32", "portable"] = "auto"
    """`float32` keeps the CPU kernels from int8 and bfloat16. `portable` runs plain Paddle operations instead."""


class _Device:
    """Paddle has one current device for all threads. Calls that want the same one share it, and the others wait."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._users = 0
        self._current = self._before = ""

    def take(self, device: str) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self._users == 0 or self._current == device)
            if self._users == 0:
                self._before = paddle.get_device()
                if device != self._before:
                    paddle.set_device(device)
                self._current = device
            self._users += 1
            restore_threads()

    def give_back(self) -> None:
        with self._changed:
            self._users -= 1
            if self._users == 0:
                if self._current != self._before:
                    paddle.set_device(self._before)
                restore_threads()
                self._changed.notify_all()


_device = _Device()
_for_process = RuntimeSettings()
_for_caller: ContextVar[RuntimeSettings | None] = ContextVar("runtime", default=None)


def configure(settings: RuntimeSettings) -> None:
    """Apply the settings to the whole process, as `paddle.set_device` does."""
    global _for_process
    device = _resolve(settings.device)
    paddle.set_device(device)
    _check_gpu(device)
    _for_process = settings
    threads.use(settings.threads)
    restore_threads()
    _limit_openblas()


@contextmanager
def applied(settings: RuntimeSettings) -> Iterator[None]:
    """Apply the settings to the calling thread until the block ends, so that each model keeps its own."""
    device = _resolve(settings.device)
    outer = _for_caller.get()
    _limit_openblas()
    with ExitStack() as undo:
        if outer is not None:  # a call within a call must not wait for itself
            _device.give_back()
            undo.callback(_device.take, _resolve(outer.device))
        with threads.using(settings.threads):
            _device.take(device)
            undo.callback(_device.give_back)
            _check_gpu(device)
            undo.callback(_for_caller.reset, _for_caller.set(settings))
            yield


def restore_threads() -> None:
    """Paddle starts with one thread for its matrix products, and Paddle Inference goes back to one."""
    paddle.base.core.set_num_threads(threads.count())


@contextmanager
def quiet() -> Iterator[None]:
    """Keep Paddle's chatter about graph passes, which its C++ writes directly, off both output streams."""
    with _quieting, ExitStack() as undo:
        for stream in (sys.stdout, sys.stderr):
            if stream is not None:  # a program without a console has neither
                stream.flush()
        sink = undo.enter_context(Path(os.devnull).open("w", encoding="utf-8"))
        undo.enter_context(warnings.catch_warnings())
        warnings.simplefilter("ignore")
        # Python's streams go too: on Windows, one that was opened on a console fails on anything else.
        undo.enter_context(redirect_stdout(sink))
        undo.enter_context(redirect_stderr(sink))
        for descriptor in (1, 2):
            with suppress(OSError):  # it is closed
                original = os.dup(descriptor)
                undo.callback(os.close, original)
                undo.callback(os.dup2, original, descriptor)
                os.dup2(sink.fileno(), descriptor)
        yield


@contextmanager
def without_views() -> Iterator[None]:
    """Have slices and transposes copy at once: Paddle makes a view contiguous many times more slowly.

    The flag is the whole process's and changes in-place operations, so it is off only while our own code runs.
    """
    global _copying
    with _copying_lock:
        is_ours = _copying > 0 or bool(_FLAGS[_VIEWS])
        _copying += is_ours
        _FLAGS[_VIEWS] = False
    try:
        yield
    finally:
        with _copying_lock:
            _copying -= is_ours
            _FLAGS[_VIEWS] = is_ours and _copying == 0


def on_gpu() -> bool:
    return str(paddle.get_device()).startswith("gpu")


def uses_kernels() -> bool:
    """Whether operations run on the CPU kernels. A graph that is being exported never does."""
    return _settings().kernels != "portable" and paddle.in_dynamic_mode() and paddle.get_device() == "cpu"


def keeps_float32() -> bool:
    """Whether the CPU kernels must do without int8 and bfloat16 products."""
    return _settings().kernels != "auto" or _float32.get()


@contextmanager
def in_float32() -> Iterator[None]:
    """`kernels: float32` for this thread alone."""
    token = _float32.set(True)
    try:
        yield
    finally:
        _float32.reset(token)


def with_loops(function: Callable[..., Any]) -> Callable[..., Any]:
    """Networks are exported by tracing. Wrap a function in this if it loops over a tensor's length.

    Loop with `while`: an exported `range` is a tensor, which every step has to slice.
    Bind no new name inside the loop: Paddle 3.3 then reads freed memory, and about one export in ten crashes.
    """
    return function if paddle.in_dynamic_mode() else paddle.jit.dy2static.convert_call_func.convert_call(function)


def seed(*path: int) -> np.random.Generator:
    """Seed Paddle from a path such as (seed, step), and return a NumPy generator for the same path.

    Deriving every step's randomness afresh leaves no random state for a checkpoint to hold.
    """
    random = np.random.default_rng(path)
    paddle.seed(int(random.integers(1, 2**31)))
    return random


def workers() -> int:
    """How many processes `paddle.distributed.launch` started."""
    return int(os.environ.get("PADDLE_TRAINERS_NUM", "1"))


def rank() -> int:
    return int(os.environ.get("PADDLE_TRAINER_ID", "0"))


def _settings() -> RuntimeSettings:
    return _for_caller.get() or _for_process


@cache
def _limit_openblas() -> None:
    """Its idle threads spin on the cores that the kernels need."""
    threadpoolctl.ThreadpoolController().select(internal_api="openblas").limit(limits=1)


def _resolve(device: str) -> str:
    gpus = paddle.device.cuda.device_count() if paddle.is_compiled_with_cuda() else 0
    if device == "cpu" or (device == "auto" and not gpus):
        return "cpu"
    if not paddle.is_compiled_with_cuda():
        raise UserError(f"device={device} needs paddlepaddle-gpu, and this Paddle is a CPU build. Use device=cpu.")
    number = int(device.partition(":")[2] or 0)
    if number >= gpus:
        raise UserError(f"device={device} is not there: Paddle sees {gpus} GPU(s). Use device=cpu or device=auto.")
    return device if ":" in device else _default_gpu()


def _default_gpu() -> str:
    """The one that `paddle.distributed.launch` gave this worker, or else the first."""
    selected = os.environ.get("FLAGS_selected_gpus") or "0"  # noqa: SIM112 (Paddle's spelling)
    return f"gpu:{selected.split(',')[0]}"


def _check_gpu(device: str) -> None:
    if device != "cpu" and _start_gpu(device) != os.getpid():
        raise UserError(
            "A forked process cannot use the GPU that its parent has used. "
            'Start workers with multiprocessing.get_context("spawn"), or use device=cpu.'
        )


@cache
def _start_gpu(device: str) -> int:
    """Paddle looks for cuBLAS and cuDNN only when it first needs them. Returns the id of the process that tried."""
    try:
        ones = paddle.ones([1, 1, 2, 2])
        paddle.matmul(ones, ones).numpy()
        paddle.nn.functional.conv2d(ones, ones).numpy()
    except (RuntimeError, OSError, ValueError) as error:
        cause = " ".join(str(error).split())[:300]
        raise UserError(
            f"Paddle cannot run on {device}. Install the CUDA and cuDNN that this Paddle was built for, "
            f"or use device=cpu (`-o device=cpu` in a command). Paddle says: {cause}"
        ) from None
    return os.getpid()


def _end_quietly() -> None:
    """A pool ends its workers with SIGTERM, which Paddle's handler, unknown to Python, reports as a crash."""
    if signal.getsignal(signal.SIGTERM) == signal.SIG_DFL:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_end_quietly)
