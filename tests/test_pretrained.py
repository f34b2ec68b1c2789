"""Pretrained encoders: their files, their pieces, and the networks on them."""

import hashlib
import json
import pickle
import shutil
import sys
from pathlib import Path
from types import SimpleNamespace

import huggingface_hub
import numpy as np
import paddle
import pytest
import safetensors.numpy
import tokenizers
from huggingface_hub.errors import EntryNotFoundError
from hypothesis import given
from hypothesis import strategies as st
from samples import write_encoder

import paddle_senti
from paddle_senti import UserError
from paddle_senti.features import pretrained_files
from paddle_senti.features.pieces import PieceSettings
from paddle_senti.features.pretrained_weights import read_weights
from paddle_senti.models.encoder.body import EncoderSettings


@pytest.fixture
def train(reviews_file):
    def frozen_on(encoder):
        overrides = {"features.encoder": str(encoder), "data.limit": 40, "training.epochs": 2}
        return paddle_senti.load(paddle_senti.train("sst5_frozen_bert", reviews_file, overrides))

    return frozen_on


@pytest.fixture(scope="module")
def unigram(tmp_path_factory):
    """An encoder whose pieces can hold several Chinese characters."""
    folder = write_encoder(tmp_path_factory.mktemp("unigram") / "encoder", "xlm-roberta")
    pieces = ["<s>", "<pad>", "</s>", "<unk>", "▁", "▁good", "ness", "▁bad", ".", "。", "的服务", "好", "它", "a"]
    tokenizer = tokenizers.Tokenizer(tokenizers.models.Unigram([(piece, -1.0) for piece in pieces], 3))
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.Metaspace()
    tokenizer.post_processor = tokenizers.processors.RobertaProcessing(("</s>", 2), ("<s>", 0))
    tokenizer.enable_truncation(4)
    tokenizer.save(str(folder / "tokenizer.json"))
    return PieceSettings(encoder=str(folder), max_pieces=12).featurizer()


def body_on(featurizer, **settings):
    body = EncoderSettings(name="body", **settings).build(featurizer)
    body.initialize()
    body.eval()
    return body


def outputs(body, features):
    with paddle.no_grad():
        return [part.numpy() for part in body(*body.tensors(features, np.arange(len(features))))]


@pytest.mark.parametrize("family", ["bert", "ernie", "roberta"])
def test_hidden_states_are_paddlenlps(family, kernels):
    library = pytest.importorskip("paddlenlp.transformers")
    paddle_senti.runtime.configure(paddle_senti.runtime.RuntimeSettings(kernels=kernels))
    folder = write_encoder(Path("encoder"), family)
    featurizer = PieceSettings(encoder=str(folder)).featurizer()
    config = getattr(library, f"{family.title()}Config")(**json.loads((folder / "config.json").read_text()))
    oracle = getattr(library, f"{family.title()}Model")(config)
    oracle.set_state_dict({name: array.copy() for name, array in read_weights(folder / "model.safetensors")})
    oracle.eval()
    features = featurizer.encode(["The food was dreadful.", "", "很好 " * 30])
    means, states = outputs(body_on(featurizer), features)
    for row in range(len(features)):
        pieces, words = features.arrays["pieces"][row].astype(np.int64), features.arrays["words"][row]
        positions = paddle.arange(len(pieces))[None] + 2 * (family == "roberta")
        expected = oracle(paddle.to_tensor(pieces[None]), position_ids=positions)[0].numpy()[0]
        np.testing.assert_allclose(means[row], expected.mean(axis=0), atol=1e-5)
        np.testing.assert_allclose(states[row, : len(words)], expected[words], atol=1e-5)


@pytest.mark.parametrize("family", ["bert", "ernie"])
def test_every_weight_is_loaded_and_a_frozen_one_stays(train, family):
    folder = write_encoder(Path("encoder"), family)
    stored = safetensors.numpy.load_file(folder / "model.safetensors")
    predictor = train(folder)
    kept = {name: weight.numpy() for name, weight in predictor.model.network.encoder.state_dict().items()}
    theirs = f"{family}.encoder.layer.0"
    np.testing.assert_array_equal(kept["encoder.layers.0.norm2.weight"], stored[f"{theirs}.output.LayerNorm.gamma"])
    expected = stored[f"{theirs}.attention.self.key.weight"].T
    np.testing.assert_array_equal(kept["encoder.layers.0.self_attn.k_proj.weight"], expected)

    (folder / "model.safetensors").unlink()
    (folder / "model_state.pdparams").write_bytes(pickle.dumps(kept))  # as PaddleNLP saves them
    np.testing.assert_allclose(train(folder).embed("good"), predictor.embed("good"), atol=1e-6)
    shutil.rmtree(folder)
    assert paddle_senti.load("output/sst5_frozen_bert").predict("good")[0]["known_words"] == 1


