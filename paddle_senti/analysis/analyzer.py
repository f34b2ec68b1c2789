"""Every stage on a review, in its own language: overall sentiment, aspects with their polarity, and emotion causes."""

import re
import threading
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from paddle_senti import runtime
from paddle_senti.config import validated
from paddle_senti.core.errors import UserError
from paddle_senti.dataset.records import to_records
from paddle_senti.document import Document, Layer, Record
from paddle_senti.heads.aspects import aspect_columns
from paddle_senti.heads.emotions import brief_causes
from paddle_senti.inference.predictor import Engine, Predictor, load
from paddle_senti.ready import READY
from paddle_senti.tables.memory import strings
from paddle_senti.text.sentences import sentences
from paddle_senti.text.tokenizer import check_length

Choice = str | Path | Mapping[str, str | Path] | None
"""A stage's model: one for every language, one for each by `en` and `zh`, `"none"`, or None for the ready ones."""

LANGUAGES = ("en", "zh")
STAGES: dict[str, Layer] = {"sentiment": "label", "aspects": "aspects", "polarity": "polarity", "causes": "emotions"}
_CHINESE, _LATIN_WORD = re.compile(r"[\u3400-\u9fff\uf900-\ufaff]"), re.compile(r"[A-Za-z]+")


class Analyzer:
    """A ready model is loaded when a text first needs it. Safe to call from several threads."""

    def __init__(
        self,
        sentiment: Choice = None,
        aspects: Choice = None,
        polarity: Choice = None,
        causes: Choice = None,
        engine: Engine = "dynamic",
        **settings: Any,
    ) -> None:
        validated(runtime.RuntimeSettings, settings)
        self._load, self._loading = cache(lambda source: load(source, engine, **settings)), threading.Lock()
        self._sources: dict[tuple[str, str], str | Path | None] = {}
        for stage, choice in zip(STAGES, (sentiment, aspects, polarity, causes), strict=True):
            own = choice if isinstance(choice, Mapping) else dict.fromkeys(LANGUAGES, choice)
            if strangers := set(own) - set(LANGUAGES):
                raise UserError(f"The languages are en and zh, not {', '.join(sorted(strangers))}.")
            for language in LANGUAGES:
                ready = f"{stage}-{language}"
                source = own.get(language) or (READY[ready].file if ready in READY else "none")
                self._sources[stage, language] = None if source == "none" else source
                if own.get(language):
                    self.model(stage, language)  # a mistake should not wait for the first text in that language

    def model(self, stage: str, language: str) -> Predictor | None:
        if (source := self._sources[stage, language]) is None:
            return None
        with self._loading:
            predictor = self._load(source)
        if STAGES[stage] not in predictor.layers:
            raise UserError(f"{source} is a model for {' and '.join(predictor.layers)}, so it cannot do {stage}.")
        return predictor

    def analyze(self, texts: str | Iterable[Any], explain: bool = False) -> list[Record]:
        """One record for each text, in order. A stage that did not run leaves None."""
        return self._through(list(STAGES), texts, explain)

    def sentiment(self, texts: str | Iterable[Any], explain: bool = False) -> list[Record]:
        """The first stage alone."""
        return self._through(["sentiment"], texts, explain)

    def columns(self, records: Sequence[Record]) -> dict[str, list[Any]]:
        """Records as the columns that a scored table gains."""
        aspects = aspect_columns(records)
        return {
            "language": [record["language"] for record in records],
            "label": [record["label"] for record in records],
            "probability": [record["label"] and record["probabilities"][record["label"]] for record in records],
            "known_words": [record["known_words"] for record in records],
            "summary": aspects["summary"],
            "causes": [brief_causes(record["emotions"] or []) for record in records],
            "aspects": [record["aspects"] for record in records],
            "emotions": [record["emotions"] for record in records],
        }

    def _through(self, stages: Sequence[str], texts: str | Iterable[Any], explain: bool) -> list[Record]:
        documents = list(map(Document, strings(texts)))
        languages = [language_of(document.text) for document in documents]
        for language in LANGUAGES:
            own = [document for document, its in zip(documents, languages, strict=True) if its == language]
            for stage in stages if own else ():
                model = self.model(stage, language)
                if model and (stage != "polarity" or own[0].has("aspects")):
                    model.fill(own, ["explain"] if explain else [])
                    if stage == "sentiment":
                        _read_the_rest(model, own)
        records = to_records(documents, [STAGES[stage] for stage in stages], explain)
        return [{"text": None, "language": its, **record} for record, its in zip(records, languages, strict=True)]


def analyze(texts: str | Iterable[Any], explain: bool = False, **choices: Any) -> list[Record]:
    """With the ready models. Given `choices`, which are `Analyzer`'s, each call loads its models anew."""
    return (Analyzer(**choices) if choices else _with_ready_models()).analyze(texts, explain)


def language_of(text: str) -> str | None:
    """Chinese if it has at least as many Chinese characters as Latin words; None if it is blank."""
    check_length(text)
    if text.isascii() or not (characters := len(_CHINESE.findall(text))):
        return "en" if text.strip() else None
    return "zh" if characters >= len(_LATIN_WORD.findall(text)) else "en"


@cache
def _with_ready_models() -> Analyzer:
    return Analyzer()


def _read_the_rest(sentiment: Predictor, documents: Sequence[Document]) -> None:
    """For a model that reads only a text's start: the mean of its sentences' probabilities, by their length."""
    for document in filter(lambda document: document.truncated, documents):
        parts = sentiment.predict(document.text[start:end] for start, end in sentences(document.text))
        size = sum(len(part["text"]) for part in parts)
        chances = {
            label: round(sum(part["probabilities"][label] * len(part["text"]) for part in parts) / size, 7)
            for label in parts[0]["probabilities"]
        }
        document.label, document.probabilities = max(chances, key=chances.__getitem__), chances
        document.known_words = sum(part["known_words"] for part in parts)
        document.truncated = any(part["truncated"] for part in parts)
