"""Accuracy of the ready sentiment models beside VADER and SnowNLP, on test sets that are familiar to ours and not.

    python benchmarks/ready.py

Only positive against negative is scored, and a tie counts as half right.
 SnowNLP was trained on most of ChnSentiCorp, so a last row leaves those texts out.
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


def accuracy(leans, documents):
    signed = [lean if each.label == "positive" else -lean for lean, each in zip(leans, documents, strict=True)]
    return sum((lean > 0) + (lean == 0) / 2 for lean in signed) / len(signed)


def compared(model, name, test):
    some = test[:: max(1, len(test) // PEER_TEXTS)]
    chances = [record["probabilities"] for record in paddle_senti.load(model).predict(each.text for each in some)]
    ours = accuracy([each["positive"] - each["negative"] if each else 0 for each in chances], some)
    peer = accuracy([PEERS[model](each.text) for each in some], some)
    return model, name, len(some), 100 * ours, 100 * peer, f"{1 - (1 - ours) / (1 - peer):.0%}"


if __name__ == "__main__":
    rows = [compared(model, name, CORPORA[name]().test) for model, names in SETS.items() for name in names]
    rows.append(
        compared("sentiment-zh", "chnsenticorp, new to SnowNLP", new_to_snownlp(CORPORA["chnsenticorp"]().test))
    )
    show("Ready models", ("", "test set", "texts", "ours", "peer", "errors cut by"), rows)
