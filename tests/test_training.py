import os
import random
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy
from samples import metrics_of, reviews, weights_file, write_csv

import paddle_senti
from paddle_senti import UserError
from paddle_senti.dataset.loading import DataSettings, load_corpus
from paddle_senti.heads.label import LabelHead
from paddle_senti.heads.metrics import label_metrics
from paddle_senti.store.run_folder import RunFolder
from paddle_senti.training.checkpoint import Checkpoint

HEADER = ("text", "label")
FLIP = {"positive": "negative", "negative": "positive"}
SMALL_CNN = ["model.emb_dim=8", "model.hid_dim=16"]


def train(data, *overrides, config=None, **options):
    is_spelt_out = config or any(key.startswith("init_from") for key in overrides)
    use = None if is_spelt_out else "ngrams"
    return paddle_senti.train(config, data, ["output_dir=run", *overrides], use=use, **options)


def label(run, text, engine="dynamic"):
    return paddle_senti.load(run, engine).predict(text)[0]["label"]


def progress(run):
    return Checkpoint.read(run / "checkpoint").progress


def test_the_run_folder(run):
    from visualdl import LogReader

    assert {path.name for path in run.glob("[!.]*")} == {
        "model",
        "metrics.json",
        "vdl",
        "checkpoint",
        "training-data.json",
    }
    assert {path.suffix for path in (run / "model").rglob("*.*")} <= {".json", ".safetensors", ".pdmodel", ".pdiparams"}
    curve = LogReader(file_path=str(next((run / "vdl").iterdir()))).get_data("scalar", "dev/accuracy")
    assert [point.id for point in curve] == [step for tag, step, _ in progress(run).scalars if tag == "dev/accuracy"]
    assert metrics_of(run)["dev"]["accuracy"] > 0.95


def test_says_what_was_read_kept_and_dropped(cli):
    write_csv("mine.csv", [HEADER, *reviews(40), ("", "positive"), ("unjudged", "")])
    result = cli("train", "--data", "mine.csv", "-o", "model.cnns=0", "seed=3", "-o", "threads=1")
    assert "Read 42 rows" in result.stderr
    assert "Kept 40; dropped 1 with no text, 1 with no label" in result.stderr
    assert result.stdout == "output/mine\n"


def test_training_again_keeps_the_earlier_run_and_the_users_files(reviews_file):
    first = weights_file(train(reviews_file))
    flipped = write_csv("run/flipped.csv", [HEADER, *((text, FLIP[label]) for text, label in reviews(600))])
    train(flipped)
    assert flipped.exists()
    assert weights_file("run.1") == first
    for engine in ("dynamic", "inference"):
        assert (label("run.1", "superb", engine), label("run", "superb", engine)) == ("positive", "negative")


def test_a_folder_in_use_is_refused(reviews_file):
    with RunFolder(Path("run")).claimed({}, resume=False), pytest.raises(UserError, match="Another run"):
        train(reviews_file)


def test_seeds_give_mean_and_spread(reviews_file):
    run = train(reviews_file, *SMALL_CNN, config="imdb_cnn", seeds=3)
    assert (run / "seed-1/model/inference/signature.json").exists()
    metrics = metrics_of(run)
    losses = [each["test"]["loss"] for each in metrics["runs"]]
    assert len(set(losses)) == 3
    assert metrics["test"]["loss"] == pytest.approx(np.mean(losses))
    assert metrics["std"]["test"]["loss"] == pytest.approx(np.std(losses, ddof=1))
    assert weights_file(run) == weights_file(run / "seed-0")


def test_early_stopping_keeps_the_best_epoch():
    shuffle = random.Random(0)
    noise = write_csv("noise.csv", [HEADER, *((text, shuffle.choice("ab")) for text, _ in reviews(300))])
    run = train(noise, *SMALL_CNN, "training={epochs: 50, patience: 2, learning_rate: 0.2}", config="imdb_cnn")
    losses = [value for tag, _, value in progress(run).scalars if tag == "dev/loss"]
    assert len(losses) == np.argmin(losses) + 3 < 50
    assert metrics_of(run)["dev"]["loss"] == min(losses)


def test_averaging_keeps_the_mean_of_the_epochs(reviews_file):
    def weights(*overrides):
        run = train(reviews_file, *SMALL_CNN, "training.keep=last", *overrides, config="imdb_cnn")
        return safetensors.numpy.load(weights_file(run))["embedding.weight"]

    epochs = [weights(f"training.epochs={count}") for count in (2, 3, 4)]
    np.testing.assert_allclose(weights("training={epochs: 4, average_from: 2}"), np.mean(epochs, axis=0), atol=1e-7)


