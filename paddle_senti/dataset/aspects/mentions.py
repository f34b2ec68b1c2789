"""From single mentions, as the formats list them, to texts with all their aspects."""

import re
from collections import Counter
from collections.abc import Iterable

from paddle_senti.document import Aspect, Document


def gather(mentions: Iterable[tuple[str, Aspect | None]], notes: Counter[str]) -> list[Document]:
    """One document for each text. A span counts once, and has no label if its mentions disagree."""
    texts: dict[str, dict[tuple[int, int], set[str]]] = {}
    for text, aspect in mentions:
        spans = texts.setdefault(text, {})
        if aspect:
            span = (aspect.start, aspect.end)
            notes["repeating a span"] += span in spans
            spans.setdefault(span, set()).update([aspect.label] if aspect.label else [])
    return [
        Document(text, aspects=[Aspect(*span, _agreed(labels)) for span, labels in sorted(spans.items())])
        for text, spans in texts.items()
    ]


def _agreed(labels: set[str]) -> str | None:
    spellings = {label.casefold() for label in labels}
    return min(labels) if len(spellings) == 1 and spellings != {"conflict"} else None


def find_term(text: str, term: str) -> list[tuple[int, int]]:
    """Every mention of the term as whole words, in any letter case."""
    if not term.strip():
        return []
    pattern = r"\s+".join(map(re.escape, term.split()))
    before, after = (edge.isascii() and edge.isalnum() for edge in (term.strip()[0], term.strip()[-1]))
    whole = "(?<![a-z0-9])" * before + pattern + "(?![a-z0-9])" * after
    return [match.span() for match in re.finditer(whole, text, re.IGNORECASE)]
