"""All that can be said of a review: its label, its aspects and opinions, and the causes of its emotions."""

import threading
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from paddle_senti import runtime
from paddle_senti.analysis.named_topics import NamedTopics
from paddle_senti.analysis.sheets import brief_topics
from paddle_senti.analysis.topic_names import Wanted, file_or_names, read_topics
from paddle_senti.config import validated
from paddle_senti.core.errors import UserError
from paddle_senti.dataset.records import to_records
from paddle_senti.document import NEGATIVE, POSITIVE, Document, Layer, Record
from paddle_senti.heads.aspects import aspect_columns
from paddle_senti.heads.emotions import brief_causes
from paddle_senti.inference.predictor import Engine, Predictor, load
from paddle_senti.inference.results import Records, scored_frame
from paddle_senti.ready import READY
from paddle_senti.tables.memory import Frame, strings
from paddle_senti.text.language import LANGUAGES, language_of
from paddle_senti.text.sentences import sentences
from paddle_senti.text.tokenizer import check_length

Source = str | Path
Choice = Source | Mapping[str, Source] | None
"""A stage's model: one for all languages, one each for `en`, `zh` and `other`, `"none"`, or None for the default."""
_Plan = tuple[tuple[Source, tuple[Layer, ...]], ...]
"""The models that a text goes through, each with the layers that it fills."""

STAGES: dict[str, Layer] = {"aspects": "aspects", "sentiment": "label", "polarity": "polarity", "causes": "emotions"}
_REVIEWS = READY["reviews"].file  # not its name, which a folder of the user's might have too
_READY: dict[Layer, Mapping[str, Source]] = {
    **dict.fromkeys(("aspects", "label", "polarity"), dict.fromkeys(LANGUAGES, _REVIEWS)),
    "emotions": {"zh": READY["causes-zh"].file},
}
_FAST_TIER = {"en": READY["sentiment-en"].file, "zh": READY["sentiment-zh"].file, "other": _REVIEWS}


