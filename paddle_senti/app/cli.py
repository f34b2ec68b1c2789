"""The `paddle-senti` command. Each verb imports what it needs, so that `--help` never waits for Paddle."""

import io
import json
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import paddle_senti
from paddle_senti.errors import UserError

if TYPE_CHECKING:
    from paddle_senti.inference.predictor import Predictor

_PATH = click.Path(path_type=Path)
_OVERRIDE = re.compile(r"[\w.]+=")


class _Verb(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """As in Paddle's suites, one `-o` takes several KEY=VALUE pairs."""
        spread: list[str] = []
        for argument in args:
            if len(spread) > 1 and spread[-2] in ("-o", "--override") and _OVERRIDE.match(argument):
                spread.append("-o")
            spread.append(argument)
        return super().parse_args(ctx, spread)

    def invoke(self, ctx: click.Context) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
            sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
        try:
            import paddle_senti.runtime  # noqa: F401 (first, as it explains a missing Paddle)

            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # Click ends quietly
        except (UserError, OSError) as error:
            raise click.ClickException(str(error)) from None
        except KeyboardInterrupt:
            advice = " Repeat the command with --resume to go on." if self.name == "train" else ""
            click.echo(f"Interrupted.{advice}", err=True)
            ctx.exit(130)


class _Verbs(click.Group):
    command_class = _Verb


def _options(*options: Callable[[Any], Any]) -> Callable[[Any], Any]:
    def decorate(command: Any) -> Any:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


_overrides = click.option(
    "-o", "--override", "overrides", multiple=True, metavar="KEY=VALUE ...", help="Set config keys."
)
_engine = click.option(
    "--engine",
    type=click.Choice(["dynamic", "inference"]),
    default="dynamic",
    help="dynamic (the default) has the CPU kernels; inference runs the exported graph.",
)
_extractor = click.option("--extractor", metavar="MODEL", help="Finds the aspects for a polarity model to judge.")
_which_model = _options(
    click.option("-m", "--model", help="A run folder or a model folder."),
    click.option("-c", "--config", help="Instead of -m: the run of this config."),
    _overrides,
)
_reading = _options(
    click.option("--text-column", help="If its name is not a usual one."),
    click.option("--aspect-column", help="If its name is not a usual one."),
    click.option("--sheet", help="If a workbook has several with reviews."),
    click.option("--encoding", help="If it is not UTF-8, UTF-16, GBK or Windows-1252."),
)
_labelled = _options(
    click.option(
        "--data", type=_PATH, help="A labelled CSV, TSV, xlsx, JSON Lines or fastText file, or a folder of classes."
    ),
    _reading,
    click.option("--label-column", help="If its name is not a usual one."),
    click.option("--stars", is_flag=True, help="Read ratings out of 5 as negative, neutral and positive."),
    click.option("--rename", multiple=True, metavar="OLD=NEW", help="Rename or merge labels; may be repeated."),
)


@click.group(cls=_Verbs, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(paddle_senti.__version__)
def main() -> None:
    """Sentiment analysis on PaddlePaddle, for English and Chinese."""


@main.command()
@click.option("-c", "--config", help="A YAML file, or the name of a built-in one such as imdb_cnn.")
@_labelled
@_overrides
@click.option("--resume", is_flag=True, help="Go on with a run that was stopped.")
@click.option("--seeds", type=click.IntRange(1), default=1, help="Train so many times; report mean and spread.")
def train(
    config: str | None, data: Path | None, overrides: tuple[str, ...], resume: bool, seeds: int, **reading: Any
) -> None:
    """Train a model, evaluate it and export it. Prints the run folder."""
    from paddle_senti.app import render
    from paddle_senti.store.run_folder import RunFolder
    from paddle_senti.training import workers

    run = paddle_senti.train(config, data, [*overrides, *_data_keys(reading)], resume=resume, seeds=seeds)
    if workers.is_leader():
        render.show_run(RunFolder(run).metrics())
        click.echo(run)


@main.command("eval")
@_which_model
@_labelled
@_engine
@_extractor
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
    from paddle_senti.app import render

    source, settings = _model_and_settings(model, config, overrides)
    settings += [pair for pair in overrides if config and not data and pair.startswith("data.")]
    render.show_metrics(paddle_senti.evaluate(source, data, [*settings, *_data_keys(reading)], engine, extractor))


@main.command()
@_which_model
@click.option(
    "--output", type=_PATH, help="Write a whole model folder here, instead of renewing the model's own graph."
)
def export(model: str | None, config: str | None, overrides: tuple[str, ...], output: Path | None) -> None:
    """Export a model for Paddle Inference. Prints the folder."""
    from paddle_senti.inference.export import GRAPH_FOLDER, export_graph, save
    from paddle_senti.store.model import find_model

    loaded, home = _load(model, config, overrides).model, find_model(_model_and_settings(model, config, overrides)[0])
    if output:
        save(loaded, output)
    else:
        export_graph(loaded, home / GRAPH_FOLDER)
    click.echo(output or home)


@main.command()
@click.argument("texts", nargs=-1)
@_which_model
@click.option("--input", "source_file", type=_PATH, help="A table, JSON Lines, plain lines or a folder of classes.")
@click.option("--output", type=_PATH, help="A .csv, .tsv, .xlsx or .jsonl file.")
@_reading
@_engine
@_extractor
@click.option(
    "--aspect", "terms", multiple=True, metavar="TERM", help="For a polarity model to judge; may be repeated."
)
@click.option("--attention", is_flag=True, help="Add each token's weight to each aspect.")
def predict(
    texts: tuple[str, ...],
    model: str | None,
    config: str | None,
    overrides: tuple[str, ...],
    source_file: Path | None,
    output: Path | None,
    engine: Any,
    extractor: str | None,
    terms: tuple[str, ...],
    attention: bool,
    **reading: Any,
) -> None:
    """Predict for TEXTS, for --input, or for lines of standard input."""
    from paddle_senti.app import sources
    from paddle_senti.app.render import show_records
    from paddle_senti.dataset.tables.table import TableSettings
    from paddle_senti.inference import bulk

    if texts and source_file:
        raise UserError("Give either texts or --input, not both.")
    predictor = _load(model, config, overrides, engine=engine, extractor=extractor)
    if not (texts or source_file or output):
        show_records(predictor.predict(lines, terms or None, attention) for lines in sources.arriving_lines())
        return
    table, settings = sources.table_to_score(texts, source_file, TableSettings(**reading), predictor.model.config.data)
    scored = bulk.score_rows(predictor, table, settings, terms, attention)
    if output:
        bulk.write_scored(predictor.model.task, table, scored, output)
    else:
        show_records(records for _, records in scored)


@main.command()
@click.argument("texts", nargs=-1)
@_which_model
def parse(texts: tuple[str, ...], model: str | None, config: str | None, overrides: tuple[str, ...]) -> None:
    """Print the dependency tree of each of TEXTS, or of each line of standard input."""
    from paddle_senti.app import render, sources

    render.show_records(map(_load(model, config, overrides).parse, [texts] if texts else sources.arriving_lines()))


@main.command()
@click.argument("corpus", nargs=-1, required=True)
@click.option("--output", type=_PATH, required=True, help="A .safetensors file, for features.domain_vectors.")
@click.option("--size", type=click.IntRange(1, 1000), default=100, show_default=True, help="Dimensions.")
@click.option("--epochs", type=click.IntRange(1), default=30, show_default=True)
@click.option(
    "--tokenizer", type=click.Choice(["standard", "jieba"]), default="standard", help="As the model will use."
)
@_reading
def vectors(corpus: tuple[str, ...], output: Path, size: int, epochs: int, tokenizer: Any, **reading: Any) -> None:
    """Train in-domain fastText vectors on files of unlabelled reviews."""
    from paddle_senti import files
    from paddle_senti.dataset.tables.table import TableSettings
    from paddle_senti.features.domain_vectors import domain_vectors, reviews_in
    from paddle_senti.text.tokenizer import Tokenizer

    if output.suffix != ".safetensors":
        raise UserError(f"{output}: the output must end in .safetensors.")
    texts = [text for source in corpus for text in reviews_in(source, TableSettings(**reading))]
    files.write(output, domain_vectors(texts, Tokenizer(tokenizer), size=size, epochs=epochs).to_bytes())
    click.echo(output)


@main.command("import-fluid")
@click.argument("folder", type=_PATH)
@click.option("-c", "--config", required=True, help="imdb_cnn, imdb_stacked_lstm or imdb_dynamic_lstm.")
@click.option("--dictionary", type=_PATH, help="Its words, one a line and <unk> last, if they are not IMDB's.")
@_overrides
def import_fluid(folder: Path, config: str, dictionary: Path | None, overrides: tuple[str, ...]) -> None:
    """Convert a model saved by the book's Fluid code. Prints the run folder."""
    from paddle_senti import experiment

    click.echo(experiment.import_fluid(folder, config, overrides, dictionary))


def _data_keys(reading: dict[str, Any]) -> list[str]:
    """The flags that say how to read a file are short for keys under `data`."""
    if bad := [pair for pair in reading["rename"] if "=" not in pair]:
        raise UserError(f"--rename takes OLD=NEW, such as 1=positive, not '{bad[0]}'.")
    given = {**reading, "rename": dict(pair.split("=", 1) for pair in reading["rename"])}
    return ["data=" + json.dumps({key: value for key, value in given.items() if value}, ensure_ascii=False)]


def _load(model: str | None, config: str | None, overrides: tuple[str, ...], **options: Any) -> "Predictor":
    from paddle_senti.config import overridden, validated
    from paddle_senti.runtime import RuntimeSettings

    source, settings = _model_and_settings(model, config, overrides)
    return paddle_senti.load(source, **options, **dict(validated(RuntimeSettings, overridden({}, settings))))


def _model_and_settings(
    model: str | None, config: str | None, overrides: tuple[str, ...]
) -> tuple[str | Path, list[str]]:
    """The model that `-m` or `-c` names, and the overrides that say how to run it."""
    from paddle_senti.config import load_config
    from paddle_senti.runtime import RuntimeSettings

    if model and not config:
        return model, list(overrides)
    if model or not config:
        raise UserError("Name the model with either -m RUN_FOLDER or -c CONFIG.")
    settings = load_config(config, overrides)
    how = settings.model_dump(include=set(RuntimeSettings.model_fields), exclude_none=True)
    return settings.output_dir, [f"{key}={value}" for key, value in how.items()]
