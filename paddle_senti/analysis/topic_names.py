"""The user's own topics: a few names, or a file of names with example words."""

import csv
import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import yaml
from python_calamine import CalamineWorkbook

from paddle_senti.core.errors import UserError
from paddle_senti.tables.decoding import encoding_of, read_lines
from paddle_senti.tables.formats import WORKBOOKS
from paddle_senti.tables.xlsx_parts import refusing_damage

Wanted = str | Path | Iterable[str] | Mapping[str, str | Iterable[str] | None]
"""Names with commas between them, a list of names, names with their example words, or a file."""

MOST_NAMES, MOST_EXAMPLES, LONGEST_NAME = 200, 5000, 100
_TITLE_ROWS = 6
_TERMS = 20  # of each topic of a summary
_LARGEST_FILE = 1_000_000
_NESTED, _DELIMITED = (".json", ".yaml", ".yml"), (".csv", ".tsv")
_COMMA, _COLON = re.compile(r"[,，、;；|\t\r\n]"), re.compile("[:：=]")
_BULLET = re.compile(r"\s*(?:[-*•]|\d+[.)])\s+")
_HEADER = re.compile(
    r"(topic ?)?names?|topics?|category|categories|themes?|主题|主題|话题|話題|名称|类别", re.IGNORECASE
)
_EXAMPLES_HEADER = re.compile(r"example|word|term|synonym|例|[词詞]", re.IGNORECASE)
_FORM = "Give names such as `price, service`, or a line such as `delivery: courier, late` for each topic."

_Entry = tuple[Any, Any]
"""A name and its examples, as they were written."""


def file_or_names(wanted: Wanted) -> Wanted:
    """A string that names a file, as a path. `read_topics` never opens a string, as it may come from a web page."""
    endings = (".txt", *_NESTED, *_DELIMITED, *WORKBOOKS)
    is_file = isinstance(wanted, str) and (wanted.lower().endswith(endings) or os.path.isfile(wanted))  # noqa: PTH113
    return Path(str(wanted)) if is_file else wanted


def read_topics(wanted: Wanted) -> dict[str, list[str]]:
    """Each name with its example words. Names that differ only in case are one."""
    if not isinstance(wanted, Path):
        return _gathered(_entries(wanted))
    entries = _in_file(wanted)
    try:
        return _gathered(entries)
    except UserError as error:
        raise UserError(f"{wanted}: {error}") from None


def _gathered(entries: Iterable[_Entry]) -> dict[str, list[str]]:
    topics: dict[str, list[str]] = {}
    spellings: dict[str, str] = {}
    for written, examples in entries:
        if name := _tidied(written):
            topics.setdefault(spellings.setdefault(name.casefold(), name), []).extend(_examples(examples))
        if len(topics) > MOST_NAMES or sum(map(len, topics.values())) > MOST_EXAMPLES:
            raise UserError(f"The limit is {MOST_NAMES} topics, with {MOST_EXAMPLES:,} example words in all.")
    if not topics:
        raise UserError(f"No topic is named. {_FORM}")
    return topics


def _entries(wanted: Any) -> Iterator[_Entry]:
    if isinstance(wanted, str):
        yield from _in_lines(wanted.splitlines())
    elif isinstance(wanted, Mapping):
        yield from wanted.items()
    elif isinstance(wanted, Iterable) and not isinstance(wanted, bytes):
        for item in wanted:
            if not isinstance(item, Mapping):
                yield item, None
            elif "name" in item:
                terms = _examples(item.get("terms"))[:_TERMS]
                yield item["name"], item.get("examples") or item.get("words") or terms
            else:
                yield from item.items()
    else:
        raise UserError(f"These are not topics. {_FORM}")


def _unwrapped(content: Any) -> Any:
    """A summary, or a file that has everything under the one key `topics`, gives what is under that key."""
    is_wrapped = isinstance(content, dict) and content.keys() <= {"topics", "overall", "reviews"}
    return content.get("topics") or content if is_wrapped else content


