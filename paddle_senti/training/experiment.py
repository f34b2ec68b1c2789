"""Whole jobs: read, prepare, fit, evaluate and export, for one seed and split or several."""

import logging
import re
import statistics
from collections.abc import Iterator, Mapping, Sequence
from contextlib import nullcontext
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import paddle

from paddle_senti import runtime
from paddle_senti.config import CONFIGS, Config, Overrides, load_config, overridden, validated
from paddle_senti.core.errors import UserError
from paddle_senti.dataset import catalog, imdb
from paddle_senti.dataset.examples import Corpus
from paddle_senti.heads.base import Metrics
from paddle_senti.inference import export
from paddle_senti.inference.predictor import Engine, load
from paddle_senti.store import fluid
from paddle_senti.store.model import Model, find_model, set_weights, weights_of
from paddle_senti.store.run_folder import RunFolder
from paddle_senti.tables.decoding import read_text
from paddle_senti.tables.labels import LabelledSettings
from paddle_senti.training import workers
from paddle_senti.training.loop import fit
from paddle_senti.training.preparation import Prepared, prepare

logger = logging.getLogger(__name__)

_NO_EFFECT_ON_WEIGHTS = ("output_dir", "device", "threads", "kernels", "training.checkpoint_seconds", "data.file")


def train(
    config: str | Path | None = None,
    data: str | Path | None = None,
    overrides: Overrides = None,
    *,
    resume: bool = False,
    seeds: int = 1,
) -> Path:
    """Train, evaluate and export. Returns the run folder.

    `config` is a YAML file or a name in configs/; without it, the default classifier learns from `data`.
    Several seeds or splits each get a run, in `seed-N/` or `split-N/`, and the folder's own model is the first one's.
    """
    if seeds < 1:
        raise UserError("seeds must be at least 1.")
    settings = load_config(config, overrides, data)
    runtime.configure(settings)
    workers.join()
    start = Model.read(_obtain(settings, str(settings.init_from))) if settings.init_from else None
    if start:
        settings = _continuing(settings, start, config is not None)
    top, first_split = RunFolder(settings.output_dir.expanduser()), settings.data.split
    splits, all_seeds = (
        range(first_split, first_split + (settings.data.splits or 1)),
        range(settings.seed, settings.seed + seeds),
    )
    runs = {
        (split, seed): top.part(split if len(splits) > 1 else None, seed if seeds > 1 else None)
        for split in splits
        for seed in all_seeds
    }

    @lru_cache(1)
    def prepared(split: int) -> Prepared:
        return prepare(_as_stored(settings, settings.seed, split), start, partial(_obtain, settings))

    recipe = {**_recipe(settings), "the data": prepared(first_split).digest, "--seeds": seeds}
    with top.claimed(recipe, resume) if workers.is_leader() else nullcontext():
        for (split, seed), run in runs.items():
            if not workers.from_leader(run.finished):
                ready = prepared(split)
                with paddle.utils.unique_name.guard():  # the optimiser's state is saved under Paddle's generated names
                    runtime.seed(seed)
                    _fit_and_finish(
                        ready.new_model(_as_stored(settings, seed, split)), ready.corpus, start, run, len(splits) == 1
                    )
        if workers.is_leader() and not top.finished:
            export.save(Model.read(runs[first_split, settings.seed].model), top.model)
            top.finish(_over_runs([run.metrics() for run in runs.values()]))
    return top.path


def evaluate(
    model: str | Path,
    data: str | Path | None = None,
    overrides: Overrides = None,
    engine: Engine = "dynamic",
    extractor: str | Path | None = None,
) -> Metrics:
    """Score a model on a labelled file, or else on the test split of the data that it was trained on.

    `overrides` takes `device`, `threads`, `kernels`, and the `data.` keys that say how to read a file.
    """
    options = overridden({}, overrides)
    reading = options.pop("data", {})
    predictor = load(model, engine, extractor, **dict(validated(runtime.RuntimeSettings, options)))
    trained_on, kind = predictor.model.config.data, predictor.model.task.kind
    if data:
        how = validated(LabelledSettings, reading, "data.")
        return predictor.evaluate(catalog.read_file(Path(data), kind, how, predictor.labels, trained_on))
    stored = {} if "corpus" in reading else trained_on.model_dump()
    source = validated(catalog.DataSettings, {**stored, **reading}, "data.")
    corpus = catalog.load_corpus(source, kind, predictor.labels)
    if source.file and catalog.digest(corpus) != predictor.model.data_digest:
        raise UserError(f"{source.file} has changed since training, and its test split with it. Give --data.")
    if not corpus.test:
        raise UserError("No test split was held out for this model. Give a labelled file with --data.")
    return predictor.evaluate(corpus.test)


