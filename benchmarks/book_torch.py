"""The book's networks in PyTorch, on length-sorted batches: NETWORK REVIEWS OURS EVERY float32|bfloat16.

Two things favour it: padding is not masked in the LSTM, and `nn.LSTM`, its fused kernel, has no peepholes. So it is
checked on one review at a time, against our network without its peepholes. In bfloat16 it trains under autocast,
and predicts with its weights converted beforehand.
"""

import json
import sys

import numpy as np
import torch
from book_batches import CHECKED, check, read, seconds_for_all, seconds_to_predict
from papers_networks import convolution, embedding, in_torch_order, linear
from torch import nn


def joined_linear(matrices, bias):
    return linear({"layer.weight": np.concatenate(matrices), "layer.bias": bias}, "layer")


def fc(weights, name):
    return joined_linear([weights[f"{name}.weights.{part}"] for part in range(2)], weights[f"{name}.bias"])


class Cnn(nn.Module):
    def __init__(self, weights):
        super().__init__()
        self.embedding = embedding(weights, "embedding")
        layers = [convolution(weights, "sequence_conv.0", 3), convolution(weights, "sequence_conv.1", 4)]
        self.convolutions = nn.ModuleList(layers)
        self.output = fc(weights, "fc.0")

    def forward(self, words, lengths):
        vectors = self.embedding(words)
        mask = (torch.arange(words.shape[1]) < lengths[:, None]).to(vectors.dtype)
        channels = (vectors * mask[:, :, None])[:, None].permute(0, 3, 1, 2)
        sums = []
        for layer in self.convolutions:
            values = layer(channels).tanh_().permute(0, 2, 3, 1)[:, 0]  # an even width gives one position more
            weights = nn.functional.pad(mask, (0, values.shape[1] - mask.shape[1]))
            sums.append((weights[:, None] @ values)[:, 0])
        return self.output(torch.cat(sums, 1) * lengths[:, None].rsqrt().to(vectors.dtype))


class StackedLstm(nn.Module):
    """`nn.LSTM` has the linear layers before it built in. Each one reads the embedding and all LSTMs below."""

    def __init__(self, weights):
        super().__init__()
        self.embedding = embedding(weights, "embedding")
        self.lstms = nn.ModuleList()
        matrix, bias = weights["fc.0.weights.0"], weights["fc.0.bias"]
        for depth in range(3):
            if depth > 0:
                from_fc = weights[f"fc.{depth}.weights.0"]
                matrix = np.concatenate([matrix @ from_fc, weights[f"fc.{depth}.weights.1"]])
                bias = bias @ from_fc + weights[f"fc.{depth}.bias"]
            arrays = {"weight_ih_l0": matrix.T, "weight_hh_l0": weights[f"lstm.{depth}.weight"].T}
            arrays |= {"bias_ih_l0": bias, "bias_hh_l0": weights[f"lstm.{depth}.bias"][0, : len(bias)]}
            self.lstms.append(nn.LSTM(len(matrix), len(bias) // 4))
            self.lstms[-1].load_state_dict({name: in_torch_order(array) for name, array in arrays.items()})
        self.top = joined_linear([matrix], bias)
        self.output = fc(weights, "fc.3")

    def forward(self, words, lengths):
        below = [self.embedding(words.T)]
        for depth, lstm in enumerate(self.lstms):
            inputs = torch.cat(below, 2)
            below.append(lstm(inputs.flip(0))[0].flip(0) if depth % 2 else lstm(inputs)[0])
        return self.output(torch.cat([self.top(inputs).amax(0), below[-1].amax(0)], 1))


def logits(network, batch):
    words = nn.utils.rnn.pad_sequence([torch.from_numpy(ids) for ids, _ in batch], batch_first=True)
    return network(words, torch.tensor([len(ids) for ids, _ in batch])).float()


def by_length(rows):
    return sorted(rows, key=lambda row: len(row[0]))


def main(name, reviews, ours_file, every, precision):
    torch.set_flush_denormal(True)
    (_, train), (_, test) = read(reviews, "train"), read(reviews, "test")
    ours, kind = dict(np.load(ours_file)), Cnn if name == "cnn" else StackedLstm
    learner, predictor = kind(ours), kind(ours).to(getattr(torch, precision)).eval()
    optimizer = torch.optim.Adagrad(learner.parameters(), 0.002, eps=1e-6, fused=True)

    def learn(batch):
        optimizer.zero_grad()
        with torch.autocast("cpu", torch.bfloat16, enabled=precision == "bfloat16"):
            scores = logits(learner, batch)
        nn.functional.cross_entropy(scores, torch.tensor([label for _, label in batch])).backward()
        optimizer.step()

    @torch.inference_mode()
    def predict(batch):
        return logits(predictor, batch).softmax(1).numpy()

    found = np.concatenate([predict([review]) for review in test[:CHECKED]])
    check(found, ours["without_peepholes"], 1e-4 if precision == "float32" else 0.1)
    return {
        "train": seconds_for_all(learn, by_length(train), int(every)),
        "predict": seconds_to_predict(predict, by_length(test), int(every)),
    }


if __name__ == "__main__":
    print(json.dumps(main(*sys.argv[1:])))
