"""Texts from outside these sets that no training split may hold."""

import logging
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from paddle_senti.core import resources

logger = logging.getLogger(__name__)


def semeval_sentences() -> Iterator[str]:
    """Every sentence of SemEval's aspect sets that is on the data path."""
    for name in ("semeval2014", "semeval2016", "semeval2016_zh"):
        folder = resources.find(name)
        if folder is None:
            logger.warning(f"{name} is not on the data path, so its sentences are not looked for.")
            continue
        for file in sorted(folder.glob("*.xml*")):
            yield from (element.text or "" for element in ElementTree.parse(file).iter("text"))


def listed_texts(file: Path) -> list[str]:
    """The `text` column of a tab-separated `file`, or its lines if its first line names no such column."""
    lines = [line for line in file.read_text("utf-8-sig").split("\n") if line.strip()]
    header = lines[0].split("\t") if lines else []
    if "text" not in header:
        return lines
    return [line.split("\t")[header.index("text")] for line in lines[1:]]
