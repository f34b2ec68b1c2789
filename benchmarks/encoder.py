"""The encoder beside PyTorch and ONNX Runtime, in pieces a second.

    python benchmarks/encoder.py --peers PYTHON [--parts check predict avx2 export train] [--models NAME ...]

PYTHON has torch, transformers, onnxruntime and onnx, and `check` needs PaddleNLP here.
Every contender starts from the same pieces, ends with each
text's mean state, and has the same cores. A peer gets length-sorted batches of the size that suits it best.
Each workload's batches are run in random order until they end or `--seconds` have passed. With `--threads 1`
the clock is the process's CPU time, which other programs disturb less.
"""

import argparse
import json
import os
import sys
import tempfile
from pathlib import Path

import numpy as np
from encoder_ours import features_of, model_on
from harness import measure, show

from paddle_senti import runtime
from paddle_senti.config import DataSettings
from paddle_senti.dataset.loading import load_corpus
from paddle_senti.features.pretrained_files import locate
from paddle_senti.ops.cpu.bits import HAS_BFLOAT16

MODELS = {
    "minilm6": "sentence-transformers/all-MiniLM-L6-v2",
    "minilm12": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "bert": "google-bert/bert-base-uncased",
}
STEPS = {"minilm6": 100, "minilm12": 80, "bert": 40}
PRECISION = "bfloat16" if HAS_BFLOAT16 else "float32"  # without the instructions, PyTorch is slower in bfloat16
WORKLOADS = ("one sentence", "10,000 sentences", "long reviews")
AVX2 = {
    "NUMBA_CPU_NAME": "haswell",
    "NUMBA_CPU_FEATURES": "+avx,+avx2,+fma,+bmi,+bmi2,+sse4.2,+popcnt",
    "ATEN_CPU_CAPABILITY": "avx2",
    "ONEDNN_MAX_CPU_ISA": "AVX2",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
}
# Each part's title, our contender, its peers and their environment.
PARTS = {
    "predict": ("Prediction", "ours int8", (f"PyTorch {PRECISION}", "ONNX Runtime int8"), {}),
    "avx2": ("Prediction, held to AVX2", "ours int8", ("PyTorch float32",), AVX2),
    "export": ("The export under Paddle Inference", "ours export", ("PyTorch float32",), {}),
}
# The most that a contender's means may differ from our float32 ones, as a share of their length.
TOLERANCES = {"float32": 1e-4, "export": 1e-4, "bfloat16": 0.05, "int8": 0.5}


def write_job(model, corpora, options, file):
    """All that a contender needs, with no text in it."""
    sentences, reviews = corpora
    ours, classes = model_on(MODELS[model]), sentences.labels["label"]

    def pieces(examples):
        rows = ours.featurizer.encode([example.text for example in examples]).arrays["pieces"]
        return [window.tolist() for window in np.split(rows.values, np.flatnonzero(rows.values == rows.values[0])[1:])]

    def labelled(examples):
        return list(zip(pieces(examples), [classes.index(example.label) for example in examples], strict=True))

    every = [*sentences.train, *sentences.dev, *sentences.test]
    shuffled = [every[row] for row in np.random.default_rng(0).permutation(len(every))]
    rows, steps = pieces(shuffled[:10_000]), options.steps or STEPS[model]
    with runtime.in_float32():
        expected = ours.network.run(features_of(rows[:8]))["probabilities"]
    job = {
        "encoder": MODELS[model],
        "folder": str(locate(MODELS[model]).weights.parent),
        "threads": options.threads,
        "seconds": options.seconds,
        "workloads": dict(zip(WORKLOADS, (rows[:200], rows, pieces(reviews.test[::25])), strict=True)),
        "check": [rows[:8], expected.tolist()],
        "train": labelled(shuffled[: 32 * steps]),
        "dev": labelled(shuffled[-min(1000, 16 * steps) :]),
        "words_learn": model != "minilm12",  # its 250,000 rows would take most of either side's time
        "rate": 5e-5 if model == "bert" else 1e-4,
    }
    file.write_text(json.dumps(job))


def contend(contender, task, file, options, environment):
    is_ours = contender.startswith("ours")
    script, python = ("encoder_ours.py", sys.executable) if is_ours else ("encoder_peers.py", options.peers)
    result = measure(script, file, task, contender, python=python, ORT_DISABLE_TELEMETRY="1", **environment)
    if not result["error"] <= TOLERANCES[contender.split()[-1]]:
        sys.exit(f"{contender} does not compute our outputs: it is {result['error']:.2g} of their length away.")
    return result


def compare_prediction(part, jobs, options):
    title, ours, peers, environment = PARTS[part]
    rows = []
    for model, file in jobs.items():
        results = [contend(contender, "predict", file, options, environment) for contender in (ours, *peers)]
        for workload in WORKLOADS:
            speeds = [result[workload] for result in results]
            rows.append(
                [model, workload, *(f"{speed:,.0f}" for speed in speeds), *(speeds[0] / peer for peer in speeds[1:])]
            )
        rows.append([model, "distance from float32", *(f"{result['error']:.1e}" for result in results)])
    show(title, ["Model", "Workload", ours, *peers, *(f"times {peer}" for peer in peers)], rows)


def compare_training(jobs, options):
    rows = []
    for model, file in jobs.items():
        ours, peer = (contend(f"{name} {PRECISION}", "train", file, options, {}) for name in ("ours", "PyTorch"))
        forms = {"speed": ",.0f", "accuracy": ".3f", "megabytes": ",.0f"}
        pairs = [f"{ours[key]:{form}} / {peer[key]:{form}}" for key, form in forms.items()]
        rows.append(
            [
                model,
                ours["speed"] / peer["speed"],
                *pairs,
                f"{ours['agreement']:.1%}",
                f"{ours['float32 accuracy']:.3f}",
            ]
        )
    columns = ["Model", "Times PyTorch", "Pieces a second", "Development accuracy", "Peak megabytes"]
    columns += ["Our int8 labels that equal float32's", "Our accuracy in float32"]
    show(f"Training in {PRECISION} with fused AdamW, on batches of 32 sentences: ours / PyTorch", columns, rows)


def check_exactness(jobs):
    results = {model: measure("encoder_ours.py", file, "check", "ours") for model, file in jobs.items()}
    rows = [[model, *(f"{gap:.1e}" for gap in gaps.values())] for model, gaps in results.items()]
    columns = [
        "Model",
        "Portable form",
        "Kernels in float32",
        f"Distance of the kernels' {PRECISION} gradient",
    ]
    show("The greatest difference from PaddleNLP's hidden states", columns, rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    every_part = ["check", *PARTS, "train"]
    parser.add_argument("--peers", default=sys.executable)
    parser.add_argument("--parts", nargs="+", choices=every_part, default=every_part)
    parser.add_argument("--models", nargs="+", choices=MODELS, default=list(MODELS))
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    parser.add_argument("--seconds", type=float, default=4, help="for each contender, model and workload")
    parser.add_argument("--steps", type=int, help="of training")
    options = parser.parse_args()
    corpora = [load_corpus(DataSettings(corpus=name), ["label"], {}) for name in ("rt_polarity", "imdb")]
    with tempfile.TemporaryDirectory() as folder:
        jobs = {model: Path(folder, f"{model}.json") for model in options.models}
        for model, file in jobs.items():
            write_job(model, corpora, options, file)
        for part in options.parts:
            if part == "check":
                check_exactness(jobs)
            elif part == "train":
                compare_training(jobs, options)
            else:
                compare_prediction(part, jobs, options)


if __name__ == "__main__":
    main()
