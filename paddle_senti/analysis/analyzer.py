"""Every stage on a review, in its own language: overall sentiment, aspects with their polarity, and emotion causes."""

import re
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from paddle_senti import runtime
from paddle_senti.config import validated
from paddle_senti.core.errors import UserError
from paddle_senti.dataset.examples import Kind
from paddle_senti.heads.base import Record
from paddle_senti.heads.causes import brief_causes
from paddle_senti.heads.extraction import aspect_columns
from paddle_senti.inference.predictor import Engine, Predictor, load
from paddle_senti.ready import READY
from paddle_senti.tables.memory import strings
from paddle_senti.text.sentences import sentences
from paddle_senti.text.tokenizer import check_length

Choice = str | Path | Mapping[str, str | Path] | None
"""A stage's model: one for every language, one for each by `en` and `zh`, `"none"`, or None for the ready ones."""

LANGUAGES = ("en", "zh")
STAGES: dict[str, Kind] = {"sentiment": "labels", "aspects": "spans", "polarity": "aspects", "causes": "causes"}
_FIELDS = ("label", "probabilities", "known_words", "truncated", "aspects", "emotions")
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
        if predictor.model.task.kind != STAGES[stage]:
            raise UserError(f"{source} is a model for {predictor.model.config.model.head}, so it cannot do {stage}.")
        return predictor

    def analyze(self, texts: str | Iterable[Any], explain: bool = False) -> list[Record]:
        """One record for each text, in order. A stage that did not run leaves None."""
        return self._by_language(texts, _FIELDS, explain, self._every_stage)

    def sentiment(self, texts: str | Iterable[Any], explain: bool = False) -> list[Record]:
        """The first stage alone."""
        return self._by_language(texts, _FIELDS[:4], explain, self._sentiment)

    def _by_language(
        self,
        texts: str | Iterable[Any],
        fields: Sequence[str],
        explain: bool,
        fill: Callable[[Sequence[Record], str, bool], None],
    ) -> list[Record]:
        fields = (*fields, "explanation") if explain else fields
        records: list[Record] = [
            {"text": text, "language": language_of(text), **dict.fromkeys(fields)} for text in strings(texts)
        ]
        for language in LANGUAGES:
            if own := [record for record in records if record["language"] == language]:
                fill(own, language, explain)
        return records

    def columns(self, records: Sequence[Record]) -> dict[str, list[Any]]:
        """Records as the columns that a scored table gains."""
        aspects = aspect_columns([{"aspects": record["aspects"] or []} for record in records])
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

    def _sentiment(self, records: Sequence[Record], language: str, explain: bool) -> None:
        if sentiment := self.model("sentiment", language):
            _add(records, sentiment, explain=explain)
            for record in filter(lambda record: record["truncated"], records):
                record.update(_read_whole(sentiment, record["text"]))

    def _every_stage(self, records: Sequence[Record], language: str, explain: bool) -> None:
        self._sentiment(records, language, explain)
        if extractor := self.model("aspects", language):
            _add(records, extractor)
            if polarity := self.model("polarity", language):
                _add(records, polarity, aspects=[record["aspects"] for record in records])
        if causes := self.model("causes", language):
            _add(records, causes)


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


def _add(records: Sequence[Record], predictor: Predictor, **options: Any) -> None:
    for record, result in zip(
        records, predictor.predict((record["text"] for record in records), **options), strict=True
    ):
        record.update(result)


def _read_whole(sentiment: Predictor, text: str) -> Record:
    """For a model that reads only a text's start: the mean of its sentences' probabilities, by their length."""
    parts = sentiment.predict(text[start:end] for start, end in sentences(text))
    size = sum(len(part["text"]) for part in parts)
    chances = {
        label: round(sum(part["probabilities"][label] * len(part["text"]) for part in parts) / size, 7)
        for label in sentiment.labels
    }
    return {
        "label": max(chances, key=chances.__getitem__),
        "probabilities": chances,
        "known_words": sum(part["known_words"] for part in parts),
        "truncated": any(part["truncated"] for part in parts),
    }
