"""Files of bracketed trees, and the treebanks whose terms allow a parser to be shipped."""

import re
import zlib
from pathlib import Path

from paddle_senti.core.errors import UserError
from paddle_senti.core.resources import Resource
from paddle_senti.dataset.corpus import Corpus
from paddle_senti.document import Document
from paddle_senti.tables.decoding import read_text
from paddle_senti.text.brackets import BracketError, read_brackets

_OPEN_GENRES = ("academic", "bio", "court", "interview", "news", "voyage")
_LONGEST_TREE = 2500  # characters; parsing takes time with the cube of the words


def masc_gum() -> Corpus:
    """MASC (Ide et al.), split by document, and for training only GUM's (Zeldes) open genres, which a parser made.

    MASC's Wall Street Journal files are left out, as their text is not free.
    """
    masc = Resource("masc", advice="It is the Penn Treebank layer of https://anc.org/data/masc/.").path()
    gum = Resource("gum/const", advice="It is in https://github.com/amir-zeldes/gum.").path()
    train: list[Document] = []
    dev: list[Document] = []
    test: list[Document] = []
    for file in sorted(masc.glob("*.mrg*")):
        if not file.name.startswith("wsj_"):
            trees = read_constituents(file)
            wording = re.sub(r"\W", "", "".join(tree.text for tree in trees).lower())
            tenth = zlib.crc32(wording.encode()) % 10
            split = {8: dev, 9: test}.get(tenth, train)
            split += trees
    for genre in _OPEN_GENRES:
        for file in sorted(gum.glob(f"GUM_{genre}_*")):
            train += read_constituents(file)
    return Corpus(train, dev, test, labels={})


def read_constituents(path: Path, encoding: str | None = None) -> list[Document]:
    try:
        sentences = read_brackets(read_text(path, encoding))
        trees = [Document(text, constituents=list(nodes)) for text, nodes in sentences]
    except BracketError as error:
        raise UserError(f"{path}, {error}. Expected trees like (S (NP (PRP It)) (VP (VBZ works))).") from None
    if not trees:
        raise UserError(f"{path} has no trees.")
    for number, tree in enumerate(trees, 1):
        if len(tree.text) > _LONGEST_TREE:
            raise UserError(f"{path}, tree {number}: it has over {_LONGEST_TREE:,} characters. Give one a sentence.")
    return trees
