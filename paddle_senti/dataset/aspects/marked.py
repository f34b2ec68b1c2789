"""Formats that mark aspects inside tokenised text: three lines with `$T$` (also `.apc`), and PyABSA's `.atepc`."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path

from paddle_senti.core.errors import UserError
from paddle_senti.document import NEGATIVE, NEUTRAL, POSITIVE, Aspect

PLACEHOLDER = "$T$"
TAGGED_TOKEN = re.compile(r"(.*\S)\s+(O|B-ASP|I-ASP)\s+(\S+)")
_SIGNED = {"-1": NEGATIVE, "0": NEUTRAL, "1": POSITIVE}
_NO_POLARITY = ("-100", "-999")
_UNSPACED = re.compile(r"[\u3000-\u9fff\uff00-\uffef]")


def read_three_lines(path: Path, lines: Iterable[str]) -> Iterator[tuple[str, Aspect | None]]:
    """The sentence with `$T$`, the term, its polarity. In a file that uses -1, the polarities are -1, 0 and 1."""
    filled = [(number, line.strip()) for number, line in enumerate(lines, 1) if line.strip()]
    names = _SIGNED if any(label == "-1" for _, label in filled[2::3]) else {}
    for first in range(0, len(filled), 3):
        (number, sentence), *rest = filled[first : first + 3]
        if PLACEHOLDER not in sentence or len(rest) < 2 or any(PLACEHOLDER in line for _, line in rest):
            raise UserError(f"{path}, line {number}: expected a sentence with $T$, then its term, then a polarity.")
        (_, term), (_, label) = rest
        left, _, right = sentence.partition(PLACEHOLDER)
        before, inside = left.split(), term.split()
        text, spans = _joined([*before, *inside, *right.replace(PLACEHOLDER, term).split()])
        start, end = spans[len(before)][0], spans[len(before) + len(inside) - 1][1]
        yield text, Aspect(start, end, names.get(label, label.lower()))


def read_tagged(path: Path, lines: Iterable[str]) -> Iterator[tuple[str, Aspect | None]]:
    """`token tag polarity` lines. A sentence comes once for each aspect, with the polarity of that one."""
    for is_filled, block in groupby(enumerate(lines, 1), lambda entry: bool(entry[1].strip())):
        if not is_filled:
            continue
        rows = []
        for number, line in block:
            if not (match := TAGGED_TOKEN.fullmatch(line.strip())):
                raise UserError(f"{path}, line {number}: expected a token, then O, B-ASP or I-ASP, then a polarity.")
            rows.append(match.groups())
        text, spans = _joined([token for token, _, _ in rows])
        yield text, None
        for first, last in tagged_runs([tag[0] for _, tag, _ in rows]):
            label = rows[first][2]
            yield text, Aspect(spans[first][0], spans[last][1], None if label in _NO_POLARITY else label.lower())


def tagged_runs(tags: Sequence[str]) -> list[tuple[int, int]]:
    """The first and last position of each aspect in tags B, I and O. An I that follows an O opens one too."""
    return [(match.start(), match.end() - 1) for match in re.finditer("[BI]I*", "".join(tags))]


def _joined(tokens: Sequence[str]) -> tuple[str, list[tuple[int, int]]]:
    """The text as it would be typed, with no space beside a Chinese character, and each token's span in it."""
    parts, spans, length = [], [], 0
    for previous, token in zip(["", *tokens], tokens, strict=False):
        gap = "" if not previous or _UNSPACED.search(previous[-1] + token[0]) else " "
        parts.append(gap + token)
        length += len(parts[-1])
        spans.append((length - len(token), length))
    return "".join(parts), spans
