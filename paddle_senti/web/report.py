"""One self-contained HTML page about a file of reviews."""

import re
from collections.abc import Mapping
from pathlib import Path

import jinja2

from paddle_senti.analysis.analyzer import Analyzer
from paddle_senti.analysis.tally import Group, Tally, Topic
from paddle_senti.core import files

PAGES = jinja2.Environment(
    loader=jinja2.PackageLoader("paddle_senti.web", "pages"), autoescape=True, trim_blocks=True, lstrip_blocks=True
)
_TOPICS, _GROUPS = 10, 36


def write_report(path: Path, tally: Tally, analyzer: Analyzer, title: str, by: str | None) -> None:
    examples = [text for kept in tally.examples.values() for _, text in sorted(kept, reverse=True)]
    page = PAGES.get_template("report.html").render(
        title=title,
        tally=tally,
        by=by,
        praised=_leading(tally.aspects, "positive"),
        criticised=_leading(tally.aspects, "negative"),
        mentioned=_leading(tally.aspects, "mentioned"),
        emotions=_leading(tally.emotions, "cause"),
        groups=_groups(tally.groups) if by else [],
        examples=analyzer.analyze(examples, explain=True),
    )
    files.write(path, page.encode(errors="replace"))


def _leading(topics: Mapping[str, Topic], label: str) -> list[Topic]:
    ranked = sorted(topics.values(), key=lambda topic: -topic.labels[label])
    return [topic for topic in ranked[:_TOPICS] if topic.labels[label]]


def _groups(groups: Mapping[str, Group]) -> list[tuple[str, Group]]:
    """Months and numbers in their order, and other values by size. The smallest groups are joined into one."""
    by_size = sorted(groups.items(), key=lambda item: -item[1].labels.total())
    shown, rest = by_size[:_GROUPS], [group for _, group in by_size[_GROUPS:]]
    if all(re.fullmatch(r"[\d.-]*", name) for name, _ in shown):
        shown.sort(key=lambda item: [int(part) for part in re.findall(r"\d{1,18}", item[0])])
    others = Group()
    for group in rest:
        others.labels.update(group.labels)
        others.complaints.update(group.complaints)
    return [*shown, (f"{len(rest):,} others", others)] if rest else shown
