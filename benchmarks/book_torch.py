"""The book's networks in PyTorch, on length-sorted batches: NETWORK REVIEWS EVERY float32|bfloat16.

Two things favour it: padding is not masked in the LSTM, and `nn.LSTM`, its fused kernel, has no peepholes.
"""

import json
import sys

import torch
from book_batches import read, seconds_for_all
from torch import nn


class Cnn(nn.Module):
    def __init__(self, size):
        super().__init__()
        self.embedding, self.output = nn.Embedding(size, 128), nn.Linear(1024, 2)
        self.convolutions = nn.ModuleList(nn.Conv1d(128, 512, width, padding=width // 2) for width in (3, 4))

    def forward(self, words, lengths):
        mask = (torch.arange(words.shape[1]) < lengths[:, None]).float()[:, :, None]
        vectors = (self.embedding(words) * mask).transpose(1, 2)
        sums = [layer(vectors)[:, :, : words.shape[1]].tanh() @ mask for layer in self.convolutions]
        return self.output(torch.cat(sums, 1)[:, :, 0] / lengths[:, None].sqrt())


class StackedLstm(nn.Module):
    """`nn.LSTM` has the linear layer before it built in. Each one reads the embedding and all LSTMs below."""

    def __init__(self, size):
        super().__init__()
        self.embedding, self.top, self.output = nn.Embedding(size, 128), nn.Linear(384, 512), nn.Linear(640, 2)
        self.lstms = nn.ModuleList(nn.LSTM(128 * depth, 128) for depth in (1, 2, 3))

    def forward(self, words, lengths):
        below = [self.embedding(words.T)]
        for depth, lstm in enumerate(self.lstms):
            inputs = torch.cat(below, 2)
            below.append(lstm(inputs.flip(0))[0].flip(0) if depth % 2 else lstm(inputs)[0])
        return self.output(torch.cat([self.top(inputs).amax(0), below[-1].amax(0)], 1))


name, reviews, every, precision = sys.argv[1:]
(size, train), (_, test) = read(reviews, "train"), read(reviews, "test")
network = Cnn(size) if name == "cnn" else StackedLstm(size)
optimizer = torch.optim.Adagrad(network.parameters(), 0.002, eps=1e-6)


def logits(batch):
    words = nn.utils.rnn.pad_sequence([torch.from_numpy(ids) for ids, _ in batch], batch_first=True)
    with torch.autocast("cpu", torch.bfloat16, enabled=precision == "bfloat16"):
        return network(words, torch.tensor([len(ids) for ids, _ in batch])).float()


def learn(batch):
    optimizer.zero_grad()
    nn.functional.cross_entropy(logits(batch), torch.tensor([label for _, label in batch])).backward()
    optimizer.step()


jobs = {"train": (learn, train), "predict": (torch.inference_mode()(logits), test)}
print(
    json.dumps(
        {
            job: seconds_for_all(step, sorted(rows, key=lambda row: len(row[0])), int(every))
            for job, (step, rows) in jobs.items()
        }
    )
)
