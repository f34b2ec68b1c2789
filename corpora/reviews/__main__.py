"""The command that writes all that `reviews` is trained from."""

import json
import random
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import click
import yaml

from corpora import output
from corpora.reviews import made
from corpora.reviews.body import write_body
from corpora.reviews.labelled import labelled_sentences
from corpora.reviews.topics import add_vectors
from paddle_senti.document import NEGATIVE, NEUTRAL, POSITIVE, Document

_STAGES = ("train.jsonl", "finishing.jsonl")
_SHARES = {POSITIVE: 0.4, NEGATIVE: 0.45, NEUTRAL: 0.15}
_LONGEST_CLAUSE = {"en": 60, "zh": 20}
_FOLDER = click.Path(file_okay=False, path_type=Path)


@click.command()
@click.option("--documents", type=_FOLDER, required=True, help="What `python -m corpora` wrote.")
@click.option("--output", "folder", type=_FOLDER, required=True)
@click.option("--terms", multiple=True, help="Use only the sets with these terms, such as P; may be repeated.")
@click.option("--share", type=float, default=1.0, help="Draw only this share of each count, for a quick trial.")
def main(documents: Path, folder: Path, terms: tuple[str, ...], share: float) -> None:
    """Write the body to start from, and the training and development documents of `reviews` and of the fast tier."""
    mix, chance = yaml.safe_load(Path(__file__).with_name("mix.yaml").read_bytes()), random.Random(0)
    sets = {}
    for name in mix["counts"]:
        stated = json.loads((documents / name / "terms.json").read_bytes())
        if stated["evaluation_only"] or stated["terms"] == "NC":
            raise click.ClickException(f"{name} must not be learnt from, and mix.yaml lists it.")
        if not terms or stated["terms"] in terms:
            sets[name] = [
                each for each in output.read(documents / name / "train.jsonl") if len(each.text) <= mix["longest"]
            ]
    for name in sets.keys() & set(mix["without_opinions"]):
        sets[name] = [replace(document, opinions=None) for document in sets[name]]

    body = folder / "body"
    if not body.exists():
        write_body(
            [document.text for each in sets.values() for document in _drawn(each, min(len(each), 4000), chance)], body
        )
    found = labelled_sentences(document.text for each in sets.values() for document in each)
    sets |= {name: each for name, each in found.items() if each}
    add_vectors([document for each in sets.values() for document in each], body)
    chance = random.Random(1)  # the same draw, whether or not the body was there
    wanted, unseen = mix["counts"] | mix["labelled"] | mix["made"], sets
    for stage, file in enumerate(_STAGES):
        counts = {name: round(both[stage] * share) for name, both in wanted.items()}
        drawn = _made(sets, counts, chance)
        for name, each in sets.items():
            draw = _balanced if name in mix["balanced"] else _drawn
            drawn += draw(unseen[name] if len(unseen[name]) >= counts[name] else each, counts[name], chance)
        output.write_documents(drawn, folder / file)
        click.echo(f"{file}: {len(drawn):,} documents, {sum(len(document.text) for document in drawn):,} characters")
        seen = {document.text for document in drawn}
        unseen = {name: [document for document in each if document.text not in seen] for name, each in sets.items()}
    for language, names in mix["fast_tier"].items():
        for split, most in (("train", None), ("dev", 500)):
            labelled = [each for name in names if name in sets for each in _labelled(documents / name, split)[:most]]
            output.write_documents(labelled, folder / f"fast_{language}_{split}.jsonl")
    dev = [each for name, most in mix["dev"].items() for each in output.read(documents / name / "dev.jsonl")[:most]]
    output.write_documents(dev, folder / "dev.jsonl")


def _labelled(folder: Path, split: str) -> list[Document]:
    """A set's texts with their labels alone, shuffled."""
    file = folder / f"{split}.jsonl"
    documents = [Document(each.text, each.label) for each in (output.read(file) if file.exists() else ()) if each.label]
    return random.Random(0).sample(documents, len(documents))


def _drawn(documents: Sequence[Document], count: int, chance: random.Random) -> list[Document]:
    """No document comes twice before every other has come once."""
    rounds, rest = divmod(count, len(documents))
    return [*documents] * rounds + chance.sample(documents, rest)


def _balanced(documents: Sequence[Document], count: int, chance: random.Random) -> list[Document]:
    by_label = {label: [document for document in documents if document.label == label] for label in _SHARES}
    return [each for label, part in _SHARES.items() for each in _drawn(by_label[label], round(count * part), chance)]


def _made(sets: dict[str, list[Document]], counts: dict[str, Any], chance: random.Random) -> list[Document]:
    documents: list[Document] = []
    for language, longest in _LONGEST_CLAUSE.items():
        written = [document for document in sets[f"written_{language}"] if document.label]
        others = sets.get("sighan2024_dimabsa", []) if language == "zh" else []
        complaints = [document for document in others if document.label == NEGATIVE]
        clauses = [each for each in (*written, *complaints, *others[::6]) if each.label and len(each.text) <= longest]
        facts = [document for document in written if document.label == NEUTRAL and not document.opinions]
        verdicts = [document for document in written if document.label != NEUTRAL]
        documents += made.joined(clauses, language, counts[f"joined_{language}"], chance)
        documents += made.among_facts(verdicts, facts, counts[f"among_facts_{language}"], chance)
        documents += made.with_identities(clauses, language, counts[f"identities_{language}"], chance)
    return documents


if __name__ == "__main__":
    main()
