"""Writing a set's folder."""

import json
from dataclasses import asdict
from pathlib import Path

from corpora.source import Annotated, Source, Splits
from paddle_senti.document import Record


def record(document: Annotated) -> Record:
    """`document` as the product's record, with a key only for what is known."""
    line: Record = {"text": document.text, "label": document.label, "stars": document.stars}
    for key, aspects in (("aspects", document.aspects), ("given_aspects", document.given_aspects)):
        if aspects is not None:
            line[key] = [{**document.span_record(a.start, a.end), "label": a.label} for a in aspects]
    if document.opinions is not None:
        line["opinions"] = [
            {**document.span_record(o.start, o.end), "label": o.label, "aspect": o.aspect} for o in document.opinions
        ]
    return {key: value for key, value in line.items() if value is not None}


def write(source: Source, splits: Splits, output: Path) -> None:
    """Write the `splits` and terms of `source` to its folder in `output`. An empty split has no file."""
    folder = output / source.name
    folder.mkdir(parents=True, exist_ok=True)
    for split, documents in splits.items():
        file = folder / f"{split}.jsonl"
        if documents:
            file.write_text("".join(json.dumps(record(d), ensure_ascii=False) + "\n" for d in documents), "utf-8")
        else:
            file.unlink(missing_ok=True)
    terms = {
        "name": source.name,
        "language": source.language,
        **asdict(source.origin),
        "evaluation_only": source.evaluation_only,
    }
    (folder / "terms.json").write_text(json.dumps(terms, ensure_ascii=False, indent=2) + "\n", "utf-8")
