"""The tree-BiGRU paper's first experiment: how alike is a sentence's embedding with and without its punctuation?

    python examples/punctuation_cosines.py output/sst5_tree_bigru [MODEL ...]

A model that understands punctuation has a lower cosine where the marks change the meaning. A model wrote
these sentences and sorted them into the two groups.
"""

import re
import sys

import numpy as np

import paddle_senti
from paddle_senti.inference.predictor import Predictor

CHANGES_MEANING = [
    "No, investments will be made",
    "Let's eat, Grandma",
    "No, refunds are possible",
    "Don't, buy this phone",
    "Not bad, service was slow",
    "No, more delays please",
    "I like cooking, my family, and my pets",
    "Stop, clubbing seals is wrong",
    "Works? Never. Fails",
    "No. Good reason to come back",
    "The critic, said the director, was a fool",
    "Nothing, works as promised",
]
KEEPS_MEANING = [
    "Well, the soup was cold",
    "The screen is bright, sharp and large",
    "Sadly, the battery died in a week",
    "We arrived late, but they found us a table",
    "In the end, the film is a joy",
    "It is cheap, and it works",
    "After two days, the strap broke",
    "The room was small, dark and damp",
    "Overall, a fine performance",
    "If you like noise, you will love it",
    "The staff, as always, were kind",
    "Honestly, I expected more",
]


def mean_cosine(predictor: Predictor, texts: list[str]) -> float:
    marked, bare = predictor.embed(texts), predictor.embed(re.sub(r"[,.?]", "", text) for text in texts)
    return float(np.mean((marked * bare).sum(1) / np.linalg.norm(marked, axis=1) / np.linalg.norm(bare, axis=1)))


if __name__ == "__main__":
    print("changes  keeps  model")
    for model in sys.argv[1:]:
        loaded = paddle_senti.load(model)
        print(f"{mean_cosine(loaded, CHANGES_MEANING):7.3f} {mean_cosine(loaded, KEEPS_MEANING):6.3f}  {model}")
