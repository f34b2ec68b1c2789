"""Sets that quote their terms and give no offsets."""

import re
from collections.abc import Iterable

from corpora.judgements import Judgement, Span

Quoted = tuple[str, str, str | None]
"""An aspect, an opinion and a label. Either term may be `ABSENT`."""
ABSENT = "NULL"

_FIELD = re.compile(r"""(?<=[\[ ])(['"])(.*?)\1(?=, ['"]|\](?:, \[|\]\s*$))""")


def tuples(listing: str, width: int) -> list[list[str]]:
    """The lists of `width` strings in `listing`, which looks like Python but leaves apostrophes unescaped."""
    fields = [match[2] for match in _FIELD.finditer(listing)]
    if len(fields) % width:
        return []
    return [fields[start : start + width] for start in range(0, len(fields), width)]


def located(text: str, quoted: Iterable[Quoted]) -> tuple[list[Judgement], bool]:
    """Find the `quoted` terms in `text`, and say whether each aspect occurs exactly once.

    Of several occurrences, the aspect and the opinion that lie closest are taken, or else the first.
    """
    judgements, is_sure = [], True
    for aspect_term, opinion_term, label in quoted:
        aspects, opinions = _occurrences(text, aspect_term), _occurrences(text, opinion_term)
        is_sure &= aspect_term == ABSENT or len(aspects) == 1
        if aspects and opinions:
            pairs = [(aspect, opinion) for aspect in aspects for opinion in opinions]
            judgements.append(Judgement(*min(pairs, key=lambda pair: abs(pair[0][0] - pair[1][0])), label))
        else:
            opinion = opinions[0] if len(opinions) == 1 else None
            judgements.append(Judgement(aspects[0] if aspects else None, opinion, label))
    return judgements, is_sure


def _occurrences(text: str, term: str) -> list[Span]:
    if term == ABSENT or not term.strip():
        return []
    pattern = re.escape(term.strip())
    as_words = [match.span() for match in re.finditer(f"(?<![A-Za-z]){pattern}(?![A-Za-z])", text)]
    return as_words or [match.span() for match in re.finditer(pattern, text)]
