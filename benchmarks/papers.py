"""The four papers' networks beside the same networks in PyTorch, in seconds for one pass over the training set.

    python benchmarks/papers.py [CONFIG ...]

PyTorch runs in float32 and in bfloat16, with the settings that papers_torch.py describes. It is given our trained
weights, and the run stops unless it computes our float32 probabilities from them. Ours trains on shuffled batches,
and makes its own. Prediction is from token arrays to probabilities; "raw text" is ours from text to records,
parsing included. Each figure is the best of several rounds.
"""

import argparse
import json
import os
import tempfile
from pathlib import Path

from harness import TORCH_ENVIRONMENT, measure, show

CONFIGS = ("laptop14_decnn", "rest14_dep_mtl", "sst5_tree_bigru", "ece_conv_memnet")
PRECISIONS = ("float32", "bfloat16")


def compare(name, options, case):
    """The table's rows for one config. `case` is the file in which ours leaves the weights and the batches."""
    settings = json.dumps(vars(options))
    ours = measure("papers_ours.py", name, case, settings)
    peers = [measure("papers_torch.py", case, precision, settings, **TORCH_ENVIRONMENT) for precision in PRECISIONS]
    rows = []
    for job in ("train", "predict"):
        seconds = [f"{side[job]:.3f}" for side in (ours, *peers)]
        ratio = min(peer[job] for peer in peers) / ours[job]
        rows.append((name, job, *seconds, f"{ratio:.1f}x"))
    rows.append((name, "raw text", f"{ours['raw']:.3f}"))
    rows.append((name, "largest gap to float32", *(f"{side['gap']:.0e}" for side in (ours, *peers))))
    return rows


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("configs", nargs="*", default=CONFIGS)
    parser.add_argument("--limit", type=int, help="use only so many training texts")
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    parser.add_argument("--seconds", type=float, default=5, help="repeat each job for this long, and at least twice")
    parser.add_argument("--cpu-time", action="store_true", help="for a busy machine, with --threads 1")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        rows = [row for name in options.configs for row in compare(name, options, Path(folder) / "case")]
    columns = ("", "", "paddle_senti", *(f"PyTorch {precision}" for precision in PRECISIONS), "faster PyTorch / ours")
    show("The papers' networks", columns, rows)
