"""The Stanford Sentiment Treebank (Socher et al., EMNLP 2013), as whole sentences with the root's label."""

import re

from paddle_senti.core.resources import Resource
from paddle_senti.dataset.corpus import Corpus
from paddle_senti.document import NEGATIVE, NEUTRAL, POSITIVE, Document

_ADVICE = "It is in trainDevTestTrees_PTB.zip at https://nlp.stanford.edu/sentiment/."
_LEAF = re.compile(r"\([0-4] ([^()]+)\)")
_BINARY = {"0": NEGATIVE, "1": NEGATIVE, "3": POSITIVE, "4": POSITIVE}
_FINE = dict(zip("01234", ("very negative", NEGATIVE, NEUTRAL, POSITIVE, "very positive"), strict=True))


def binary_corpus() -> Corpus:
    """SST-2: the sentences that are not neutral."""
    return Corpus(_read("train", _BINARY), _read("dev", _BINARY), _read("test", _BINARY))


def phrase_corpus() -> Corpus:
    """SST-2, trained on the labelled phrases of the training sentences as well."""
    phrases = {}
    for tree in _trees("train"):
        opened = []
        for bracket in re.finditer(r"[()]", tree):
            if bracket[0] == "(":
                opened.append(bracket.start())
            elif tree[(start := opened.pop()) + 1] in _BINARY:
                phrases[_sentence(tree[start : bracket.end()])] = _BINARY[tree[start + 1]]
    train = [Document(phrase, label) for phrase, label in phrases.items()]
    return Corpus(train, _read("dev", _BINARY), _read("test", _BINARY))


def fine_corpus() -> Corpus:
    """SST-5."""
    return Corpus(_read("train", _FINE), _read("dev", _FINE), _read("test", _FINE), {"label": list(_FINE.values())})


def _read(split: str, labels: dict[str, str]) -> list[Document]:
    return [Document(_sentence(tree), labels[tree[1]]) for tree in _trees(split) if tree[1:2] in labels]


def _trees(split: str) -> list[str]:
    return Resource(f"sst/{split}.txt", advice=_ADVICE).path().read_text("utf-8").split("\n")


def _sentence(tree: str) -> str:
    return " ".join(_LEAF.findall(tree)).replace("-LRB-", "(").replace("-RRB-", ")").replace("\\", "")
