"""Sentence boundaries."""

import re

_BOUNDARY = re.compile(r"(?<=\w\w\w[.!?])\s+(?=[A-Z])|(?<=[。！？\n])")  # three letters, to pass over Mr. and St.
_REACH = 400


def sentence_around(text: str, start: int, end: int) -> tuple[int, int]:
    """The span of the sentence that holds `text[start:end]`, reaching at most 400 characters to each side."""
    first, last = max(0, start - _REACH), min(len(text), end + _REACH)
    for boundary in _BOUNDARY.finditer(text, first, last):
        if boundary.end() <= start:
            first = boundary.end()
        elif boundary.start() >= end:
            return first, boundary.start()
    return first, last
