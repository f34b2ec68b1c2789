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
from paddle_senti.tables.memory import Data
from paddle_senti.training import starting, workers
from paddle_senti.training.automatic import job as automatic
from paddle_senti.training.learning import Job, Learnt, as_configured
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
    data: Data | None = None,
    overrides: Overrides = None,
    *,
    minutes: float | None = None,
    use: automatic.Use | None = None,
    resume: bool = False,
    seeds: int = 1,
    export: bool = True,
    on_progress: progress.Listener | None = None,
) -> Path:
    """Train, evaluate and export. Returns the run folder.

    Args:
        config: A YAML file or a name in configs/. Without it, the best model for `data` is chosen.
        data: A labelled file, or a pandas or Polars data frame.
        overrides: Values for the config's keys. With no config, a recipe's keys are those of the n-gram model.
        minutes: With no config, about how long it may take on two cores. 2 by default.
        use: With no config, the model to make whatever its score: `encoder`, `ngrams` or `blend`.
        resume: Go on with a run that was stopped.
        seeds: Several seeds or splits each get a run, in `seed-N/` or `split-N/`. The folder's model is the first's.
        export: Whether to write the graph for Paddle Inference. The model predicts without it.
        on_progress: Called with a `Progress` at each step.
    """
    if seeds < 1:
        raise UserError("seeds must be at least 1.")
    overrides = overridden({}, overrides)
    settings = load_config(config, overrides, data)
    top = RunFolder(settings.output_dir.expanduser())
    runtime.configure(settings)
    workers.join()
    with progress.reported_to(on_progress):
        is_automatic = automatic.is_automatic(config is not None, settings, overrides, minutes, use)
        if is_automatic and not (resume and automatic.began_as_ngrams(top)):
            job = automatic.automatic_job(settings, overrides, minutes, use)
        else:
            start = Model.read(_obtain(settings, str(settings.init_from))) if settings.init_from else None
            suited = {"training": start.config.model.fine_tuning} if start and config is None else {}
            to_resume = workers.from_leader(top.settings_to_resume()) if resume else {}
            overrides = overridden(overridden({} if to_resume else suited, overrides), to_resume)
            settings = automatic.ngrams_for(load_config(config, overrides, data), minutes)
            if start:
                settings = starting.continuing(settings, start, has_config=config is not None)
            job = Job(settings, start, partial(as_configured, start))
        _train_each(job, top, seeds, resume, export)
    return top.path


def _train_each(job: Job, top: RunFolder, seeds: int, resume: bool, export: bool) -> None:
    settings = job.settings
    splits = range(settings.data.split, settings.data.split + (settings.data.splits or 1))
    runs = {
        (split, seed): top.part(split if len(splits) > 1 else None, seed if seeds > 1 else None)
        for split in splits
        for seed in range(settings.seed, settings.seed + seeds)
    }

    @lru_cache(1)
    def prepared(split: int) -> Prepared:
        return prepare(_of_one_run(settings, settings.seed, split), job.start, partial(_obtain, settings))

    digests = {"the data": prepared(splits[0]).digest, "the texts or the test data": prepared(splits[0]).other_digest}
    with (
        top.claimed({**_recipe(settings), **job.recipe, **digests, "--seeds": seeds}, resume)
        if workers.is_leader()
        else nullcontext()
    ):
        for (split, seed), run in runs.items():
            if not workers.from_leader(run.finished):
                ready = prepared(split)
                with paddle.utils.unique_name.guard():  # the optimiser's state is saved under Paddle's generated names
                    runtime.seed(seed)
                    learnt = job.learn(ready, _of_one_run(settings, seed, split), run)
                    if workers.is_leader():
                        _finish(learnt, ready.corpus, run, with_graph=export and len(splits) == 1)
        if workers.is_leader() and not top.finished:
            save_and_export(Model.read(runs[splits[0], settings.seed].model), top, export)
            top.remember_data(settings.data)
            top.finish(_over_runs([run.metrics() for run in runs.values()]))


def save_and_export(model: Model, run: RunFolder, export: bool = True) -> None:
    """Write `model` into `run`. It is whole before the export begins, and stays if that fails."""
    save(model, run.model, replace=True)
    if not export:
        return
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


def _finish(learnt: Learnt, corpus: Corpus, run: RunFolder, with_graph: bool) -> None:
    model, heads = learnt.model, learnt.model.heads
    save_and_export(model, run, with_graph)
    run.remember_data(model.config.data)
    test_scores = heads.metrics(heads.splits(corpus.test))
    run.finish({"test": as_report(test_scores), **learnt.metrics})
    if "choice" in learnt.metrics:
        run.drop_checkpoints()
        logger.info(learnt.metrics["choice"]["reason"])
        return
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
        if any(value is None for value in values):
            return None
        if isinstance(values[0], dict):
            keys = [key for key, value in values[0].items() if not isinstance(value, list)]
            return {key: combine([value.get(key) for value in values], how) for key in keys}
        return how(values)

    scores = [{split: run[split] for split in ("test", "dev")} for run in runs]
    return {**combine(scores, statistics.mean), "std": combine(scores, statistics.stdev), "runs": list(runs)}
