"""How each of encoder.py's contenders is timed. It needs only NumPy."""

import json
import re
import sys
import time
from pathlib import Path

import numpy as np


def read_job():
    """The job, the task, and the contender's name, from the command line."""
    file, task, contender = sys.argv[1:]
    return json.loads(Path(file).read_text()), task, contender


def clock_for(job):
    return time.process_time if job["threads"] == 1 else time.perf_counter


def padded(rows):
    """The pieces and their mask, as matrices."""
    lengths = np.array(list(map(len, rows)))
    mask = np.arange(lengths.max()) < lengths[:, None]
    pieces = np.zeros(mask.shape, np.int64)
    pieces[mask] = np.concatenate(rows)
    return pieces, mask.astype(np.int64)


def batches_of(rows, size):
    """Length-sorted batches of at most `size` pieces, or of one text, in random order."""
    rows, batches, first = sorted(rows, key=len, reverse=True), [], 0
    while first < len(rows):
        batches.append(rows[first : first + max(1, size // len(rows[first]))])
        first += len(batches[-1])
    return [batches[place] for place in np.random.default_rng(0).permutation(len(batches))]


def speed(job, prepare, batches, seconds):
    """`prepare` makes a batch's inputs, which is not timed, and returns the function that runs them."""
    clock, pieces, spent = clock_for(job), 0, 0.0
    for batch in batches:
        run, start = prepare(batch), clock()
        run()
        spent += clock() - start
        pieces += sum(map(len, batch))
        if spent > seconds:
            break
    return pieces / spent


def distance(job, prepare):
    rows, expected = job["check"]
    return float(np.linalg.norm(prepare(rows)() - expected) / np.linalg.norm(expected))


def time_prediction(job, variants, sizes):
    """Print each workload's speed, with the variant and the size of batch that a short trial finds best."""
    results = {"error": max(distance(job, prepare) for prepare in variants)}
    for name, rows in job["workloads"].items():
        is_single = name == "one sentence"
        choices = [(prepare, batches_of(rows, size)) for size in ([1] if is_single else sizes) for prepare in variants]
        for prepare, batches in choices:
            if is_single:  # a peer compiles a kernel for each new shape
                speed(job, prepare, list({len(batch[0]): batch for batch in batches}.values()), job["seconds"])
        trials = [speed(job, *choice, job["seconds"] / 10) for choice in choices]
        results[name] = speed(job, *choices[np.argmax(trials)], job["seconds"] / (2 if is_single else 1))
    print(json.dumps(results))


def time_training(job, step, predict):
    """`step(rows, labels, rate)` trains on a batch, and `predict(rows)` gives logits."""
    clock, pieces, spent, steps = clock_for(job), 0, 0.0, len(job["train"]) // 32
    examples = sorted(job["train"], key=lambda example: len(example[0]))  # so that a peer computes little padding
    for done, batch in enumerate(np.random.default_rng(0).permutation(steps).tolist()):
        rows, labels = zip(*examples[32 * batch : 32 * batch + 32], strict=True)
        rate, start = job["rate"] * min((done + 1) / (0.1 * steps), (1 - done / steps) / 0.9), clock()
        step(rows, np.array(labels), rate)
        if done >= 2:  # the first steps load kernels and touch fresh memory
            pieces, spent = pieces + sum(map(len, rows)), spent + clock() - start
    dev, right = sorted(job["dev"], key=lambda example: len(example[0])), 0
    for first in range(0, len(dev), 32):
        rows, labels = zip(*dev[first : first + 32], strict=True)
        right += int((predict(rows).argmax(axis=1) == labels).sum())
    peak = int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1024
    return {"speed": pieces / spent, "accuracy": right / len(dev), "megabytes": peak}
