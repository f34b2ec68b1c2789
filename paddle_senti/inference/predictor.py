"""A loaded model: raw text in, records out."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Literal, TypeVar

from paddle_senti import runtime
from paddle_senti.config import validated
from paddle_senti.dataset.tables.table import as_text
from paddle_senti.errors import UserError
from paddle_senti.inference.engine import InferenceEngine
from paddle_senti.inference.export import current_graph
from paddle_senti.store.model import Model, find_model
from paddle_senti.tasks.base import Metrics, Record, Request, Wanted
from paddle_senti.tasks.polarity import end_to_end_metrics

Engine = Literal["dynamic", "inference"]
Item = TypeVar("Item")

_CHUNK_CHARACTERS = 16_000_000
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
        self, texts: str | Iterable[Any], aspects: str | Sequence[Any] | None = None, attention: bool = False
    ) -> list[Record]:
        """One record for each text, in order. None and NaN, as a data frame has them, are blank texts.

        For a polarity model, `aspects` are terms to look for in every text, or a list of them for each text.
        Without them the extractor finds them. `attention` adds each token's weight to each aspect.
        """
        if (aspects is not None or attention) and self.model.task.kind != "aspects":
            raise UserError("Aspects and attention are for an aspect polarity model, and this is not one.")
        strings, records = _strings(texts), []
        for chunk, wanted in chunks(zip(strings, _for_each_text(aspects, len(strings)), strict=True)):
            if aspects is None and self.extractor:
                wanted = [record["aspects"] for record in self.extractor.predict(chunk)]
            request = Request(wanted if aspects is not None or self.extractor else None, attention)
            records += self.model.task.predict(chunk, self._run, request)
        return records

    def parse(self, texts: str | Iterable[Any]) -> list[Record]:
        """Each text's dependency tree, from a model that has learnt to parse."""
        parsing = self.model.task.parsing()
        lots = chunks((text, None) for text in _strings(texts))
        return [record for chunk, _ in lots for record in parsing.predict(chunk, parsing.network.run, Request())]

    def evaluate(self, examples: Sequence[Any]) -> Metrics:
        """With an extractor, `end_to_end` counts an aspect as right if both its span and its label are."""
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
    """Load a run folder or a model folder. `device`, `threads` and `kernels` apply to the whole process.

    `extractor` is a second model, which finds the aspects for a polarity model to judge.
    """
    chosen = validated(runtime.RuntimeSettings, settings)
    runtime.configure(chosen)
    folder = find_model(model)
    return Predictor(
        Model.read(folder), engine, chosen, folder, load(extractor, engine, **settings) if extractor else None
    )


def _strings(texts: str | Iterable[Any]) -> list[str]:
    return [texts] if isinstance(texts, str) else list(map(as_text, texts))


def _for_each_text(aspects: str | Sequence[Any] | None, texts: int) -> Sequence[Sequence[Wanted]]:
    given = [aspects] if isinstance(aspects, str) else [] if aspects is None else list(aspects)
    if not any(isinstance(entry, list) for entry in given):
        return [given] * texts
    if len(given) != texts or not all(isinstance(entry, list) for entry in given):
        raise UserError(f"Give one list of aspects for each of the {texts} texts, or one list of terms for all.")
    return given


def chunks(pairs: Iterable[tuple[str, Item]]) -> Iterator[tuple[list[str], list[Item]]]:
    """Texts, each with an item that travels beside it, in lots that are large for speed and bounded for memory."""
    texts, items, characters = [], [], 0
    for text, item in pairs:
        texts.append(text)
        items.append(item)
        characters += len(text)
        if characters >= _CHUNK_CHARACTERS or len(texts) == _CHUNK_TEXTS:
            yield texts, items
            texts, items, characters = [], [], 0
    if texts:
        yield texts, items


def _restore(
    files: dict[str, bytes], engine: Engine, settings: runtime.RuntimeSettings, extractor: Predictor | None
) -> Predictor:
    runtime.configure(settings)
    return Predictor(Model.from_files(files, "the pickled model"), engine, settings, None, extractor)
