"""What earlier releases stored. A run of 0.1.0 was stopped after two steps; `model` is that run, finished."""

import shutil
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy

import paddle_senti
from paddle_senti.store.run_folder import RunFolder

RELEASE = Path(__file__).with_name("release_0.1.0")


@pytest.fixture(autouse=True)
def _in_a_copy(_fresh_process_state):
    shutil.copytree(RELEASE, ".", dirs_exist_ok=True)


@pytest.mark.parametrize("engine", ["dynamic", "inference"])
def test_its_model_scores_as_it_did(engine):
    assert paddle_senti.evaluate("model", engine=engine)["accuracy"] == pytest.approx(5 / 6)


def test_its_checkpoint_resumes_to_the_same_weights():
    run = paddle_senti.train("config.yaml", "reviews.csv", ["output_dir=stopped"], resume=True)
    now, then = (safetensors.numpy.load_file(folder / "model/weights.safetensors") for folder in (run, Path()))
    assert now.keys() == then.keys()
    assert not Path("stopped.1").exists()  # where it would have gone, had training begun again
    for name, weight in then.items():
        np.testing.assert_allclose(now[name], weight, atol=1e-4, err_msg=name)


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
