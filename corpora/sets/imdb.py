"""IMDB's film reviews, split as the package splits them."""

from functools import partial

from corpora.built_in import built_in
from corpora.source import Origin, Source

ORIGIN = Origin(
    folder="imdb",
    terms="N",
    licence="None stated; its README asks for a citation",
    credit="Maas et al. 2011",
    repository="https://ai.stanford.edu/~amaas/data/sentiment/",
)
SOURCES = [Source("imdb", "en", ORIGIN, partial(built_in, "imdb"))]
