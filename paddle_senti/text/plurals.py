"""English plurals."""

import re
import unicodedata

_PLURALS = [
    (re.compile(ending), stem)
    for ending, stem in ((r"(?<=..[^s])s$", ""), (r"(?<=..)(ie|y)$", "i"), (r"(?<=ss|sh|ch|.x|.o)e$", ""))
]


def term_key(term: str) -> str:
    """The same for a term's case and plural variants. It need not be a word."""
    key = " ".join(unicodedata.normalize("NFKC", term).casefold().split())
    for ending, stem in _PLURALS:
        key = ending.sub(stem, key)
    return key
