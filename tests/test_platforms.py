"""What Windows and GPUs do differently, shown with mocks."""

import os
import runpy
import sys
from pathlib import Path
from types import SimpleNamespace

import click
import paddle
import pytest
from samples import ROOT

from paddle_senti import UserError, runtime
from paddle_senti.cli import group
from paddle_senti.core import files

ARGUMENTS = ["*", "$HOME", "~", "wh?t"]


@pytest.mark.parametrize(("script", "verb"), [("paddle_senti/__main__.py", ["predict"]), ("tools/infer.py", [])])
def test_windows_leaves_arguments_as_they_are(monkeypatch, script, verb):
    Path("what").touch()
    received = []
    monkeypatch.setattr(click.core, "os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    monkeypatch.setattr(group._Verb, "invoke", lambda _, context: received.extend(context.params["texts"]))
    monkeypatch.setattr(sys, "argv", [script, *verb, *ARGUMENTS])
    with pytest.raises(SystemExit):
        runpy.run_path(str(ROOT / script), run_name="__main__")
    assert received == ARGUMENTS


def held_open(monkeypatch, times):
    """Moving a draft fails so many times, as on Windows while another program has a file open."""
    refusals = iter(range(times))
    replace = Path.replace

    def refusing(source, target):
        if source.stem == "new" and next(refusals, None) is not None:
            raise PermissionError(13, "Access is denied")
        return replace(source, target)

    monkeypatch.setattr(files, "_ON_WINDOWS", True)
    monkeypatch.setattr(files, "_WINDOWS_PAUSES", (0, 0))
    monkeypatch.setattr(Path, "replace", refusing)


def test_a_file_that_is_open_for_a_moment_is_replaced(monkeypatch):
    held_open(monkeypatch, times=2)
    files.write(Path("scored.xlsx"), b"new")
    assert Path("scored.xlsx").read_bytes() == b"new"


def test_a_folder_that_cannot_be_replaced_is_kept(monkeypatch):
    files.write(Path("model/weights"), b"old")
    held_open(monkeypatch, times=3)
    with pytest.raises(UserError, match="open in another program"), files.replacing(Path("model")) as draft:
        draft.mkdir()
    assert Path("model/weights").read_bytes() == b"old"
    assert list(Path().iterdir()) == [Path("model")]


def test_quiet_hides_both_kinds_of_output_and_needs_no_console(capfd, monkeypatch):
    monkeypatch.setattr(sys, "stderr", None)
    with runtime.quiet():
        print("from Python")
        os.write(2, b"from C++")
    os.write(2, b"after")
    assert tuple(capfd.readouterr()) == ("", "after")


@pytest.fixture
def gpu(monkeypatch):
    """Paddle claims to have a GPU and to be on it, and computes on the CPU."""
    current = ["cpu"]
    monkeypatch.setattr(paddle, "is_compiled_with_cuda", lambda: True)
    monkeypatch.setattr(paddle.device.cuda, "device_count", lambda: 1)
    monkeypatch.setattr(paddle, "set_device", current.append)
    monkeypatch.setattr(paddle, "get_device", lambda: current[-1])
    yield
    runtime._start_gpu.cache_clear()


def test_a_missing_cudnn_suggests_the_cpu(gpu, cli, monkeypatch):
    def conv2d(*_):
        raise RuntimeError("(PreconditionNotMet) Cannot load cudnn shared library.\n  [Hint: cudnn_dso_handle]")

    monkeypatch.setattr(paddle.nn.functional, "conv2d", conv2d)
    message = cli("analyze", "good", fails=True).stderr
    assert "-o device=cpu" in message
    assert "Cannot load cudnn" in message
    assert "positive" in cli("analyze", "good", "-o", "device=cpu").stdout


def test_a_paddle_that_cannot_load_prints_the_fix(python):
    Path("paddle.py").write_text("raise ImportError('libcudart.so.11.0: cannot open shared object file')")
    result = python("-m", "paddle_senti", "analyze", "good")
    assert result.stderr.startswith("Error: PaddlePaddle cannot be loaded (libcudart")


def test_each_call_has_its_own_device(gpu):
    with runtime.applied(runtime.RuntimeSettings()):
        assert paddle.get_device() == "gpu:0"
        with runtime.applied(runtime.RuntimeSettings(device="cpu")):
            assert paddle.get_device() == "cpu"
        assert paddle.get_device() == "gpu:0"
    assert paddle.get_device() == "cpu"


def test_a_forked_process_is_told_that_it_cannot_use_the_gpu(gpu, monkeypatch):
    settings = runtime.RuntimeSettings(device="gpu")
    runtime.configure(settings)
    monkeypatch.setattr(runtime, "os", SimpleNamespace(environ={}, getpid=lambda: -1))
    with pytest.raises(UserError, match="spawn"), runtime.applied(settings):
        pass
