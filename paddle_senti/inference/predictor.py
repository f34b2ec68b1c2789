"""A loaded model: raw text in, records out."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Literal, TypeVar

import numpy as np

from paddle_senti import runtime
from paddle_senti.arrays import Floats
from paddle_senti.config import validated
from paddle_senti.core.errors import UserError
from paddle_senti.dataset.records import to_records
from paddle_senti.document import Aspect, Document, Emotion, Layer, Record
from paddle_senti.features.base import Features, Outputs
from paddle_senti.heads.base import Metrics
from paddle_senti.heads.passes import Pass, as_report
from paddle_senti.heads.polarity import end_to_end_metrics
from paddle_senti.heads.syntax import SyntaxHead
from paddle_senti.inference.engine import InferenceEngine
from paddle_senti.inference.export import current_graph
from paddle_senti.inference.results import Records, scored_frame
from paddle_senti.inference.terms import Terms, located
from paddle_senti.store.model import Model, find_model, layer_named
from paddle_senti.tables.memory import Frame, strings

Engine = Literal["dynamic", "inference"]
Item = TypeVar("Item")

_CHUNK_CHARACTERS = 16_000_000
_SMALL_CHUNK_CHARACTERS = 200_000  # for results with a record for each token
_CHUNK_TEXTS = 10_000
_REFUSALS = {
    "aspects": "Aspects are for an aspect polarity model, and this is not one.",
    "attention": "Attention is for an aspect polarity model that has one, and this is not one.",
    "emotions": "Emotions are for an emotion cause model, and this is not one.",
    "vectors": "Vectors are for a model that finds opinions, and this is not one.",
    "explain": "Explanations are for a classifier, and this is not one. A polarity model has --attention.",
}


class Predictor:
    """Safe to call from several threads. It pickles whole, so it can be sent to workers on other machines."""

    def __init__(
        self,
        model: Model,
        engine: Engine,
        settings: runtime.RuntimeSettings,
        folder: Path | None = None,
        extractor: "Predictor | None" = None,
        only: Layer | None = None,
    ) -> None:
        """Use `load`. `folder` is where the model's export may be found, and `only` keeps one of its heads."""
        if engine not in ("dynamic", "inference"):
            raise UserError(f"The engine is 'dynamic' or 'inference', not {engine!r}.")
        if model.format_version == 1 and settings.kernels == "auto":  # int8 would change the answers that it gave
            settings = settings.model_copy(update={"kernels": "float32"})
        self.model: Model = model
        self.extractor, self._engine, self._settings = extractor, engine, settings
        self._only = only
        self._heads = [head for each in model.heads.predicting for head in each.heads if only in (None, head.layer)]
        self.layers = [head.layer for head in self._heads]
        """The layers of a document that it fills."""
        self.accepts = {option for head in self._heads for option in head.accepts}
        """The options of `predict` that it takes."""
        if extractor and not ("aspects" in extractor.layers and "aspects" in self.accepts):
            raise UserError("The extractor must be an aspect extraction model, and the model one for aspect polarity.")
        self._exported = InferenceEngine(current_graph(model, folder)) if engine == "inference" else None

    @property
    def labels(self) -> list[str]:
        """The classes of its first head."""
        return self._heads[0].labels

    def predict(
        self,
        texts: str | Iterable[Any],
        aspects: Terms | None = None,
        attention: bool = False,
        *,
        emotions: Terms | None = None,
        explain: bool = False,
        vectors: bool = False,
        text_column: str | None = None,
        as_frame: bool = False,
    ) -> Records | Frame:
        """Return one record for each text, in order. None and NaN count as blank texts.

        Args:
            texts: A string, a list or series of strings, or a pandas or Polars data frame.
            aspects: For a polarity model, the terms to judge in every text, or a list of them for each text.
                Without them, the extractor finds the aspects.
            attention: For a polarity model, add each token's weight to each aspect.
            emotions: For an emotion cause model, the emotion words, in the same forms. Without them, it finds its own.
            explain: For a classifier, add each token's weight in the label.
            vectors: Give each opinion a vector for what it is about.
            text_column: The column of a data frame that holds the texts. By default it is found.
            as_frame: Return the input as a data frame, with the columns that a scored file gains.
        """
        given = {
            "aspects": aspects is not None,
            "attention": attention,
            "emotions": emotions is not None,
            "explain": explain,
            "vectors": vectors,
        }
        options = {option for option in given if given[option]}
        for option in sorted(options - self.accepts):
            raise UserError(_REFUSALS[option])
        documents = list(map(Document, strings(texts, text_column)))
        for document, spans in located(documents, aspects):
            document.aspects = [Aspect(*span) for span in spans]
        for document, spans in located(documents, emotions):
            document.emotions = [Emotion(*span) for span in spans]
        if self.extractor and aspects is None:
            self.extractor.fill(documents, layers=["aspects"])
        are_found = aspects is None and not self.extractor
        layers = [layer for layer in self.layers if layer != "aspects" or are_found]
        self.fill(documents, options - {"aspects", "emotions"}, layers)
        records = to_records(documents, self.layers, explain)
        return scored_frame(texts, records, self.columns(records), explain) if as_frame else Records(records)

    def fill(
        self, documents: Sequence[Document], options: Collection[str] = (), layers: Collection[Layer] | None = None
    ) -> None:
        """Write its layers, or just `layers`, into `documents`. `options` are `explain`, `attention` and `vectors`."""
        passes = [each.only(self.layers if layers is None else layers) for each in self.model.heads.predicting]
        for _, chunk in chunks(((document.text, document) for document in documents), "explain" in options):
            with runtime.applied(self._settings):
                for each in passes:
                    if each.heads:
                        each.fill(chunk, self._run, options)

    def columns(self, records: Sequence[Record]) -> dict[str, list[Any]]:
        """`predict`'s records as the columns that a scored table gains."""
        return {name: cells for head in self._heads for name, cells in head.columns(records).items()}

    @property
    def syntax_head(self) -> SyntaxHead:
        for head in self.model.heads.values():
            if isinstance(head, SyntaxHead):
                return head
        raise UserError("This model has not learnt to parse. Use one from ewt_parser or a *_dep_mtl config.")

    def parse(self, texts: str | Iterable[Any]) -> list[Record]:
        """The constituency or dependency tree of each of the `texts`, from a model that has learnt to parse."""
        layer, documents = self.syntax_head.layer, list(map(Document, strings(texts)))
        with runtime.applied(self._settings):
            self.model.heads.pass_of(layer).fill(documents, Pass.run)
        return to_records(documents, [layer])

    def embed(self, texts: str | Iterable[Any]) -> Floats:
        """[texts, size]: the sentence embeddings that a classifier reads, always from the dynamic engine."""
        network, featurizer, every = self.model.network, self.model.featurizer, strings(texts)
        if "label" not in self.layers:
            raise UserError("Embeddings come from a classifier, and this is not one.")
        with runtime.applied(self._settings):
            batches = chunks((text, None) for text in every or [""])
            embeddings = [network.rows_of(featurizer.encode(batch), network.embed) for batch, _ in batches]
        return np.concatenate(embeddings)[: len(every)]

    def evaluate(self, documents: Sequence[Document]) -> Metrics:
        """Score each head on those of the `documents` that have its layer.

        With an extractor, `end_to_end` counts an aspect as right if both its span and its label are.
        """
        with runtime.applied(self._settings):
            splits = self.model.heads.splits(documents, [self._only] if self._only else None)
            metrics = as_report(self.model.heads.metrics(splits, self._run))
        if metrics is None:
            raise UserError(f"None of these texts has the {' or '.join(self.layers)} to score this model on.")
        if self.extractor:
            found = [Document(document.text) for document in documents]
            self.extractor.fill(found, layers=["aspects"])
            self.fill(found, layers=["polarity"])
            metrics["end_to_end"] = end_to_end_metrics(documents, found)
        return metrics

    def _run(self, each: Pass, features: Features) -> Outputs:
        return self._exported.run(features, each.output_names) if self._exported else each.run(features)

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self.model.files(), self._engine, self._settings, self.extractor, self._only)


