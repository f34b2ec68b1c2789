"""A loaded model: raw text in, records out."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Literal, TypeVar

from paddle_senti import runtime
from paddle_senti.config import validated
from paddle_senti.dataset.examples import Example
from paddle_senti.dataset.tables.table import as_text
from paddle_senti.errors import UserError
from paddle_senti.inference.engine import InferenceEngine
from paddle_senti.inference.export import current_graph
from paddle_senti.store.model import Model, find_model
from paddle_senti.tasks.base import Metrics, Record

Engine = Literal["dynamic", "inference"]
Item = TypeVar("Item")

_CHUNK_CHARACTERS = 4_000_000
_CHUNK_TEXTS = 10_000


class Predictor:
    """Safe to call from several threads. It pickles whole, so it can be sent to workers on other machines."""

    def __init__(
        self, model: Model, engine: Engine, settings: runtime.RuntimeSettings, folder: Path | None = None
    ) -> None:
        if engine not in ("dynamic", "inference"):
            raise UserError(f"The engine is 'dynamic' or 'inference', not {engine!r}.")
        self.model, self._engine, self._settings = model, engine, settings
        self._run = model.network.run if engine == "dynamic" else InferenceEngine(current_graph(model, folder)).run

    @property
    def labels(self) -> list[str]:
        return self.model.labels

    def predict(self, texts: str | Iterable[Any]) -> list[Record]:
        """One record for each text, in order. None and NaN, as a data frame has them, are blank texts."""
        strings = [texts] if isinstance(texts, str) else (as_text(text) for text in texts)
        records = []
        for chunk, _ in chunks((text, None) for text in strings):
            features = self.model.featurizer.encode(chunk)
            records += self.model.task.records(chunk, features, self._run(features))
        return records

    def evaluate(self, examples: Sequence[Example]) -> Metrics:
        split = self.model.task.split(examples)
        return self.model.task.metrics(split, self._run(split.features))

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self.model.files(), self._engine, self._settings)


def load(model: str | Path, engine: Engine = "dynamic", **settings: Any) -> Predictor:
    """Load a run folder or a model folder. `device`, `threads` and `kernels` apply to the whole process."""
    chosen = validated(runtime.RuntimeSettings, settings)
    runtime.configure(chosen)
    folder = find_model(model)
    return Predictor(Model.read(folder), engine, chosen, folder)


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


def _restore(files: dict[str, bytes], engine: Engine, settings: runtime.RuntimeSettings) -> Predictor:
    runtime.configure(settings)
    return Predictor(Model.from_files(files, "the pickled model"), engine, settings)
