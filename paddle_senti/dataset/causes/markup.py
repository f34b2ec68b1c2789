"""The XML editions: NTCIR-13's `emotion` elements, and the `instance` elements that the article shows."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from paddle_senti.core.errors import UserError
from paddle_senti.dataset.causes.marked import Clause, from_clauses
from paddle_senti.document import Document


def read(path: Path, content: str, notes: Counter[str]) -> Iterator[Document]:
    """The article's edition has no single root, and curly quotes around its attributes."""
    body = re.sub(r"<[^<>]*>", lambda tag: "" if tag[0][1] == "?" else re.sub("[“”]", '"', tag[0]), content)
    try:
        root = ElementTree.fromstring(f"<all>{body}</all>")
    except ElementTree.ParseError as error:
        raise UserError(f"{path} is not well-formed XML: {error}.") from None
    for document in root.iterfind(".//{*}clause/.."):
        names = [element.get("name", "") for element in document.iterfind("{*}category")]
        names += [element.get("emotion", "") for element in document.iterfind("{*}clause/{*}keywords")]
        yield from from_clauses(map(_clause, document.iterfind("{*}clause")), "".join(names[:1]), notes)


def _clause(element: ElementTree.Element) -> Clause:
    text = (element.findtext("{*}text") or "").strip()
    causes = [(cause.text or "").strip() for cause in element.iterfind("{*}cause")]
    whole = [text] if element.get("cause", "").upper() == "Y" else []
    return Clause(text, (element.findtext("{*}keywords") or "").strip() if text else "", causes or whole)
