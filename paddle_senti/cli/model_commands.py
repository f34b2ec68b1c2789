"""The verbs that make and measure models."""

from pathlib import Path
from typing import Any

import click

import paddle_senti
from paddle_senti.cli.group import main
from paddle_senti.cli.options import (
    PATH,
    data_keys,
    engine_option,
    extractor_option,
    labelled_options,
    load_model,
    model_and_settings,
    model_options,
    overrides_option,
    reading_options,
)
from paddle_senti.core.errors import UserError


@main.command()
@click.option("-c", "--config", help="A YAML file, or the name of a built-in one such as imdb_cnn.")
@labelled_options
@overrides_option
@click.option(
    "--minutes",
    type=click.FloatRange(0, min_open=True),
    help="With no config: about how long it may take on two cores.  [default: 2]",
)
@click.option(
    "--use",
    type=click.Choice(["encoder", "ngrams", "blend"]),
    help="With no config: make this model, and not the one that scores best.",
)
@click.option("--resume", is_flag=True, help="Go on with a run that was stopped.")
@click.option("--seeds", type=click.IntRange(1), default=1, help="Train so many times; report mean and spread.")
def train(
    config: str | None,
    data: Path | None,
    overrides: tuple[str, ...],
    minutes: float | None,
    use: Any,
    resume: bool,
    seeds: int,
    **reading: Any,
) -> None:
    """Train a model, evaluate it and export it. Prints the run folder.

    With --data and no config, it chooses the best model for the file: the ready model fine-tuned, an n-gram model,
    or their blend.
    """
    from paddle_senti.cli import render
    from paddle_senti.cli.console import console
    from paddle_senti.store.run_folder import RunFolder
    from paddle_senti.training import workers

    console.quiet |= not workers.is_leader()
    keys = [*overrides, *data_keys(reading)]
    run = paddle_senti.train(config, data, keys, minutes=minutes, use=use, resume=resume, seeds=seeds)
    if workers.is_leader():
        render.show_run(RunFolder(run).metrics())
        click.echo(run)


@main.command("eval")
@model_options
@labelled_options
@engine_option
@extractor_option
def evaluate(
    model: str | None,
    config: str | None,
    overrides: tuple[str, ...],
    data: Path | None,
    engine: Any,
    extractor: str | None,
    **reading: Any,
) -> None:
    """Score a model on its test split or on --data. Prints JSON."""
    from paddle_senti.cli import render

    source, settings = model_and_settings(model, config, overrides)
    settings += [pair for pair in overrides if config and not data and pair.startswith("data.")]
    render.show_metrics(paddle_senti.evaluate(source, data, [*settings, *data_keys(reading)], engine, extractor))


@main.command()
@model_options
@click.option(
    "--output", type=PATH, help="Write a whole model folder here, or with .zip one small file of rounded weights."
)
@click.option("--replace", is_flag=True, help="Write --output even if another model is there.")
def export(
    model: str | None, config: str | None, overrides: tuple[str, ...], output: Path | None, replace: bool
) -> None:
    """Export a model for Paddle Inference, in place or to --output. Prints where it is."""
    from paddle_senti.inference.export import checked_graph, export_graph
    from paddle_senti.store.model import find_model
    from paddle_senti.store.saving import save

    loaded = load_model(model, config, overrides).model
    home = find_model(model_and_settings(model, config, overrides)[0])
    target = output or (Path("output", home.stem, "model") if home.is_file() else home)
    if home.is_dir() and target.resolve() == home.resolve():
        export_graph(loaded, home)
    else:
        save(loaded, target, graph=None if target.suffix == ".zip" else checked_graph(loaded), replace=replace)
    click.echo(target)


@main.command()
@click.argument("corpus", nargs=-1, required=True)
@click.option("--output", type=PATH, required=True, help="A .safetensors file, for features.domain_vectors.")
@click.option("--size", type=click.IntRange(1, 1000), default=100, show_default=True, help="Dimensions.")
@click.option("--epochs", type=click.IntRange(1), default=30, show_default=True)
@click.option(
    "--tokenizer", type=click.Choice(["standard", "jieba"]), default="standard", help="As the model will use."
)
@reading_options
def vectors(corpus: tuple[str, ...], output: Path, size: int, epochs: int, tokenizer: Any, **reading: Any) -> None:
    """Train in-domain fastText vectors on files of unlabelled reviews."""
    from paddle_senti.core import files
    from paddle_senti.features.domain_vectors import domain_vectors, reviews_in
    from paddle_senti.tables.table import TableSettings
    from paddle_senti.text.tokenizer import Tokenizer

    if output.suffix != ".safetensors":
        raise UserError(f"{output}: the output must end in .safetensors.")
    texts = [text for source in corpus for text in reviews_in(source, TableSettings(**reading))]
    files.write(output, domain_vectors(texts, Tokenizer(tokenizer), size=size, epochs=epochs).to_bytes())
    click.echo(output)


@main.command("import-fluid")
@click.argument("folder", type=PATH)
@click.option("-c", "--config", required=True, help="imdb_cnn, imdb_stacked_lstm or imdb_dynamic_lstm.")
@click.option("--dictionary", type=PATH, help="Its words, one a line and <unk> last, if they are not IMDB's.")
@overrides_option
def import_fluid(folder: Path, config: str, dictionary: Path | None, overrides: tuple[str, ...]) -> None:
    """Convert a model saved by the book's Fluid code. Prints the run folder."""
    from paddle_senti.training import fluid_import

    click.echo(fluid_import.import_fluid(folder, config, overrides, dictionary))