def test_test_labels_choose_nothing(reviews_file):
    results = []
    for relabel in (str, FLIP.get):
        write_csv("test.csv", [HEADER, *((text, relabel(label)) for text, label in reviews(50, seed=1))])
        run = train(reviews_file, "data.test_file=test.csv", "training.test_every=5", "training.patience=1")
        results.append(weights_file(run))
        assert any(tag == "test/accuracy" for tag, _, _ in progress(run).scalars)
    assert results[0] == results[1]


def test_a_nan_loss_stops_training(reviews_file):
    with pytest.raises(UserError, match="NaN at step"):
        train(reviews_file, *SMALL_CNN, "training.learning_rate=1e38", config="imdb_cnn")
    assert not Path("run/model").exists()


def test_a_rare_class_in_a_sorted_file_is_learnt():
    rows = reviews(2000)
    file = write_csv("skewed.csv", [HEADER, *rows[0::2][:950], *rows[1::2][:50]])
    metrics = paddle_senti.evaluate(train(file), write_csv("even.csv", [HEADER, *reviews(200, seed=1)]))
    assert metrics["per_class"]["negative"]["recall"] > 0.8
    assert metrics_of("run")["test"]["majority_baseline"] > 0.9


def test_three_classes_from_stars_and_a_tiny_file(cli):
    write_csv(
        "t.csv", [("said", "n"), ("love it", 5), ("love this", 4), ("so so", 3), ("hate it", 1), ("hate this", 2)]
    )
    reading = ["--text-column", "said", "--label-column", "n", "--stars"]
    cli("train", "--data", "t.csv", *reading, "--use", "ngrams", "-o", "data.min_texts=1")
    assert [label("output/t", text) for text in ("love", "so so", "hate")] == ["positive", "neutral", "negative"]
    assert '"accuracy": 1.0' in cli("eval", "-m", "output/t", "--data", "t.csv").stdout  # read as in training
    assert "No test split" in cli("eval", "-m", "output/t", fails=True).stderr


def test_jieba_and_its_user_dictionary_travel_with_the_model(reviews_file):
    Path("words.txt").write_text("屏幕和电池 9999\n", "gbk")
    run = train(reviews_file, "features.tokenizer=jieba", "features.user_dictionary=words.txt", "data.min_texts=1")
    Path("words.txt").unlink()
    assert paddle_senti.load(run).predict("屏幕和电池")[0]["known_words"] == 1


def test_starting_from_a_model_keeps_what_it_knew(run):
    file = write_csv(
        "more.csv",
        [HEADER, *((f"{word} {n}", y) for n in range(30) for word, y in (("soup", "positive"), ("phone", "negative")))],
    )
    continued = train(file, f"init_from={run}")
    assert [label(continued, text) for text in ("soup", "phone", "很满意", "太差")] == ["positive", "negative"] * 2


@pytest.mark.parametrize("use", ["init_from=helper.yaml", "lessons=[{teacher: helper.yaml, texts: [reviews.csv]}]"])
def test_a_helper_config_is_trained_on_first_use_and_only_then(reviews_file, caplog, use):
    shutil.copy(reviews_file, "reviews.csv")
    Path("helper.yaml").write_text("data: {file: reviews.csv}\nmodel: {name: ngram_cnn, cnns: 0}")
    for is_first in (True, False):
        caplog.clear()
        run = train(reviews_file, use)
        assert ("Training helper.yaml first" in caplog.text) == is_first
        assert metrics_of(run)["test"]["accuracy"] > 0.9
    assert [path.name for path in Path("output").iterdir()] == ["helper"]


def test_the_longest_text_is_kept_to_in_every_split(reviews_file):
    corpus = load_corpus(DataSettings(file=reviews_file, longest=12), ["label"], {})
    lengths = [max(len(example.text) for example in split) for split in (corpus.train, corpus.dev, corpus.test)]
    assert max(lengths) == 12 < max(len(text) for text, _ in reviews(600))


def test_starting_from_another_network_is_an_error(run, reviews_file):
    with pytest.raises(UserError, match="do not fit the config's network"):
        train(reviews_file, f"init_from={run}", config="imdb_cnn")


def test_eval_refuses_a_split_that_has_moved():
    file = write_csv("t.csv", [HEADER, *reviews(100)])
    train(file, "model.cnns=0")
    write_csv(file, [HEADER, *reviews(200)])
    with pytest.raises(UserError, match="has changed since training"):
        paddle_senti.evaluate("run")


