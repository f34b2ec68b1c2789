"""Options that several verbs share, and what they mean."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import paddle_senti
from paddle_senti.core.errors import UserError

if TYPE_CHECKING:
    from paddle_senti.inference.predictor import Predictor

PATH = click.Path(path_type=Path)


def together(*options: Callable[[Any], Any]) -> Callable[[Any], Any]:
    def decorate(command: Any) -> Any:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


overrides_option = click.option(
    "-o", "--override", "overrides", multiple=True, metavar="KEY=VALUE ...", help="Set config keys."
)
engine_option = click.option(
    "--engine",
    type=click.Choice(["dynamic", "inference"]),
    default="dynamic",
    help="dynamic (the default) has the CPU kernels; inference runs the exported graph.",
)
extractor_option = click.option("--extractor", metavar="MODEL", help="Finds the aspects for a polarity model to judge.")
model_options = together(
    click.option("-m", "--model", help="A run folder, a model folder or a ready model."),
    click.option("-c", "--config", help="Instead of -m: the run of this config."),
    overrides_option,
)
reading_options = together(
    click.option("--text-column", help="If the wrong one is chosen, or none."),
    click.option("--aspect-column", help="If its name is not a usual one."),
    click.option("--sheet", help="If a workbook has several with reviews."),
    click.option("--encoding", help="If it is not UTF-8, UTF-16, GBK, Big5, Shift-JIS or Windows-1252."),
)
texts_options = together(
    click.argument("texts", nargs=-1),
    click.option("--input", "source_file", type=PATH, help="A table, JSON, plain lines or a folder of classes."),
    click.option("--output", type=PATH, help="A .csv, .tsv, .xlsx, .jsonl or .parquet file."),
    reading_options,
)
explain_option = click.option("--explain", is_flag=True, help="Add each word's weight in the label.")
labelled_options = together(
    click.option(
        "--data", type=PATH, help="A labelled CSV, TSV, xlsx, JSON, Parquet or fastText file, or a folder of classes."
    ),
    reading_options,
    click.option("--label-column", help="If the wrong one is chosen, or none."),
    click.option("--stars", is_flag=True, help="Read ratings out of 5 as negative, neutral and positive."),
    click.option("--rename", multiple=True, metavar="OLD=NEW", help="Rename or merge labels; may be repeated."),
)


stage_options = together(
    *(
        click.option(
            f"--{stage}-model",
            stage,
            multiple=True,
            metavar="[en=|zh=|other=]MODEL",
            help=f"Your own for {job}, or none.",
        )
        for stage, job in (
            ("sentiment", "the overall label"),
            ("aspects", "finding aspects"),
            ("polarity", "judging aspects"),
            ("causes", "emotion causes"),
        )
    )
)


def stage_choices(given: dict[str, Any]) -> dict[str, dict[str, str]]:
    """Takes the stages' options out of `given`, as `Analyzer`'s arguments."""
    from paddle_senti.analysis.analyzer import STAGES
    from paddle_senti.text.language import LANGUAGES

    choices: dict[str, dict[str, str]] = {stage: {} for stage in STAGES}
    for stage, models in choices.items():
        for choice in given.pop(stage):
            language, _, model = choice.partition("=")
            models.update({language: model} if model and language in LANGUAGES else dict.fromkeys(LANGUAGES, choice))
    return choices


def runtime_settings(overrides: Sequence[str]) -> dict[str, Any]:
    from paddle_senti.config import overridden, validated
    from paddle_senti.runtime import RuntimeSettings

    return dict(validated(RuntimeSettings, overridden({}, overrides)))


def data_keys(reading: dict[str, Any]) -> list[str]:
    """The flags that say how to read a file are short for keys under `data`."""
    if bad := [pair for pair in reading["rename"] if "=" not in pair]:
        raise UserError(f"--rename takes OLD=NEW, such as 1=positive, not '{bad[0]}'.")
    given = {**reading, "rename": dict(pair.split("=", 1) for pair in reading["rename"])}
    return ["data=" + json.dumps({key: value for key, value in given.items() if value}, ensure_ascii=False)]


def load_model(model: str | None, config: str | None, overrides: tuple[str, ...], **options: Any) -> "Predictor":
    source, settings = model_and_settings(model, config, overrides)
    return paddle_senti.load(source, **options, **runtime_settings(settings))


def model_and_settings(
    model: str | None, config: str | None, overrides: tuple[str, ...]
) -> tuple[str | Path, list[str]]:
    """The model that `-m` or `-c` names, and the overrides that say how to run it."""
    from paddle_senti.config import load_config
    from paddle_senti.runtime import RuntimeSettings

    if model and not config:
        return model, list(overrides)
    if model or not config:
        raise UserError("Name the model with either -m MODEL or -c CONFIG. `paddle-senti models` lists the ready ones.")
    settings = load_config(config, overrides)
    how = settings.model_dump(include=set(RuntimeSettings.model_fields), exclude_none=True)
    return settings.output_dir, [f"{key}={value}" for key, value in how.items()]
