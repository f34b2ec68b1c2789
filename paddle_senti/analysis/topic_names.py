"""The user's own topics: a few names, or a file of names with example words."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from paddle_senti.core.errors import UserError

Wanted = str | Path | Iterable[str] | Mapping[str, str | Iterable[str] | None]
"""Names with commas between them, a list of names, names with their example words, or a file."""

_COMMA = re.compile(r"[,，、;；\n]")


def read_topics(wanted: Wanted) -> dict[str, list[str]]:
    """Each name with its example words."""
    if isinstance(wanted, Mapping):
        return {name: list(examples or ()) for name, examples in wanted.items()}
    names = _COMMA.split(str(wanted)) if isinstance(wanted, str | Path) else wanted
    if not (topics := {name.strip(): list[str]() for name in names if name.strip()}):
        raise UserError("Name at least one topic.")
    return topics
