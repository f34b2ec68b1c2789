"""Constituency trees in the Penn Treebank's brackets. A node is a span of characters, so any tokeniser can use it."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from paddle_senti.document import Constituent

MAX_DEPTH = 500
UNLABELLED = "X"
_PART = re.compile(r"\(\s*([^\s()]*)(?:\s+([^ \t\r\n()]+)\s*(\)))?|(\))|[^\s()]+")
_OPENING = re.compile(r"\s*\(\s*(?:[A-Z0-9][\w$=+-]*\s*)?\((?:\s*[^\sa-z()]+\s*\(){0,500}\s*[^\sa-z()]+\s+[^ ()]+\s*\)")
_WRAPPERS, _MARKUP = ("", "ROOT", "TOP", "S1"), ("-NONE-", "CODE", "SU")
_ESCAPES = {"-LRB-": "(", "-RRB-": ")"}
_SPELLINGS = {**_ESCAPES, "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}", "``": '"', "''": '"'}
_CLITIC = re.compile(r"n['’]t|['’](?:s|m|d|re|ve|ll)", re.IGNORECASE)


class ParsedSentence(NamedTuple):
    text: str
    nodes: tuple[Constituent, ...]
    """In pre-order."""


class BracketError(ValueError):
    def __init__(self, cause: str, content: str, at: int) -> None:
        super().__init__(f"line {content.count(chr(10), 0, at) + 1}: {cause}")


def looks_like_tree(text: str) -> bool:
    """As against a review that opens with a parenthesis."""
    return bool(_OPENING.match(text)) and text.rstrip().endswith(")")


def read_brackets(content: str) -> Iterator[ParsedSentence]:
    """Function tags, traces and markup are dropped. So are labels that are numbers: SST's are its answers."""
    words: list[str] = []
    nodes: list[Constituent] = []
    opened: list[int] = []
    size = 0
    for part in _PART.finditer(content):
        label, word, is_leaf, closes = part.groups()
        if is_leaf and label not in _MARKUP:
            word = _SPELLINGS.get(word, word).replace("\\/", "/")
            words.append(word if not words or _CLITIC.fullmatch(word) else " " + word)
            size += len(words[-1])
            nodes.append(Constituent(size - len(word), size, _plain(label), True))
        elif label is not None and not is_leaf:
            opened.append(len(nodes))
            nodes.append(Constituent(0, 0, "" if label in _WRAPPERS else _plain(label), False))
            if len(opened) > MAX_DEPTH:
                raise BracketError(f"brackets are nested more than {MAX_DEPTH} deep", content, part.start())
        elif closes and opened:
            if (place := opened.pop()) + 1 < len(nodes):
                nodes[place] = nodes[place]._replace(start=nodes[place + 1].start, end=size)
            else:
                nodes.pop()
        elif not is_leaf:
            raise BracketError(f"'{part[0][:30]}' is not inside a (TAG word) pair", content, part.start())
        if nodes and not opened:
            yield ParsedSentence("".join(words), tuple(node for node in nodes if node.label))
            words, nodes, size = [], [], 0
    if opened:
        raise BracketError("a bracket is never closed", content, len(content))


def write_brackets(text: str, nodes: Sequence[Constituent]) -> str:
    """The sentences' trees under one ROOT."""
    parts, ends = ["(ROOT"], list[int]()
    for start, end, label, is_tag in nodes:
        if is_tag:
            word = "_".join(text[start:end].split())
            for escape, bracket in _ESCAPES.items():
                word = word.replace(bracket, escape)
            parts.append(f" ({label} {word})")
            while ends and ends[-1] <= end:
                ends.pop()
                parts.append(")")
        else:
            parts.append(f" ({label}")
            ends.append(end)
    return "".join(parts) + ")"


def _plain(label: str) -> str:
    return UNLABELLED if any(map(str.isdigit, label[:1])) else label[:1] + re.split(r"[-=|+]\b", label[1:])[0]
