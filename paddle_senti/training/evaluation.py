"""Scoring a stored model on labelled data."""

from pathlib import Path

from paddle_senti import runtime
from paddle_senti.config import Overrides, overridden, validated
from paddle_senti.core.errors import UserError
from paddle_senti.dataset import loading
from paddle_senti.dataset.files import read_documents
from paddle_senti.heads.base import Metrics
from paddle_senti.inference.predictor import Engine, load
from paddle_senti.store.model import find_model
from paddle_senti.store.run_folder import RunFolder
from paddle_senti.tables.labels import LabelledSettings
from paddle_senti.tables.memory import FRAME, Data, as_source


def evaluate(
    model: str | Path,
    data: Data | None = None,
    overrides: Overrides = None,
    engine: Engine = "dynamic",
    extractor: str | Path | None = None,
) -> Metrics:
    """Score a model on labelled data, and return its metrics.

    Args:
        model: A run folder, a model folder, a packed model, or the name of a ready one.
        data: A labelled file or data frame. By default, the test split of the data that the model was trained on.
        overrides: `device`, `threads`, `kernels`, and the keys under `data` that say how to read a file.
        engine: `dynamic`, or `inference` to run the exported graph.
        extractor: For a polarity model, a model that finds the aspects. It adds the score `end_to_end`.
    """
    options = overridden({}, overrides)
    reading = options.pop("data", {})
    predictor = load(model, engine, extractor, **dict(validated(runtime.RuntimeSettings, options)))
    trained_on, labels = predictor.model.config.data, predictor.model.labels
    if data is not None:
        how = validated(LabelledSettings, reading, "data.")
        return predictor.evaluate(read_documents(as_source(data), predictor.layers, how, labels, trained_on))

    run = RunFolder(find_model(model).parent)
    paths = run.data_paths()  # the model itself holds only the files' names
    stored = {} if "corpus" in reading else {**trained_on.model_dump(), **paths}
    source = validated(loading.DataSettings, {**stored, **reading}, "data.")
    if FRAME in (source.file, source.dev_file, source.test_file):
        return _as_scored_in_training(run, is_unchanged=engine == "dynamic" and not extractor and not reading)
    if isinstance(source.file, Path) and not source.file.exists():
        raise UserError(
            f"This model's test split is in {source.file}, which is not here. Give a labelled file with --data."
        )
    corpus = loading.load_corpus(source, predictor.model.config.layers, labels)
    if source.file and loading.digest(corpus.train, corpus.dev) != predictor.model.data_digest:
        raise UserError(f"{source.file} has changed since training, and its test split with it. Give --data.")
    if not corpus.test:
        raise UserError("No test split was held out for this model. Give a labelled file with --data.")
    return predictor.evaluate(corpus.test)


def _as_scored_in_training(run: RunFolder, is_unchanged: bool) -> Metrics:
    """A run does not keep its data frame, so its test split cannot be read again."""
    metrics = run.metrics() if is_unchanged and run.finished else {}
    scores: Metrics | None = metrics.get("runs", [metrics])[0].get("test")  # the folder's model is the first run's
    if not scores:
        raise UserError("This model was trained on a data frame, which it does not keep. Give it data to score.")
    return scores
