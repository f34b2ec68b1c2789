"""Tweet Sentiment Extraction. Its supporting spans often cut words or take the whole tweet, so they are left out."""

from corpora.source import Annotated, Origin, Source, Splits
from corpora.splits import divided

ORIGIN = Origin(
    folder="tweet_sentiment_extraction",
    terms="P?",
    licence="CC BY 4.0 in Kaggle's acknowledgement (unverified)",
    credit="Figure Eight; Kaggle 2020",
    repository="https://github.com/Aurel37/tweet-sentiment-extraction",
)


def read() -> Splits:
    return {**divided(_documents("train.csv")), "test": _documents("test.csv")}


def _documents(file: str) -> list[Annotated]:
    return [Annotated(row["text"].replace("`", "'").strip(), row["sentiment"]) for row in ORIGIN.rows(file)]


SOURCES = [Source("tweet_sentiment_extraction", "en", ORIGIN, read)]
