"""A loaded model: raw text in, records out."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Literal, TypeVar

import numpy as np

from paddle_senti import runtime
from paddle_senti.arrays import Floats
from paddle_senti.config import validated
from paddle_senti.core.errors import UserError
from paddle_senti.heads.base import Metrics, Record, Request, Wanted
from paddle_senti.heads.polarity import end_to_end_metrics
from paddle_senti.inference.engine import InferenceEngine
from paddle_senti.inference.export import current_graph
from paddle_senti.store.model import Model, find_model
from paddle_senti.tables.memory import strings

Engine = Literal["dynamic", "inference"]
Item = TypeVar("Item")

_CHUNK_CHARACTERS = 16_000_000
_SMALL_CHUNK_CHARACTERS = 200_000  # for results with a record for each token
_CHUNK_TEXTS = 10_000


class Predictor:
    """Safe to call from several threads. It pickles whole, so it can be sent to workers on other machines."""

    def __init__(
        self,
        model: Model,
        engine: Engine,
        settings: runtime.RuntimeSettings,
        folder: Path | None = None,
        extractor: "Predictor | None" = None,
    ) -> None:
        if engine not in ("dynamic", "inference"):
            raise UserError(f"The engine is 'dynamic' or 'inference', not {engine!r}.")
        if extractor and (extractor.model.task.kind, model.task.kind) != ("spans", "aspects"):
            raise UserError("The extractor must be an aspect extraction model, and the model one for aspect polarity.")
        self.model: Model = model
        self.extractor, self._engine, self._settings = extractor, engine, settings
        self._run = model.network.run if engine == "dynamic" else InferenceEngine(current_graph(model, folder)).run

    @property
    def labels(self) -> list[str]:
        return self.model.labels

    def predict(
        self,
        texts: str | Iterable[Any],
        aspects: str | Sequence[Any] | None = None,
        attention: bool = False,
        *,
        emotions: str | Sequence[Any] | None = None,
        explain: bool = False,
    ) -> list[Record]:
        """One record for each text, in order. None and NaN, as a data frame has them, are blank texts.

        For a polarity model, `aspects` are terms to look for in every text, or a list of them for each text.
        Without them the extractor finds them. `attention` adds each token's weight to each aspect.
        `emotions` are the same for an emotion cause model, which otherwise finds them. `explain` adds each
        token's weight in a classifier's label.
        """
        if (aspects is not None or attention) and self.model.task.kind != "aspects":
            raise UserError("Aspects and attention are for an aspect polarity model, and this is not one.")
        if emotions is not None and self.model.task.kind != "causes":
            raise UserError("Emotions are for an emotion cause model, and this is not one.")
        if explain and self.model.task.kind != "labels":
            raise UserError("Explanations are for a classifier, and this is not one. A polarity model has --attention.")
        every, terms, records = strings(texts), emotions if aspects is None else aspects, []
        for chunk, wanted in chunks(zip(every, _for_each_text(terms, len(every)), strict=True), explain):
            if terms is None and self.extractor:
                wanted = [record["aspects"] for record in self.extractor.predict(chunk)]
            request = Request(wanted if terms is not None or self.extractor else None, attention, explain)
            with runtime.applied(self._settings):
                records += self.model.task.predict(chunk, self._run, request)
        return records

    def parse(self, texts: str | Iterable[Any]) -> list[Record]:
        """Each text's constituency or dependency tree, from a model that has learnt to parse."""
        parsing = self.model.task.parsing()
        lots = chunks((text, None) for text in strings(texts))
        with runtime.applied(self._settings):
            return [record for chunk, _ in lots for record in parsing.predict(chunk, parsing.network.run, Request())]

    def embed(self, texts: str | Iterable[Any]) -> Floats:
        """[texts, size]: the sentence embeddings that a classifier reads, always from the dynamic engine."""
        network, featurizer = self.model.network, self.model.featurizer
        if self.model.task.kind != "labels":
            raise UserError("Embeddings come from a classifier, and this is not one.")
        every = strings(texts)
        lots = chunks((text, None) for text in every or [""])
        with runtime.applied(self._settings):
            embeddings = [network.run(featurizer.encode(chunk), network.embed) for chunk, _ in lots]
        return np.concatenate(embeddings)[: len(every)]

    def evaluate(self, examples: Sequence[Any]) -> Metrics:
        """With an extractor, `end_to_end` counts an aspect as right if both its span and its label are."""
        with runtime.applied(self._settings):
            split = self.model.task.split(examples)
            metrics = self.model.task.metrics(split, self._run(split.features))
        if self.extractor:
            metrics["end_to_end"] = end_to_end_metrics(examples, self.predict(example.text for example in examples))
        return metrics

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self.model.files(), self._engine, self._settings, self.extractor)


def load(
    model: str | Path, engine: Engine = "dynamic", extractor: str | Path | None = None, **settings: Any
) -> Predictor:
    """Load a run folder, a model folder or a ready model. `device`, `threads` and `kernels` apply to this model alone.

    `extractor` is a second model, which finds the aspects for a polarity model to judge.
    """
    chosen = validated(runtime.RuntimeSettings, settings)
    folder = find_model(model)
    finder = load(extractor, engine, **settings) if extractor else None
    with runtime.applied(chosen):
        return Predictor(Model.read(folder), engine, chosen, folder, finder)


def _for_each_text(aspects: str | Sequence[Any] | None, texts: int) -> Sequence[Sequence[Wanted]]:
    given = [aspects] if isinstance(aspects, str) else [] if aspects is None else list(aspects)
    if not any(isinstance(entry, list) for entry in given):
        return [given] * texts
    if len(given) != texts or not all(isinstance(entry, list) for entry in given):
        raise UserError(f"Give one list for each of the {texts} texts, or one list of terms for all.")
    return given


def chunks(pairs: Iterable[tuple[str, Item]], small: bool = False) -> Iterator[tuple[list[str], list[Item]]]:
    """Texts, each with an item that travels beside it, in lots that are large for speed and bounded for memory."""
    texts, items, characters = [], [], 0
    for text, item in pairs:
        texts.append(text)
        items.append(item)
        characters += len(text)
        if characters >= (_SMALL_CHUNK_CHARACTERS if small else _CHUNK_CHARACTERS) or len(texts) == _CHUNK_TEXTS:
            yield texts, items
            texts, items, characters = [], [], 0
    if texts:
        yield texts, items


def _restore(
    files: dict[str, bytes], engine: Engine, settings: runtime.RuntimeSettings, extractor: Predictor | None
) -> Predictor:
    with runtime.applied(settings):
        return Predictor(Model.from_files(files, "the pickled model"), engine, settings, None, extractor)
