"""The sets of own_labels.py, as training and test rows of (text, label). `reviews` learnt from none of the six."""

import json
import random
import sys
from collections import Counter
from functools import cache
from pathlib import Path
from xml.etree import ElementTree

sys.path.insert(0, str(Path(__file__).parents[1]))

from corpora.sets import m_absa
from paddle_senti.core.resources import Resource
from paddle_senti.dataset.catalog import CORPORA

TEST_ROWS = 600


def lines(name):
    return Resource(name).path().read_text("utf-8").rstrip("\n").split("\n")


def labelled(documents):
    return [(document.text, document.label) for document in documents if document.label]


def built_in(name):
    corpus = CORPORA[name]()
    return labelled([*corpus.train, *corpus.dev]), labelled(corpus.test)


def yelp_sentences():
    """DynaSent's first round, which comes without its training split."""
    splits = (map(json.loads, lines(f"dynasent/dynasent-v1.1-round01-yelp-{split}.jsonl")) for split in ("dev", "test"))
    return [[(row["sentence"], row["gold_label"]) for row in rows] for rows in splits]


def tweet_emotions():
    names = dict(line.split("\t") for line in lines("tweeteval/emotion/mapping.txt"))
    splits = (
        zip(lines(f"tweeteval/emotion/{split}_text.txt"), lines(f"tweeteval/emotion/{split}_labels.txt"), strict=True)
        for split in ("train", "test")
    )
    return [[(text, names[number]) for text, number in rows] for rows in splits]


def restaurant_topics():
    """SemEval-2014's sentences that have one category."""

    def read(name):
        for sentence in ElementTree.parse(Resource(f"semeval2014/{name}.xml").path()).iter("sentence"):
            categories = {each.get("category") for each in sentence.iter("aspectCategory")}
            if len(categories) == 1:
                yield sentence.findtext("text"), categories.pop()

    return list(read("Restaurants_Train_v2")), list(read("Restaurants_Test_Gold"))


def food_zh():
    (source,) = (source for source in m_absa.SOURCES if source.name == "m_absa_zh_food")
    splits = source.read()
    return labelled([*splits["train"], *splits["dev"]]), labelled(splits["test"])


def weibo_emotions():
    files = (Resource(f"smp2020_ewect/virus_{split}.txt").path() for split in ("train", "test_labeled"))
    return [[(row["content"], row["label"]) for row in json.loads(file.read_bytes())] for file in files]


SETS = {
    "yelp_sentences": yelp_sentences,
    "tweet_emotions": tweet_emotions,
    "restaurant_topics": restaurant_topics,
    "phones_zh": lambda: built_in("phone16_sentences"),
    "food_zh": food_zh,
    "weibo_emotions": weibo_emotions,
}
OTHERS = {"imdb": lambda: built_in("imdb"), "chnsenticorp": lambda: built_in("chnsenticorp")}
"""Run only by name: `reviews` learnt from some of their training texts."""


@cache
def rows_of(name):
    return [[row for row in rows if row[0].strip()] for rows in {**SETS, **OTHERS}[name]()]


def thinned(rows, label, share):
    """So many of the rows with `label` are dropped that it has this `share`."""
    others = [row for row in rows if row[1] != label]
    return others + [row for row in rows if row[1] == label][: round(len(others) * share / (1 - share))]


def sample(name, size, seed, rare=None):
    """`size` training rows at random, or all for 0, and the set's test rows, which are the same for every sample.

    With `rare`, the rarest class has that share of both.
    """
    train, test = rows_of(name)
    if rare:
        rarest = Counter(label for _, label in train).most_common()[-1][0]
        train, test = thinned(train, rarest, rare), thinned(test, rarest, rare)
    if name in SETS:
        test = random.Random(0).sample(test, min(len(test), TEST_ROWS))
    held = {text for text, _ in test}
    train = [row for row in train if row[0] not in held]
    return random.Random(seed).sample(train, len(train))[: size or None], test
