"""What release 0.3.0 stored for encoders. `stopped` is the run of `classifier`, after two steps."""

import json
import shutil
import sys
import unicodedata
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy
from hypothesis import given
from hypothesis import strategies as st

import paddle_senti
from paddle_senti.features.piece_cutters import TokenCutter

RELEASE = Path(__file__).with_name("release_0.3.0") / "encoders"


@pytest.fixture
def without_paddlenlp(monkeypatch):
    shutil.copytree(RELEASE, ".", dirs_exist_ok=True)
    monkeypatch.setitem(sys.modules, "paddlenlp.transformers", None)


def assert_holds(now, then):
    if isinstance(then, dict):
        for key, value in then.items():
            assert_holds(now[key], value)
    elif isinstance(then, list):
        for pair in zip(now, then, strict=True):
            assert_holds(*pair)
    else:
        assert now == pytest.approx(then, abs=1e-5)


@pytest.mark.parametrize("name", ["classifier", "tagger", "polarity"])
def test_its_models_answer_as_they_did(without_paddlenlp, name):
    then = json.loads(Path("answers.json").read_bytes())[name]
    texts = [record["text"] for record in then]
    assert_holds(paddle_senti.load(name).predict(texts, ["food"] if name == "polarity" else None), then)


def test_its_checkpoint_resumes_to_the_same_weights(without_paddlenlp):
    run = paddle_senti.train("config.yaml", None, ["output_dir=stopped"], resume=True)
    now, then = (safetensors.numpy.load_file(f"{home}/weights.safetensors") for home in (run / "model", "classifier"))
    assert now.keys() == then.keys()
    assert not Path("stopped.1").exists()  # where it would have gone, had training begun again
    for name in (name for name in then if "k_proj.bias" not in name):  # whose gradient is all rounding
        np.testing.assert_allclose(now[name], then[name], atol=1e-4, err_msg=name)


@given(
    token=st.text("abAÉéİßς'’-$…好＃Ａ①한😀\u0301\u200d\ufe0f\x00", min_size=1, max_size=6), lower_case=st.booleans()
)
def test_its_tokens_are_cut_as_paddlenlp_cut_them(token, lower_case):
    bert = pytest.importorskip("paddlenlp.transformers.bert.tokenizer")
    pieces = ["[UNK]", "[CLS]", "[SEP]", *"abeiAßς'-$.好#1😀", "ab", *(f"##{letter}" for letter in "abeéiß1😀")]
    ids, expected = {piece: place for place, piece in enumerate(pieces)}, []
    cut = bert.WordpieceTokenizer(ids, "[UNK]").tokenize
    for word in bert.BasicTokenizer(lower_case).tokenize(unicodedata.normalize("NFKC", token).replace("’", "'")):
        expected += cut(word.lower()) if cut(word) == ["[UNK]"] else cut(word)
    cutter = TokenCutter(pieces, lower_case, 20)
    found = cutter.cut([token], paddle_senti.arrays.Ragged.of([[(0, len(token))]], 2)).ids.values.tolist()
    assert cutter.spell(found) == (expected[: len(token)] or ["[UNK]"])
