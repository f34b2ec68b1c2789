"""Sorting reviews into the user's own topics. A review's topics depend on nothing but its own words."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

import numpy as np

from paddle_senti.analysis.lexicon import Word, lexicon
from paddle_senti.analysis.topics import Subject, give_topics, subjects, sum_up
from paddle_senti.arrays import Floats
from paddle_senti.document import NEUTRAL, Record
from paddle_senti.text.alphabets import is_chinese
from paddle_senti.text.plurals import term_key
from paddle_senti.text.sentences import clauses, sentences

# How well a subject must fit a topic, and how well a word outside every aspect and opinion must.
_FITS, _FITS_ALONE = 0.48, 0.85
# How well a word fits a name that stands for a broader theme, and how much less for each further theme in `part_of`.
_NARROWER, _FURTHER = 0.85, 0.05
# The weight of a word, beside 1 for the last of an aspect's or the first of a name's.
_MODIFIER, _ATTRIBUTE, _VAGUE = 0.75, 0.65, 0.6
_OPINION, _LEADING = 0.85, 1.2
_IMPLIED, _PASSING, _LATER = 0.8, 0.8, 0.8
_CACHED, _CACHED_NUMBERS = 30_000, 2_000_000


class NamedTopics:
    def __init__(self, wanted: Mapping[str, Sequence[str]]) -> None:
        """`wanted` has each topic's name with its example words."""
        self._lexicon = lexicon()
        examples = [
            (name, self._lexicon.words(example) or [self._lexicon.word(example.casefold())])
            for name, own in wanted.items()
            for example in (name, *own)
        ]
        words = [word for _, own in examples for word in own]
        self._own_words = {term_key(word.spelling) for word in words}
        self._names = [name for name, _ in examples]
        self._starts = np.cumsum([0, *(len(own) for _, own in examples[:-1])])
        self._weights = np.concatenate([self._weights_in_a_name(own) for _, own in examples])
        self._totals = np.add.reduceat(self._weights, self._starts)
        self._vectors = np.array([word.vector for word in words])
        self._themes = np.array([word.themes for word in words])
        self._covered = np.array([self._cover(word) for word in words])
        self.topic_of = lru_cache(_CACHED)(self._topic_of)
        self._likeness = lru_cache(min(_CACHED, _CACHED_NUMBERS // len(words)))(self._likeness_of)
        self._topic_alone = lru_cache(_CACHED)(self._topic_of_a_word)

    def fill(self, records: Iterable[Record]) -> None:
        """Write the topics into the records."""
        for record in records:
            give_topics([record], self.topic_of)
            self._read_the_rest(record)

    def take(self, records: Iterable[Record], name: str) -> None:
        """Give the topic `name` all that fits it best, and leave the records' other topics as they are."""
        for record in records:
            for span, subject in subjects(record):
                if self.topic_of(subject) == name:
                    span["topic"] = name
            sum_up(record)
            self._read_the_rest(record, only=name)

    def _read_the_rest(self, record: Record, only: str | None = None) -> None:
        """Adds `mentions`: a topic may be named outside every aspect and opinion, as in "it costs twenty dollars"."""
        text, characters = record["text"], list(record["text"])
        for span, _ in subjects(record):
            characters[span["start"] : span["end"]] = " " * (span["end"] - span["start"])
        rest, known = "".join(characters), {topic["name"] for topic in record["topics"]}
        # Only the label of a single sentence that judges nothing else can be trusted to be about the mention.
        label = record.get("label") if rest == text and len(sentences(text)) == 1 else NEUTRAL
        loose = [each for each in record.get("opinions") or () if each["aspect"] is None and not each.get("topic")]
        for start, end in clauses(text):
            for word in self._lexicon.spellings(rest[start:end]):
                if (name := self._topic_alone(word)) is None or only not in (None, name):
                    continue
                while loose and loose[0]["start"] < end:
                    if (opinion := loose.pop(0))["start"] >= start:
                        opinion["topic"] = name
                        known.add(name)
                if name not in known:
                    known.add(name)
                    term = word.replace(" ", "") if is_chinese(word[0]) else word
                    record.setdefault("mentions", []).append({"text": term, "label": label, "topic": name})
        sum_up(record)

    def _topic_of(self, subject: Subject) -> str | None:
        term, opinion = map(self._lexicon.words, subject)
        is_specific = any(word.kind != "vague" for word in term)
        weighted = [] if is_specific else [(self._lexicon.word("overall"), _IMPLIED)]
        for word in term:
            weight = _ATTRIBUTE if word.kind == "attribute" else 1
            weighted.append((word, weight if word is term[-1] else weight * _MODIFIER))
        for word in opinion:
            if word.kind == "leading":
                weighted.append((word, _LEADING))
            elif not (is_specific and word.kind == "vague"):
                weighted.append((word, _OPINION if is_specific else 1))
        return self._best(weighted, _FITS)

    def _topic_of_a_word(self, spelling: str) -> str | None:
        word = self._lexicon.word(spelling)
        is_character = len(spelling) == 1 and is_chinese(spelling)
        if is_character or word.kind == "vague":
            return None
        is_leading = word.themes.max() == 1 and word.kind == "leading"
        is_plain = is_leading or self._lexicon.named_by(word) or term_key(spelling) in self._own_words
        return self._best([(word, 1 if is_plain else _PASSING / max(1, word.themes.sum()))], _FITS_ALONE)

    def _best(self, weighted: Sequence[tuple[Word, float]], least: float) -> str | None:
        """One word of a name such as "food quality" is enough, but a name whose words all fit wins."""
        fits = np.max([weight * self._likeness(word.spelling) for word, weight in weighted], axis=0) * self._weights
        means = np.add.reduceat(fits, self._starts) / self._totals
        scores = 0.6 * np.maximum.reduceat(fits, self._starts) + 0.4 * means
        return self._names[scores.argmax()] if scores.max() >= least else None

    def _likeness_of(self, spelling: str) -> Floats:
        """To each word of the names and examples: by its theme or by its vector, which also settles ties."""
        word = self._lexicon.word(spelling)
        cosines = self._vectors @ word.vector
        by_theme = np.minimum(self._covered @ word.themes, (self._covered * (word.themes > 0.05)).max(axis=1))
        by_vector = 0.8 * cosines + 0.2 * (self._themes @ word.themes).clip(max=1)
        likeness: Floats = np.maximum(by_theme, by_vector) + 0.1 * cosines
        return likeness * _VAGUE if word.kind == "vague" else likeness

    def _weights_in_a_name(self, words: Sequence[Word]) -> Floats:
        weights = [_VAGUE if word.kind == "vague" else _LATER if place else 1 for place, word in enumerate(words)]
        return np.array(weights, np.float32) / max(weights)

    def _cover(self, word: Word) -> Floats:
        """How much of each theme a topic gets by having this word in its name."""
        themes, named = self._lexicon.themes, self._lexicon.named_by(word)
        keys, cover = {themes[place].key for place in named}, np.zeros(len(themes), np.float32)
        for place, theme in enumerate(themes):
            if ranks := [rank for rank, key in enumerate(theme.part_of) if key in keys]:
                cover[place] = _NARROWER - _FURTHER * ranks[0]
        if (vague := self._lexicon.of_kind("overall", "product"))[named].any():
            cover[vague > 0] = _NARROWER
        cover[named] = 1
        return cover
