"""What release 0.1.0 stored. One run was stopped after two steps; `model` is the same run, left to finish."""

import shutil
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy

import paddle_senti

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