def import_fluid(folder: Path, config: str | Path, overrides: Overrides = None, dictionary: Path | None = None) -> Path:
    """Make a run folder from a model that the book's chapter saved.

    Fluid did not save the words. They are IMDB's, unless `dictionary` lists them, one a line and `<unk>` last.
    """
    settings = load_config(config, overrides)
    runtime.configure(settings)
    weights = fluid.read_weights(folder)
    words = re.findall(r"[^\r\n]+", read_text(dictionary)) if dictionary else list(imdb.word_dict())
    book = Corpus([], [], [], book_dictionary=words)
    model = Model(settings, book.labels, settings.features.fit([], book), None)
    set_weights(model.network, weights, str(folder))
    run = RunFolder(settings.output_dir.expanduser())
    if folder.resolve().is_relative_to(run.model.resolve()):
        raise UserError(f"{folder} is where the imported model would go. Choose another output_dir.")
    with run.claimed({"imported": str(folder)}, resume=False):
        export.save(model, run.model)
        run.finish({"test": None, "dev": None})
    return run.path


def _obtain(settings: Config, name: str) -> Path:
    """A parser, a teacher or a model to start from. If `name` is a config, its run is finished first."""
    try:
        return find_model(name)
    except UserError:
        if Path(name).suffix != ".yaml" and not any(file.stem == name for file in CONFIGS.rglob("*.yaml")):
            raise
    run = RunFolder(load_config(name).output_dir)
    if not workers.from_leader(run.finished):
        logger.info(f"Training {name} first, into {run.path}")
        train(name, overrides=settings.model_dump(include=set(runtime.RuntimeSettings.model_fields)), resume=True)
    return workers.from_leader(run.model)


def _fit_and_finish(model: Model, corpus: Corpus, start: Model | None, run: RunFolder, with_graph: bool) -> None:
    task, settings = model.task, model.config.training
    train, dev, test = task.training_split(corpus.train), task.split(corpus.dev), task.split(corpus.test)
    task.attach(corpus)
    if start:
        set_weights(model.network, weights_of(start.network), str(model.config.init_from))
    else:
        model.network.initialize(train.features)
    fit(task, train, dev, test, settings, model.config.seed, run)
    if not workers.is_leader():
        return
    dev_metrics = task.score(dev) if len(dev) else None
    if settings.reuse_dev and len(dev):
        task.prepare(task.training_split([*corpus.train, *corpus.dev]), settings.max_imbalance)
    export.save(model, run.model, graph=with_graph)
    metrics = task.score(test) if len(test) else None
    run.finish({"test": metrics, "dev": dev_metrics})
    if metrics:
        split = f"split {model.config.data.split}, " if model.config.data.splits else ""
        beside = f" (position alone {metrics['position_baseline']:.4f})" if "position_baseline" in metrics else ""
        logger.info(f"{split}seed {model.config.seed}: test {task.headline} {metrics[task.headline]:.4f}{beside}")


def _continuing(settings: Config, start: Model, has_config: bool) -> Config:
    """Earlier weights only mean something with their own features. With no config, their network is taken too."""
    model = settings.model if has_config else start.config.model
    return settings.model_copy(update={"features": start.config.features, "model": model})


def _as_stored(settings: Config, seed: int, split: int) -> Config:
    """With absolute paths to the data, so that `eval` finds it from any folder."""
    paths = {key: value.resolve() for key, value in settings.data if isinstance(value, Path)}
    return settings.model_copy(
        update={"seed": seed, "data": settings.data.model_copy(update={**paths, "split": split})}
    )


def _recipe(settings: Config) -> dict[str, Any]:
    return {
        key: value for key, value in _flattened(settings.model_dump(mode="json")) if key not in _NO_EFFECT_ON_WEIGHTS
    }


def _flattened(tree: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in tree.items():
        yield from _flattened(value, f"{prefix}{key}.") if isinstance(value, dict) else [(prefix + key, value)]


def _over_runs(runs: Sequence[Metrics]) -> Metrics:
    def combine(values: Sequence[Any], how: Any) -> Any:
        if isinstance(values[0], dict):
            keys = [key for key, value in values[0].items() if not isinstance(value, list)]
            return {key: combine([value[key] for value in values], how) for key in keys}
        return None if values[0] is None else how(values)

    return {**combine(runs, statistics.mean), "std": combine(runs, statistics.stdev), "runs": list(runs)}
