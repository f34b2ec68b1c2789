import importlib.util
import pickle
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy
from samples import write_encoder

import paddle_senti
from paddle_senti import UserError
from paddle_senti.features import pretrained_files

pytestmark = pytest.mark.skipif(not importlib.util.find_spec("paddlenlp"), reason="needs the paddlenlp extra")


@pytest.fixture
def train(reviews_file):
    def frozen_on(encoder):
        overrides = {"features.encoder": str(encoder), "data.limit": 40, "training.epochs": 2}
        return paddle_senti.load(paddle_senti.train("sst5_frozen_bert", reviews_file, overrides))

    return frozen_on


@pytest.mark.parametrize("family", ["bert", "ernie"])
def test_every_weight_is_loaded_and_a_frozen_one_stays(train, family):
    folder = write_encoder(Path("encoder"), family)
    stored = safetensors.numpy.load_file(folder / "model.safetensors")
    predictor = train(folder)
    layer = predictor.model.network.encoder.encoder.layers[0]
    np.testing.assert_array_equal(
        layer.norm2.weight.numpy(), stored[f"{family}.encoder.layer.0.output.LayerNorm.gamma"]
    )
    expected = stored[f"{family}.encoder.layer.0.attention.self.key.weight"].T
    np.testing.assert_array_equal(layer.self_attn.k_proj.weight.numpy(), expected)

    # The same weights as PaddleNLP saves them.
    (folder / "model.safetensors").unlink()
    predictor.model.network.encoder.save_pretrained(str(folder))
    np.testing.assert_allclose(train(folder).embed("good"), predictor.embed("good"), atol=1e-6)
    shutil.rmtree(folder)
    assert paddle_senti.load("output/sst5_frozen_bert").predict("good")[0]["known_words"] == 1


def test_a_missing_weight_is_an_error(train):
    file = write_encoder(Path("encoder")) / "model.safetensors"
    stored = safetensors.numpy.load_file(file)
    safetensors.numpy.save_file({name: array for name, array in stored.items() if "gamma" not in name}, file)
    with pytest.raises(UserError, match=r"lacks 3 .*embeddings.layer_norm.weight"):
        train("encoder")
    with pytest.raises(UserError, match="There is no encoder 'bret'"):
        train("bret")


def test_a_paddlenlp_name_is_looked_up_on_the_data_path(monkeypatch):
    Path("encoders/ernie-3.0-medium-zh").mkdir(parents=True)
    for name in ("vocab.txt", "model_state.pdparams"):
        Path("encoders/ernie-3.0-medium-zh", name).write_text("[PAD]\n")
    monkeypatch.setenv("PADDLE_SENTI_DATA", ".")
    blueprint, _ = pretrained_files.locate("ernie-3.0-medium-zh")
    assert (blueprint.family, blueprint.shape["num_hidden_layers"], blueprint.pieces) == ("ernie", 6, ["[PAD]"])


def test_a_pickle_may_hold_only_arrays():
    Path("w.pdparams").write_bytes(pickle.dumps({"weight": Path("x")}))
    with pytest.raises(UserError, match="not an array"):
        pretrained_files.read_weights(Path("w.pdparams"))


def test_pieces_offsets_and_long_texts(train_small):
    classifier, tagger = (paddle_senti.load(train_small(f"pretrained_{name}")) for name in ("classifier", "tagger"))
    featurizer = classifier.model.featurizer
    features = featurizer.encode(["Don't, ＤＲＥＡＤＦＵＬ"])
    pieces = [featurizer.blueprint.pieces[piece] for piece in features.arrays["pieces"][0]]
    assert pieces == ["[CLS]", "don", "'", "t", ",", "dread", "##ful", "[SEP]"]
    assert features.arrays["words"][0].tolist() == [1, 2, 4, 5]
    long = "the food was great but dull service. " * 100
    assert [record["truncated"] for record in classifier.predict(["good", long])] == [False, True]
    assert sum(aspect["text"] == "food" for aspect in tagger.predict(long)[0]["aspects"]) == 100


def test_without_the_extra_the_fix_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "paddlenlp.transformers", None)
    with pytest.raises(UserError, match=r"paddle-senti\[paddlenlp\]"):
        pretrained_files.paddlenlp()
