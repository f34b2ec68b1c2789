"""What words are about: a vector for each from a ready table, and its themes from `themes.yaml`."""

import re
import unicodedata
import zlib
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import yaml

from paddle_senti import ready
from paddle_senti.arrays import Floats
from paddle_senti.text.alphabets import is_chinese
from paddle_senti.text.plurals import term_key

_UNIT = re.compile(r"[\u3400-\u9fff$£€¥]|[^\W_\u3400-\u9fff]+")
_FILLER_COST, _LISTED_COST, _OTHER_COST = 0.1, 1.0, 1.2  # so that 太贵 is read as 太 and 贵
_SHORTEST_STEM = 4
_SHARPNESS = 12  # of the listed words' votes on another word's themes
_FAR, _NEAR = 0.3, 0.7  # cosines with the nearest listed word, at which its themes count not at all and in full
_ENDING = 0.5  # the share of a Chinese word's themes that comes from its parts
_KINDS = {"vague": ("overall", "product"), "leading": ("leading",), "attribute": ("attribute",)}
_CACHED_WORDS = 20_000


class Theme(NamedTuple):
    key: str
    names: list[str]
    words: list[str]
    part_of: list[str]
    kind: str | None

    def name_in(self, language: str) -> str:
        return next(name for name in self.names if is_chinese(name[0]) == (language == "zh"))


class Word(NamedTuple):
    spelling: str
    vector: Floats
    """Of length 1."""
    themes: Floats
    """How surely it belongs to each theme, from 0 to 1."""
    kind: str | None
    """`vague` for the product as a whole or a kind of product, or else the kind of most of its themes."""


