"""Accuracy of the ready sentiment models beside VADER and SnowNLP, on test sets that are familiar to ours and not.

    python benchmarks/ready.py

A peer's tie counts as half right. SnowNLP was trained on most of ChnSentiCorp, so a last row leaves those texts out.
"""

from pathlib import Path

import snownlp
from harness import show
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

import paddle_senti
from paddle_senti.dataset.catalog import CORPORA
from paddle_senti.text.tokenizer import fingerprints

VADER = SentimentIntensityAnalyzer()
SETS = {
    "sentiment-en": ("imdb", "sst2", "laptop16_sentences", "rest16_sentences"),
    "sentiment-zh": ("online_shopping", "chnsenticorp", "phone16_sentences", "camera16_sentences"),
}
PEERS = {
    "sentiment-en": lambda text: VADER.polarity_scores(text)["compound"],
    "sentiment-zh": lambda text: snownlp.SnowNLP(text).sentiments - 0.5,
}
PEER_TEXTS = 1500  # evenly spaced; the peers are slow


def new_to_snownlp(examples):
    files = Path(snownlp.__file__).with_name("sentiment").glob("*.txt")
    learnt = set(fingerprints([line for file in files for line in file.read_text("utf-8").split("\n")]).tolist())
    marks = fingerprints([example.text for example in examples]).tolist()
    return [example for example, mark in zip(examples, marks, strict=True) if mark not in learnt]


def compared(model, name, test):
    some = test[:: max(1, len(test) // PEER_TEXTS)]
    leans = [PEERS[model](text) * (1 if label == "positive" else -1) for text, label in some]
    ours = paddle_senti.load(model).evaluate(some)["accuracy"]
    peer = sum((lean > 0) + (lean == 0) / 2 for lean in leans) / len(some)
    return model, name, len(some), 100 * ours, 100 * peer, f"{1 - (1 - ours) / (1 - peer):.0%}"


if __name__ == "__main__":
    rows = [compared(model, name, CORPORA[name]().test) for model, names in SETS.items() for name in names]
    rows.append(
        compared("sentiment-zh", "chnsenticorp, new to SnowNLP", new_to_snownlp(CORPORA["chnsenticorp"]().test))
    )
    show("Ready models", ("", "test set", "texts", "ours", "peer", "errors cut by"), rows)
