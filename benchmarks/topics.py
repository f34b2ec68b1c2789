"""How well topics agree with the categories of public sets, and what they cost.

    python benchmarks/topics.py accuracy [--split test] [--most 1000] [--sets semeval,makeup] [--keep FOLDER]
    python benchmarks/topics.py cost [--rows 100000,1000000]

Named: micro-F1 of each text's set of categories, from `analyze` given only their names.
Found: B-cubed F1 over the set's own (aspect, opinion) pairs, with no names, beside two ways to group by term.
--keep stores the model's records there, and uses them again: empty it when the model changes.
"""

import argparse
import json
import random
import resource
import time
from collections import Counter
from pathlib import Path

from harness import measure, show
from topic_sets import SETS, UNNAMED

import paddle_senti
from paddle_senti.analysis.lexicon import lexicon
from paddle_senti.analysis.table_job import Analysis
from paddle_senti.analysis.topics import phrase
from paddle_senti.text.plurals import term_key


def analyzed(name, texts):
    kept = options.keep and options.keep / f"{name}-{options.split}-{len(texts)}.json"
    if kept and kept.exists():
        return json.loads(kept.read_bytes())
    records = paddle_senti.analyze(texts, causes="none", threads=1)
    if kept:
        kept.write_text(json.dumps(records))
    return records


def named_f1(name, examples):
    gold = {(row, category) for row, (_, own) in enumerate(examples) for *_, category in own if category not in UNNAMED}
    names = sorted({category for _, category in gold})
    records = Analysis(analyzed(name, [text for text, _ in examples]), topics=names).records()
    found = {(row, topic["name"]) for row, record in enumerate(records) for topic in record["topics"]}
    return len(names), 200 * len(gold & found) / (len(gold) + len(found))


def record_of(text, pairs):
    aspects, opinions = [], []
    for aspect, opinion in pairs:
        if aspect:
            aspects.append({"text": aspect, "start": max(0, text.find(aspect)), "label": "positive"})
        if opinion:
            opinions.append({"text": opinion, "label": "positive", "aspect": len(aspects) - 1 if aspect else None})
    return {"text": text, "aspects": aspects, "opinions": opinions}


def b_cubed(groups, categories):
    both, group_sizes, category_sizes = (
        Counter(zip(groups, categories, strict=True)),
        Counter(groups),
        Counter(categories),
    )
    precision = sum(count**2 / group_sizes[group] for (group, _), count in both.items()) / len(groups)
    recall = sum(count**2 / category_sizes[category] for (_, category), count in both.items()) / len(groups)
    return 200 * precision * recall / (precision + recall)


def found_f1s(examples):
    """By topic; by term, with an opinion that names nothing as its own term; and by term, with all those as one."""
    triples = [(text, *triple) for text, own in examples for triple in own if triple[0] or triple[1]]
    if not triples:
        return "", "", "", ""
    analysis = Analysis(record_of(text, [(aspect, opinion)]) for text, aspect, opinion, _ in triples)
    terms = [term_key(phrase(aspect or opinion)) for _, aspect, opinion, _ in triples]
    topics = [(record["opinions"] or record["aspects"])[0]["topic"] for record in analysis.records()]
    groupings = ([topic or (term,) for topic, term in zip(topics, terms, strict=True)], terms)
    groupings += ([term_key(aspect) for _, aspect, _, _ in triples],)
    return len(analysis.topics), *(b_cubed(groups, [triple[-1] for triple in triples]) for groups in groupings)


def accuracy():
    rows = []
    for name in options.sets.split(","):
        every = list(SETS[name](options.split))
        sample = every[:: -(-len(every) // (options.most or len(every)))]
        rows.append((name, len(sample), *named_f1(name, sample), *found_f1s(every)))
    columns = (
        "set",
        "texts",
        "names",
        "named: micro-F1",
        "topics found",
        "B-cubed",
        "by term",
        "by term, implicit as one",
    )
    show(f"Topics on the {options.split} splits", columns, rows)


def made_up(count):
    """Two opinions each. One review in fifty has a new term, as the words of a real file never run out."""
    chance, themes = random.Random(0), lexicon().themes
    words = [word for theme in themes[1:] for word in (*theme.names, *theme.words) if word.isascii()]
    chance.shuffle(words)

    def word():
        return words[int(len(words) ** chance.random()) - 1]  # by Zipf's law

    for row in range(count):
        pairs = [
            (word() if row % 50 else f"{word()} x{row}", word()),
            (word() if row % 2 else "", themes[1].words[row % 40]),
        ]
        yield {**record_of(". ".join(map(" is ".join, pairs)), pairs), "language": "en"}


def one_size():
    start = time.process_time()
    paddle_senti.summarize(made_up(int(options.rows)))
    print(json.dumps([time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024]))


def cost():
    texts = [text for text, _ in SETS["memd_restaurant"]("test")][: options.most]
    analyzer = paddle_senti.Analyzer(threads=1)
    analyzer.analyze(texts[:5])
    start = time.process_time()
    records = analyzer.analyze(texts)
    read = time.process_time()
    paddle_senti.summarize(records)
    times = (read - start, time.process_time() - read)
    show(
        f"CPU seconds for {len(texts):,} sentences",
        ("analyze", "finding topics", "share"),
        [(*times, times[1] / times[0])],
    )
    sizes = [(rows, *measure("topics.py", "one_size", "--rows", rows)) for rows in options.rows.split(",")]
    show("Summarising made-up records", ("rows", "CPU seconds", "peak MB"), sizes)


if __name__ == "__main__":
    jobs = {"accuracy": accuracy, "cost": cost, "one_size": one_size}
    parser = argparse.ArgumentParser()
    parser.add_argument("job", choices=jobs)
    parser.add_argument("--split", choices=("dev", "test"), default="dev")
    parser.add_argument("--most", type=int, help="Texts of each set that the model reads.")
    parser.add_argument("--sets", default=",".join(SETS))
    parser.add_argument("--keep", type=Path)
    parser.add_argument("--rows", default="100000,1000000")
    options = parser.parse_args()
    jobs[options.job]()
