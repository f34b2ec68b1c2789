"""`train --data` on a few labelled rows, beside TF-IDF, release 0.3.0's default and SetFit: macro-F1 and CPU seconds.

    python benchmarks/own_labels.py --results own_labels.jsonl --old CHECKOUT_OF_0.3.0 --setfit PYTHON_WITH_SETFIT

Each finished run is a line of --results, so the same command goes on where it stopped. Everyone gets the same rows and
one thread. Ours and 0.3.0's run as they come, so they hold out a tenth for testing; the other two learn from every row.
"""

import argparse
import json
import sys
import tempfile
from collections import defaultdict
from itertools import product
from pathlib import Path

import numpy as np
from harness import TORCH_ENVIRONMENT, measure, show
from own_labels_sets import OTHERS, SETS, sample

OURS = "ours"


def recorded(file):
    return [json.loads(line) for line in file.read_text("utf-8").splitlines()] if file.exists() else []


def run_all(contender, options, python=sys.executable, **environment):
    """One process does all of a contender's runs that are still missing."""
    done = {(row["contender"], row["set"], row["size"], row["seed"]) for row in recorded(options.results)}
    jobs = []
    for size, name, seed in product(options.sizes, options.sets, range(options.samples)):
        if (contender, name, size, seed) not in done and (size or seed == 0):
            train, test = sample(name, size, seed, options.rare)
            jobs.append({"set": name, "size": size, "seed": seed, "train": train, "test": test})
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "jobs.json")
        file.write_text(json.dumps({"jobs": jobs, "minutes": options.minutes, "encoder": options.encoder}), "utf-8")
        if jobs:
            measure("own_labels_contenders.py", contender, file, options.results, python=python, **environment)


def report(rows):
    runs = defaultdict(list)
    for row in rows:
        runs[row["size"], row["contender"], row["set"]].append(row)
    for size in dict.fromkeys(row["size"] for row in rows):
        names = list(dict.fromkeys(row["set"] for row in rows if row["size"] == size))
        table = []
        for contender in dict.fromkeys(row["contender"] for row in rows if row["size"] == size):
            each = [runs[size, contender, name] for name in names]
            scores = [[100 * run["macro_f1"] for run in own] for own in each]
            cells = [f"{np.mean(own):.1f} ± {np.std(own, ddof=len(own) > 1):.1f}" if own else "" for own in scores]
            mean = f"{np.mean([np.mean(own) for own in scores]):.1f}" if all(scores) else ""
            every = [run for own in each for run in own]
            errors = [run["calibration_error"] for run in every if "calibration_error" in run]
            others = [float(np.mean([run[key] for run in every])) for key in ("accuracy", "rarest_recall", "seconds")]
            table.append((contender, *cells, mean, f"{np.mean(errors):.3f}" if errors else "", *others))
        columns = ("", *names, "mean", "calibration error", "accuracy", "rarest class's recall", "CPU s")
        show(f"Macro-F1 from {size or 'all'} rows", columns, table)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--results", type=Path, required=True)
    parser.add_argument("--sets", nargs="+", choices=[*SETS, *OTHERS], default=list(SETS))
    parser.add_argument("--sizes", nargs="+", type=int, default=[200, 50, 2000, 0], help="0 is all the rows")
    parser.add_argument("--samples", type=int, default=3)
    parser.add_argument("--rare", type=float, help="thin the rarest class to this share; use other --results")
    parser.add_argument("--minutes", type=float, help="ours, if not the default")
    parser.add_argument("--old", type=Path, help="a checkout of release 0.3.0")
    parser.add_argument("--setfit", type=Path, help="a Python that has SetFit")
    parser.add_argument("--encoder", default="sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2")
    options = parser.parse_args()
    run_all("TF-IDF", options)
    run_all(OURS, options)
    if options.old:
        run_all("0.3.0", options, PYTHONPATH=str(options.old))
    if options.setfit:
        run_all("SetFit", options, options.setfit, **TORCH_ENVIRONMENT, HF_HUB_DISABLE_TELEMETRY="1")
    report(recorded(options.results))
