"""Texts that a program hands over in memory."""

from collections.abc import Iterable
from typing import Any

from paddle_senti.tables.table import as_text


def strings(texts: str | Iterable[Any]) -> list[str]:
    return [texts] if isinstance(texts, str) else list(map(as_text, texts))
