"""An emotion with the clauses around it."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal

import numpy as np
from pydantic import Field, TypeAdapter

from paddle_senti.arrays import Array, Ints, Ragged, offsets_of
from paddle_senti.dataset.corpus import Corpus
from paddle_senti.features.base import Features, Input
from paddle_senti.features.vectors import TokenFeatures, VectorFeaturizer, VectorSettings
from paddle_senti.text.emotions import EmotionLexicon
from paddle_senti.text.sentences import clauses
from paddle_senti.text.vocabulary import distinct_texts

_FILE = "emotions.json"
_REACH_CHARACTERS = 500  # twelve ordinary clauses; so the time for a text grows only with its length
_MARKS = re.compile(r"\A\W+")  # a clause is read with what ends it: a cause seldom lies across a full stop


@dataclass(frozen=True)
class ClauseFeatures(Features):
    """A row for each emotion. Its `clauses` are rows of `tokens`, whose spans count in the whole text."""

    tokens: TokenFeatures
    spans: Ints
    """[clauses, 2]"""
    distances: Ints
    """[clauses]: from the emotion's clause."""
    keywords: Ints
    """[emotions, 2]: the clause and the token of the emotion's word."""

    def batch(self, rows: Ints, names: Iterable[str]) -> dict[str, Array]:
        counts, padded = self.arrays["clauses"].lengths[rows], self.arrays["clauses"].padded(rows)
        is_clause = np.arange(padded.shape[1]) < counts[:, None]
        own = self.tokens.batch(padded[is_clause], ("vectors", "words", "rows", "lengths"))
        clause, token = self.keywords[rows].T
        own["emotions"] = own["rows"][offsets_of(counts)[:-1] + clause, token].repeat(counts)
        own["distances"] = self.distances[padded[is_clause]]
        own["clauses"] = is_clause.cumsum().reshape(padded.shape) * is_clause
        return {name: own[name] for name in names}


class ClauseFeaturizer(VectorFeaturizer):
    def __init__(self, vectors: VectorFeaturizer, reach: int, lexicon: EmotionLexicon) -> None:
        super().__init__(vectors, vectors.sources)
        self.reach, self.lexicon = reach, lexicon
        self.inputs = {
            **self.inputs,
            "rows": Input(
                "int64", ("clauses", "tokens"), "for each clause's tokens, their rows among the distinct words"
            ),
            "lengths": Input("int64", ("clauses",), "tokens in each clause, at least 1"),
            "emotions": Input("int64", ("clauses",), "the row of the emotion's word among the distinct words"),
            "distances": Input("int64", ("clauses",), "clauses from the emotion's own; negative before it"),
            "clauses": Input(
                "int64", ("batch", "most clauses"), "each emotion's clauses counted from 1, padded with 0"
            ),
        }

    def around(self, emotions: Sequence[tuple[str, int, int]]) -> ClauseFeatures:
        """For each (text, start, end) of an emotion's word."""
        edges_of = cache(lambda text: np.array(clauses(text), np.int64).reshape(-1, 2).T.copy())
        windows, homes = [], []
        for text, start, end in emotions:
            starts, ends = edges_of(text) if edges_of(text).size else np.array([[start], [end]])
            home = max(0, int(starts.searchsorted(start, "right")) - 1)
            first = max(home - self.reach, min(home, int(ends.searchsorted(start - _REACH_CHARACTERS))))
            stop = min(home + self.reach + 1, max(home + 1, int(starts.searchsorted(end + _REACH_CHARACTERS))))
            windows.append(np.column_stack([starts[first:stop], ends[first:stop]]))
            homes.append(home - first)
        spans = np.concatenate([np.zeros((0, 2), np.int64), *windows])
        index = Ragged(np.arange(len(spans)), offsets_of(list(map(len, windows))))
        owned = zip((emotions[row][0] for row in index.owners), spans.tolist(), strict=True)
        tokens = self.encode([text[a:b] + "".join(_MARKS.findall(text[b : b + 3])) for text, (a, b) in owned])
        tokens.spans.values[:] += spans[tokens.spans.owners, :1].astype(np.int32)

        centres, keywords = index.offsets[:-1] + np.array(homes, np.int64), []
        for (_, start, end), home, centre in zip(emotions, homes, centres, strict=True):
            overlaps = np.diff(tokens.spans[centre].clip(start, end)).ravel()
            keywords.append((home, overlaps.argmax() if len(overlaps) else 0))
        words = Ragged(tokens.arrays["words"].values, tokens.arrays["words"].offsets[index.offsets])
        return ClauseFeatures(
            {"words": words, "clauses": index},
            np.diff(offsets_of(tokens.known_words)[index.offsets]),
            tokens,
            spans,
            index.values - centres[index.owners],
            np.array(keywords, np.int64),
        )

    def files(self) -> dict[str, bytes]:
        return {**super().files(), _FILE: json.dumps(self.lexicon.words, ensure_ascii=False, indent=0).encode()}


class ClauseSettings(VectorSettings):
    tokenizer: Literal["standard", "jieba"] = "jieba"
    """`jieba` joins Chinese characters into words; `standard` takes them one at a time."""
    reach: int = Field(12, ge=1, le=100)
    """A cause is looked for within so many clauses of its emotion. None in the corpus is farther than 12."""

    def fit(self, texts: Sequence[str], corpus: Corpus) -> ClauseFeaturizer:
        marked = [
            (document.text, document.text[emotion.start : emotion.end], emotion.is_happy)
            for document in corpus.train
            for emotion in document.emotions or ()
        ]
        distinct = [text.lower() for text in distinct_texts(texts)]
        holders = {word: sum(word.lower() in text for text in distinct) for word in {word for _, word, _ in marked}}
        marked = [entry for entry in marked if holders[entry[1]] >= corpus.min_texts]
        return ClauseFeaturizer(super().fit(texts, corpus), self.reach, EmotionLexicon.of(marked))

    def restore(self, files: Mapping[str, bytes]) -> ClauseFeaturizer:
        return ClauseFeaturizer(
            super().restore(files), self.reach, EmotionLexicon(TypeAdapter(dict[str, bool]).validate_json(files[_FILE]))
        )
