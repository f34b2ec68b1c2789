"""PyTorch's side of papers.py: CASE float32|bfloat16 SETTINGS.

It gets length-sorted batches of ready-made tensors, fused optimisers where it has them, and our Eisner decoder.
In bfloat16 it trains under autocast, and predicts with its weights and inputs converted beforehand. Prediction is
timed at two sizes of batch, and the better one counts.
"""

import json
import pickle
import sys
from functools import partial
from pathlib import Path

import numpy as np
import torch
from harness import best_time
from papers_networks import NETWORKS
from torch import nn

LARGEST_GAP = {"float32": 1e-4, "bfloat16": 0.15}


def tensors(batches, dtype=torch.float32):
    converted = [{name: torch.from_numpy(array) for name, array in batch.items()} for batch in batches]
    return [{**batch, "vectors": batch["vectors"].to(dtype)} for batch in converted]


@torch.inference_mode()
def predict(network, batches):
    return [network(batch).float().softmax(-1) for batch in batches]


def largest_gap(network, batches, expected):
    gaps = []
    for batch, outputs in zip(batches, predict(network, batches), strict=True):
        for example, output in zip(batch["examples"], outputs.numpy(), strict=True):
            ours = expected[example]
            gaps.append(np.abs(output[: len(ours)] - ours).max(initial=0))
    return float(np.max(gaps))


def check_parser(network, case):
    hinge = network.hinge(tensors(case["trees"])[-1]).item()
    if not abs(hinge / case["hinge"] - 1) < 1e-3:
        sys.exit(f"PyTorch's parsing loss is {hinge}, and ours is {case['hinge']}.")


def trainer(case, dtype):
    """A function that trains for one epoch."""
    network, training = NETWORKS[case["network"]](case["weights"]).train(), case["training"]
    optimizers = {
        "adam": partial(torch.optim.Adam, fused=True),
        "rmsprop": partial(torch.optim.RMSprop, alpha=0.9, eps=1e-3),
    }
    optimizer = optimizers[training["optimizer"]](network.parameters(), training["learning_rate"])
    steps = list(zip(*(tensors(case[part]) for part in ("train", "trees") if part in case), strict=True))

    def train():
        for batches in steps:
            optimizer.zero_grad()
            with torch.autocast("cpu", torch.bfloat16, enabled=dtype == torch.bfloat16):
                loss = network.loss(*batches)
            loss.backward()
            if training["clip_norm"]:
                nn.utils.clip_grad_norm_(network.parameters(), training["clip_norm"], foreach=True)
            optimizer.step()

    return train


def main(case, precision, settings):
    torch.set_num_threads(settings["threads"])
    torch.set_flush_denormal(True)
    dtype = getattr(torch, precision)
    timed = partial(best_time, seconds=settings["seconds"], cpu_time=settings["cpu_time"])
    network = NETWORKS[case["network"]](case["weights"]).eval()
    if "trees" in case:
        check_parser(network, case)
    network.to(dtype)
    batchings = [tensors(batches, dtype) for batches in case["predict"]]
    gap = largest_gap(network, batchings[0], case["probabilities"])
    if not gap <= LARGEST_GAP[precision]:
        sys.exit(f"PyTorch's probabilities differ from ours by {gap:.2g}.")
    predictions = [timed(partial(predict, network, batches)) for batches in batchings]
    return {"train": timed(trainer(case, dtype)), "predict": min(predictions), "gap": gap}


if __name__ == "__main__":
    print(json.dumps(main(pickle.loads(Path(sys.argv[1]).read_bytes()), sys.argv[2], json.loads(sys.argv[3]))))
