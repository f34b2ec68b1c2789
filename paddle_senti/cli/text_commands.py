"""The verbs that put models to work on texts."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import paddle_senti
from paddle_senti.cli.group import main
from paddle_senti.cli.options import (
    engine_option,
    explain_option,
    extractor_option,
    load_model,
    model_and_settings,
    model_options,
    runtime_settings,
    stage_choices,
    stage_options,
    texts_options,
)
from paddle_senti.ready import READY

if TYPE_CHECKING:
    from paddle_senti.inference.predictor import Predictor


@main.command()
@texts_options
@model_options
@engine_option
@extractor_option
@click.option(
    "--aspect", "aspects", multiple=True, metavar="TERM", help="For a polarity model to judge; may be repeated."
)
@click.option("--emotion", "emotions", multiple=True, metavar="WORD", help="To find the cause of; may be repeated.")
@click.option("--attention", is_flag=True, help="Add each token's weight to each aspect.")
@explain_option
def predict(
    model: str | None, config: str | None, overrides: tuple[str, ...], engine: Any, extractor: str | None, **given: Any
) -> None:
    """Predict for TEXTS, for --input, or for lines of standard input."""
    from paddle_senti.inference import bulk

    options = {name: value for name in ("aspects", "emotions", "attention", "explain") if (value := given.pop(name))}
    predictor = load_model(model, config, overrides, engine=engine, extractor=extractor)
    _score(
        predictor,
        partial(predictor.predict, **options),
        predictor.columns,
        partial(bulk.score_rows, predictor, **options),
        "explain" in options,
        **given,
    )


@main.command()
@texts_options
@model_options
def parse(model: str | None, config: str | None, overrides: tuple[str, ...], **given: Any) -> None:
    """Print each text's tree: constituency by default, dependency with such a model."""
    predictor = load_model(model or (None if config else "parser-en"), config, overrides)
    _score(predictor, predictor.parse, predictor.syntax_head.columns, **given)


@main.command()
@texts_options
@model_options
def embed(model: str | None, config: str | None, overrides: tuple[str, ...], **given: Any) -> None:
    """Print each text's sentence embedding."""
    predictor = load_model(model, config, overrides)

    def records(texts: list[str]) -> list[dict[str, Any]]:
        vectors = predictor.embed(texts).astype(float).round(7).tolist()
        return [{"text": text, "embedding": vector} for text, vector in zip(texts, vectors, strict=True)]

    _score(predictor, records, lambda found: {"embedding": [record["embedding"] for record in found]}, **given)


@main.command()
@model_options
@click.option(
    "--host", default="127.0.0.1", show_default=True, help="There is no password: keep others behind a proxy."
)
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
@engine_option
@extractor_option
@stage_options
def serve(
    model: str | None,
    config: str | None,
    overrides: tuple[str, ...],
    host: str,
    port: int,
    engine: Any,
    extractor: str | None,
    **given: Any,
) -> None:
    """Serve a page that takes files of reviews, and POST /predict and /analyze for programs."""
    from paddle_senti.web import server

    source, settings = model_and_settings(model, config, overrides) if model or config else (None, list(overrides))
    predictor = load_model(model, config, overrides, engine=engine, extractor=extractor) if source else None
    choices: dict[str, Any] = stage_choices(given)
    if predictor and "label" in predictor.layers and source not in READY:
        choices["sentiment"] = choices["sentiment"] or source
    choices.update(engine=engine, **runtime_settings(settings))
    analyzer = paddle_senti.Analyzer(**choices)
    if not predictor or engine == "inference":  # an export cannot be built while other requests run
        for run in (analyzer.analyze, analyzer.sentiment):
            run(["Good food", "屏幕很好，我很高兴"])
    server.serve(server.create_app(analyzer, predictor, choices), host, port)


@main.command()
@click.argument("name", required=False, type=click.Choice(list(READY)), metavar="[NAME]")
def models(name: str | None) -> None:
    """List the ready models, or print one's card."""
    if name:
        click.echo(READY[name].card.read_text("utf-8"), nl=False)
        return
    for ready in READY.values():
        size = f"{ready.file.stat().st_size / 1e6:4.1f} MB"
        click.echo(
            f"{ready.name:<14}{ready.job:<32}"
            + (f"a head of {ready.head_of}" if ready.head_of else f"{size}  {ready.terms}")
        )
    click.echo("The code's licence does not cover these weights. `paddle-senti models NAME` prints a card.", err=True)


def _score(
    predictor: "Predictor",
    run: Callable[[list[str]], list[dict[str, Any]]],
    columns: Any,
    score_rows: Any = None,
    explained: bool = False,
    *,
    texts: tuple[str, ...],
    source_file: Path | None,
    output: Path | None,
    **reading: Any,
) -> None:
    """Send texts from wherever they come through `run`, or a table through `score_rows`, to wherever they go."""
    from paddle_senti.cli import render, sources
    from paddle_senti.inference import bulk
    from paddle_senti.tables.table import TableSettings

    if not (texts or source_file or output):
        render.show_records(map(run, sources.arriving_lines()))
        return
    sources.check_distinct(source_file, output)
    table, settings = sources.table_to_score(texts, source_file, TableSettings(**reading), predictor.model.config.data)
    scored = score_rows(table, settings) if score_rows else bulk.score_with(run, table, settings)
    if output:
        bulk.write_scored(columns, table, scored, output, explained)
    else:
        render.show_records(records for _, records in scored)