def _in_file(path: Path) -> Iterator[_Entry]:
    if not path.is_file():
        raise UserError(f"{path}, the file of topics, does not exist.")
    if path.stat().st_size > _LARGEST_FILE:
        raise UserError(f"{path} is over {_LARGEST_FILE // 10**6} MB, too large for a file of topics. {_FORM}")
    extension = path.suffix.lower()
    if extension in WORKBOOKS:
        with refusing_damage(path), CalamineWorkbook.from_path(path) as workbook:
            return _in_rows(workbook.get_sheet_by_index(0).to_python())
    lines = list(read_lines(path, encoding_of(path)))
    if extension in _NESTED:
        parse = json.loads if extension == ".json" else partial(yaml.load, Loader=yaml.BaseLoader)  # "no" stays text
        try:
            return _entries(_unwrapped(parse("".join(lines))))
        except (ValueError, yaml.YAMLError, RecursionError) as error:
            raise UserError(f"{path} cannot be read: {' '.join(str(error).split())}. {_FORM}") from None
    starts = [_COMMA.split(line)[0] for line in lines if line.strip()]
    has_header = any(map(_HEADER.fullmatch, starts[:_TITLE_ROWS]))
    if extension in _DELIMITED and (has_header or not any(map(_COLON.search, starts))):
        separator = max("\t,;", key=lambda mark: sum(mark in re.sub('"[^"]*"', "", line) for line in lines))
        return _in_rows(csv.reader(lines, delimiter=separator))
    return _in_lines(lines)


def _in_lines(lines: Iterable[str]) -> Iterator[_Entry]:
    """`name: word, word`, or a name and a tab before its words, or else only names."""
    for line in lines:
        line = line[bullet.end() :] if (bullet := _BULLET.match(line)) else line.strip()
        name, *examples = _COLON.split(line.replace("\t", ":"), maxsplit=1)
        if line.startswith("#"):
            continue
        if examples:
            yield name, examples[0].replace(":", ",")
        else:
            yield from ((name, None) for name in _COMMA.split(line))


def _in_rows(rows: Iterable[Iterable[Any]]) -> Iterator[_Entry]:
    """The names are in the column that a header gives, or else the first. Whatever lies above a header is a title."""
    filled = [cells for row in rows if any(cells := [str(cell).strip() for cell in row])]
    for place, cells in enumerate(filled[:_TITLE_ROWS]):
        at = next((at for at, cell in enumerate(cells) if _HEADER.fullmatch(cell)), None)
        if at is not None and (at == 0 or place == 0 or not cells[0]):
            unread = {at, *_columns_of_notes(cells)}
            below = (row for row in filled[place + 1 :] if len(row) > at)
            return ((row[at], [cell for column, cell in enumerate(row) if column not in unread]) for row in below)
    return ((name, examples) for name, *examples in (filter(None, cells) for cells in filled))


def _columns_of_notes(header: list[str]) -> list[int]:
    """Where a header names the examples' columns, those with other names hold something else."""
    if not any(map(_EXAMPLES_HEADER.search, header)):
        return []
    return [column for column, name in enumerate(header) if name and not _EXAMPLES_HEADER.search(name)]


def _examples(written: Any) -> list[str]:
    items = written if isinstance(written, Iterable) and not isinstance(written, str) else [written or ""]
    parts = (part for item in items for part in (_COMMA.split(item) if isinstance(item, str) else [item]))
    return list(filter(None, map(_tidied, parts)))


def _tidied(name: Any) -> str:
    if not isinstance(name, str):
        raise UserError(f"A topic's name and its example words must be text, not {type(name).__name__}. {_FORM}")
    if len(name) > LONGEST_NAME:
        raise UserError(f"'{name[:30]}…' is over {LONGEST_NAME} characters, too long for a topic. {_FORM}")
    return " ".join(name.split())
