"""Damaged files, a full disk, a killed process and nowhere to write."""

import random
import resource
from pathlib import Path

import pytest
from samples import ROOT, reviews

import paddle_senti

FULL_DISK = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))"
KILLED = "import os; os.fsync = lambda _: os.kill(os.getpid(), 9)"  # with a draft written but not yet in place


def contents(*paths):
    return {file: file.read_bytes() for path in paths for file in [path, *path.rglob("*")] if file.is_file()}


@pytest.mark.parametrize("network", ["ngram_cnn", "clause_context"])
def test_fuzzing(python, train_small, network):
    result = python(ROOT / "tests/fuzz.py", train_small(network) / "model", 40)
    assert result.stdout == "survived\n", result.stderr[-3000:]


def test_fuzzing_the_readers(python):
    result = python(ROOT / "tests/fuzz_readers.py", 60)
    assert result.stdout == "survived\n", result.stderr[-3000:]


@pytest.mark.parametrize("mishap", [FULL_DISK, KILLED], ids=["full", "killed"])
@pytest.mark.parametrize("job", ["train", "export", "predict"])
def test_earlier_results_stay_whole(python, cli, reviews_file, mishap, job):
    command = {
        "train": ["train", "--data", reviews_file, "-o", "output_dir=run", "training.epochs=1"],
        "export": ["export", "-m", "run", "--output", "shipped"],
        "predict": ["predict", "-m", "run", "--input", reviews_file, "--output", "scored.csv"],
    }
    for arguments in command.values():
        cli(*arguments)
    earlier = contents(Path("run/model"), Path("shipped"), Path("scored.csv"))
    result = python("-c", f"{mishap}; from paddle_senti.cli import main; main()", *command[job])
    assert result.returncode != 0
    assert "Traceback" not in result.stderr
    assert mishap == KILLED or "File too large" in result.stderr
    # Training sets the earlier run aside, unless the mishap comes first, as it does if a kernel must be compiled.
    run = "run.1" if Path("run.1").exists() else "run"
    kept = {file: Path(run, *file.parts[1:]) if file.parts[0] == "run" else file for file in earlier}
    assert {file: place.read_bytes() for file, place in kept.items()} == earlier
    cli(*command[job], *["--resume"] * (job == "train"))


def test_kernels_run_where_numba_has_no_folder_to_write_to(python):
    program = "from paddle_senti.text.tokenizer import Tokenizer; print(Tokenizer().split('A'))"
    result = python("-c", program, NUMBA_CACHE_LOCATOR_CLASSES="UserProvidedCacheLocator", NUMBA_CACHE_DIR="")
    assert result.stdout == "[('a', 0, 1)]\n", result.stderr


def test_memory_levels_off_over_20000_requests_of_random_length(run):
    predictor, chance, texts = paddle_senti.load(run, threads=1), random.Random(0), [text for text, _ in reviews(20)]

    def memory_after(requests):
        assert all(predictor.predict(" ".join(texts[: chance.randint(1, 20)]))[0]["label"] for _ in range(requests))
        return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize()

    settled = memory_after(2000)
    assert memory_after(18_000) - settled < 20_000_000
