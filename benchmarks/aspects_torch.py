"""The two aspect networks in PyTorch, for aspects.py."""

import numpy as np
import torch
from torch import nn
from torch.nn import functional as F

from paddle_senti.ops.cpu.eisner import best_trees


class DeCnn(nn.Module):
    def __init__(self, size):
        super().__init__()
        self.first = nn.ModuleList(nn.Conv1d(size, 128, width, padding=width // 2) for width in (3, 5))
        self.later = nn.ModuleList(nn.Conv1d(256, 256, 5, padding=2) for _ in range(3))
        self.output, self.dropout = nn.Linear(256, 3), nn.Dropout(0.55)

    def forward(self, batch):
        mask, tokens = batch["mask"][:, None], self.dropout(batch["vectors"].transpose(1, 2))
        tokens = torch.cat([conv(tokens) for conv in self.first], 1).relu() * mask
        for conv in self.later:
            tokens = conv(self.dropout(tokens)).relu() * mask
        return self.output(tokens.transpose(1, 2))

    def loss(self, batch, trees):
        return F.cross_entropy(self(batch)[batch["mask"]], batch["targets"][batch["mask"]])


class Multitask(nn.Module):
    def __init__(self, words):
        super().__init__()
        self.change, self.dropout = nn.Embedding(words, 300), nn.Dropout(0.5)
        self.lstm = nn.LSTM(300, 150, batch_first=True, bidirectional=True)
        self.target, self.query, self.output = nn.Linear(300, 300), nn.Linear(300, 300, bias=False), nn.Linear(300, 3)
        self.roles, self.root, self.vector = nn.Linear(300, 200), nn.Parameter(torch.zeros(100)), nn.Linear(100, 1)

    def encode(self, batch):
        """Unpacked, which is PyTorch's fastest path; sorting leaves little padding to leak."""
        tokens = batch["vectors"] + self.change(batch["words"])
        return tokens, self.dropout(self.lstm(self.dropout(tokens))[0])

    def forward(self, batch):
        tokens, states = self.encode(batch)
        places = torch.arange(tokens.shape[1])
        inside = ((places >= batch["aspect"][:, :1]) & (places < batch["aspect"][:, 1:])).float()[:, None]
        query = self.query(self.target(inside @ tokens / inside.sum(2, keepdim=True)))
        scores = (query @ states.transpose(1, 2)).tanh().masked_fill(~batch["mask"][:, None], -1e30)
        return self.output((scores.softmax(2) @ states)[:, 0])

    def loss(self, batch, trees):
        dependents, heads = self.roles(self.encode(trees)[1]).chunk(2, 2)
        heads, gold = torch.cat([self.root.expand(len(heads), 1, -1), heads], 1), trees["targets"]
        with torch.no_grad():
            scores = self.vector((dependents[:, :, None] + heads[:, None]).tanh())[..., 0]
        rival = torch.from_numpy(best_trees(scores.numpy(), trees["lengths"].numpy(), gold.numpy()))
        ours, theirs = (
            self.vector((dependents + heads.take_along_dim(tree[..., None], 1)).tanh())[..., 0]
            for tree in (rival, gold)
        )
        hinge = (ours + (rival != gold) - theirs)[trees["mask"]].sum() / len(gold)
        return F.cross_entropy(self(batch), batch["targets"]) + 0.1 * hinge


def sorted_batches(split, rows, size):
    rows, batches = rows[np.argsort(split.features.lengths[rows])], []
    for chosen in np.split(rows, range(size, len(rows), size)):
        arrays = split.features.batch(chosen, ["vectors", "words", "rows", "lengths", *split.features.arrays])
        arrays["vectors"], arrays["words"] = arrays["vectors"][arrays["rows"]], arrays["words"][arrays["rows"]]
        arrays["mask"] = np.arange(arrays["rows"].shape[1]) < arrays["lengths"][:, None]
        arrays["targets"] = split.targets[chosen] if "aspect" in arrays else split.targets.padded(chosen)
        batches.append({name: torch.from_numpy(array) for name, array in arrays.items()})
    return batches


def jobs(model, split):
    """Functions that train for one epoch and that predict, on the examples that ours gets."""
    size, everything = model.config.training.batch_size, np.arange(len(split))
    batches, large_batches = sorted_batches(split, everything, size), sorted_batches(split, everything, 128)
    if model.task.kind == "spans":
        network, trees = DeCnn(model.featurizer.size), batches
        optimizer = torch.optim.Adam(network.parameters(), 1e-4)
    else:
        network, treebank = Multitask(len(model.featurizer.vocabulary)), model.task._trees
        trees = sorted_batches(treebank, np.random.default_rng(0).integers(0, len(treebank), len(split)), size)
        optimizer = torch.optim.RMSprop(network.parameters(), 1e-3, alpha=0.9)

    def train():
        network.train()
        for batch, tree_batch in zip(batches, trees, strict=True):
            optimizer.zero_grad()
            network.loss(batch, tree_batch).backward()
            if model.config.training.clip_norm:
                nn.utils.clip_grad_norm_(network.parameters(), 1)
            optimizer.step()

    @torch.inference_mode()
    def predict():
        network.eval()
        return [network(batch).softmax(-1) for batch in large_batches]

    return train, predict