def load(
    model: str | Path, engine: Engine = "dynamic", extractor: str | Path | None = None, **settings: Any
) -> Predictor:
    """Load a model for prediction.

    Args:
        model: A run folder, a model folder, a packed model, or the name of a ready one.
        engine: `dynamic`, or `inference` to run the exported graph under Paddle Inference.
        extractor: A second model, which finds the aspects for a polarity model to judge.
        **settings: `device`, `threads` and `kernels`. They apply to this model alone.
    """
    chosen = validated(runtime.RuntimeSettings, settings)
    folder = find_model(model)
    finder = load(extractor, engine, **settings) if extractor else None
    with runtime.applied(chosen):
        return Predictor(Model.read(folder), engine, chosen, folder, finder, layer_named(model))


def chunks(pairs: Iterable[tuple[str, Item]], small: bool = False) -> Iterator[tuple[list[str], list[Item]]]:
    """Texts, each with an item that travels beside it, in chunks that are large for speed and bounded for memory."""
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
    files: dict[str, bytes],
    engine: Engine,
    settings: runtime.RuntimeSettings,
    extractor: Predictor | None,
    only: Layer | None,
) -> Predictor:
    with runtime.applied(settings):
        return Predictor(Model.from_files(files, "the pickled model"), engine, settings, None, extractor, only)
