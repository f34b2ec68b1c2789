"""The book's networks beside Fluid 1.8.5 and PyTorch, in seconds for IMDB's 25,000 reviews.

    python benchmarks/book.py --fluid-python PYTHON_3.7_WITH_FLUID

paddle_senti runs every batch. The slower peers run every Nth (--every), scaled up by tokens. Each is first given
our trained weights, and the run stops unless it computes our probabilities from them.
"""

import argparse
import os
import statistics
import tempfile
from pathlib import Path

import numpy as np
from harness import TORCH_ENVIRONMENT, command, measure, show, timed

import paddle_senti
from paddle_senti.core import quirks
from paddle_senti.dataset import imdb


def write_reviews(path):
    words, arrays = imdb.word_dict(), {}
    for half, reader in (("train", imdb.train), ("test", imdb.test)):
        rows = list(reader(words)())
        arrays[f"{half}_ids"] = np.concatenate([ids for ids, _ in rows])
        arrays[f"{half}_lengths"] = [len(ids) for ids, _ in rows]
        arrays[f"{half}_labels"] = [label for _, label in rows]
    np.savez(path, words=len(words), **arrays)


def compare(network, reviews, scratch, options):
    cores = str(os.cpu_count())
    weights = scratch / f"{network}.npz"
    ours = measure("book_ours.py", network, scratch / network, reviews, weights)
    sample = (network, reviews, weights, options.every)
    peers = {}
    for precision in ("float32", "bfloat16"):
        peers[f"PyTorch {precision}"] = measure("book_torch.py", *sample, precision, **TORCH_ENVIRONMENT)
    best_mkl = quirks.mkl_level(Path("/proc/cpuinfo").read_text()) or ""
    fluid = {"python": options.fluid_python, "OMP_NUM_THREADS": cores, "KMP_BLOCKTIME": "200"}
    peers["Fluid, best MKL setting"] = measure("book_fluid.py", *sample, **fluid, MKL_DEBUG_CPU_TYPE=best_mkl)
    if network == "cnn":
        archive = imdb.ARCHIVE.path()
        peers["Fluid as installed"] = measure("book_fluid.py", *sample, archive, **fluid, MKL_DEBUG_CPU_TYPE="")
    rows = [("paddle_senti", ours["train"], "", ours["predict"], ""), ("its export", "", "", ours["export"], "")]
    for name, peer in peers.items():
        ratios = [f"{peer[job] / ours[job]:.1f}x" for job in ("train", "predict")]
        rows.append((name, peer["train"], ratios[0], peer["predict"], ratios[1]))
    show(network, ("", "train", "over ours", "predict", "over ours"), rows)
    return peers


def whole_command(original, scratch):
    os.environ["PADDLE_SENTI_DATA"] = str(imdb.ARCHIVE.path().parents[1])
    os.environ["PADDLE_SENTI_CACHE"] = str(scratch / "empty")  # so the archive is read
    whole = command("train", "-c", "imdb_cnn", "-o", f"output_dir={scratch / 'whole'}")
    predictor, times = paddle_senti.load(scratch / "whole"), {}
    for attempt in range(1000):
        with timed(times, attempt):
            predictor.predict([f"read the book forget the movie, it was {attempt} times better"])
    rows = [
        ("the original: read, train, test (s)", sum(original.values())),
        ("train -c imdb_cnn (s)", whole["seconds"]),
        ("its peak memory (MB)", whole["megabytes"]),
        ("one short review, median (ms)", statistics.median(times.values()) * 1000),
        ("--help (s)", command("--help")["seconds"]),
    ]
    show("The whole command", ("", "measured"), rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fluid-python", required=True)
    parser.add_argument("--every", type=int, default=16)
    parser.add_argument("--networks", nargs="+", default=["cnn", "stacked_lstm"])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        write_reviews(scratch / "reviews.npz")
        results = {name: compare(name, scratch / "reviews.npz", scratch, options) for name in options.networks}
        if "cnn" in results:
            whole_command(results["cnn"]["Fluid as installed"], scratch)
