import os
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings
from samples import reviews, write_csv

import paddle_senti
from paddle_senti import runtime
from paddle_senti.app.cli import main

settings.register_profile(
    "quick", derandomize=True, deadline=None, max_examples=40, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")

SHARED = Path(__file__).parents[2] / "shared"


@pytest.fixture(scope="session", autouse=True)
def _own_folders(tmp_path_factory):
    os.environ["PADDLE_SENTI_CACHE"] = str(tmp_path_factory.mktemp("cache"))
    os.environ.pop("PADDLE_SENTI_DATA", None)


@pytest.fixture(autouse=True)
def _fresh_process_state(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    runtime.configure(runtime.RuntimeSettings(device="cpu"))


@pytest.fixture(params=["auto", "portable"])
def kernels(request):
    runtime.configure(runtime.RuntimeSettings(device="cpu", kernels=request.param))
    return request.param


@pytest.fixture
def shared(monkeypatch):
    """The real corpora and Fluid's full-size recordings, where they lie beside the checkout."""
    if not SHARED.is_dir():
        pytest.skip("needs ../shared")
    monkeypatch.setenv("PADDLE_SENTI_DATA", str(SHARED / "data"))
    return SHARED


@pytest.fixture(scope="session")
def reviews_file(tmp_path_factory):
    return write_csv(tmp_path_factory.mktemp("data") / "reviews.csv", [("text", "label"), *reviews(600)])


@pytest.fixture(scope="session")
def run(tmp_path_factory, reviews_file):
    """The default classifier, trained once. Tests must not change it."""
    return paddle_senti.train(
        data=reviews_file, overrides={"output_dir": tmp_path_factory.mktemp("runs") / "模型 目录"}
    )


@pytest.fixture
def cli():
    def invoke(*arguments, input=None, fails=False):
        result = CliRunner().invoke(main, list(map(str, arguments)), input=input, catch_exceptions=False)
        assert (result.exit_code != 0) == fails, result.output
        return result

    return invoke


@pytest.fixture
def python():
    def invoke(*arguments, **environment):
        command = [sys.executable, *map(str, arguments)]
        return subprocess.run(command, capture_output=True, env=os.environ | environment, encoding="utf-8", timeout=300)

    return invoke
