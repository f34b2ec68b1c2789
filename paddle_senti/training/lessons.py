"""More training documents, which another model labels from unlabelled reviews. They are model-labelled, and cached."""

import json
import logging
import random
from collections.abc import Callable, Collection, Sequence
from functools import partial

from paddle_senti.config import Lesson
from paddle_senti.core import cache, progress
from paddle_senti.core.errors import UserError
from paddle_senti.dataset.corpus import Corpus
from paddle_senti.dataset.overlap import apart_from
from paddle_senti.dataset.records import from_record
from paddle_senti.document import Document, Layer, Record
from paddle_senti.features.domain_vectors import reviews_in
from paddle_senti.inference.predictor import Predictor
from paddle_senti.text.segmenter import is_noun_phrase
from paddle_senti.text.sentences import clause_around, clauses, sentences

logger = logging.getLogger(__name__)

_TEXTS_AT_ONCE = 1000


def labelled_by_teacher(
    lesson: Lesson, corpus: Corpus, own_texts: Sequence[str], layers: Sequence[Layer], load: Callable[[str], Predictor]
) -> list[Document]:
    """The `lesson`'s documents, for a student that learns `layers` from `corpus`.

    `own_texts` are labelled if the lesson names none. `load` gives a model by its name in the lesson.
    """
    teacher, extractor = load(lesson.teacher), load(lesson.extractor) if lesson.extractor else None
    teaches = {"polarity"} if extractor and {"label", "polarity"} & set(teacher.layers) else set(teacher.layers)
    if not teaches & set(layers) or (teacher.layers == ["polarity"] and not extractor):
        raise UserError(f"The teacher {lesson.teacher} does not suit this task. For polarity, name an extractor too.")
    known = {label for labels in corpus.labels.values() for label in labels}
    if teacher.labels and len(known & set(teacher.labels)) < 2 and known:
        raise UserError(
            f"The teacher {lesson.teacher} has the labels {', '.join(teacher.labels)}, which the data lacks."
        )
    texts, documents = _drawn(lesson, own_texts), []
    terms = {each.text[aspect.start : aspect.end] for each in corpus.train for aspect in each.aspects or ()}
    for record in _records(teacher, extractor, texts):
        if not _is_usable(record, known, lesson.confidence):
            record["label"] = None
        if "aspects" in record:
            aspects = [aspect for aspect in record["aspects"] if _is_usable(aspect, known, lesson.confidence)]
            if lesson.nouns_only:
                aspects = [aspect for aspect in aspects if aspect["text"] in terms or is_noun_phrase(aspect["text"])]
            if len(aspects) < len(record["aspects"]):  # the opinions' links would point to the wrong ones
                record["opinions"] = None
            record["aspects"] = aspects
        documents.append(from_record(record["text"], record))
    kept = [each for each in apart_from(documents, corpus.dev, corpus.test) if any(map(each.has, layers))]
    logger.info(f"{lesson.teacher} labelled {len(kept):,} of {len(texts):,} texts for training.")
    return kept


def _drawn(lesson: Lesson, own_texts: Sequence[str]) -> list[str]:
    named = (text for source in lesson.texts for text in reviews_in(source))
    texts = [text.strip() for text in (named if lesson.texts else own_texts)]
    if lesson.by_sentence or lesson.by_clause:
        parts = clauses if lesson.by_clause else sentences
        texts = [text[start:end] for text in texts for start, end in parts(text)]
    texts = [text for text in dict.fromkeys(texts) if lesson.shortest <= len(text) <= lesson.longest]
    random.Random(0).shuffle(texts)
    return texts[: lesson.count]


def _records(teacher: Predictor, extractor: Predictor | None, texts: Sequence[str]) -> list[Record]:
    """Cached a batch at a time, so that a larger count or an interrupted run goes on from there."""
    identity = [(each.model.digest(), each.layers) for each in (teacher, extractor) if each]

    def predicted(batch: Sequence[str]) -> bytes:
        return json.dumps(_judged(teacher, extractor, batch) if extractor else teacher.predict(batch)).encode()

    records: list[Record] = []
    with progress.stage("Labelling", len(texts)) as report:
        for first in range(0, len(texts), _TEXTS_AT_ONCE):
            batch = texts[first : first + _TEXTS_AT_ONCE]
            records += cache.remembered("lessons", cache.key(identity, batch), partial(predicted, batch), json.loads)
            report(len(records), "")
    return records


def _judged(teacher: Predictor, extractor: Predictor, texts: Sequence[str]) -> list[Record]:
    """A plain classifier gives each aspect the label of its clause."""
    records = extractor.predict(texts)
    if "aspects" in teacher.accepts:
        return teacher.predict(texts, [record["aspects"] for record in records])
    aspects = [(record["text"], aspect) for record in records for aspect in record["aspects"]]
    homes = [text[slice(*clause_around(text, aspect["start"], aspect["end"]))] for text, aspect in aspects]
    for (_, aspect), verdict in zip(aspects, teacher.predict(homes), strict=True):
        aspect.update(label=verdict["label"], probabilities=verdict["probabilities"])
    return records


def _is_usable(verdict: Record, labels: Collection[str], confidence: float) -> bool:
    """Whether it is sure enough, and one of the student's `labels`. Where nothing is labelled, any span will do."""
    if "label" not in verdict or not labels:
        return True
    return verdict["label"] in labels and bool(verdict["probabilities"][verdict["label"]] >= confidence)
