"""The scores of `reviews`, or of another model, on the sets that `python -m corpora` wrote.

    python benchmarks/reviews_accuracy.py DOCUMENTS --split test [--model RUN] [--most 1000] [--only aspects,labels]

Without --model it scores `analyze`, through documented calls alone, so it can score an earlier release too.
"""

import argparse
import csv
import json
from pathlib import Path

import numpy as np

import paddle_senti

LABELS = ("negative", "neutral", "positive")
UNSEEN = ("book", "grocery", "pet", "toy")
CASES = Path(__file__).parents[1] / "tests/cases/language.tsv"


def read(name, split=None):
    with (options.documents / name / f"{split or options.split}.jsonl").open(encoding="utf-8", newline="\n") as lines:
        records = list(map(json.loads, lines))
    return records[:: -(-len(records) // (options.most or len(records)))]


def predicted(records):
    return predict([record["text"] for record in records])


def f1(keys, gold, found):
    truth, claimed = (
        {(row, *key) for row, record in enumerate(each) for key in keys(record)} for each in (gold, found)
    )
    return 200 * len(truth & claimed) / max(1, len(truth) + len(claimed))


def terms(record):
    return [(aspect["start"], aspect["end"], aspect.get("label")) for aspect in record.get("aspects") or ()]


def triplets(record):
    """An opinion that names nothing counts too, as in DMASTE."""
    for opinion in record.get("opinions") or ():
        about = None if opinion["aspect"] is None else terms(record)[opinion["aspect"]][:2]
        yield about, opinion["start"], opinion["end"], opinion["label"]


def span_scores(gold):
    """A term whose opinions disagree has no label, and counts as missed."""
    found = predicted(gold)
    with_opinions = [row for row, record in enumerate(gold) if "opinions" in record]
    return f1(terms, gold, found), f1(triplets, *([each[row] for row in with_opinions] for each in (gold, found)))


def aspects():
    for suffix in ("_tokenised", ""):
        scores = np.array([span_scores(read(f"dmaste_{domain}{suffix}")) for domain in UNSEEN])
        for name, column in zip(("term and polarity F1", "triplet F1"), scores.T, strict=True):
            yield f"DMASTE{suffix.replace('_', ', ')}: {name} ({' / '.join(f'{x:.1f}' for x in column)})", column.mean()
    # The set has no test split, and the model learnt from no part of it.
    gold = [
        record
        for record in read("zhijiang_makeup", "dev" if options.split == "dev" else "train")
        if "aspects" in record
    ]
    for name, score in zip(("term and polarity F1", "triplet F1"), span_scores(gold), strict=True):
        yield f"Chinese cosmetics: {name}", score


def labels():
    for name in ("dynasent_r1", "dynasent_r2", "tweeteval"):
        gold = read(name)
        pairs = np.array(
            [(record["label"], found["label"] or "") for record, found in zip(gold, predicted(gold), strict=True)]
        )
        hits = np.array([(pairs == label).all(axis=1).sum() for label in LABELS])
        support, claimed = np.array([(pairs == label).sum(axis=0) for label in LABELS]).T
        if name == "tweeteval":
            yield f"{name}: macro-recall", 100 * (hits / support).mean()
        else:
            yield f"{name}: macro-F1", 100 * (2 * hits / (support + claimed)).mean()


def given_terms():
    gold, model = read("mams"), paddle_senti.load(options.model or "polarity-en")
    given = [record["given_aspects"] for record in gold]
    found = [terms(record) for record in model.predict([record["text"] for record in gold], given)]
    right = [
        (a["start"], a["end"], a["label"]) in own for aspects, own in zip(given, found, strict=True) for a in aspects
    ]
    yield "mams: accuracy on given terms", 100 * np.mean(right)


def sides():
    for name in ("sst2", "imdb", "online_shopping", "nlpcc2014_sc", "womens_clothing"):
        gold = [record for record in read(name) if record["label"] != "neutral"]
        chances = [found["probabilities"] or dict.fromkeys(LABELS, 0) for found in predicted(gold)]
        is_positive = np.array([each["positive"] > each["negative"] for each in chances])
        yield (
            f"{name}: positive against negative",
            100 * np.mean(is_positive == [r["label"] == "positive" for r in gold]),
        )


def cases():
    for language in ("en", "zh", "other"):
        gold = read(f"written_{language}", "dev")
        pairs = [(record.get("label"), found["label"]) for record, found in zip(gold, predicted(gold), strict=True)]
        yield f"held-out written_{language}: accuracy", 100 * np.mean([true == said for true, said in pairs if true])
    with CASES.open(encoding="utf-8", newline="") as stream:
        rows = list(csv.DictReader(stream, delimiter="\t", quoting=csv.QUOTE_NONE))
    right = []
    for row, found in zip(rows, predicted(rows), strict=True):
        judged = {f"{aspect['text']}={aspect['label']}".lower() for aspect in found.get("aspects") or ()}
        wanted = {pair.strip().lower() for pair in (row["aspects"] or "").split(";") if pair}
        right.append((not row["label"] or (found["label"] or "none") in row["label"].split("|")) and wanted <= judged)
    yield f"language.tsv: share of {len(rows)} right", 100 * np.mean(right)


PARTS = {part.__name__: part for part in (aspects, labels, given_terms, sides, cases)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("documents", type=Path)
    parser.add_argument("--split", choices=["dev", "test"], default="dev")
    parser.add_argument("--model")
    parser.add_argument("--most", type=int, help="Texts of each set, evenly spaced.")
    parser.add_argument("--only", default=",".join(PARTS))
    options = parser.parse_args()
    predict = paddle_senti.load(options.model).predict if options.model else paddle_senti.analyze
    print("| Score | % |\n|---|---|")
    for part in options.only.split(","):
        for title, value in PARTS[part]():
            print(f"| {title} | {value:.1f} |", flush=True)
