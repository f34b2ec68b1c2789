"""online_shopping_10_cats: Chinese shopping reviews, from SophonPlus/ChineseNlpCorpus."""

import csv
import zipfile

from paddle_senti.core.resources import Resource
from paddle_senti.dataset.corpus import Corpus
from paddle_senti.dataset.splits import hold_out
from paddle_senti.document import NEGATIVE, POSITIVE, Document

ARCHIVE = Resource(
    "online_shopping_10_cats/online_shopping_10_cats.zip",
    urls=(
        "https://raw.githubusercontent.com/SophonPlus/ChineseNlpCorpus/9afa1292465c1247184073cf151adc583699d1d6"
        "/datasets/online_shopping_10_cats/online_shopping_10_cats.zip",
    ),
    checksum="6816ded66fde9d0927ecbd370b5e12d0174d1abac35192ec014ac2a0a8d25858",
)


def corpus() -> Corpus:
    with zipfile.Path(ARCHIVE.path(), "online_shopping_10_cats.csv").open(encoding="utf-8-sig", newline="") as stream:
        rows = [row for row in csv.DictReader(stream) if row["review"].strip()]
    examples = [Document(row["review"], POSITIVE if row["label"] == "1" else NEGATIVE) for row in rows]
    train, dev, test = hold_out(examples, 0.1, 0.1)
    return Corpus(train, dev, test)
