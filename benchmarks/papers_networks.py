"""The four papers' networks in PyTorch, each built from our weights."""

import torch
from torch import nn
from torch.nn import functional as F

from paddle_senti.ops.cpu.eisner import best_trees

LOWEST = -1e30
SHUT = 1e4


def parameter(array):
    return nn.Parameter(torch.as_tensor(array).clone(memory_format=torch.contiguous_format))


def linear(weights, name):
    weight = weights[f"{name}.weight"]
    layer = nn.Linear(*weight.shape, bias=f"{name}.bias" in weights)
    layer.weight = parameter(weight.T)
    if layer.bias is not None:
        layer.bias = parameter(weights[f"{name}.bias"])
    return layer


def embedding(weights, name):
    return nn.Embedding.from_pretrained(torch.tensor(weights[f"{name}.weight"]), freeze=False)


def convolution(weights, name, width):
    """Over [B, D, 1, T] with the channels last, which is oneDNN's fastest layout."""
    weight = weights[f"{name}.weight"]
    inputs, filters = len(weight) // width, weight.shape[1]
    layer = nn.Conv2d(inputs, filters, (1, width), padding=(0, width // 2))
    layer.weight = parameter(weight.reshape(1, width, inputs, filters).transpose(3, 2, 0, 1))
    layer.bias = parameter(weights[f"{name}.bias"])
    return layer.to(memory_format=torch.channels_last)


class Recurrent(nn.Module):
    """A bidirectional LSTM or GRU that ignores padding, without the slow path that packed sequences take.

    One more input marks the padding, and its weights `on_padding` make the gates keep the state as it is.
    """

    def __init__(self, kind, directions, on_padding):
        super().__init__()
        inputs, units = directions[0]["weight_ih"].shape[1], directions[0]["weight_hh"].shape[1]
        self.layer = kind(inputs + 1, units, batch_first=True, bidirectional=True)
        flag = torch.tensor(on_padding).repeat_interleave(units)[:, None]
        state = {}
        for suffix, arrays in zip(("_l0", "_l0_reverse"), directions, strict=True):
            own = {name: torch.as_tensor(array) for name, array in arrays.items()}
            own["weight_ih"] = torch.cat([own["weight_ih"], flag], 1)
            state |= {name + suffix: tensor for name, tensor in own.items()}
        self.layer.load_state_dict(state)

    def forward(self, tokens, mask):
        return self.layer(torch.cat([tokens, (~mask)[..., None].to(tokens.dtype)], 2))


def in_torch_order(gates):
    """An LSTM's four gates, along the first axis."""
    candidate, admit, keep, emit = torch.tensor(gates).chunk(4)
    return torch.cat([admit, keep, candidate, emit])


def lstm(weights, name):
    from_input = weights[f"{name}.gates.weight"].T.reshape(2, -1, len(weights[f"{name}.gates.weight"]))
    biases = weights[f"{name}.gates.bias"].reshape(2, -1)
    directions = []
    for side, from_state in enumerate(weights[f"{name}.weights"]):
        arrays = {"weight_ih": from_input[side], "weight_hh": from_state.T}
        arrays |= {"bias_ih": biases[side], "bias_hh": 0 * biases[side]}
        directions.append({part: in_torch_order(array) for part, array in arrays.items()})
    return Recurrent(nn.LSTM, directions, [-SHUT, 0, 0, 0])


def gru(weights, name):
    parts = ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
    directions = [{part: weights[f"{name}.{part}_l0{suffix}"] for part in parts} for suffix in ("", "_reverse")]
    return Recurrent(nn.GRU, directions, [0, SHUT, 0])


class DeCnn(nn.Module):
    def __init__(self, weights):
        super().__init__()
        self.first = nn.ModuleList([convolution(weights, "first.0", 3), convolution(weights, "first.1", 5)])
        self.later = nn.ModuleList(convolution(weights, f"later.{depth}", 5) for depth in range(3))
        self.output = linear(weights, "output")
        self.dropout = nn.Dropout(0.55)

    def forward(self, batch):
        tokens = self.dropout(batch["vectors"])[:, None].permute(0, 3, 1, 2)
        tokens = torch.cat([conv(tokens) for conv in self.first], 1).relu_()
        mask = batch["mask"][:, None, None].to(tokens.dtype)
        for conv in self.later:
            tokens = conv(self.dropout(tokens * mask)).relu_()
        return self.output(tokens.permute(0, 2, 3, 1)[:, 0])

    def loss(self, batch):
        return F.cross_entropy(self(batch)[batch["mask"]], batch["targets"][batch["mask"]])


class Multitask(nn.Module):
    def __init__(self, weights):
        super().__init__()
        self.change = embedding(weights, "parser.embedding.change")
        self.lstm = lstm(weights, "parser.encoder.lstms.0")
        self.target, self.query, self.output = (linear(weights, name) for name in ("target", "query", "output"))
        self.roles = linear(weights, "parser.roles")
        self.root = parameter(weights["parser.root"])
        self.vector = parameter(weights["parser.vector"])
        self.dropout = nn.Dropout(0.5)

    def encode(self, batch):
        tokens = batch["vectors"] + self.change(batch["words"])
        states, _ = self.lstm(self.dropout(tokens), batch["mask"])
        return tokens, self.dropout(states)

    def forward(self, batch):
        tokens, states = self.encode(batch)
        places = torch.arange(tokens.shape[1])
        inside = (places >= batch["aspect"][:, :1]) & (places < batch["aspect"][:, 1:])
        inside = inside[:, None].to(tokens.dtype)
        query = self.query(self.target(inside @ tokens / inside.sum(2, keepdim=True).clamp(min=1)))
        scores = (query @ states.transpose(1, 2)).tanh().masked_fill(~batch["mask"][:, None], LOWEST)
        return self.output((scores.softmax(2) @ states)[:, 0])

    def hinge(self, trees):
        gold = trees["targets"]
        dependents, heads = self.roles(self.encode(trees)[1]).chunk(2, 2)
        heads = torch.cat([self.root.to(heads.dtype).expand(len(heads), 1, -1), heads], 1)
        with torch.no_grad():
            scores = (dependents[:, :, None] + heads[:, None]).tanh_() @ self.vector
        rival = torch.from_numpy(best_trees(scores.float().numpy(), trees["lengths"].numpy(), gold.numpy()))

        def score(tree):
            return (dependents + heads.take_along_dim(tree[..., None], 1)).tanh() @ self.vector

        return (score(rival) + (rival != gold) - score(gold))[trees["mask"]].sum() / len(gold)

    def loss(self, batch, trees):
        return F.cross_entropy(self(batch), batch["targets"]) + 0.01 * self.hinge(trees)


class TreeBiGru(nn.Module):
    def __init__(self, weights):
        super().__init__()
        self.learnt = embedding(weights, "learnt")
        self.text, self.tree = gru(weights, "text.gru"), gru(weights, "tree.gru")
        self.salience, self.fuse = linear(weights, "text.salience"), linear(weights, "fuse")
        self.hidden = nn.ModuleList(linear(weights, f"head.hidden.{depth}") for depth in range(2))
        self.output = linear(weights, "head.output")
        self.dropout = nn.Dropout(0.3)

    def forward(self, batch):
        is_lacking = ~batch["vectors"].any(1, keepdim=True)
        table = self.dropout(batch["vectors"] + self.learnt(batch["words"]) * is_lacking)
        states, _ = self.text(F.embedding(batch["rows"], table), batch["mask"])
        _, finals = self.tree(F.embedding(batch["tree"], table), batch["tree_mask"])
        attention = self.salience(states.tanh()).masked_fill(~batch["mask"][..., None], LOWEST).softmax(1)
        pooled = (attention.transpose(1, 2) @ states)[:, 0]
        sentence = self.fuse(torch.cat([pooled, *finals], 1))
        for layer in self.hidden:
            sentence = layer(self.dropout(sentence)).relu()
        return self.output(sentence)

    def loss(self, batch):
        return F.cross_entropy(self(batch), batch["targets"])


class ConvMemnet(nn.Module):
    def __init__(self, weights):
        super().__init__()
        self.change = embedding(weights, "embedding.change")
        self.distances, self.readers = embedding(weights, "distances"), embedding(weights, "readers")
        self.reach = self.distances.num_embeddings // 2
        self.output = linear(weights, "output")
        self.dropout = nn.Dropout(0.4)

    def forward(self, batch):
        table = batch["vectors"] + self.change(batch["words"])
        place = self.distances(batch["distances"] + self.reach)
        tokens = self.dropout(F.embedding(batch["rows"], table)) * batch["mask"][..., None]
        tokens = F.pad(tokens, (0, 0, 1, 1))
        slots = torch.cat([tokens[:, :-2], tokens[:, 1:-1], tokens[:, 2:]], 2)
        query = (table[batch["emotions"]] + place).repeat(1, 3)[:, None]
        for _ in range(3):
            matches = (query @ slots.transpose(1, 2)).masked_fill(~batch["mask"][:, None], LOWEST)
            query = query + matches.softmax(2) @ slots
        read = (query[:, 0] * self.readers(batch["distances"].clamp(-2, 2) + 2)).sum(1)
        scores = self.output(torch.cat([query[:, 0], place], 1))[:, 0] + read
        return F.pad(scores, (1, 0), value=LOWEST)[batch["clauses"]]

    def loss(self, batch):
        return -(self(batch).log_softmax(1) * batch["targets"]).sum() / len(batch["targets"])


NETWORKS = {"de_cnn": DeCnn, "dependency_attention": Multitask, "tree_bigru": TreeBiGru, "conv_memnet": ConvMemnet}
