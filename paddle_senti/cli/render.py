"""Results for people on a terminal, and JSON for programs."""

import json
import re
import sys
from collections.abc import Iterable

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from paddle_senti.cli.console import console, say
from paddle_senti.document import Record
from paddle_senti.heads.base import Metrics
from paddle_senti.heads.explanation import strongest
from paddle_senti.tables.writers import to_json
from paddle_senti.training.scores import interval

_COLOURS = {"positive": "green", "negative": "red", "neutral": "yellow"}
_SHARES = ("f1", "precision", "recall", "position_baseline", "uas", "tag_accuracy")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def show_records(chunks: Iterable[list[Record]]) -> None:
    screen = Console(highlight=False) if sys.stdout.isatty() else None
    for records in chunks:
        if screen:
            screen.print(Text("\n").join(map(_line, records)))
        else:
            sys.stdout.write("".join(to_json(record) + "\n" for record in records))
            sys.stdout.flush()


def show_metrics(metrics: Metrics) -> None:
    if sys.stdout.isatty():
        _summarise(metrics)
    print(json.dumps(metrics, ensure_ascii=False, indent=2 if sys.stdout.isatty() else None))


def show_run(run: Metrics) -> None:
    test, score = run["test"], run.get("score")
    if score and score["method"] == "held-out":
        _show_layers(score)
    elif score and score["method"] != "test":
        _summarise(score["after"], "cross-validated" if score["method"] == "cross-validation" else "development")
        _show_gain(score, "those rows")
        if test:
            say(f"On the {test['examples']:,} test rows, which chose nothing: accuracy {_accuracy(test)}")
    elif test:
        _summarise(test)
        if score:
            _show_gain(score, f"{score['after']['examples']:,} of those rows")
    else:
        say("No texts were held out for testing, so there is no score.")
        return
    if "std" in run:
        name, spread = next(iter(run["std"]["test"].items()))
        say(f"Means of {len(run['runs'])} runs; {name} has a standard deviation of {spread:.2%}.")


def _show_gain(score: Metrics, rows: str) -> None:
    before, after = score["before"], score.get("after_as_sentiments") or score["after"]
    if not before:
        return
    names = f", read as {', '.join(before['per_class'])}" * ("after_as_sentiments" in score)
    say(f"\nOn {rows}{names}:")
    for title, metrics in (("the ready model", before), ("your model", after)):
        say(f"  {title:<15}  accuracy {_accuracy(metrics)}, macro-F1 {metrics['macro_f1']:.1%}")
    if after["accuracy"] <= before["accuracy"] and after["macro_f1"] <= before["macro_f1"]:
        say("Training did not help here. Keep to the ready model, or label more rows.")


def _show_layers(score: Metrics) -> None:
    """Each head's headline, before and after."""
    say("\nOn held-out texts:")
    for layer in score["layers"]:
        before, after = (each and each.get(layer, each) for each in (score["before"], score["after"]))
        key, count = ("accuracy", after["examples"]) if "accuracy" in after else ("f1", after["gold"])
        beside = f"; the ready model {before[key]:.1%}" if before else ""
        say(f"  {layer:<9} {key.replace('f1', 'F1')} {_with_interval(after[key], count)} of {count:,}{beside}")


def _accuracy(metrics: Metrics) -> str:
    return _with_interval(metrics["accuracy"], metrics["examples"])


def _with_interval(share: float, count: float) -> str:
    low, high = interval(share, count)
    return f"{share:.1%} (95% interval {100 * low:.1f} to {high:.1%})"


