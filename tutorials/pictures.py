"""The notebooks' pictures, as HTML, which unlike a plot needs no Chinese font of its own."""

from collections.abc import Iterable, Sequence
from html import escape

from IPython.display import HTML

from paddle_senti.text.brackets import read_brackets


def shaded(rows: Iterable[tuple[str, Sequence[str], Sequence[float]]]) -> HTML:
    """A line for each (title, words, weights from 0 to 1)."""
    lines = []
    for title, words, weights in rows:
        cells = (
            f'<span style="padding: 3px; background: rgba(230, 120, 30, {weight:.2f})">{escape(word)}</span>'
            for word, weight in zip(words, weights, strict=True)
        )
        lines.append(f'<tr><th>{escape(title)}<td style="text-align: left; line-height: 2">{" ".join(cells)}')
    return HTML(f"<table>{''.join(lines)}</table>")


def trees(*bracketed: str) -> HTML:
    """Each phrase as a box around its words."""
    parts = []
    for text, nodes in read_brackets(" ".join(bracketed)):
        parts.append('<div style="margin: 8px 0">')
        for start, end, label, is_tag in nodes:
            style = "display: inline-block; vertical-align: bottom; text-align: center; margin: 2px; padding: 2px 5px"
            border = "" if is_tag else "; border: 1px solid #888; border-radius: 5px"
            parts.append(f'<div style="{style}{border}"><small>{escape(label)}</small><br>')
            if is_tag:
                parts.append(f"<b>{escape(text[start:end])}</b>" + "</div>" * sum(node.end == end for node in nodes))
        parts.append("</div>")
    return HTML("".join(parts))