def test_fewer_layers_and_frozen_word_embeddings():
    featurizer = PieceSettings(encoder=str(write_encoder(Path("encoder"), layers=3))).featurizer()
    whole, student = body_on(featurizer).state_dict(), body_on(featurizer, layers=2, word_embeddings="frozen")
    assert len(student.state_dict()) == len(whole) - 16
    for name, weight in student.state_dict().items():
        np.testing.assert_array_equal(weight.numpy(), whole[name].numpy())
        assert weight.trainable == ("word_embeddings" not in name)
    with pytest.raises(UserError, match="has only 3"):
        body_on(featurizer, layers=4)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"model_type": "gpt2"}, "holds a gpt2 model"),
        ({"position_embedding_type": "relative_key"}, "cannot be built: position_embedding_type"),
        ({"num_attention_heads": 5}, "not a multiple"),
        ({"hidden_size": 10**9}, "the limit is 8,000 MB"),
        ({"vocab_size": 10}, "more pieces than"),
        ({"num_hidden_layers": 2}, r"lacks 16 .*layers\.1\."),
    ],
)
def test_a_checkpoint_that_does_not_fit_is_an_error(change, message):
    file = write_encoder(Path("encoder")) / "config.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | change))
    with pytest.raises(UserError, match=message):
        body_on(PieceSettings(encoder="encoder").featurizer())


def test_a_paddlenlp_name_is_looked_up_on_the_data_path(monkeypatch):
    pytest.importorskip("paddlenlp")
    Path("encoders/ernie-3.0-medium-zh").mkdir(parents=True)
    for name in ("vocab.txt", "model_state.pdparams"):
        Path("encoders/ernie-3.0-medium-zh", name).write_text("[PAD]\n")
    monkeypatch.setenv("PADDLE_SENTI_DATA", ".")
    blueprint = pretrained_files.locate("ernie-3.0-medium-zh").blueprint
    assert (blueprint.family, blueprint.shape.num_hidden_layers) == ("ernie", 6)
    with pytest.raises(UserError, match=r"It is 1,\d\d\d MB"):
        pretrained_files.locate("bert-large-uncased")
    with pytest.raises(UserError, match="There is no encoder 'bret'"):
        pretrained_files.locate("bret")


def test_only_its_names_need_paddlenlp(monkeypatch):
    monkeypatch.setitem(sys.modules, "paddlenlp.transformers", None)
    assert body_on(PieceSettings(encoder=str(write_encoder(Path("encoder")))).featurizer()).size == 32
    with pytest.raises(UserError, match=r"paddle-senti\[paddlenlp\]"):
        pretrained_files.locate("ernie-3.0-medium-zh")


def test_a_pickle_may_hold_only_arrays():
    Path("w.pdparams").write_bytes(pickle.dumps({"weight": Path("x")}))
    with pytest.raises(UserError, match="not an array"):
        list(read_weights(Path("w.pdparams")))


@pytest.fixture
def hub(monkeypatch):
    """Stands in for the hub's client. `claims` replaces what is said of the weights; `asked` lists the downloads."""
    remote, cache = write_encoder(Path("remote")), Path("cache")
    (remote / "model_state.pdparams").write_text("the same weights again")
    cache.mkdir()
    state = SimpleNamespace(claims={}, asked=[], cache=cache)

    def metadata(url):
        if not (file := remote / url.rpartition("/")[2]).exists():
            raise EntryNotFoundError(url)
        facts = {"size": file.stat().st_size, "etag": hashlib.sha256(file.read_bytes()).hexdigest(), "commit_hash": "0"}
        return SimpleNamespace(**facts | (state.claims if file.suffix == ".safetensors" else {}))

    def download(name, file):
        state.asked.append(file)
        return shutil.copy(remote / file, cache)

    def cached(name, file, revision=None):
        return str(cache / file) if (cache / file).exists() else None

    monkeypatch.setattr(huggingface_hub, "get_hf_file_metadata", metadata)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
    monkeypatch.setattr(huggingface_hub, "try_to_load_from_cache", cached)
    return state


