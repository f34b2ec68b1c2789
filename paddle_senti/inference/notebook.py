"""Records as highlighted text, for a notebook. Colours are translucent, so they suit light and dark themes."""

from collections.abc import Iterator, Sequence
from html import escape
from itertools import pairwise
from typing import NamedTuple

from paddle_senti.document import NEGATIVE, POSITIVE, Record

MOST_RECORDS, MOST_CHARACTERS = 20, 2000
_SHOWN = {"label", "aspects", "opinions", "emotions"}
_COLOURS = {POSITIVE: "30,160,90", NEGATIVE: "225,70,60"}
_GREY, _PURPLE, _BLUE, _ORANGE = "130,130,130", "150,90,220", "50,130,230", "235,150,30"
_CELL = "text-align:left;vertical-align:top;padding:.3em .6em"
_KEY = {
    "aspects": "aspects are underlined",
    "opinions": "opinions are shaded",
    "emotions": "emotions are purple, and their causes dotted",
    "explanation": "blue words speak for the label, and orange ones against it",
}


class _Mark(NamedTuple):
    start: int
    end: int
    style: str
    title: str
    note: str = ""
    """Written after it, so that colour is not the only sign."""


def as_html(records: Sequence[Record]) -> str | None:
    """A table of the first records. None, for which a notebook shows the list as it is, if there is nothing to mark."""
    shown = records[:MOST_RECORDS]
    if not shown or not all(isinstance(record, dict) and "text" in record and _SHOWN & set(record) for record in shown):
        return None
    shown = [{**record, "opinions": None} if record.get("explanation") else record for record in shown]  # shades clash
    rows = "".join(
        f'<tr><th style="{_CELL}">{place}</th><td style="{_CELL};white-space:nowrap">{_verdict(record)}</td>'
        f'<td dir="auto" style="{_CELL};white-space:pre-wrap;line-height:1.8">{_highlighted(record)}'
        f"{_topics(record)}</td></tr>"
        for place, record in enumerate(shown)
    )
    notes = [note for key, note in _KEY.items() if any(record.get(key) for record in shown)]
    if len(records) > len(shown):
        notes.append(f"these are the first {len(shown)} of {len(records):,} records, and a slice shows others")
    key = f'<small style="opacity:.7">{"; ".join(notes).capitalize()}.</small>' if notes else ""
    # The classes keep Jupyter from typesetting what lies between two prices as a formula.
    html = f'<div class="tex2jax_ignore mathjax_ignore"><table style="table-layout:auto">{rows}</table>{key}</div>'
    return html.encode(errors="replace").decode()  # half of an emoji cannot be sent to a browser


def _verdict(record: Record) -> str:
    if not (label := record.get("label")):
        return ""
    chance = (record.get("probabilities") or {}).get(label)
    return _tag(label, label) + ("" if chance is None else f" {chance:.0%}")


def _topics(record: Record) -> str:
    tags = [_tag(f"{topic['name']}: {topic['label']}", topic["label"]) for topic in record.get("topics") or ()]
    return f"<br><small>{' '.join(tags)}</small>" if tags else ""


def _tag(words: str, label: str) -> str:
    return f'<b style="{_shade(_colour(label))};padding:.1em .4em;border-radius:.3em">{escape(str(words))}</b>'


def _highlighted(record: Record) -> str:
    """Marks may overlap, so the text is cut wherever one starts or ends."""
    text = record["text"][:MOST_CHARACTERS]
    marks = list(dict.fromkeys(mark for mark in _marks(record) if mark.start < len(text)))
    edges = sorted({0, len(text), *(min(edge, len(text)) for mark in marks for edge in mark[:2])})
    parts = []
    for start, end in pairwise(edges):
        part, over = escape(text[start:end]), [mark for mark in marks if mark.start <= start < mark.end]
        for mark in over:
            part = f'<span style="{mark.style}" title="{escape(mark.title)}">{part}</span>'
        notes = (mark.note for mark in over if mark.note and mark.end == end)
        parts += [part, *(f'<sub style="opacity:.7"> {escape(note)}</sub>' for note in notes)]
    return "".join(parts) + ("…" if len(record["text"]) > len(text) else "")


def _marks(record: Record) -> Iterator[_Mark]:
    for aspect in record.get("aspects") or ():
        label = aspect.get("label") or ""
        style = f"font-weight:bold;border-bottom:2px solid rgb({_colour(label)})"
        yield _Mark(aspect["start"], aspect["end"], style, f"{label} aspect".strip(), label)
    for opinion in record.get("opinions") or ():
        yield _Mark(opinion["start"], opinion["end"], _shade(_colour(opinion["label"])), f"{opinion['label']} opinion")
    for emotion in record.get("emotions") or ():
        yield _Mark(emotion["start"], emotion["end"], _shade(_PURPLE), "emotion")
        if cause := emotion.get("cause"):
            yield _Mark(cause["start"], cause["end"], f"border-bottom:2px dotted rgb({_PURPLE})", "cause")
    tokens = record.get("explanation") or ()
    largest = max((abs(token["weight"]) for token in tokens), default=0)
    for token in tokens:
        if abs(weight := token["weight"]) > largest / 10:
            style = _shade(_BLUE if weight > 0 else _ORANGE, abs(weight) / largest / 2)
            yield _Mark(token["start"], token["end"], style, f"weight {weight:+.2f}")


def _colour(label: str | None) -> str:
    return _COLOURS.get(str(label).casefold(), _GREY)


def _shade(colour: str, strength: float = 0.25) -> str:
    return f"background:rgba({colour},{strength:.2f})"
