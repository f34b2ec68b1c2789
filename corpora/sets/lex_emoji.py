"""Emoji Sentiment Ranking: each clearly polar emoji as a tiny text."""

from corpora.source import Annotated, Origin, Source, Splits
from paddle_senti.document import NEGATIVE, POSITIVE

ORIGIN = Origin(
    folder="lex_emoji",
    terms="P?",
    licence="CC BY-SA 4.0 (unverified)",
    credit="Kralj Novak et al. 2015",
    repository="https://github.com/stevenloppe/571-term-project",
)
_EXPRESSIVE = {"HEART", "HEARTS", "SMILING", "THUMBS", "OK", "CLAPPING", "PARTY", "POO"}  # as against things
_FEWEST_TWEETS = 20
_POSITIVE_FROM, _NEGATIVE_FROM = 0.45, -0.1  # tweets with emoji lean positive


def read() -> Splits:
    documents = []
    for row in ORIGIN.rows("Emoji_Sentiment_Data_v1.0.csv"):
        tweets = int(row["Occurrences"])
        score = (int(row["Positive"]) - int(row["Negative"])) / tweets
        is_clear = tweets >= _FEWEST_TWEETS and not _NEGATIVE_FROM < score < _POSITIVE_FROM
        is_expressive = row["Unicode block"] == "Emoticons" or _EXPRESSIVE & set(row["Unicode name"].split())
        if is_clear and is_expressive:
            documents.append(Annotated(row["Emoji"], POSITIVE if score > 0 else NEGATIVE))
    return {"train": documents}


SOURCES = [Source("lex_emoji", "any", ORIGIN, read)]
