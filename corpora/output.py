"""Writing and reading a set's folder."""

import json
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

from corpora.source import Annotated, Source, Splits
from paddle_senti.dataset.records import from_record, to_records
from paddle_senti.document import Document, Record


def record(document: Document) -> Record:
    """`document` as the product's record, with a key only for what is known."""
    if isinstance(document, Annotated) and document.given_aspects:
        document = replace(document, aspects=document.given_aspects, has_all_aspects=False)
    (line,) = to_records([document], ["label", "aspects", "opinions"])
    if not document.has_all_aspects:
        line["given_aspects"] = line.pop("aspects")
    line["stars"] = document.stars if isinstance(document, Annotated) else None
    return {key: value for key, value in line.items() if value is not None}


def write_documents(documents: Sequence[Document], file: Path) -> None:
    lines = (json.dumps(record(each), ensure_ascii=False, separators=(",", ":")) + "\n" for each in documents)
    file.write_text("".join(lines), "utf-8")


def read(file: Path) -> list[Document]:
    with file.open(encoding="utf-8", newline="\n") as lines:
        return [from_record(line["text"], line) for line in map(json.loads, lines)]


def write(source: Source, splits: Splits, output: Path) -> None:
    """Write the `splits` and terms of `source` to its folder in `output`. An empty split has no file."""
    folder = output / source.name
    folder.mkdir(parents=True, exist_ok=True)
    for split, documents in splits.items():
        file = folder / f"{split}.jsonl"
        if documents:
            write_documents(documents, file)
        else:
            file.unlink(missing_ok=True)
    terms = {
        "name": source.name,
        "language": source.language,
        **asdict(source.origin),
        "evaluation_only": source.evaluation_only,
    }
    (folder / "terms.json").write_text(json.dumps(terms, ensure_ascii=False, indent=2) + "\n", "utf-8")
