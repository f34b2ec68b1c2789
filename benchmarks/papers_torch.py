"""The four papers' networks in PyTorch, for papers.py."""

import numpy as np
import torch
from torch import nn
from torch.nn import functional as F

from paddle_senti.arrays import Ragged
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


class TreeBiGru(nn.Module):
    def __init__(self, entries, classes):
        super().__init__()
        self.learnt, self.dropout = nn.Embedding(entries, 300), nn.Dropout(0.3)
        self.text, self.tree = (nn.GRU(300, units, batch_first=True, bidirectional=True) for units in (256, 128))
        self.salience, self.fuse = nn.Linear(512, 1, bias=False), nn.Linear(768, 512)
        layers = (self.dropout, nn.Linear(512, 512), nn.ReLU(), self.dropout, nn.Linear(512, 128), nn.ReLU())
        self.head = nn.Sequential(*layers, nn.Linear(128, classes))

    def forward(self, batch):
        table = self.dropout(batch["vectors"] + self.learnt(batch["words"]) * ~batch["vectors"].any(1, keepdim=True))
        states, final = self.text(F.embedding(batch["rows"], table))[0], self.tree(F.embedding(batch["tree"], table))[1]
        weights = self.salience(states.tanh()).masked_fill(~batch["mask"][..., None], -1e30).softmax(1)
        return self.head(self.fuse(torch.cat([(weights.transpose(1, 2) @ states)[:, 0], *final], 1)))

    def loss(self, batch, trees):
        return F.cross_entropy(self(batch), batch["targets"])


class ConvMemnet(nn.Module):
    def __init__(self, words, reach):
        super().__init__()
        self.change, self.dropout, self.reach = nn.Embedding(words, 20), nn.Dropout(0.4), reach
        self.distances, self.readers, self.output = (
            nn.Embedding(2 * reach + 1, 20),
            nn.Embedding(5, 60),
            nn.Linear(80, 1),
        )

    def forward(self, batch):
        table, place = batch["vectors"] + self.change(batch["words"]), self.distances(batch["distances"] + self.reach)
        tokens = F.pad(self.dropout(F.embedding(batch["rows"], table)) * batch["mask"][..., None], (0, 0, 1, 1))
        slots = torch.cat([tokens[:, :-2], tokens[:, 1:-1], tokens[:, 2:]], 2)
        query = (table[batch["emotions"]] + place).repeat(1, 3)[:, None]
        for _ in range(3):
            query = (
                query + (query @ slots.transpose(1, 2)).masked_fill(~batch["mask"][:, None], -1e30).softmax(2) @ slots
            )
        read = (query[:, 0] * self.readers(batch["distances"].clamp(-2, 2) + 2)).sum(1)
        scores = self.output(torch.cat([query[:, 0], place], 1))[:, 0] + read
        return F.pad(scores, (1, 0), value=-1e30)[batch["clauses"]]

    def loss(self, batch, trees):
        return -(self(batch).log_softmax(1) * batch["targets"]).sum() / len(batch["targets"])


def sorted_batches(split, rows, size):
    features, batches = split.features, []
    if "clauses" in features.arrays:  # the longest clause is what pads
        lengths = features.tokens.lengths[features.arrays["clauses"].padded(rows)].max(axis=1)
    else:
        lengths = features.arrays.get("tree", features.arrays["words"]).lengths[rows]
    rows = rows[np.argsort(lengths)]
    for chosen in np.split(rows, range(size, len(rows), size)):
        extra = ["emotions", "distances"] if "clauses" in features.arrays else []
        arrays = features.batch(chosen, ["vectors", "words", "rows", "lengths", *features.arrays, *extra])
        arrays["mask"] = np.arange(arrays["rows"].shape[1]) < arrays["lengths"][:, None]
        if extra:
            arrays["targets"] = split.targets.is_cause[features.arrays["clauses"].padded(chosen)] * (
                arrays["clauses"] > 0
            )
        else:
            arrays["targets"] = (
                split.targets.padded(chosen) if isinstance(split.targets, Ragged) else split.targets[chosen]
            )
        if not (extra or "tree" in arrays):
            arrays["vectors"], arrays["words"] = arrays["vectors"][arrays["rows"]], arrays["words"][arrays["rows"]]
        batches.append({name: torch.from_numpy(array) for name, array in arrays.items()})
    return batches


def jobs(model, split):
    """Functions that train for one epoch and that predict, on the examples that ours gets."""
    size, everything = model.config.training.batch_size, np.arange(len(split))
    batches, large_batches = sorted_batches(split, everything, size), sorted_batches(split, everything, 128)
    if model.task.kind != "aspects":
        words, trees = len(model.featurizer.vocabulary), batches
        network = {
            "spans": lambda: DeCnn(model.featurizer.size),
            "labels": lambda: TreeBiGru(words + len(model.featurizer.node_labels), len(model.labels)),
            "causes": lambda: ConvMemnet(words, model.featurizer.reach),
        }[model.task.kind]()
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
