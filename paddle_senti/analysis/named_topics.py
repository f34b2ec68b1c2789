"""Sorting opinions into the user's own topics. An opinion's topic depends on nothing but its own words."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np

from paddle_senti.analysis.lexicon import Word, lexicon
from paddle_senti.analysis.topics import Subject
from paddle_senti.arrays import Floats

_FITS = 0.4
_NARROWER = 0.85
_KINDRED = 0.2
_COSINE = 0.8
_MODIFIER = 0.75
_OPINION, _LEADING = 0.75, 1.2
_VAGUE = 0.6
_LATER = 0.8
_BEST = 0.6
_UNNAMED = 0.8
_ATTRIBUTE = 0.75
_STEP = 0.05
_CACHED = 50_000


class NamedTopics:
    def __init__(self, wanted: Mapping[str, Sequence[str]]) -> None:
        self._lexicon, self._names = lexicon(), list(wanted)
        self._leading = self._lexicon.of_kind("leading")
        self._attributes = self._lexicon.of_kind("attribute")
        self._vague = self._lexicon.of_kind("product") + self._lexicon.of_kind("overall")
        examples = [
            (place, self._lexicon.words(example) or [self._lexicon.word(example.casefold())])
            for place, (name, own) in enumerate(wanted.items())
            for example in (name, *own)
        ]
        parts = [word for _, words in examples for word in words]
        self._owners = [place for place, _ in examples]
        self._sizes = np.array([len(words) for _, words in examples])
        self._starts = self._sizes.cumsum() - self._sizes
        self._weights = np.concatenate([self._part_weights(words) for _, words in examples])
        self._vectors = np.array([word.vector for word in parts])
        self._themes = np.array([word.themes for word in parts])
        self._covered = np.array([self._cover(word) for word in parts])
        self.topic_of = lru_cache(_CACHED)(self._topic_of)

    def _topic_of(self, subject: Subject) -> str | None:
        term, opinion = map(self._lexicon.words, subject)
        is_named = not all(map(self._is_vague, term))
        weighted = [(word, self._term_weight(word, word is term[-1])) for word in term]
        for word in opinion:
            if word.themes @ self._leading > 0.6:
                weighted.append((word, _LEADING))
            elif not (is_named and self._is_vague(word)):
                weighted.append((word, _OPINION if is_named else 1))
        if not is_named:
            weighted.append((self._lexicon.word("overall"), _UNNAMED))
        parts = np.max([weight * self._likeness(word) for word, weight in weighted], axis=0) * self._weights
        best, mean = np.maximum.reduceat(parts, self._starts), np.add.reduceat(parts, self._starts) / self._sizes
        scores = _BEST * best + (1 - _BEST) * mean
        return self._names[self._owners[scores.argmax()]] if scores.max() >= _FITS else None

    def _term_weight(self, word: Word, is_last: bool) -> float:
        return (1 if is_last else _MODIFIER) * (_ATTRIBUTE if word.themes @ self._attributes > 0.6 else 1)

    def _likeness(self, word: Word) -> Floats:
        """To each word of the names and examples."""
        cosines = self._vectors @ word.vector
        by_theme = np.minimum(self._covered @ word.themes, (self._covered * (word.themes > 0.05)).max(axis=1))
        by_vector = _COSINE * cosines + _KINDRED * (self._themes @ word.themes).clip(max=1)
        likeness = np.maximum(by_theme, by_vector) + 0.1 * cosines
        return likeness * (_VAGUE if self._is_vague(word) else 1)

    def _is_vague(self, word: Word) -> bool:
        return bool(word.themes @ self._vague > 0.5 * word.themes.sum())

    def _part_weights(self, words: Sequence[Word]) -> Floats:
        weights = np.array(
            [_VAGUE if self._is_vague(word) else _LATER if place else 1 for place, word in enumerate(words)]
        )
        return weights / weights.max()

    def _cover(self, word: Word) -> Floats:
        """How much of each theme a topic gets by having this word in its name."""
        themes, cover = self._lexicon.themes, np.zeros(len(self._lexicon.themes), np.float32)
        named = self._lexicon.named_by(word)
        keys = {themes[place].key for place in named}
        for place, theme in enumerate(themes):
            steps = [step for step, key in enumerate(theme.part_of) if key in keys]
            cover[place] = _NARROWER - _STEP * steps[0] if steps else 0
        if self._vague[named].any():
            cover[self._vague > 0] = _NARROWER
        cover[named] = 1
        return cover
