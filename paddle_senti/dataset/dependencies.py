"""Dependency trees in CoNLL-U, and UD English EWT (Silveira et al., LREC 2014; CC BY-SA 4.0)."""

import io
from collections.abc import Sequence
from itertools import combinations
from pathlib import Path

import conllu

from paddle_senti.core.errors import UserError
from paddle_senti.core.resources import Resource
from paddle_senti.dataset.corpus import Corpus
from paddle_senti.document import Dependency, Document
from paddle_senti.tables.decoding import read_text

MAX_WORDS = 500  # parsing takes time with the cube of this
_FIELDS = ("id", "form", "unused_3", "unused_4", "unused_5", "unused_6", "head")  # named so, they are not parsed
_ADVICE = "It is at https://github.com/UniversalDependencies/UD_English-EWT."


def ewt() -> Corpus:
    files = (Resource(f"ud_english_ewt/en_ewt-ud-{split}.conllu", advice=_ADVICE) for split in ("train", "dev", "test"))
    train, dev, test = (read_dependencies(file.path()) for file in files)
    return Corpus(train, dev, test, labels={})


def read_dependencies(path: Path, encoding: str | None = None) -> list[Document]:
    """Multiword ranges (1-2) and empty nodes (8.1) are not words."""
    trees: list[Document] = []
    try:
        content = io.StringIO(read_text(path, encoding), newline=None)
        for sentence in conllu.parse_incr(content, fields=_FIELDS):
            words = [word for word in sentence if isinstance(word["id"], int)]
            heads = tuple(word.get("head") for word in words)
            if words and not is_tree(heads):
                raise ValueError(f"its heads do not form one tree of at most {MAX_WORDS} words")
            if words:
                trees.append(of_words([word["form"] for word in words], heads))
    except (conllu.exceptions.ParseException, ValueError) as error:
        raise UserError(f"{path}, sentence {len(trees) + 1}: {error}. Is this CoNLL-U?") from None
    if not trees:
        raise UserError(f"{path} has no sentences.")
    return trees


def of_words(words: Sequence[str], heads: Sequence[int]) -> Document:
    """A sentence with one space between its words and none inside them, and each word's head."""
    words = ["_".join(word.split()) or "_" for word in words]
    dependencies, start = [], 0
    for word, head in zip(words, heads, strict=True):
        dependencies.append(Dependency(start, start + len(word), head))
        start += len(word) + 1
    return Document(" ".join(words), dependencies=dependencies)


def is_projective(heads: Sequence[int]) -> bool:
    arcs = sorted(sorted(arc) for arc in enumerate(heads, 1))
    return not any(a < c < b < d for (a, b), (c, d) in combinations(arcs, 2))


def is_tree(heads: tuple[int, ...]) -> bool:
    if len(heads) > MAX_WORDS or heads.count(0) != 1 or not all(head in range(len(heads) + 1) for head in heads):
        return False
    ancestors = [0, *heads]
    for _ in range(len(heads).bit_length()):  # doubling: after this every word of a tree has reached the root
        ancestors = [ancestors[word] for word in ancestors]
    return not any(ancestors)
