"""Counterfactually augmented IMDB: each review beside the least edit that turns it round."""

from corpora.judgements import polarity
from corpora.source import SPLITS, Annotated, Origin, Source, Splits

ORIGIN = Origin(
    folder="cad_imdb",
    terms="P*",
    licence="Apache License 2.0 (repository)",
    credit="Kaushik et al. 2020",
    repository="https://github.com/acmi-lab/counterfactually-augmented-data",
)


def read() -> Splits:
    rows = {split: ORIGIN.rows(f"{split}_paired.tsv", delimiter="\t") for split in SPLITS}
    return {split: [Annotated(row["Text"], polarity(row["Sentiment"])) for row in rows[split]] for split in SPLITS}


SOURCES = [Source("cad_imdb", "en", ORIGIN, read)]