class Analyzer:
    """Loads each model once, when a text first needs it. Safe to call from several threads, and to send to workers."""

    def __init__(
        self,
        sentiment: Choice = None,
        aspects: Choice = None,
        polarity: Choice = None,
        causes: Choice = None,
        engine: Engine = "dynamic",
        **settings: Any,
    ) -> None:
        """Choose a model for each stage. None keeps the ready one, and `"none"` leaves the stage out.

        Args:
            sentiment: The model that gives the overall label.
            aspects: The model that finds the aspects.
            polarity: The model that judges each aspect.
            causes: The model that finds emotions and their causes.
            engine: `dynamic`, or `inference` to run the exported graphs.
            **settings: `device`, `threads` and `kernels`, as for `load`.
        """
        validated(runtime.RuntimeSettings, settings)
        self._engine, self._settings, self._loading = engine, settings, threading.Lock()
        self._models: dict[Source, Predictor] = {}
        self._chosen: dict[Layer, Mapping[str, Source]] = {}
        for stage, choice in {
            "sentiment": sentiment,
            "aspects": aspects,
            "polarity": polarity,
            "causes": causes,
        }.items():
            own = choice if isinstance(choice, Mapping) else dict.fromkeys(LANGUAGES, choice)
            if strangers := set(own) - set(LANGUAGES):
                raise UserError(f"The languages are en, zh and other, not {', '.join(sorted(strangers))}.")
            self._chosen[STAGES[stage]] = {language: source for language, source in own.items() if source}
            for source in set(self._chosen[STAGES[stage]].values()) - {"none"}:  # a mistake should not wait for a text
                if STAGES[stage] not in (layers := self._model(source).layers):
                    raise UserError(f"{source} is a model for {' and '.join(layers)}, so it cannot do {stage}.")

    def analyze(
        self,
        texts: str | Iterable[Any],
        explain: bool = False,
        vectors: bool = False,
        *,
        topics: Wanted | None = None,
        text_column: str | None = None,
        as_frame: bool = False,
    ) -> Records | Frame:
        """Return one record for each text, in order. A stage that did not run leaves None in its field.

        Args:
            texts: A string, a list or series of strings, or a pandas or Polars data frame.
            explain: Add each token's weight in the label.
            vectors: Give each opinion a vector for what it is about.
            topics: Names, names with example words, or a file's `Path`. A record gains those that it is about.
            text_column: The column of a data frame that holds the texts. By default it is found.
            as_frame: Return the input as a data frame, with the columns that a scored file gains.
        """
        named = None if topics is None else NamedTopics(read_topics(topics))
        options = [option for option, is_wanted in {"explain": explain, "vectors": vectors}.items() if is_wanted]
        documents, records = self._read(strings(texts, text_column), _READY, options)
        for document, record in zip(documents, records, strict=True):
            sides = {*document.labels("polarity"), *document.labels("opinions")}
            record["mixed"] = None if document.aspects is None else {POSITIVE, NEGATIVE} <= sides
        if named:
            named.fill(records)
        return (
            scored_frame(texts, records, self.columns(records, bool(named)), explain) if as_frame else Records(records)
        )

    def sentiment(
        self,
        texts: str | Iterable[Any],
        explain: bool = False,
        *,
        text_column: str | None = None,
        as_frame: bool = False,
    ) -> Records | Frame:
        """As `analyze`, but the label alone: from the `sentiment` model if one was given, or else the fast tier."""
        _, records = self._read(strings(texts, text_column), {"label": _FAST_TIER}, ["explain"] if explain else [])
        return scored_frame(texts, records, _label_columns(records), explain) if as_frame else Records(records)

    @staticmethod
    def columns(records: Sequence[Record], with_topics: bool = False) -> dict[str, list[Any]]:
        """`analyze`'s records as the columns that a scored table gains."""

        def column(key: str) -> list[Any]:
            return [record[key] for record in records]

        return {
            **_label_columns(records),
            "mixed": column("mixed"),
            "known_words": column("known_words"),
            "summary": aspect_columns(records)["summary"],
            "causes": [brief_causes(record["emotions"] or []) for record in records],
            "aspects": column("aspects"),
            "opinions": column("opinions"),
            "emotions": column("emotions"),
            **({"topics": list(map(brief_topics, records))} if with_topics else {}),
        }

    def _read(
        self, texts: Sequence[str], ready: Mapping[Layer, Mapping[str, Source]], options: Collection[str]
    ) -> tuple[list[Document], list[Record]]:
        documents = list(map(Document, texts))
        check_length(max((document.text for document in documents), key=len, default=""))
        languages, by_language = [language_of(document.text) for document in documents], defaultdict(list)
        for document, language in zip(documents, languages, strict=True):
            if language:
                by_language[language].append(document)
        # Languages that share a model share its batches too.
        by_step = defaultdict[tuple[int, Source, tuple[Layer, ...]], list[Document]](list)
        for language, own in by_language.items():
            for place, step in enumerate(self._plan(language, ready)):
                by_step[(place, *step)] += own
        for (_, source, layers), own in sorted(by_step.items(), key=lambda item: item[0][0]):
            self._model(source).fill(own, options, layers)
            if "label" in layers:
                _read_the_rest(self._model(source), own)

        shown: list[Layer] = [*ready, "opinions"] if "aspects" in ready else list(ready)
        records = to_records(documents, shown, "explain" in options)
        return documents, [
            {"text": None, "language": language, **record, "score": _score(record["probabilities"])}
            for record, language in zip(records, languages, strict=True)
        ]

    def _plan(self, language: str, ready: Mapping[Layer, Mapping[str, Source]]) -> _Plan:
        sources = {layer: self._chosen[layer].get(language) or ready[layer].get(language, "none") for layer in ready}
        if sources.get("aspects", "none") == "none":
            sources.pop("polarity", None)
        else:  # opinions are linked to the aspects, by the model that found those if it can
            can_link = sources["aspects"] == _REVIEWS or "opinions" in self._model(sources["aspects"]).layers
            sources["opinions"] = sources["aspects"] if can_link else _REVIEWS
        steps = defaultdict(list)
        for layer, source in sources.items():
            if source != "none":
                steps[source].append(layer)
        return tuple((source, tuple(layers)) for source, layers in steps.items())

    def _model(self, source: Source) -> Predictor:
        with self._loading:
            if source not in self._models:
                self._models[source] = load(source, self._engine, **self._settings)
            return self._models[source]

    def __getstate__(self) -> dict[str, Any]:
        """The user's models travel with it. A worker has the ready ones."""
        chosen = {source for sources in self._chosen.values() for source in sources.values()}
        own = {source: model for source, model in self._models.items() if source in chosen}
        return {**vars(self), "_models": own, "_loading": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _loading=threading.Lock())


def analyze(
    texts: str | Iterable[Any],
    explain: bool | Wanted = False,
    *,
    topics: Wanted | None = None,
    text_column: str | None = None,
    as_frame: bool = False,
    **choices: Any,
) -> Records | Frame:
    """Find each review's label, aspects and opinions with the ready models. Returns one record for each text.

    Args:
        texts: A string, a list or series of strings, or a pandas or Polars data frame.
        explain: Add each token's weight in the label. The topics may also be given in this place.
        topics: Your own topics: names, names with example words, or a file. A record gains those that it is about.
        text_column: The column of a data frame that holds the texts. By default it is found.
        as_frame: Return the input as a data frame, with the columns that a scored file gains.
        **choices: The arguments of `Analyzer`. With any of them, each call loads its models anew.
    """
    if isinstance(explain, Path | Iterable):
        topics = explain
        explain = False
    topics = None if topics is None else file_or_names(topics)
    analyzer = Analyzer(**choices) if choices else _with_ready_models()
    return analyzer.analyze(texts, explain, topics=topics, text_column=text_column, as_frame=as_frame)


@cache
def _with_ready_models() -> Analyzer:
    return Analyzer()


def _label_columns(records: Sequence[Record]) -> dict[str, list[Any]]:
    return {
        "language": [record["language"] for record in records],
        "label": [record["label"] for record in records],
        "probability": [record["label"] and record["probabilities"][record["label"]] for record in records],
        "score": [record["score"] for record in records],
    }


def _score(probabilities: Mapping[str, float] | None) -> float | None:
    """None for a user's model whose labels are not sentiments."""
    chances = {label.casefold(): chance for label, chance in (probabilities or {}).items()}
    return round(chances[POSITIVE] - chances[NEGATIVE], 7) if POSITIVE in chances and NEGATIVE in chances else None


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
