"""The built-in corpora, by name."""

from collections.abc import Callable
from functools import partial

from paddle_senti.dataset import (
    chnsenticorp,
    constituents,
    dependencies,
    imdb,
    movie_reviews,
    online_shopping,
    opinions_zh,
    rt_polarity,
    semeval_sentences,
    sst,
)
from paddle_senti.dataset.aspects import corpora as aspects
from paddle_senti.dataset.causes import formats as causes
from paddle_senti.dataset.corpus import Corpus

CORPORA: dict[str, Callable[[], Corpus]] = {
    "imdb_book": imdb.book_corpus,
    "imdb": imdb.corpus,
    "movie_reviews": movie_reviews.corpus,
    "chnsenticorp": chnsenticorp.corpus,
    "online_shopping": online_shopping.corpus,
    "opinions_zh": opinions_zh.corpus,
    "rt_polarity": rt_polarity.corpus,
    "sst2": sst.binary_corpus,
    "sst2_phrases": sst.phrase_corpus,
    **{name: partial(semeval_sentences.corpus, name) for name in semeval_sentences.FILES},
    "sst5": sst.fine_corpus,
    "laptop14": aspects.laptop14,
    "rest14": aspects.rest14,
    "rest16": aspects.rest16,
    "chinese_absa": aspects.chinese,
    "chinese_absa_joined": partial(aspects.chinese, joined=True),
    **{f"{name}_zh": partial(aspects.chinese, [name], joined=True) for name in aspects.PRODUCTS},
    "emotion_cause_zh": causes.chinese,
    "emotion_stimulus_en": causes.english,
    "ewt": dependencies.ewt,
    "masc_gum": constituents.masc_gum,
}
