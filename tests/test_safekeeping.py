"""A model is never lost, never wrong in silence, and tells nothing of its maker when it is shared."""

import json
import random
import shutil
import tempfile
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy
from hypothesis import given
from hypothesis import strategies as st
from samples import ROOT, aspect_rows, cause_rows, metrics_of, reviews, vectors_text, write_csv

import paddle_senti
from paddle_senti import UserError, runtime
from paddle_senti.core import cache
from paddle_senti.inference import engine, export
from paddle_senti.models.base import for_device
from paddle_senti.text.tokenizer import Tokenizer, hash_words
from paddle_senti.text.vocabulary import count_texts, distinct_texts
from paddle_senti.training import checkpoint

HEADER = ("text", "label")
SECRETS = ("quillfeather", "13800138000")
LINEAR = ["model.cnns=0", "output_dir=run"]


def test_export_replaces_another_model_only_when_told(run, train_small, cli):
    other = train_small("convolution_net")
    for target in ("shipped", "shipped.zip"):
        cli("export", "-m", other, "--output", target)
        cli("export", "-m", other, "--output", target)  # the same model again loses nothing
        assert "--replace" in cli("export", "-m", run, "--output", target, fails=True).stderr
        assert paddle_senti.load(target).model.config.model.name == "convolution_net"
        cli("export", "-m", run, "--output", target, "--replace")
        assert paddle_senti.load(target).model.config.model.name == "ngram_cnn"
    Path("shipped/notes.json").write_text("{}")
    assert "other files" in cli("export", "-m", run, "--output", "shipped", "--replace", fails=True).stderr


def test_a_model_survives_the_failure_of_its_export(reviews_file, monkeypatch, cli):
    def fail(*_):
        raise RuntimeError("no graph today")

    monkeypatch.setattr(export.paddle.jit, "save", fail)
    said = cli("train", "--data", reviews_file, "-o", *LINEAR).stderr
    assert "no graph today" in said
    assert "export -m run" in said
    assert paddle_senti.evaluate("run") == metrics_of("run")["test"]


@pytest.mark.parametrize("network", ["ngram_cnn", "convolution_net", "lstm_tagger", "clause_context"])
def test_a_shared_model_has_no_local_path_and_no_rare_word(network, tmp_path):
    private = " Call Quillfeather on 13800138000, Quillfeather."
    header, rows = {
        "lstm_tagger": (("text", "aspect", "label", "start"), aspect_rows(40)),
        "clause_context": (("text", "emotion", "cause"), cause_rows(40)),
    }.get(network, (HEADER, reviews(40)))
    rows += [(rows[at][0] + private, *rows[at][1:]) for at in (0, 0, 0, 5)]  # two distinct texts
    overrides = {"model.name": network, "training.epochs": 1, "output_dir": tmp_path / "run"}
    overrides["data"] = {"dev_fraction": 0, "test_fraction": 0}
    if header != HEADER:
        (tmp_path / "vectors.txt").write_text(vectors_text() + SECRETS[0] + " 1" * 24, "utf-8")
        overrides["features"] = {"general_vectors": str(tmp_path / "vectors.txt"), "keep_vectors": 5, "skip_gram": 4}
    run = paddle_senti.train(data=write_csv(tmp_path / "mine.csv", [header, *rows]), overrides=overrides)
    stored = b"".join(file.read_bytes() for file in (run / "model").rglob("*") if file.is_file())
    assert (run / "model/inference/signature.json").exists()
    for secret in (*SECRETS, str(tmp_path), str(ROOT), "site-packages"):
        assert secret.encode() not in stored
    if network == "ngram_cnn":  # nor the hash of one, which a guess would confirm
        assert len(paddle_senti.load(run).model.featurizer.encode([" ".join(SECRETS)]).arrays["ngrams"].values) == 0


@given(st.lists(st.text("ab c,", max_size=12), max_size=8))
def test_texts_are_counted_once_for_each_word(texts):
    words = [word for each in Tokenizer().word_lists(distinct_texts(texts)) for word in set(each)]
    hashes, counts = count_texts(Tokenizer(), texts)
    assert dict(zip(hashes.tolist(), counts.tolist(), strict=True)) == {
        hash_words([word]).item(): words.count(word) for word in words
    }


def test_a_file_with_no_shared_word_is_refused():
    with pytest.raises(UserError, match="No word is in 3 different training texts"):
        paddle_senti.train(data=write_csv("t.csv", [HEADER, ("love it", "a"), ("hate this", "b")]), use="ngrams")