@pytest.mark.parametrize(("config", "sizes"), [("default", []), ("imdb_stacked_lstm", SMALL_CNN)])
@pytest.mark.parametrize("stop_at", [1, 6, 9])
def test_resuming_from_any_step_gives_the_same_weights(reviews_file, monkeypatch, config, sizes, stop_at):
    recipe = [*sizes, "training={epochs: 3, average_from: 1, batch_size: 128, checkpoint_seconds: 0}"]
    unbroken = train(reviews_file, *recipe, "output_dir=whole", config=config)
    steps, losses = iter(range(1, 999)), LabelHead.losses

    def interrupted(*arguments):
        if next(steps) == stop_at:
            raise KeyboardInterrupt
        return losses(*arguments)

    monkeypatch.setattr(LabelHead, "losses", interrupted)
    with pytest.raises(KeyboardInterrupt):
        train(reviews_file, *recipe, config=config)
    with pytest.raises(UserError, match="have changed: seed"):
        train(reviews_file, *recipe, "seed=1", config=config, resume=True)
    resumed = train(reviews_file, *recipe, config=config, resume=True)
    assert weights_file(resumed) == weights_file(unbroken)
    assert progress(resumed).scalars == progress(unbroken).scalars
    assert next(steps) == progress(unbroken).step + 2  # no step was done twice


def hear_ctrl_c():
    """A shell's background job ignores SIGINT, and its children inherit that."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def test_resuming_after_signals(reviews_file):
    recipe = ["training={epochs: 3, batch_size: 8, checkpoint_seconds: 0}"]
    command = [
        sys.executable,
        "-m",
        "paddle_senti",
        "train",
        "--data",
        reviews_file,
        "--resume",
        "-o",
        "output_dir=run",
    ]
    for sent, step in ((signal.SIGINT, 5), (signal.SIGKILL, 30)):
        with subprocess.Popen(
            [*command, *recipe], stderr=subprocess.PIPE, text=True, preexec_fn=hear_ctrl_c
        ) as process:
            while process.poll() is None and progress(Path("run")).step < step:
                time.sleep(0.005)
            process.send_signal(sent)
            assert "Traceback" not in process.stderr.read()
        assert not Path("run/metrics.json").exists()
    assert weights_file(train(reviews_file, *recipe, resume=True)) == weights_file(
        train(reviews_file, *recipe, "output_dir=whole")
    )


def test_two_workers_agree_with_one(reviews_file):
    # The launcher's store listens on every interface, so it gets a network of its own with only loopback.
    isolated = ["unshare", "--net", "--map-root-user", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
    if not shutil.which("unshare") or subprocess.run([*isolated, "true"], capture_output=True).returncode:
        pytest.skip("needs a network namespace")
    recipe = [*SMALL_CNN, "training={epochs: 2, batch_size: 53}"]
    Path("entry.py").write_text("import paddle_senti.__main__")
    launch = ["-m", "paddle.distributed.launch", "--nproc_per_node", "2", "--host", "127.0.0.1", "--ips", "127.0.0.1"]
    verb = ["entry.py", "train", "-c", "imdb_cnn", "--data", reviews_file, "-o", "output_dir=two", *recipe]
    environment = os.environ | {"GLOO_SOCKET_IFNAME": "lo"}
    result = subprocess.run(
        [*isolated, sys.executable, *launch, *verb], capture_output=True, text=True, env=environment, timeout=200
    )
    assert result.returncode == 0, result.stdout + result.stderr
    assert len(list(Path("log").glob("workerlog.*"))) == 2
    one, two = (
        safetensors.numpy.load(weights_file(run)) for run in (train(reviews_file, *recipe, config="imdb_cnn"), "two")
    )
    for name in one:
        np.testing.assert_allclose(two[name], one[name], atol=1e-5)


def test_metrics_by_hand():
    chances = np.array([[0.9, 0.1], [0.9, 0.1], [0.3, 0.7], [0.38, 0.62]])
    metrics = label_metrics(["a", "b"], ["w", "x", "y", "z"], np.array([0, 1, 1, 1]), chances)
    assert (metrics["accuracy"], metrics["majority_baseline"]) == (0.75, 0.75)
    assert metrics["macro_f1"] == pytest.approx((2 / 3 + 0.8) / 2)
    assert metrics["per_class"]["a"] == pytest.approx({"precision": 0.5, "recall": 1, "f1": 2 / 3, "support": 1})
    assert metrics["confusion_matrix"] == {"a": {"a": 1, "b": 0}, "b": {"a": 1, "b": 2}}
    assert metrics["calibration_error"] == pytest.approx((0.8 + 0.3 + 0.38) / 4)
    assert metrics["confident_mistakes"] == [{"text": "x", "label": "b", "predicted": "a", "probability": 0.9}]
