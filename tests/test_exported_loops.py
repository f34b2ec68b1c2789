"""The book's exports against its kernels, on batches that cross the borders of their loops' blocks."""

import numpy as np
import pytest
from paddle.static.nn import control_flow

import paddle_senti
from paddle_senti.inference.export import checked_graph
from paddle_senti.ops import convolution
from paddle_senti.store.model import Model

WORDS = ["the", "great", "awful", "soup", "差"]
BATCHES = [[0], [0, 0], [1, 31, 32, 33, 0, 128, 129], [700, 3], [9] * 300]


def assert_engines_agree(model):
    random = np.random.default_rng(0)
    engines = [paddle_senti.load(model, engine) for engine in ("dynamic", "inference")]
    for lengths in BATCHES:
        texts = [" ".join(random.choice(WORDS, length)) for length in lengths]
        on_kernels, exported = ([record["probabilities"] for record in engine.predict(texts)] for engine in engines)
        assert exported == [pytest.approx(probabilities, abs=1e-5) for probabilities in on_kernels]


@pytest.mark.parametrize("name", ["convolution_net", "stacked_lstm_net", "dynamic_rnn_lstm"])
def test_an_export_reads_every_block(train_small, name):
    assert_engines_agree(train_small(name))


@pytest.mark.parametrize("name", ["convolution_net", "stacked_lstm_net", "dynamic_rnn_lstm", "ngram_cnn", "encoder"])
def test_no_loop_binds_a_new_name_which_would_crash_paddle_now_and_then(train_small, name, monkeypatch):
    model, late = Model.read(train_small(name) / "model"), []
    monkeypatch.setattr(control_flow, "create_fake_value_for_undefined_var", lambda *call: late.append(call), False)
    assert "signature.json" in checked_graph(model)
    assert not late


def test_a_vocabulary_too_large_for_tables_is_convolved_by_batch(train_small, tmp_path, monkeypatch, cli):
    monkeypatch.setattr(convolution, "_MOST_TABLE_FLOATS", 0)
    cli("export", "-m", train_small("convolution_net"), "--output", tmp_path / "model")
    assert_engines_agree(tmp_path / "model")
