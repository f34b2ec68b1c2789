"""What a report needs from analysed reviews, gathered in one pass."""

import datetime
import heapq
import re
import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from paddle_senti.core.errors import UserError
from paddle_senti.document import Record
from paddle_senti.tables.table import as_text
from paddle_senti.text.sentences import sentence_around

MAX_GROUPS = 100_000
_QUOTES = 3
_BEST_QUOTE_LENGTH = 70
_DATE = re.compile(r"(\d{4})\s*[-/.年]\s*(\d{1,2})\s*[-/.月]\s*\d{1,2}(?!\d)")
_PLURALS = ((r"(?<=..[^s])s$", ""), (r"(?<=..)(ie|y)$", "i"), (r"(?<=ss|sh|ch|.x|.o)e$", ""))


class Quote(NamedTuple):
    merit: float
    before: str
    words: str
    after: str


@dataclass
class Topic:
    """One aspect or emotion, under all its spellings."""

    spellings: Counter[str] = field(default_factory=Counter)
    labels: Counter[str] = field(default_factory=Counter)
    quotes: defaultdict[str, list[Quote]] = field(default_factory=lambda: defaultdict(list))

    @property
    def name(self) -> str:
        return self.spellings.most_common(1)[0][0]

    def add(self, spelling: str, label: str, text: str, span: Record, confidence: float) -> None:
        self.spellings[spelling] += 1
        self.labels[label] += 1
        kept = self.quotes[label]
        if len(kept) == _QUOTES and confidence <= kept[0].merit:
            return
        first, last = sentence_around(text, span["start"], span["end"])
        merit = confidence - abs(last - first - _BEST_QUOTE_LENGTH) / 2000
        quote = Quote(merit, text[first : span["start"]], span["text"], text[span["end"] : last])
        if all("".join(other[1:]) != text[first:last] for other in kept):
            (heapq.heappush if len(kept) < _QUOTES else heapq.heappushpop)(kept, quote)


@dataclass
class Group:
    labels: Counter[str] = field(default_factory=Counter)
    complaints: Counter[str] = field(default_factory=Counter)


class Tally:
    def __init__(self) -> None:
        self.rows = 0
        self.labels = Counter[str]()
        self.aspects = defaultdict[str, Topic](Topic)
        self.emotions = defaultdict[str, Topic](Topic)
        self.groups = defaultdict[str, Group](Group)
        self.examples = defaultdict[str, list[tuple[float, str]]](list)

    def add(self, record: Record, group_cell: Any = None) -> None:
        text, group = record["text"], self.groups[group_of(group_cell)]
        if len(self.groups) > MAX_GROUPS:
            raise UserError(f"That column has over {MAX_GROUPS:,} values. Break down by one like product or month.")
        self.rows += 1
        if label := record["label"]:
            self.labels[label] += 1
            group.labels[label] += 1
            self._keep_example(self.examples[label], text, record["probabilities"][label])
        for aspect in record["aspects"] or ():
            key, verdict = aspect_key(aspect["text"]), aspect.get("label", "mentioned")
            chance = aspect.get("probabilities", {}).get(verdict, 1)
            self.aspects[key].add(aspect["text"].lower(), verdict.lower(), text, aspect, chance)
            group.complaints[key] += verdict.lower() == "negative"
        for emotion in record["emotions"] or ():
            word, cause = emotion["text"], emotion["cause"]
            self.emotions[word].add(word, "cause", text, cause or emotion, cause["probability"] if cause else 0)

    @staticmethod
    def _keep_example(kept: list[tuple[float, str]], text: str, chance: float) -> None:
        if len(text) <= 240 and (chance, text) not in kept:
            (heapq.heappush if len(kept) < _QUOTES else heapq.heappushpop)(kept, (chance, text))


def aspect_key(term: str) -> str:
    """The same for a term's case and plural variants. It need not be a word."""
    key = " ".join(unicodedata.normalize("NFKC", term).casefold().split())
    for ending, stem in _PLURALS:
        key = re.sub(ending, stem, key)
    return key


def group_of(cell: Any) -> str:
    """A date stands for its month."""
    if isinstance(cell, datetime.date):
        return f"{cell.year}-{cell.month:02}"
    text = " ".join(as_text(cell).split())
    return f"{date[1]}-{int(date[2]):02}" if (date := _DATE.match(text)) else text
