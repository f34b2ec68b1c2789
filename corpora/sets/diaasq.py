"""DiaASQ: Weibo threads on phones. Only the utterances that name all that they judge are kept."""

from collections.abc import Iterator
from typing import Any

from corpora.judgements import Judgement, judged, polarity, respelt, token_span
from corpora.source import SPLITS, Annotated, Origin, Source, Splits

ORIGIN = Origin(
    folder="diaasq",
    terms="P*",
    licence="MIT License (repository)",
    credit="Li et al. 2023",
    repository="https://github.com/unikcc/DiaASQ",
)


def read() -> Splits:
    files = {"train": "train", "dev": "valid", "test": "test"}
    threads = {split: ORIGIN.json(f"jsons_zh/{file}.json") for split, file in files.items()}
    return {split: [document for thread in threads[split] for document in _utterances(thread)] for split in SPLITS}


def _utterances(thread: Any) -> Iterator[Annotated]:
    end = 0
    for sentence in thread["sentences"]:
        tokens = sentence.split(" ")
        start, end = end, end + len(tokens)
        quads = [quad for quad in thread["triplets"] if start <= quad[4] < end]
        # A comparison is good for one phone and bad for another, which a term's one label cannot say.
        if len({quad[7] for quad in quads}) != 1:
            continue
        terms = [quad[2:4] if quad[2] >= 0 else quad[:2] for quad in quads]
        if all(start <= first < stop <= end for first, stop in terms):
            spans = [token_span(tokens, first - start, stop - start - 1) for first, stop in terms]
            judgements = [Judgement(span, None, polarity(quad[6])) for span, quad in zip(spans, quads, strict=True)]
            document = judged(*respelt(sentence, judgements), complete=False)
            document.label = None  # opinions on a phone as a whole are often unmarked
            yield document


SOURCES = [Source("diaasq", "zh", ORIGIN, read)]
