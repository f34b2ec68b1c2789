"""SemEval's XML: 2014 task 4 (`aspectTerm`) and 2016 task 5 (`Opinion`)."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from paddle_senti.core.errors import UserError
from paddle_senti.dataset.aspects.mentions import gather
from paddle_senti.document import Aspect, Document


def parsed(path: Path) -> ElementTree.Element:
    try:
        return ElementTree.parse(path).getroot()
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise UserError(f"{path} is not well-formed XML in UTF-8 or UTF-16: {error}.") from None


def read(path: Path, notes: Counter[str]) -> list[Document]:
    """A sentence that the file repeats stays repeated, as in the official scores."""
    root = parsed(path)
    return [
        document for sentence in root.iter("sentence") for document in gather(_mentions(path, sentence, notes), notes)
    ]


def _mentions(path: Path, sentence: ElementTree.Element, notes: Counter[str]) -> Iterator[tuple[str, Aspect | None]]:
    text = sentence.findtext("text") or ""
    if text.strip():
        yield text, None
    for element in (*sentence.iter("aspectTerm"), *sentence.iter("Opinion")):
        term, start, end = (
            element.get("term", element.get("target", "NULL")),
            element.get("from", ""),
            element.get("to", ""),
        )
        if term == "NULL":
            notes["with no target"] += 1
        elif start.isdecimal() and end.isdecimal() and term.strip() and text[int(start) : int(end)] == term:
            yield text, Aspect(int(start), int(start) + len(term), element.get("polarity"))
        else:
            raise UserError(f"{path}, sentence {sentence.get('id')}: '{term}' is not at {start}-{end} of its text.")
