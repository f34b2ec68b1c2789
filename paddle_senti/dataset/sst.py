"""The Stanford Sentiment Treebank (Socher et al., EMNLP 2013), as whole sentences with the root's label."""

import re

from paddle_senti.dataset.examples import NEGATIVE, POSITIVE, Corpus, Example
from paddle_senti.resources import Resource

_ADVICE = "It is in trainDevTestTrees_PTB.zip at https://nlp.stanford.edu/sentiment/."
_LEAF = re.compile(r"\([0-4] ([^()]+)\)")
_BINARY = {"0": NEGATIVE, "1": NEGATIVE, "3": POSITIVE, "4": POSITIVE}


def binary_corpus() -> Corpus:
    """SST-2: the sentences that are not neutral."""
    return Corpus(_read("train"), _read("dev"), _read("test"))


def _read(split: str) -> list[Example]:
    trees = Resource(f"sst/{split}.txt", advice=_ADVICE).path().read_text("utf-8").split("\n")
    return [Example(_sentence(tree), _BINARY[tree[1]]) for tree in trees if tree[1:2] in _BINARY]


def _sentence(tree: str) -> str:
    return " ".join(_LEAF.findall(tree)).replace("-LRB-", "(").replace("-RRB-", ")").replace("\\", "")
