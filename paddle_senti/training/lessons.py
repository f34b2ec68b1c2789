"""More training examples, which another model labels from unlabelled reviews. They are model-labelled, and cached."""

import hashlib
import json
import logging
import random
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from paddle_senti.config import Lesson
from paddle_senti.core import files, progress, resources
from paddle_senti.core.errors import UserError
from paddle_senti.dataset.examples import Aspect, AspectExample, Corpus, Example, Kind
from paddle_senti.dataset.overlap import gives_away
from paddle_senti.features.domain_vectors import reviews_in
from paddle_senti.heads.base import Record
from paddle_senti.inference.predictor import Predictor
from paddle_senti.text.segmenter import is_noun_phrase
from paddle_senti.text.sentences import clause_around, clauses, sentences

logger = logging.getLogger(__name__)

_LOT = 1000


def taught(
    lesson: Lesson, corpus: Corpus, own_texts: Sequence[str], kind: Kind, load: Callable[[str], Predictor]
) -> list[Any]:
    teacher, extractor = load(lesson.teacher), load(lesson.extractor) if lesson.extractor else None
    suits = {"labels": ["labels"], "spans": ["spans"], "aspects": ["aspects", "labels"] if extractor else []}
    if teacher.model.task.kind not in suits.get(kind, []):
        raise UserError(f"The teacher {lesson.teacher} does not suit this task. For polarity, name an extractor too.")
    if not set(teacher.labels) <= set(corpus.labels):
        raise UserError(
            f"The teacher {lesson.teacher} has the labels {', '.join(teacher.labels)}, which the data lacks."
        )
    texts = _drawn(lesson, own_texts)
    leaks = gives_away(texts, [example.text for example in (*corpus.dev, *corpus.test)])
    records = (record for record, leak in zip(_labelled(teacher, extractor, texts), leaks, strict=True) if not leak)
    if lesson.nouns_only:
        terms = {text[start:end] for text, aspects in corpus.train for start, end, _ in aspects}
        records = (
            {**record, "aspects": [a for a in record["aspects"] if a["text"] in terms or is_noun_phrase(a["text"])]}
            for record in records
        )
    examples = [example for record in records if (example := _example(record, kind, lesson.confidence))]
    logger.info(f"{lesson.teacher} labelled {len(examples):,} of {len(texts):,} texts for training.")
    return examples


def _drawn(lesson: Lesson, own_texts: Sequence[str]) -> list[str]:
    named = (text for source in lesson.texts for text in reviews_in(source))
    texts = [text.strip() for text in (named if lesson.texts else own_texts)]
    if lesson.by_sentence or lesson.by_clause:
        parts = clauses if lesson.by_clause else sentences
        texts = [text[start:end] for text in texts for start, end in parts(text)]
    texts = [text for text in dict.fromkeys(texts) if lesson.shortest <= len(text) <= lesson.longest]
    random.Random(0).shuffle(texts)
    return texts[: lesson.count]


def _labelled(teacher: Predictor, extractor: Predictor | None, texts: Sequence[str]) -> list[Record]:
    """Cached a lot at a time, so that a larger count or an interrupted run goes on from there."""
    identity = [each.model.digest() for each in (teacher, extractor) if each]
    records: list[Record] = []
    with progress.stage("Labelling", len(texts)) as report:
        for first in range(0, len(texts), _LOT):
            lot = texts[first : first + _LOT]
            key = hashlib.sha256(json.dumps([identity, lot]).encode()).hexdigest()[:24]
            cached: Path = resources.cache_folder() / "lessons" / f"{key}.json"
            if not cached.exists():
                files.write(
                    cached, json.dumps(_judged(teacher, extractor, lot) if extractor else teacher.predict(lot)).encode()
                )
            records += json.loads(cached.read_bytes())
            report(len(records), "")
    return records


def _judged(teacher: Predictor, extractor: Predictor, texts: Sequence[str]) -> list[Record]:
    """A plain classifier gives each aspect the label of its clause."""
    records = extractor.predict(texts)
    if teacher.model.task.kind == "aspects":
        return teacher.predict(texts, [record["aspects"] for record in records])
    aspects = [(record["text"], aspect) for record in records for aspect in record["aspects"]]
    homes = [text[slice(*clause_around(text, aspect["start"], aspect["end"]))] for text, aspect in aspects]
    for (_, aspect), verdict in zip(aspects, teacher.predict(homes), strict=True):
        aspect.update(label=verdict["label"], probabilities=verdict["probabilities"])
    return records


def _example(record: Record, kind: Kind, confidence: float) -> Example | AspectExample | None:
    def is_sure(verdict: Record) -> bool:
        return kind == "spans" or bool(verdict["label"] and verdict["probabilities"][verdict["label"]] >= confidence)

    if kind == "labels":
        return Example(record["text"], record["label"]) if is_sure(record) else None
    aspects = tuple(
        Aspect(found["start"], found["end"], found.get("label")) for found in record["aspects"] if is_sure(found)
    )
    return AspectExample(record["text"], aspects) if aspects or kind == "spans" else None
