"""The training job: read, prepare, fit, score, save and export, for one seed and split or several."""

import logging
import statistics
from collections.abc import Iterator, Mapping, Sequence
from contextlib import nullcontext
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import paddle

from paddle_senti import runtime
from paddle_senti.config import Config, Overrides, built_in_configs, load_config, overridden
from paddle_senti.core import progress
from paddle_senti.core.errors import UserError
from paddle_senti.dataset.corpus import Corpus
from paddle_senti.heads.base import Metrics
from paddle_senti.heads.passes import as_report
from paddle_senti.inference.export import export_graph
from paddle_senti.store.model import Model, find_model
from paddle_senti.store.run_folder import RunFolder
from paddle_senti.store.saving import save
from paddle_senti.training import starting, workers
from paddle_senti.training.loop import fit
from paddle_senti.training.preparation import Prepared, prepare

logger = logging.getLogger(__name__)

_NO_EFFECT_ON_WEIGHTS = (
    "output_dir",
    "terms",
    "training.checkpoint_seconds",
    "data.file",
    *runtime.RuntimeSettings.model_fields,
)


def train(
    config: str | Path | None = None,
    data: str | Path | None = None,
    overrides: Overrides = None,
    *,
    resume: bool = False,
    seeds: int = 1,
    on_progress: progress.Listener | None = None,
) -> Path:
    """Train, evaluate and export. Returns the run folder.

    `config` is a YAML file or a name in configs/; without it, the default classifier learns from the file `data`.
    `overrides` set the config's keys. `resume` goes on with a run that was stopped. Several `seeds` or splits each get
    a run, in `seed-N/` or `split-N/`, and the folder's own model is the first one's. `on_progress` is called with a
    `Progress` at each step.
    """
    if seeds < 1:
        raise UserError("seeds must be at least 1.")
    overrides = overridden({}, overrides)
    settings = load_config(config, overrides, data)
    top = RunFolder(settings.output_dir.expanduser())
    runtime.configure(settings)
    workers.join()
    with progress.reported_to(on_progress):
        start = Model.read(_obtain(settings, str(settings.init_from))) if settings.init_from else None
        suited = {"training": start.config.model.fine_tuning} if start and config is None else {}
        to_resume = workers.from_leader(top.settings_to_resume()) if resume else {}
        settings = load_config(config, overridden(overridden({} if to_resume else suited, overrides), to_resume), data)
        if start:
            settings = starting.continuing(settings, start, has_config=config is not None)
        _train_each(settings, start, top, seeds, resume)
    return top.path


def _train_each(settings: Config, start: Model | None, top: RunFolder, seeds: int, resume: bool) -> None:
    splits = range(settings.data.split, settings.data.split + (settings.data.splits or 1))
    runs = {
        (split, seed): top.part(split if len(splits) > 1 else None, seed if seeds > 1 else None)
        for split in splits
        for seed in range(settings.seed, settings.seed + seeds)
    }

    @lru_cache(1)
    def prepared(split: int) -> Prepared:
        return prepare(_of_one_run(settings, settings.seed, split), start, partial(_obtain, settings))

    digests = {"the data": prepared(splits[0]).digest, "the texts or the test data": prepared(splits[0]).other_digest}
    with (
        top.claimed({**_recipe(settings), **digests, "--seeds": seeds}, resume)
        if workers.is_leader()
        else nullcontext()
    ):
        for (split, seed), run in runs.items():
            if not workers.from_leader(run.finished):
                ready = prepared(split)
                with paddle.utils.unique_name.guard():  # the optimiser's state is saved under Paddle's generated names
                    runtime.seed(seed)
                    model = ready.new_model(_of_one_run(settings, seed, split))
                    _fit_and_finish(model, ready.corpus, start, run, with_graph=len(splits) == 1)
        if workers.is_leader() and not top.finished:
            save_and_export(Model.read(runs[splits[0], settings.seed].model), top)
            top.remember_data(settings.data)
            top.finish(_over_runs([run.metrics() for run in runs.values()]))


def save_and_export(model: Model, run: RunFolder) -> None:
    """Write `model` into `run`. It is whole before the export begins, and stays if that fails."""
    save(model, run.model, replace=True)
    try:
        export_graph(model, run.model)
    except Exception as error:
        logger.warning(
            f"The model is saved, but it has no export for Paddle Inference: {str(error).strip()[-300:]}\n"
            f"It predicts as it is. To try the export again: paddle-senti export -m {run.path}"
        )


def _obtain(settings: Config, name: str) -> Path:
    """A parser, a teacher or a model to start from. If `name` is a config, its run is finished first."""
    try:
        return find_model(name)
    except UserError:
        if Path(name).suffix != ".yaml" and name not in built_in_configs():
            raise
    run = RunFolder(load_config(name).output_dir)
    if not workers.from_leader(run.finished):
        logger.info(f"Training {name} first, into {run.path}")
        train(name, overrides=settings.model_dump(include=set(runtime.RuntimeSettings.model_fields)), resume=True)
    return workers.from_leader(run.model)


def _fit_and_finish(model: Model, corpus: Corpus, start: Model | None, run: RunFolder, with_graph: bool) -> None:
    heads, settings = model.heads, model.config.training
    train, dev, test = heads.training_splits(corpus.train), heads.splits(corpus.dev), heads.splits(corpus.test)
    if not train:
        raise UserError("None of the training texts can be learnt from. Check the counts above.")
    if start:
        starting.take_weights(model, start)
    else:
        model.network.initialize(next(iter(train.values())).features)
    fit(model, train, dev, test, run)
    if not workers.is_leader():
        return
    dev_scores = heads.metrics(dev)
    if settings.reuse_dev and dev:
        heads.prepare(heads.training_splits([*corpus.train, *corpus.dev]), settings.max_imbalance)
    if with_graph:
        save_and_export(model, run)
    else:
        save(model, run.model, replace=True)
    run.remember_data(model.config.data)
    test_scores = heads.metrics(test)
    run.finish({"test": as_report(test_scores), "dev": as_report(dev_scores)})
    split = f"split {model.config.data.split}, " if model.config.data.splits else ""
    for layer, metrics in test_scores.items():
        headline, title = heads[layer].headline, f"{layer} " if len(test_scores) > 1 else ""
        beside = f" (position alone {metrics['position_baseline']:.4f})" if "position_baseline" in metrics else ""
        logger.info(f"{split}seed {model.config.seed}: test {title}{headline} {metrics[headline]:.4f}{beside}")


def _of_one_run(settings: Config, seed: int, split: int) -> Config:
    return settings.model_copy(update={"seed": seed, "data": settings.data.model_copy(update={"split": split})})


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
