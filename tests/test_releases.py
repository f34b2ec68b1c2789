"""What release 0.3.0 stored: a tiny model of each network, a packed one, and runs that were stopped after three steps.

The archive also has its made-up data, the answers that 0.3.0 gave, and the weights that it finished those runs with.
Those runs have no dropout, whose random numbers differ between releases.
"""

import json
import zipfile
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy
from samples import leaves, weights_file

import paddle_senti
from paddle_senti.store.run_folder import RunFolder

ARCHIVE = Path(__file__).with_name("release_0.3.0") / "stored.zip"
EXPECTED = json.loads(zipfile.Path(ARCHIVE, "expected.json").read_bytes())


@pytest.fixture(autouse=True)
def _unpacked(_fresh_process_state):
    with zipfile.ZipFile(ARCHIVE) as archive:
        archive.extractall()


@pytest.mark.parametrize("model", EXPECTED["answers"])
def test_a_model_gives_the_same_answers_and_so_does_its_new_copy(model, cli):
    then = EXPECTED["answers"][model]
    cli("export", "-m", model, "--output", "copy")
    for predictor in (paddle_senti.load(model), paddle_senti.load("copy", "inference")):
        now = predictor.predict(EXPECTED["texts"], then["aspects"])
        assert [list(record) for record in now] == [list(record) for record in then["records"]]
        assert leaves(now) == pytest.approx(leaves(then["records"]), abs=1e-5)


@pytest.mark.parametrize(
    "model", ["ngram_cnn", "de_cnn", "position_attention", "conv_memnet", "arc_parser", "span_parser"]
)
def test_a_model_still_finds_its_test_split(model):
    assert paddle_senti.evaluate(f"models/{model}")["loss"] > 0


@pytest.mark.parametrize("name", EXPECTED["stopped"])
def test_a_stopped_run_resumes_to_the_same_weights(name):
    recipe = EXPECTED["stopped"][name]
    run = paddle_senti.train(data=recipe["data"], overrides=recipe["overrides"], resume=True)
    now, then = (safetensors.numpy.load(weights_file(folder)) for folder in (run, f"finished/{name}"))
    assert now.keys() == then.keys()
    assert not Path(f"{run}.1").exists()  # where it would have gone, had training begun again
    for key, weight in then.items():
        np.testing.assert_allclose(now[key], weight, atol=1e-3, err_msg=key)


def test_a_lesson_with_new_keys_resumes_and_a_changed_one_does_not():
    run = RunFolder(Path("run"))
    for lesson in ({"count": 5}, {"count": 5, "by_clause": False}):
        with run.claimed({"lessons": [lesson]}, resume=True):
            assert not Path("run.1").exists()
    with (
        pytest.raises(paddle_senti.UserError, match="have changed: lessons"),
        run.claimed({"lessons": [{"count": 6}]}, resume=True),
    ):
        pass
