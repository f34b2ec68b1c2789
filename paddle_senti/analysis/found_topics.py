"""Finding a file's topics: its commonest phrases are clustered, and any other joins the nearest cluster."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from paddle_senti.analysis.lexicon import lexicon, unit
from paddle_senti.analysis.topics import OVERALL, Subject, commonest, forget_the_rarest, subjects
from paddle_senti.arrays import Floats
from paddle_senti.document import Record
from paddle_senti.text.language import language_of

MOST_TOPICS = 36
_COUNTED, _CLUSTERED = 10_000, 1200
_THEMES = 1.3
_BROADER = 0.3
_MODIFIER = 0.6
_VAGUE = 0.2
_ATTRIBUTE = 0.35
_MINOR, _FEW = 0.025, 40
_APART = 0.6
_SPECIFIC = 0.4
_THEMED = 0.3
_JOINS = 0.2
_SMALLEST = 0.002
_CACHED = 50_000
_POINTING = re.compile(r"(?:\b(?:this|these) |[这這此][个個款家条條件双雙本部台种種套瓶只辆輛]?)$", re.IGNORECASE)


class FoundTopics:
    def __init__(self, records: Iterable[Record]) -> None:
        self._lexicon = lexicon()
        self._leading, self._products = self._lexicon.of_kind("leading"), self._lexicon.of_kind("product")
        self._whole, self._attributes = self._lexicon.of_kind("overall"), self._lexicon.of_kind("attribute")
        themes = self._lexicon.themes
        self._broader = np.array([[other.key in theme.part_of[:1] for other in themes] for theme in themes], np.float32)
        counts, pointed_at, self._language = _survey(records)
        self._overall = OVERALL[self._language]
        common = {subject: counts[subject] for subject in commonest(counts, _COUNTED)}

        self._usual = np.ones(len(themes), np.float32)
        self._meaning = lru_cache(_COUNTED)(self._work_out)
        self._usual = self._usual_themes(common)
        self._meaning.cache_clear()
        self._product_terms = self._find_products(common, pointed_at)

        phrases, terms = Counter[str](), set()
        for subject, count in common.items():
            if deciding := self._deciding(subject):
                phrases[deciding] += count
                terms.add(subject.term)
        self._cluster(phrases, terms)
        self.topic_of = lru_cache(_CACHED)(self._topic_of)

    def _topic_of(self, subject: Subject) -> str | None:
        if not (deciding := self._deciding(subject)):
            return self._overall
        if deciding in self._members:
            return self._members[deciding]
        cosines = self._centres @ self._point(deciding)
        if cosines.max(initial=0) >= _JOINS:
            return self._names[cosines.argmax()]
        return None if deciding == subject.term else self._overall

    def _deciding(self, subject: Subject) -> str | None:
        """The phrase that says what a subject is about, or None if that is the product as a whole."""
        term, opinion = subject
        judged = self._meaning(opinion)[1]
        is_whole = not term or term in self._product_terms or self._meaning(term)[1] @ self._whole > 0.5
        if not is_whole:
            is_led = judged @ self._leading > 0.6 and self._meaning(term)[1] @ self._leading < 0.6
            return opinion if is_led else term
        vague = judged @ np.maximum(self._whole, self._products)
        return opinion if judged.sum() - vague > max(_SPECIFIC, vague) else None

    def _work_out(self, phrase: str) -> tuple[Floats, Floats]:
        """A phrase's vector and its shares of the themes. Its last word counts most, and "good" or "thing" least."""
        words = self._lexicon.words(phrase) or [self._lexicon.word("overall")]
        themes = np.array([word.themes for word in words])
        sureness = themes.sum(axis=1, keepdims=True).clip(max=1)
        themes *= np.where(themes == 1, self._usual, self._usual**0.3)
        themes *= sureness / themes.sum(axis=1, keepdims=True).clip(1e-9)
        themes[:, self._lexicon.places["filler"]] = 0
        weights = np.interp(themes @ (self._whole + self._products), (0, 1), (1, _VAGUE)) * (0.5 + themes.max(axis=1))
        weights *= np.interp(themes @ self._attributes, (0, 1), (1, _ATTRIBUTE))
        weights[:-1] *= _MODIFIER
        weights = (weights / weights.sum()).astype(np.float32)
        return unit(weights @ np.array([word.vector for word in words])), weights @ themes

    def _point(self, phrase: str) -> Floats:
        vector, themes = self._meaning(phrase)
        return unit(np.concatenate([vector, _THEMES * unit(themes + _BROADER * themes @ self._broader) * themes.sum()]))

    def _usual_themes(self, counts: dict[Subject, int]) -> Floats:
        """How often the file speaks of each theme, which settles what a word with several means here."""
        usual = np.ones(len(self._whole), np.float32)
        for (term, opinion), count in counts.items():
            themes = self._meaning(term or opinion)[1]
            usual += count * themes * (themes > 0.6)
        return usual

    def _find_products(self, counts: dict[Subject, int], pointed_at: Counter[str]) -> set[str]:
        terms = Counter[str]()
        for subject, count in counts.items():
            terms[subject.term] += count
        del terms[""]
        kinds = sum((count * self._meaning(term)[1] for term, count in terms.items()), 0 * self._whole) * self._products
        self._whole = self._whole + (kinds >= max(kinds.max() / 3, 0.02 * terms.total(), 0.1))
        return {
            term
            for term, count in terms.items()
            if pointed_at[term] >= max(3, 0.25 * count) and count >= 0.02 * terms.total()
        }

    def _cluster(self, counts: Counter[str], terms: set[str]) -> None:
        phrases = commonest(counts, _CLUSTERED)
        points = np.array(list(map(self._point, phrases))).reshape(len(phrases), len(self._point("")))
        weights = np.array([counts[phrase] for phrase in phrases])
        labels = np.zeros(len(phrases), int)
        if len(phrases) > 1:
            labels = fcluster(linkage(points, "average", "cosine"), _APART, "distance")
        self._join_minor_clusters(labels, weights, points[:, -len(self._whole) :])
        sizes = np.bincount(labels, weights)
        largest = np.argsort(-sizes, kind="stable")[:MOST_TOPICS]
        clusters = [np.flatnonzero(labels == label) for label in largest if sizes[label] > _SMALLEST * sizes.sum()]
        self._names = [self._name(Counter({phrases[at]: counts[phrases[at]] for at in own}), terms) for own in clusters]
        self._members = {phrases[at]: name for name, own in zip(self._names, clusters, strict=True) for at in own}
        self._centres = unit(
            np.array([weights[own] ** 0.5 @ points[own] for own in clusters]).reshape(-1, points.shape[1])
        )

    def _join_minor_clusters(self, labels, weights, themes) -> None:
        """A theme of which little is said joins the broader one, as soup joins food."""
        sizes = np.bincount(labels, weights)
        by_size = [label for label in np.argsort(sizes, kind="stable") if sizes[label]]
        shares = {label: weights[labels == label] @ themes[labels == label] / sizes[label] for label in by_size}
        own = {label: self._lexicon.themes[each.argmax()] for label, each in shares.items() if each.max() > _THEMED}
        homes = {theme.key: label for label, theme in own.items()}
        for label, theme in own.items():
            if sizes[label] < min(_MINOR * sizes.sum(), _FEW):
                larger = (
                    homes[key]
                    for key in (theme.key, *theme.part_of)
                    if key in homes and sizes[homes[key]] > sizes[label]
                )
                labels[labels == label] = next(larger, label)

    def _name(self, members: Counter[str], terms: set[str]) -> str:
        """The commonest term if it can stand for them all, or else their theme's name."""
        themes = sum(count * self._meaning(phrase)[1] for phrase, count in members.items()) / members.total()
        place = int(themes.argmax())
        leader = max(members, key=lambda phrase: (phrase in terms, members[phrase]))
        words = self._lexicon.words(leader)
        is_name = len(words) == 1 and place in self._lexicon.named_by(words[0])
        stands_for_all = leader in terms and members[leader] > (0.25 if is_name else 0.6) * members.total()
        return leader if stands_for_all or themes[place] < 0.4 else self._lexicon.themes[place].name_in(self._language)


def _survey(records: Iterable[Record]) -> tuple[Counter[Subject], Counter[str], str]:
    """How many reviews have each subject, how many say "this" before each term, and the main language."""
    counts, pointed_at, languages = Counter[Subject](), Counter[str](), Counter[str | None]()
    for record in records:
        spans = list(subjects(record))
        judged = {subject.term for _, subject in spans if subject.opinion}
        counts.update({subject for _, subject in spans if subject.opinion or subject.term not in judged})
        pointed_at.update(
            {
                subject.term
                for span, subject in spans
                if not subject.opinion and _POINTING.search(record["text"], max(0, span["start"] - 6), span["start"])
            }
        )
        languages[record.get("language") or language_of(record["text"])] += 1
        forget_the_rarest(counts, _COUNTED)
        forget_the_rarest(pointed_at, _COUNTED)
    return counts, pointed_at, "zh" if languages["zh"] > languages["en"] else "en"
