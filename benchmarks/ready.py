"""Accuracy of the ready sentiment models beside VADER and SnowNLP, on test sets that are familiar to ours and not.

    python benchmarks/ready.py

A peer's tie counts as half right.
"""

from harness import show
from snownlp import SnowNLP
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

import paddle_senti
from paddle_senti.dataset.catalog import CORPORA

VADER = SentimentIntensityAnalyzer()
SETS = {
    "sentiment-en": ("imdb", "sst2", "laptop16_sentences", "rest16_sentences"),
    "sentiment-zh": ("online_shopping", "chnsenticorp", "phone16_sentences", "camera16_sentences"),
}
PEERS = {
    "sentiment-en": lambda text: VADER.polarity_scores(text)["compound"],
    "sentiment-zh": lambda text: SnowNLP(text).sentiments - 0.5,
}
PEER_TEXTS = 1500  # evenly spaced; the peers are slow

if __name__ == "__main__":
    rows = []
    for model, names in SETS.items():
        predictor = paddle_senti.load(model)
        for name in names:
            test = CORPORA[name]().test
            some = test[:: max(1, len(test) // PEER_TEXTS)]
            leans = [PEERS[model](text) * (1 if label == "positive" else -1) for text, label in some]
            ours, peer = (
                predictor.evaluate(test)["accuracy"],
                sum((lean > 0) + (lean == 0) / 2 for lean in leans) / len(some),
            )
            rows.append((model, name, 100 * ours, 100 * peer, f"{1 - (1 - ours) / (1 - peer):.0%}"))
    show("Ready models", ("", "test set", "ours", "peer", "errors cut by"), rows)
