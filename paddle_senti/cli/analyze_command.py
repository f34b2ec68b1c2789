"""The verb `analyze`."""

import json
import sys
from functools import partial
from pathlib import Path
from typing import Any

import click

import paddle_senti
from paddle_senti.cli.group import main
from paddle_senti.cli.options import (
    PATH,
    engine_option,
    explain_option,
    overrides_option,
    runtime_settings,
    stage_choices,
    stage_options,
    texts_options,
    together,
)
from paddle_senti.core.errors import UserError

_FACETS = ("by", "date_column", "date_order", "rating_column")
_report_options = together(
    click.option("--report", type=PATH, help="One .html file to explore, with findings, charts and the reviews."),
    click.option(
        "--by", multiple=True, metavar="COLUMN", help="Compare groups, such as products or branches; may be repeated."
    ),
    click.option("--date-column", metavar="COLUMN", help="Found by itself; `none` leaves it out."),
    click.option(
        "--date-order",
        type=click.Choice(["dmy", "mdy", "ymd"]),
        help="For dates like 05/03/2024, when the file does not settle it.",
    ),
    click.option("--rating-column", metavar="COLUMN", help="Found by itself; `none` leaves it out."),
)


@main.command()
@texts_options
@click.option(
    "--topics",
    multiple=True,
    metavar="NAME,NAME...|FILE",
    help="Your own topics, or a file with a line like `delivery: courier, late` for each.",
)
@click.option("--summary", type=PATH, help="A .json file of the topics, with their counts of reviews.")
@_report_options
@explain_option
@stage_options
@engine_option
@overrides_option
def analyze(
    texts: tuple[str, ...],
    source_file: Path | None,
    output: Path | None,
    topics: tuple[str, ...],
    summary: Path | None,
    report: Path | None,
    explain: bool,
    engine: Any,
    overrides: tuple[str, ...],
    **given: Any,
) -> None:
    """Find the sentiment, the aspects, the topics and the emotion causes of reviews, with no training."""
    from paddle_senti.analysis.topic_names import file_or_names, read_topics
    from paddle_senti.cli import render, sources
    from paddle_senti.cli.console import say
    from paddle_senti.core import files
    from paddle_senti.inference import bulk
    from paddle_senti.tables.columns import TEXT
    from paddle_senti.tables.scored import check_output
    from paddle_senti.tables.table import TableSettings

    for_the_report = {name: value for name in _FACETS if (value := given.pop(name))}
    if for_the_report and not report:
        raise UserError(f"--{next(iter(for_the_report)).replace('_', '-')} is for the report. Add --report FILE.html.")
    _check_ending(report, "report", ".html", ".htm")
    _check_ending(summary, "summary", ".json")
    sources.check_distinct(source_file, output, report=report, summary=summary)
    wanted = {name: examples for each in topics for name, examples in read_topics(file_or_names(each)).items()} or None
    analyzer = paddle_senti.Analyzer(**stage_choices(given), engine=engine, **runtime_settings(overrides))
    read = partial(analyzer.analyze, explain=explain, topics=wanted)
    if not (texts or source_file or output or report or summary):
        render.show_records(map(read, sources.arriving_lines()))
        return

    table, settings = sources.table_to_score(texts, source_file, TableSettings(**given))
    if not (output or report or summary):
        scored = bulk.score_with(read, table, settings, small=explain)
        render.show_records(records for _, records in scored)
        return

    from paddle_senti.analysis.table_job import analyze_table  # its clustering is slow to import
    from paddle_senti.cli.topic_table import show_topics

    if output:
        check_output(table, output)
    if report:
        from paddle_senti.analysis.facets import FacetSettings, find_facets
        from paddle_senti.web.report import write_report  # slow to import

        facets = find_facets(table, TEXT.find(table, settings.text_column), FacetSettings(**for_the_report))
    with analyze_table(analyzer, table, settings, wanted, explain) as analysis:
        if report:
            write_report(report, analysis, facets, table.path.name)
            say(f"Wrote {report}")
        if summary:
            content = json.dumps(analysis.summary(), ensure_ascii=False, indent=2) + "\n"
            files.write(summary, content.encode(errors="backslashreplace"))
            say(f"Wrote {summary}")
        if output:  # last, as it may take the input's place
            analysis.write(output)
        if sys.stdout.isatty():
            show_topics(analysis.topics)


def _check_ending(path: Path | None, option: str, *endings: str) -> None:
    if path and (path.suffix.lower() not in endings or path.is_dir()):
        raise UserError(f"{path}: the {option} must be a file that ends in {endings[0]}.")