def test_eval_finds_the_test_split_from_a_run_but_not_from_a_copy(run):
    assert paddle_senti.evaluate(run / "model") == metrics_of(run)["test"]
    shutil.copytree(run / "model", "copy")
    with pytest.raises(UserError, match=r"reviews\.csv, which is not here"):
        paddle_senti.evaluate("copy")


@pytest.mark.parametrize("damage", ["a flipped bit", "NaN", "NaN vectors"])
def test_damaged_weights_are_an_error(train_small, damage):
    shutil.copytree(train_small("bigru"), "run")
    file = Path("run/model", "general_vectors.safetensors" if "vectors" in damage else "weights.safetensors")
    content = bytearray(file.read_bytes())
    content[-3] ^= 1
    if "NaN" in damage:
        arrays = safetensors.numpy.load_file(file)
        content = safetensors.numpy.save({k: a * np.nan if a.dtype.kind == "f" else a for k, a in arrays.items()})
    file.write_bytes(content)
    with pytest.raises(UserError, match="damaged"):
        paddle_senti.load("run").predict("the food was good")


@pytest.mark.parametrize("key", ["test_file", "dev_file"])
def test_held_out_texts_leave_the_training_set(key, caplog):
    chance = random.Random(0)
    rows = [(" ".join(f"w{chance.randrange(300)}" for _ in range(8)), chance.choice("ab")) for _ in range(300)]
    write_csv("held.csv", [HEADER, *((text.upper() + "!", label) for text, label in rows[:100])])
    overrides = [*LINEAR, f"data={{{key}: held.csv, dev_fraction: 0, test_fraction: 0, min_texts: 1}}"]
    run = paddle_senti.train(data=write_csv("train.csv", [HEADER, *rows]), overrides=overrides)
    assert "Dropped 100 training texts" in caplog.text
    assert metrics_of(run)[key.removesuffix("_file")]["accuracy"] < 0.7


@pytest.mark.parametrize("key", ["test_file", "dev_file"])
def test_resuming_notices_a_changed_held_out_file(key, reviews_file, monkeypatch):
    def stop(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(checkpoint.Checkpoint, "write", stop)
    rows, overrides = [("zzz one", "positive"), ("zzz two", "negative")], [f"data.{key}=held.csv", "training.epochs=1"]
    write_csv("held.csv", [HEADER, *rows])
    with pytest.raises(KeyboardInterrupt):
        paddle_senti.train(data=reviews_file, overrides=overrides)
    write_csv("held.csv", [HEADER, rows[0], ("zzz two", "positive")])
    with pytest.raises(UserError, match="cannot be resumed"):
        paddle_senti.train(data=reviews_file, overrides=overrides, resume=True)


def test_paddle_is_never_handed_a_chinese_path(reviews_file, monkeypatch, tmp_path):
    """On Windows it would write nothing there, and the temporary folder lies under the user's name."""
    for folder in ("张三", "shared"):
        Path(folder).mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "张三"))
    monkeypatch.setenv("ProgramData", str(tmp_path / "shared"))
    paths, save, config = [], export.paddle.jit.save, engine.paddle.inference.Config
    monkeypatch.setattr(export.paddle.jit, "save", lambda layer, path: paths.append(path) or save(layer, path))
    monkeypatch.setattr(engine.paddle.inference, "Config", lambda *files: paths.extend(files) or config(*files))
    run = paddle_senti.train(data=reviews_file, overrides=["model.cnns=0", "output_dir=张三/模型"])
    assert paddle_senti.load(run, "inference").predict("superb")[0]["label"] == "positive"
    assert len(paths) == 5
    assert all(map(str.isascii, paths))


def test_a_gpu_gets_larger_batches_and_room_for_tf32(run, monkeypatch):
    model = paddle_senti.load(run).model
    exported = engine.InferenceEngine(export.current_graph(model, run / "model"))
    exact = exported.run
    monkeypatch.setattr(exported, "run", lambda *given: {k: v * 1.002 for k, v in exact(*given).items()})
    with pytest.raises(UserError, match="differs"):
        export._check(model, exported)
    monkeypatch.setattr(runtime, "on_gpu", lambda: True)
    export._check(model, exported)
    assert for_device(1024) == 16_384


def test_the_cache_makes_a_damaged_entry_again():
    made = []

    def remembered():
        return cache.remembered("trial", "entry", lambda: made.append(1) or b"[1]", json.loads)

    assert (remembered(), remembered(), len(made)) == ([1], [1], 1)
    (cache.folder() / "trial/entry").write_text("[1")
    assert (remembered(), len(made)) == ([1], 2)