def _line(record: Record) -> Text:
    if "tokens" in record:
        words = ["ROOT", *(token["text"] for token in record["tokens"])]
        return Text("\n".join(_printable(f"{t['text']:>20} <- {words[t['head']]}") for t in record["tokens"]) + "\n")
    if "tree" in record:
        return Text(_printable(record["tree"]))
    if "embedding" in record:
        return Text(to_json(record["embedding"]))
    if not record["text"].strip():
        return Text("(blank)", "dim")
    if record.get("label", "") is None and record.get("aspects") in (None, []):
        return Text.assemble(_printable(record["text"]), ("  (no verdict)", "dim"))
    line = _marked(record)
    if record.get("label"):
        note = "" if record["known_words"] else "  (no word of this is known to the model)"
        note += "  (only its start was read)" * record["truncated"]
        verdict = f"{_printable(record['label']):<9} {record['probabilities'][record['label']]:>4.0%}  "
        line = Text.assemble((verdict, f"bold {_colour(record)}"), line, (note, "dim"))
    for place, aspect in enumerate(record.get("aspects") or ()):
        verdict = f": {aspect['label']} {aspect['probabilities'][aspect['label']]:.0%}" if "label" in aspect else ""
        line.append("\n  " + _printable(aspect["text"] + verdict), _colour(aspect))
        for opinion in record.get("opinions") or ():
            if opinion["aspect"] == place:
                line.append(_printable(f"  “{opinion['text']}”"), "dim")
        for token in strongest(aspect.get("attention", []), 3):
            line.append(_printable(f"  {token['text']} {token['weight']:.2f}"), "dim")
    for opinion in record.get("opinions") or ():
        if opinion["aspect"] is None:
            line.append("\n  " + _printable(f"“{opinion['text']}”: {opinion['label']}"), _colour(opinion))
    for topic in record.get("topics", ()):
        line.append("\n  " + _printable(f"topic {topic['name']}: {topic['label']}"), f"bold {_colour(topic)}")
    for emotion in record.get("emotions") or ():
        if not (cause := emotion["cause"]):
            line.append("\n  " + _printable(f"{emotion['text']}, with no stated cause"), "magenta")
            continue
        line.append("\n  " + _printable(f"{emotion['text']}, because: {cause['text']}"), "magenta")
        line.append(_printable(f"  {cause['probability']:.0%}, key word {cause['keyword']}"), "dim")
    return line


def _marked(record: Record) -> Text:
    """The text, with the words for its label in that label's colour, those against it dim, and aspects underlined."""
    text, tokens = Text(_printable(record["text"])), record.get("explanation") or []
    peak = max((abs(token["weight"]) for token in tokens), default=0)
    for token in tokens:
        if abs(token["weight"]) > peak / 4:
            style = f"{_colour(record)} {'reverse' * (token['weight'] > peak * 0.6)}" if token["weight"] > 0 else "dim"
            text.stylize(style, token["start"], token["end"])
    for aspect in record.get("aspects") or ():
        text.stylize(f"underline {_colour(aspect)}", aspect["start"], aspect["end"])
    return text


def _colour(verdict: Record) -> str:
    return _COLOURS.get(verdict.get("label", "").lower().removeprefix("very "), "cyan")


def _summarise(metrics: Metrics, kind: str = "held-out") -> None:
    if "per_class" not in metrics:
        shares = (f"{name} {metrics[name]:.1%}" for name in _SHARES if name in metrics)
        say(f"\nOn held-out texts: {', '.join(shares).replace('_', ' ')}")
        if "keyword" in metrics:
            say(f"F1 of key words {metrics['keyword']['f1']:.1%}, and of distant causes {metrics['distant']['f1']:.1%}")
        return
    say(
        f"\nOn {metrics['examples']:,} {kind} examples: accuracy {_accuracy(metrics)}, "
        f"macro-F1 {metrics['macro_f1']:.1%}\n"
        f"Always the commonest label: {metrics['majority_baseline']:.1%}. "
        f"Calibration error: {metrics['calibration_error']:.3f}"
    )
    labels = list(metrics["per_class"])
    table = Table("true label", box=box.SIMPLE_HEAD)
    for title in ("precision", "recall", *(f"called {_printable(label)}" for label in labels)):
        table.add_column(title, justify="right")
    for label, scores in metrics["per_class"].items():
        called = (f"{count:,.0f}" for count in metrics["confusion_matrix"][label].values())
        table.add_row(_printable(label), f"{scores['precision']:.1%}", f"{scores['recall']:.1%}", *called)
    console.print(table, soft_wrap=False)
    if mistakes := metrics.get("confident_mistakes", [])[:3]:
        say("The most confident mistakes:")
    for mistake in mistakes:
        line = f"  {mistake['label']}, called {mistake['predicted']} ({mistake['probability']:.0%}): {mistake['text']}"
        console.print(_printable(line), soft_wrap=False, no_wrap=True, overflow="ellipsis")


def _printable(text: str) -> str:
    """A review must not be able to send the terminal commands."""
    return _CONTROL.sub(" ", text)