def test_the_hub_is_asked_once_for_one_weights_file(hub):
    for _ in range(2):
        assert pretrained_files.locate("owner/model").weights == hub.cache / "model.safetensors"
    assert hub.asked == ["config.json", "vocab.txt", "model.safetensors"]


@pytest.mark.parametrize(("claims", "message"), [({"size": 6 * 10**8}, "600 MB"), ({"etag": "0" * 64}, "checksum")])
def test_a_download_needs_consent_and_the_right_checksum(hub, claims, message):
    hub.claims = claims
    with pytest.raises(UserError, match=message):
        pretrained_files.locate("owner/model")
    assert not (hub.cache / "model.safetensors").exists()


def test_a_token_reads_the_piece_with_its_first_character(unigram):
    features = unigram.encode(["goodness 它的服务好", "<s>"])
    spelt = [unigram.cutter.spell(features.arrays["pieces"][row].tolist()) for row in range(2)]
    assert spelt[0] == ["<s>", "▁good", "ness", "▁", "它", "的服务", "好", "</s>"]
    assert features.arrays["words"][0].tolist() == [1, 4, 5, 5, 5, 6]
    assert features.arrays["edges"][0].tolist() == [3, 3, 1, 0, 2, 3]
    assert spelt[1] == ["<s>", "▁", "<unk>", "</s>"]
    assert features.known_words.tolist() == [6, 0]
    aspect = features.with_aspects(np.array([[2, 4], [0, 1]])).arrays
    assert (aspect["aspect"][0].tolist(), aspect["segments"][0].max()) == ([5, 6], 0)


@given(st.lists(st.text("good ness.。它的服务好a\n\x00\ud800😀", max_size=90), min_size=1, max_size=4))
def test_windows_hold_every_piece_once(unigram, texts):
    features, cutter = unigram.encode(texts), unigram.cutter
    for row, text in enumerate(texts):
        pieces, words = features.arrays["pieces"][row], features.arrays["words"][row]
        windows = np.split(pieces, np.flatnonzero(pieces == cutter.opener)[1:])
        assert all(len(window) <= 12 and window[-1] == cutter.closer for window in windows)
        assert [piece for window in windows for piece in window[1:-1]] == cutter.cut([text], None).ids.values.tolist()
        assert len(words) == len(features.spans[row])
        assert not np.isin(pieces[words], [cutter.opener, cutter.closer]).any()
        assert (np.diff(words) >= 0).all()


def test_a_long_text_is_read_in_windows_that_end_with_sentences(unigram, kernels):
    paddle_senti.runtime.configure(paddle_senti.runtime.RuntimeSettings(kernels=kernels))
    sentences = ["good bad good bad goodness.", "bad good good good bad.", "bad bad bad bad good good."]
    body, apart, whole = body_on(unigram), unigram.encode(sentences), unigram.encode([" ".join(sentences)])
    (means, states), (mean, row) = outputs(body, apart), outputs(body, whole)
    np.testing.assert_allclose(mean[0], np.average(means, axis=0, weights=apart.arrays["pieces"].lengths), atol=1e-5)
    expected = np.concatenate([own[:length] for own, length in zip(states, apart.lengths, strict=True)])
    np.testing.assert_allclose(row[0], expected, atol=1e-5)
    asked = whole.with_aspects(np.array([[7, 8]])).arrays
    assert asked["pieces"][0][:-2].tolist() == apart.arrays["pieces"][1].tolist()
    assert asked["aspect"][0].tolist() == [2, 3]


@pytest.mark.parametrize("engine", ["dynamic", "inference"])
def test_the_end_of_a_long_text_counts(train_small, engine):
    classifier = paddle_senti.load(train_small("pretrained_classifier"), engine)
    records = classifier.predict(["the " * 600 + word * 5000 for word in ("great ", "awful ")])
    assert [record["truncated"] for record in records] == [False, False]
    assert records[0]["label"] != records[1]["label"]
