from pathlib import Path

import pytest

from paddle_senti import UserError
from paddle_senti.config import CONFIGS, load_config


@pytest.mark.parametrize("path", sorted(CONFIGS.rglob("*.yaml")), ids=lambda path: path.stem)
def test_every_config_loads_by_name_and_by_path(path):
    assert load_config(path.stem) == load_config(path)
    assert load_config(path).output_dir == Path("output", path.stem)


def test_overrides_are_typed_by_the_schema():
    config = load_config(None, ["training.learning_rate=1e-3", "model.widths=[2, 3]", "output_dir=007", "threads=null"])
    assert (config.training.learning_rate, config.model.widths, config.output_dir) == (0.001, [2, 3], Path("007"))
    assert load_config(None, ['data={"rename": {"1.0": "good"}}']).data.rename == {"1.0": "good"}
    assert load_config("imdb_cnn", {"model": {"hid_dim": 8}}) == load_config("imdb_cnn", ["model.hid_dim=8"])


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("training.epoch=2", "Unknown key 'training.epoch'. Did you mean 'training.epochs'"),
        ("trainng.epochs=2", "Did you mean 'training.epochs'"),
        ("epochs=2", "Did you mean 'training.epochs'"),
        ("ouput_dir=x", "Did you mean 'output_dir'"),
        ("model.name=stacked_lstm", "Did you mean 'stacked_lstm_net'"),
        ("data.corpus=imbd", "Did you mean 'imdb'"),
        ("data.also_train_on=[sst2, imbd]", "Did you mean 'imdb'"),
        ("model.stacked_num=2", "model.stacked_num cannot be '2': must be odd"),
        ("training.epochs=many", "training.epochs cannot be 'many'"),
        ("training=3", "training cannot be '3'"),
        ("device=tpu", "device cannot be 'tpu'"),
        ("seed", "KEY=VALUE"),
    ],
)
def test_mistakes_are_named(override, message):
    with pytest.raises(UserError, match=message):
        load_config("imdb_stacked_lstm", [override])


def test_own_data_replaces_a_corpus_with_its_lessons():
    assert load_config("rest14_polarity_best").lessons
    assert load_config("rest14_polarity_best", data="mine.csv").lessons == []
