import os
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings
from playwright.sync_api import sync_playwright
from samples import (
    aspect_rows,
    bracket_text,
    cause_rows,
    conllu_text,
    review_records,
    reviews,
    vectors_text,
    write_csv,
    write_encoder,
)

import paddle_senti
from paddle_senti import runtime
from paddle_senti.cli import main
from paddle_senti.config import overridden
from paddle_senti.models import NETWORKS
from paddle_senti.training.automatic import budget, job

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
def _fresh_process_state(tmp_path, monkeypatch, caplog):
    monkeypatch.chdir(tmp_path)
    caplog.set_level("INFO", "paddle_senti")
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
    """The n-gram model, trained once. Tests must not change it."""
    return paddle_senti.train(
        data=reviews_file, use="ngrams", overrides={"output_dir": tmp_path_factory.mktemp("runs") / "模型 目录"}
    )


@pytest.fixture(scope="session")
def train_small(tmp_path_factory, reviews_file):
    """Trains a small network of a given name on made-up data of its kind, once. Tests must not change the run."""
    folder = tmp_path_factory.mktemp("aspects")
    (folder / "vectors.txt").write_text(vectors_text(), "utf-8")
    (folder / "trees.conllu").write_text(conllu_text(400))
    aspects = write_csv(folder / "aspects.csv", [("text", "aspect", "label", "start"), *aspect_rows(500)])
    (folder / "trees.mrg").write_text(bracket_text(600))
    (folder / "records.jsonl").write_text(review_records(500))
    data = {
        None: folder / "records.jsonl",
        "label": reviews_file,
        "dependencies": folder / "trees.conllu",
        "constituents": folder / "trees.mrg",
        "emotions": write_csv(folder / "causes.csv", [("text", "emotion", "cause"), *cause_rows(500)]),
    }
    small = {"emb_dim": 16, "hid_dim": 32, "filters": 32, "hidden": 32, "tree_hidden": 8, "dropout": 0.1, "members": 2}
    features = {"general_vectors": str(folder / "vectors.txt"), "encoder": str(write_encoder(folder / "encoder"))}

    @cache
    def train(name, *extra):
        kind = NETWORKS[name]
        overrides = {
            "model": {"name": name, **{key: size for key, size in small.items() if key in kind.model_fields}},
            "features": {key: value for key, value in features.items() if key in kind.features.model_fields},
            "training": {"epochs": 10, "learning_rate": 0.01},
            "output_dir": tmp_path_factory.mktemp(name),
        }
        if kind.head is None:
            overrides["heads"] = ["attended_label", "aspects", "span_polarity", "opinions"]
        if kind.head == "polarity":
            overrides["data.treebank"] = str(folder / "trees.conllu")
        if kind.head == "dependencies":
            overrides["training.keep"] = "last"  # the few development trees are all right before it has finished
        if kind.head == "emotions":
            overrides["features.skip_gram"] = 8
        if parser := {"constituents": "span_parser", "dependencies": "arc_parser"}.get(kind.features.parses):
            overrides["features.parser"] = str(train(parser))
        overrides["data.file"] = data.get(kind.head, aspects)
        return paddle_senti.train(overrides=overridden(overridden({}, overrides), extra))

    return train


@pytest.fixture
def small_start(train_small, monkeypatch):
    """`train` with no config starts from a tiny encoder, and plans its work as for one kind of processor."""
    monkeypatch.setattr(job, "START", train_small("encoder") / "model")
    monkeypatch.setattr(budget, "_SPEEDS", dict.fromkeys(budget._SPEEDS, (4_000, 450)))
    return job.START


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
        return subprocess.run(command, capture_output=True, env=os.environ | environment, encoding="utf-8", timeout=900)

    return invoke


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")):
        pytest.skip("needs Chromium")
    with sync_playwright() as driver, driver.chromium.launch(executable_path=chromium) as launched:
        yield launched


@pytest.fixture
def page(browser):
    """A page of headless Chromium. `requested` lists every address that it asks for. A script's error is a failure."""
    errors = []
    with browser.new_context(locale="en-US") as context:
        tab = context.new_page()
        tab.set_default_timeout(120_000)
        tab.requested = []
        tab.on("request", lambda request: tab.requested.append(request.url))
        tab.on("pageerror", lambda error: errors.append(error.stack))
        tab.on("console", lambda message: "Content Security Policy" in message.text and errors.append(message.text))
        yield tab
    assert not errors
