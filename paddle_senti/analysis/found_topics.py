"""Finding a file's topics: what its product is called, what its words mean there, and which belong together."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from paddle_senti.analysis.clusters import Clusters, Meaning
from paddle_senti.analysis.lexicon import lexicon, unit
from paddle_senti.analysis.topics import OVERALL, Subject, commonest, forget_the_rarest, give_topics, subjects
from paddle_senti.arrays import Floats
from paddle_senti.document import Record
from paddle_senti.text.language import language_of

_COUNTED, _CACHED = 8000, 30_000
_MODIFIER, _ATTRIBUTE, _VAGUE = 0.6, 0.35, 0.2  # the weight of a word, beside 1 for the last of a phrase
_SPECIFIC, _CLEAR, _LEADS = 0.4, 0.25, 0.6  # shares of a phrase's themes
_PRODUCT = 0.02  # the least share of a file's aspects that name its product
_POINTING = re.compile(r"(?:\b(?:this|these) |[这這此][个個款家条條件双雙本部台种種套瓶只辆輛]?)$", re.IGNORECASE)


class _Survey(NamedTuple):
    subjects: Counter[Subject]
    """The reviews that have each of the commonest."""
    pointed_at: Counter[str]
    """The reviews that say "this" before each term."""
    language: str


class _Role(NamedTuple):
    """What a phrase does for a subject's topic."""

    is_whole: bool
    """As an aspect, it is the product as a whole."""
    is_specific: bool
    """As an opinion on the product, it says what about it."""
    leads: bool


class FoundTopics:
    def __init__(self, records: Iterable[Record]) -> None:
        survey = _surveyed(records)
        self._meaning = lru_cache(_COUNTED)(partial(_meaning, usual=_usual_themes(survey.subjects)))
        self._overall = OVERALL[survey.language]
        terms, phrases = Counter[str](), Counter[str]()
        for subject, count in survey.subjects.items():
            terms[subject.term] += count
        del terms[""]
        self._whole = lexicon().of_kind("overall") + self._product_themes(terms)
        self._products = {
            term
            for term, count in terms.most_common(round(1 / _PRODUCT))
            if count >= _PRODUCT * terms.total() and survey.pointed_at[term] >= max(3, count / 4)
        }
        self._role = lru_cache(_CACHED)(self._role_of)
        for subject, count in survey.subjects.items():
            if deciding := self._deciding(subject):
                phrases[deciding] += count
        clusters = Clusters(phrases, self._meaning, terms, survey.language)
        self._name_for = lru_cache(_CACHED)(clusters.name_for)

    def fill(self, records: Iterable[Record]) -> None:
        """Write the topics into the records."""
        give_topics(records, self.topic_of)

    def topic_of(self, subject: Subject) -> str | None:
        deciding = self._deciding(subject)
        name = deciding and self._name_for(deciding)
        return name or (None if deciding == subject.term else self._overall)

    def _deciding(self, subject: Subject) -> str | None:
        """The phrase that says what a subject is about, or None if that is the product as a whole."""
        term, opinion = self._role(subject.term), self._role(subject.opinion)
        if term.is_whole:
            return subject.opinion if opinion.is_specific else None
        return subject.opinion if opinion.leads and not term.leads else subject.term

    def _role_of(self, phrase: str) -> _Role:
        themes = self._meaning(phrase).themes
        vague = themes @ lexicon().of_kind("overall", "product")
        return _Role(
            is_whole=phrase in self._products or bool(themes @ self._whole > 0.5),
            is_specific=themes.sum() - vague > max(_SPECIFIC, vague) and themes.max() > _CLEAR,
            leads=bool(themes @ lexicon().of_kind("leading") > _LEADS),
        )

    def _product_themes(self, terms: Counter[str]) -> Floats:
        """1 for the kinds of product that the file is mostly about. A hotel's restaurant is only a part of it."""
        mentions = np.zeros(len(lexicon().themes), np.float32)
        for term, count in terms.items():
            mentions += count * self._meaning(term).themes * lexicon().of_kind("product")
        return (mentions > max(mentions.max() / 3, _PRODUCT * terms.total())).astype(np.float32)


def _meaning(phrase: str, usual: Floats) -> Meaning:
    """`usual` is how often the file speaks of each theme. It settles whether a "fan" cools or admires."""
    words = lexicon().words(phrase) or [lexicon().word("overall")]
    themes = np.array([word.themes for word in words])
    sureness = themes.sum(axis=1, keepdims=True).clip(max=1)
    themes *= np.where(themes == 1, usual, usual**0.3)
    themes *= sureness / themes.sum(axis=1, keepdims=True).clip(1e-9)
    themes[:, lexicon().places["filler"]] = 0
    weights = 0.5 + themes.max(axis=1)
    weights *= 1 - (1 - _VAGUE) * themes @ lexicon().of_kind("overall", "product")
    weights *= 1 - (1 - _ATTRIBUTE) * themes @ lexicon().of_kind("attribute")
    weights[:-1] *= _MODIFIER
    weights /= weights.sum()
    return Meaning(unit(weights @ np.array([word.vector for word in words])), weights @ themes)


def _usual_themes(counts: Counter[Subject]) -> Floats:
    """From the words that have only one."""
    usual = np.ones(len(lexicon().themes), np.float32)
    for subject, count in counts.items():
        for word in lexicon().words(subject.term or subject.opinion):
            if word.themes.max() == word.themes.sum() == 1:
                usual += count * word.themes
    return usual


def _surveyed(records: Iterable[Record]) -> _Survey:
    counts, pointed_at, languages = Counter[Subject](), Counter[str](), Counter[str | None]()
    for record in records:
        spans = list(subjects(record))
        judged = {subject.term for _, subject in spans if subject.opinion}
        counts.update({subject for _, subject in spans if subject.opinion or subject.term not in judged})
        starts = ((span["start"], subject.term) for span, subject in spans if not subject.opinion)
        pointed_at.update({term for at, term in starts if _POINTING.search(record["text"], max(0, at - 6), at)})
        languages[record.get("language") or language_of(record["text"])] += 1
        forget_the_rarest(counts, _COUNTED)
        forget_the_rarest(pointed_at, _COUNTED)
    common = Counter({subject: counts[subject] for subject in commonest(counts, _COUNTED)})
    return _Survey(common, pointed_at, "zh" if languages["zh"] > languages["en"] else "en")
