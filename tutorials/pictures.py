"""Tables and pictures for the notebooks."""

from collections.abc import Iterable, Sequence
from html import escape

import matplotlib.pyplot as plt
from IPython.display import HTML, Markdown

from paddle_senti.text.brackets import read_brackets

BLUE, ORANGE = "70, 140, 220", "235, 130, 40"


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Markdown:
    lines = [header, ["---"] * len(header), *rows]
    return Markdown("\n".join(f"| {' | '.join(map(str, line))} |" for line in lines))


def shaded(rows: Iterable[tuple[str, Sequence[str], Sequence[float]]]) -> HTML:
    """A line for each (title, words, weights), with positive weights in blue and negative ones in orange.

    It is HTML, which unlike a plot needs no Chinese font of its own.
    """
    rows = list(rows)
    largest = max(abs(weight) for *_, weights in rows for weight in weights) or 1
    lines = []
    for title, words, weights in rows:
        cells = []
        for word, weight in zip(words, weights, strict=True):
            colour = f"rgba({BLUE if weight > 0 else ORANGE}, {0.8 * abs(weight) / largest:.2f})"
            style = f"background: {colour}; text-align: center"
            cells.append(f'<td style="{style}">{escape(word)}<br><small>{weight:.2f}</small></td>')
        lines.append(f"<tr><th>{escape(title)}</th>{''.join(cells)}</tr>")
    return HTML(f"<table>{''.join(lines)}</table>")


def trees(*bracketed: str) -> None:
    """Draw constituency trees side by side, with their words along the bottom."""
    _, axes = plt.subplots(1, len(bracketed), figsize=(5 * len(bracketed), 3.5), squeeze=False, layout="tight")
    label_style = {"ha": "center", "va": "center", "backgroundcolor": "white"}
    for axis, tree in zip(axes[0], bracketed, strict=True):
        ((text, nodes),) = read_brackets(tree)
        tags = [node for node in nodes if node.is_tag]
        above = []  # the end and the point of each phrase that is still open
        points = []
        for node in nodes:
            while above and above[-1][0] <= node.start:
                above.pop()
            inside = [place for place, tag in enumerate(tags) if node.start <= tag.start < node.end]
            point = (sum(inside) / len(inside), -len(above))
            if above:
                axis.plot(*zip(above[-1][1], point, strict=True), color="grey")
            axis.text(*point, node.label, **label_style)
            above.append((node.end, point))
            points.append(point)
        bottom = min(y for _, y in points) - 1
        for node, (x, y) in zip(nodes, points, strict=True):
            if node.is_tag:
                axis.plot([x, x], [y, bottom], ":", color="grey")
                axis.text(x, bottom, text[node.start : node.end], weight="bold", **label_style)
        axis.set_xlim(-0.7, len(tags) - 0.3)
        axis.set_axis_off()
    plt.show()
