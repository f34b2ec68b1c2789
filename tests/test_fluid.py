"""The book's networks against what Fluid 1.8.5 computed."""

import struct
from pathlib import Path

import numpy as np
import paddle
import paddle.nn.functional as F
import pytest
from hypothesis import given
from hypothesis import strategies as st

import paddle_senti
from paddle_senti import UserError
from paddle_senti.arrays import Ragged, offsets_of
from paddle_senti.dataset import imdb
from paddle_senti.models import ConvolutionNet, DynamicRnnLstm, StackedLstmNet
from paddle_senti.store import fluid
from paddle_senti.store.model import set_weights, weights_of

NETWORKS = {"cnn": ConvolutionNet, "stacked_lstm": StackedLstmNet, "dynamic_lstm": DynamicRnnLstm}


def recording(name):
    return dict(np.load(Path(__file__).parent / "fluid_reference" / f"{name}.npz"))


def group(recorded, prefix):
    return {key.removeprefix(prefix): value for key, value in recorded.items() if key.startswith(prefix)}


def assert_same(ours, theirs):
    assert ours.keys() == theirs.keys()
    for name in ours:
        np.testing.assert_allclose(ours[name], theirs[name], atol=1e-5, rtol=0, err_msg=name)


def tensor_bytes(array):
    description = b"\x08\x05" + b"".join(bytes([16, size]) for size in array.shape)
    return struct.pack("<IQII", 0, 0, 0, len(description)) + description + array.tobytes()


def save_as_fluid(name):
    folder = Path("saved")
    folder.mkdir()
    for key, array in group(recording(name), "param/").items():
        (folder / key).write_bytes(tensor_bytes(array))
    Path("words.txt").write_text("".join(f"w{index}\n" for index in range(49)) + "<unk>\n")
    return folder


@pytest.mark.parametrize("name", NETWORKS)
def test_probabilities_gradients_and_three_steps(name, kernels):
    recorded = recording(name)
    network = NETWORKS[name](50, emb_dim=8, hid_dim=24)
    set_weights(network, fluid.rename(group(recorded, "param/")), name)
    words = Ragged(recorded["ids"], offsets_of(recorded["lengths"])).padded(np.arange(8))
    words, lengths, labels = map(paddle.to_tensor, (words, recorded["lengths"], recorded["labels"]))
    optimizer = paddle.optimizer.Adagrad(0.002, parameters=network.parameters())
    for step in range(3):
        logits = network(words, lengths)
        F.cross_entropy(logits, labels).backward()
        if step == 0:
            np.testing.assert_allclose(F.softmax(logits).numpy(), recorded["probs"], atol=1e-5, rtol=0)
            gradients = {key: weight.grad.numpy() for key, weight in network.named_parameters()}
            assert_same(gradients, fluid.rename(group(recorded, "grad/")))
        optimizer.step()
        optimizer.clear_grad()
    assert_same(weights_of(network), fluid.rename(group(recorded, "after3/")))


@pytest.mark.parametrize("name", NETWORKS)
def test_import_gives_fluids_probabilities_on_both_engines(name, cli):
    recorded = recording(name)
    sizes = ["-o", "model.emb_dim=8", "model.hid_dim=24"]
    run = cli("import-fluid", save_as_fluid(name), "-c", f"imdb_{name}", "--dictionary", "words.txt", *sizes).stdout
    ids = np.split(recorded["ids"], np.cumsum(recorded["lengths"])[:-1])
    for engine in ("dynamic", "inference"):
        records = paddle_senti.load(run.strip(), engine).predict(" ".join(f"w{i}" for i in row) for row in ids)
        np.testing.assert_allclose(
            [r["probabilities"]["positive"] for r in records], recorded["probs"][:, 0], atol=1e-5
        )


def test_import_names_a_mismatch(cli):
    result = cli("import-fluid", save_as_fluid("cnn"), "-c", "imdb_cnn", "--dictionary", "words.txt", fails=True)
    assert "embedding.weight is float32 [50, 8], not float32 [50, 128]" in result.stderr
    assert not Path("output").exists()


def test_layers_numbered_on_from_an_earlier_network():
    assert list(fluid.rename({"embedding_2.w_0": 0, "fc_10.b_0": 0, "fc_9.w_1": 0, "fc_9.w_1_moment_0": 0})) == [
        "embedding.weight",
        "fc.1.bias",
        "fc.0.weights.1",
    ]


@given(st.integers(0, 49), st.binary(max_size=30))
def test_a_cut_or_garbled_tensor_is_refused(keep, tail):
    content = tensor_bytes(np.ones((2, 3), np.float32))[:keep] + tail
    Path("fc_0.w_0").write_bytes(content + b"x" * (len(content) == 50))
    with pytest.raises(UserError, match=r"fc_0\.w_0 is not a whole Fluid tensor"):
        fluid.read_tensor(Path("fc_0.w_0"))


def test_dictionary_equals_the_books(shared):
    assert list(imdb.word_dict()) == (shared / "fluid_reference/word_dict.txt").read_text("utf-8").split("\n")[:-1]


@pytest.mark.parametrize("engine", ["dynamic", "inference"])
def test_imported_cnn_reproduces_all_test_probabilities(shared, cli, engine):
    run = cli("import-fluid", shared / "fluid_reference/cnn.inference.model", "-c", "imdb_cnn").stdout.strip()
    records = paddle_senti.load(run, engine).predict(example.text for example in imdb.book_corpus().test)
    ours = [list(record["probabilities"].values()) for record in records]
    np.testing.assert_allclose(ours, np.load(shared / "fluid_reference/cnn.test_probs.npy"), atol=1e-4, rtol=0)