class Lexicon:
    def __init__(self) -> None:
        with np.load(Path(ready.__file__).with_name("words.npz")) as table:
            self._rows = {word: row for row, word in enumerate(table["words"].tobytes().decode().split("\n"))}
            self._vectors = table["vectors"]
            self._simplified = {
                ord(traditional): simplified for traditional, simplified in table["simplified"].tolist()
            }
        self.themes = list(_read_themes())
        self.places = {theme.key: place for place, theme in enumerate(self.themes)}
        self._listed = self._index([[*theme.names, *theme.words] for theme in self.themes])
        self._named = self._index([theme.names for theme in self.themes])
        entries = [(entry, place) for place, own in enumerate(self.themes) for entry in (*own.names, *own.words)]
        entries = [(key, place) for entry, place in entries if (key := term_key(entry)) in self._rows]
        self._examples = unit(self._vectors[[self._rows[key] for key, _ in entries]].astype(np.float32))
        self._example_themes = np.array([place for _, place in entries])
        listed = {" ".join(self._units(entry)) for theme in self.themes for entry in (*theme.names, *theme.words)}
        chinese = {" ".join(word) for word in self._rows if is_chinese(word[0])}
        self._expressions = {*listed, *(entry + "s" for entry in listed), *chinese}
        self._beginnings = {entry[:at] for entry in listed | chinese for at, mark in enumerate(entry) if mark == " "}
        self.of_kind, self.words = cache(self._of_kind), lru_cache(_CACHED_WORDS // 2)(self._words)
        self.word, self._cost = lru_cache(_CACHED_WORDS)(self._word), lru_cache(_CACHED_WORDS)(self._cost_of)

    def _words(self, phrase: str) -> list[Word]:
        return list(map(self.word, self.spellings(phrase)))

    def spellings(self, phrase: str) -> list[str]:
        """The phrase in as few known words and expressions as can be, without those that say nothing of a topic."""
        units = self._units(phrase)
        totals, firsts = [0.0] * (len(units) + 1), [""] * len(units)  # of the best way on from each unit
        for start in reversed(range(len(units))):
            spelling = firsts[start] = units[start]
            totals[start] = self._cost(spelling) + totals[start + 1]
            for stop in range(start + 2, len(units) + 1):
                if spelling not in self._beginnings:
                    break
                spelling += " " + units[stop - 1]
                if spelling in self._expressions and (total := self._cost(spelling) + totals[stop]) <= totals[start]:
                    totals[start], firsts[start] = total, spelling
        found, start = [], 0
        while start < len(units):
            found.append(firsts[start])
            start += firsts[start].count(" ") + 1
        return [spelling for spelling in found if self._cost(spelling) > _FILLER_COST]

    def named_by(self, word: Word) -> list[int]:
        """The places of the themes that have this word as a name."""
        return _looked_up(self._named, word.spelling)

    def _of_kind(self, *kinds: str) -> Floats:
        """1 for each theme of these kinds, and 0 for the others."""
        return np.array([theme.kind in kinds for theme in self.themes], np.float32)

    def _units(self, phrase: str) -> list[str]:
        return _UNIT.findall(unicodedata.normalize("NFKC", phrase).casefold().translate(self._simplified))

    def _index(self, entries: list[list[str]]) -> dict[str, list[int]]:
        index = defaultdict(list)
        for place, own in enumerate(entries):
            for entry in own:
                index["".join(self._units(entry))].append(place)
        return {**{term_key(entry): places for entry, places in index.items()}, **index}  # "shorts" is not "short"

    def _cost_of(self, spelling: str) -> float:
        places = _looked_up(self._listed, spelling)
        if spelling.isdigit() or places == [self.places["filler"]]:
            return _FILLER_COST
        return _LISTED_COST if places else _OTHER_COST

    def _word(self, spelling: str) -> Word:
        vector, themes = self._vector(spelling), np.zeros(len(self.themes), np.float32)
        if places := _looked_up(self._listed, spelling):
            themes[places] = 1
            return Word(spelling, vector, themes, self._kind(themes))
        cosines = self._examples @ vector
        votes = np.bincount(self._example_themes, np.exp(_SHARPNESS * cosines), len(themes))
        themes += votes / votes.sum() * np.interp(cosines.max(), (_FAR, _NEAR), (0, 1))
        if is_chinese(spelling[0]) and (places := self._themes_of_a_part(spelling.split())):
            themes *= 1 - _ENDING
            themes[places] += _ENDING
        return Word(spelling, vector, themes, self._kind(themes))

    def _kind(self, themes: Floats) -> str | None:
        most = 0.5 * max(1, themes.sum())
        return next((kind for kind, own in _KINDS.items() if themes @ self.of_kind(*own) > most), None)

    def _themes_of_a_part(self, characters: list[str]) -> list[int]:
        """A Chinese compound is mostly a kind of what it ends with."""
        endings = ("".join(characters[start:]) for start in range(1, len(characters)))
        parts = (part for part in (*endings, "".join(characters[:2])) if self._cost(part) > _FILLER_COST)
        return next((self._listed[part] for part in parts if part in self._listed), [])

    def _vector(self, spelling: str) -> Floats:
        key = term_key(spelling.replace(" ", ""))
        if key in self._rows:
            return unit(self._vectors[self._rows[key]].astype(np.float32))
        if " " in spelling:
            return unit(np.sum([self._vector(part) for part in spelling.split()], axis=0))
        # An unknown word is like itself, and somewhat like the longest known word that it starts with.
        own = unit(np.random.default_rng(zlib.crc32(key.encode())).standard_normal(self._vectors.shape[1], np.float32))
        stems = (key[:stop] for stop in range(len(key) - 1, max(_SHORTEST_STEM, len(key) - 4) - 1, -1))
        stem = next((stem for stem in stems if stem in self._rows), None)
        return unit(own + 1.5 * self._vector(stem)) if stem else own


@cache
def lexicon() -> Lexicon:
    return Lexicon()


def unit(vectors: Floats) -> Floats:
    """Scaled to length 1 along the last axis. Zeros stay zeros."""
    return vectors / (np.sqrt((vectors * vectors).sum(axis=-1, keepdims=True)) + 1e-9)  # type: ignore[no-any-return]


def _looked_up(index: dict[str, list[int]], spelling: str) -> list[int]:
    joined = spelling.replace(" ", "")
    return index.get(joined) or index.get(term_key(joined), [])


def _read_themes() -> Iterator[Theme]:
    for key, fields in yaml.load(Path(__file__).with_name("themes.yaml").read_bytes(), yaml.CBaseLoader).items():
        names, words = (
            [word.replace("_", " ") for word in fields.get(part, "").split()] for part in ("names", "words")
        )
        yield Theme(key, names, words, fields.get("part_of", []), fields.get("kind"))
