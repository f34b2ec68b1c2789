"""Women's E-Commerce Clothing Reviews, with their writers' stars."""

from corpora.source import Origin, Source, Splits, starred
from corpora.splits import divided

ORIGIN = Origin(
    folder="womens_clothing",
    terms="P?",
    licence="CC0 on Kaggle (unverified; not in the copy)",
    credit="Brooks 2018",
    repository="https://github.com/MichalSzopinski00/The-Best-Classifier",
)


def read() -> Splits:
    rows = ORIGIN.rows("reviews.csv")
    return divided((starred(row["Review Text"].strip(), int(row["Rating"])) for row in rows), test_share=0.1)


SOURCES = [Source("womens_clothing", "en", ORIGIN, read)]
