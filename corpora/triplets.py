"""The line format of ASTE-V2 and DMASTE: tokens, `####`, and triplets of token positions."""

import ast

from corpora.judgements import Judgement, judged, polarity, respelt, token_span
from corpora.source import Annotated


def read_triplets(line: str, tokenised: bool) -> Annotated:
    """The document of `line`, exactly as `tokenised` or else in natural spelling."""
    text, listing = line.split("####")[:2]
    tokens = text.split()
    text = " ".join(tokens)
    judgements = [
        Judgement(token_span(tokens, aspect[0], aspect[-1]), token_span(tokens, words[0], words[-1]), polarity(name))
        for aspect, words, name in ast.literal_eval(listing)
    ]
    if not tokenised:
        text, judgements = respelt(text, judgements)
    return judged(text, judgements)
