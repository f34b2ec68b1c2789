"""Clustering phrases by their meanings, and naming the clusters."""

from collections import Counter
from collections.abc import Callable, Collection
from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from paddle_senti.analysis.lexicon import lexicon, unit
from paddle_senti.analysis.topics import commonest
from paddle_senti.arrays import Floats, Ints

MOST_CLUSTERS = 36
_CLUSTERED = 1200
_THEMES, _BROADER = 1.3, 0.3  # the weights of a phrase's themes beside its vector, and of the themes above those
_APART = 0.6  # the mean cosine distance at which two clusters stay two
_JOINS = 0.2  # the cosine with a cluster's centre that any other phrase needs
_SMALLEST, _MINOR, _FEW = 0.002, 0.025, 40  # two shares of all mentions, and a count of them
_THEMED = 0.4


class Meaning(NamedTuple):
    vector: Floats
    themes: Floats
    """The share of each. They add up to less than 1 as far as the phrase is unfamiliar."""


class Clusters:
    def __init__(
        self, counts: Counter[str], meaning: Callable[[str], Meaning], terms: Collection[str], language: str
    ) -> None:
        """Cluster the commonest phrases.

        Args:
            counts: How many reviews have each phrase.
            meaning: Of a phrase.
            terms: The phrases that name a thing, and so may name a cluster.
            language: Of the names that come from themes.
        """
        self._lexicon, self._meaning, self._terms, self._language = lexicon(), meaning, terms, language
        themes = self._lexicon.themes
        self._broader = np.array([[other.key in theme.part_of[:1] for other in themes] for theme in themes], np.float32)
        phrases = commonest(counts, _CLUSTERED)
        weights = np.array([counts[phrase] for phrase in phrases])
        points = np.array(list(map(self._point, phrases)))
        self._members: dict[str, str] = {}
        self._names, centres = list[str](), []
        for places in self._largest(phrases, points, weights) if phrases else ():
            members = Counter({phrases[place]: counts[phrases[place]] for place in places})
            self._names.append(self._name(members))
            self._members |= dict.fromkeys(members, self._names[-1])
            centres.append(unit(np.sqrt(weights[places]) @ points[places]))
        self._centres = np.array(centres, np.float32)

    def name_for(self, phrase: str) -> str | None:
        """That of its own cluster, or of the nearest if that is near enough."""
        if phrase in self._members or not self._names:
            return self._members.get(phrase)
        cosines = self._centres @ self._point(phrase)
        return self._names[cosines.argmax()] if cosines.max() >= _JOINS else None

    def _point(self, phrase: str) -> Floats:
        vector, themes = self._meaning(phrase)
        widened = unit(themes + _BROADER * themes @ self._broader)
        return unit(np.concatenate([vector, _THEMES * themes.sum() * widened]))

    def _largest(self, phrases: list[str], points: Floats, weights: Ints) -> list[Ints]:
        labels = np.zeros(len(points), np.int64)
        if len(points) > 1:
            distances = squareform((1 - points @ points.T).clip(0), checks=False)
            labels = fcluster(linkage(distances, "average"), _APART, "distance")
        self._join_minor(labels, weights, np.array([self._meaning(phrase).themes for phrase in phrases]))
        sizes = np.bincount(labels, weights)
        largest = np.argsort(-sizes, kind="stable")[:MOST_CLUSTERS]
        least = np.clip(_SMALLEST * sizes.sum(), 1, _FEW) if sizes.sum() > 2 * _FEW else 0
        return [np.flatnonzero(labels == label) for label in largest if sizes[label] > least]

    def _join_minor(self, labels: Ints, weights: Ints, themes: Floats) -> None:
        """A theme of which little is said joins a broader one, as soup joins food."""
        sizes = np.bincount(labels, weights)
        rising = [label for label in np.argsort(sizes, kind="stable") if sizes[label]]
        shares = {label: weights[labels == label] @ themes[labels == label] / sizes[label] for label in rising}
        main = {label: self._lexicon.themes[own.argmax()] for label, own in shares.items() if own.max() > _THEMED}
        homes = {theme.key: label for label, theme in main.items()}
        for label, theme in main.items():
            if sizes[label] < min(_MINOR * sizes.sum(), _FEW):
                broader = (homes[key] for key in (theme.key, *theme.part_of[:1]) if key in homes)
                labels[labels == label] = next((home for home in broader if sizes[home] > sizes[label]), label)

    def _name(self, members: Counter[str]) -> str:
        """The commonest term if it can stand for them all, or else the name of their theme."""
        themes = np.average([self._meaning(each).themes for each in members], 0, list(members.values()))
        place = int(themes.argmax())
        leader = max(members, key=lambda phrase: (len(phrase) > 1, phrase in self._terms, members[phrase]))
        words = self._lexicon.words(leader)
        is_a_name = len(words) == 1 and place in self._lexicon.named_by(words[0])
        stands_for_all = leader in self._terms and members[leader] > (0.25 if is_a_name else 0.6) * members.total()
        if stands_for_all or themes[place] < _THEMED:
            return leader
        return self._lexicon.themes[place].name_in(self._language)
