"""What only a process of its own can show."""

import json
from pathlib import Path

import paddle
import pytest
from samples import ROOT, json_lines

from paddle_senti.config import load_config
from paddle_senti.core import quirks
from paddle_senti.dataset.corpus import Corpus
from paddle_senti.inference import export
from paddle_senti.ops.cpu import simd
from paddle_senti.store.model import Model
from paddle_senti.store.saving import save


def test_help_does_not_import_paddle(python):
    result = python("-X", "importtime", "-m", "paddle_senti", "train", "--help")
    assert "--resume" in result.stdout
    assert not {"paddle", "numba", "numpy"} & {line.rpartition("|")[2].strip() for line in result.stderr.split("\n")}


def test_a_missing_paddle_prints_the_fix(python):
    result = python("-c", "import sys; sys.modules['paddle'] = None; import paddle_senti.__main__", "train")
    assert result.returncode == 1
    assert result.stderr.startswith("Error: PaddlePaddle is not installed. Run `pip install paddlepaddle`")


@pytest.mark.parametrize("first", ["paddle", "paddle_senti"])
def test_either_import_order(python, reviews_file, first):
    script = f"""
import {first}, paddle, paddle_senti, gzip
paddle_senti.train(data={str(reviews_file)!r}, overrides=["model.cnns=0"])
print(gzip.decompress(gzip.compress(b"whole" * 99))[:5])
"""
    assert python("-c", script).stdout == "b'whole'\n"


def test_the_tools_under_an_ascii_locale(python, reviews_file):
    Path("mine.yaml").write_text("# 学习率\nmodel: {name: ngram_cnn, cnns: 0}\n", "utf-8")
    Path("in.txt").write_text("电池太差\n", "utf-8")

    def tool(name, *arguments):
        result = python(
            ROOT / "tools" / name, "-c", "mine.yaml", *arguments, LC_ALL="C", PYTHONUTF8="0", PYTHONCOERCECLOCALE="0"
        )
        assert result.returncode == 0, result.stderr
        return result

    assert tool("train.py", "--data", reviews_file).stdout == "output/mine\n"
    assert json.loads(tool("eval.py").stdout)["accuracy"] > 0.9
    assert tool("export_model.py").stdout == "output/mine/model\n"
    predicted = tool("infer.py", "--input", "in.txt", "--engine", "inference")
    assert [(r["text"], r["label"]) for r in json_lines(predicted.stdout)] == [("电池太差", "negative")]
    assert predicted.stderr == ""


@pytest.mark.skipif(paddle.is_compiled_with_cuda(), reason="needs a CPU build")
def test_a_gpu_that_is_not_there(cli):
    assert "needs paddlepaddle-gpu" in cli("train", "-c", "imdb_cnn", "-o", "device=gpu:1", fails=True).stderr


def test_mkl_is_told_only_of_instructions_that_an_amd_processor_has():
    assert quirks.mkl_level("AuthenticAMD avx2 fma avx512f avx512bw avx512dq avx512vl") == "7"
    assert quirks.mkl_level("AuthenticAMD avx2 fma") == "5"
    assert quirks.mkl_level("AuthenticAMD avx") is None
    assert quirks.mkl_level("GenuineIntel avx2 fma") is None


@pytest.mark.skipif(simd.WIDTH == 16, reason="every other test has narrow vectors on this processor")
def test_kernels_on_a_processor_with_narrow_vectors(python, tmp_path):
    narrow = {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": "", "NUMBA_CACHE_DIR": str(tmp_path / "numba")}
    result = python("-m", "pytest", "-p", "no:cacheprovider", ROOT / "tests/test_ops.py", **narrow)
    assert result.returncode == 0, result.stdout


def test_the_bare_inference_example(python, cli):
    config = load_config("imdb_cnn")
    featurizer = config.features.fit([], Corpus([], [], [], book_dictionary=["great", "bad", "movie", "<unk>"]))
    model = Model(config, {"label": ["positive", "negative"]}, featurizer, None)
    save(model, Path("model"), graph=export.checked_graph(model))
    reviews = ["A great, GREAT movie!", "bad"]
    ours = [record["probabilities"] for record in json_lines(cli("predict", "-m", "model", *reviews).stdout)]
    bare = python(ROOT / "examples/bare_inference.py", "model", *reviews)
    assert json_lines(bare.stdout) == [pytest.approx(probabilities, abs=1e-5) for probabilities in ours]


def test_the_config_reference_is_current(python):
    assert python(ROOT / "docs/config_reference.py", PYTHONUTF8="1").stdout == (ROOT / "docs/config.md").read_text(
        "utf-8"
    )
