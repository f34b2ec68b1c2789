"""From the cells of a label column to classes."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from pydantic import Field

from paddle_senti.core.errors import UserError
from paddle_senti.document import NEGATIVE, NEUTRAL, POSITIVE
from paddle_senti.tables.content import MISSING
from paddle_senti.tables.stars import stars_in
from paddle_senti.tables.table import Table, TableSettings, as_text

MAX_CLASSES = 100
_WHOLE_NUMBER = re.compile(r"\+?(-?\d+)(?:[.,]0*)?(?:[eE]\+?0+)?")


class LabelledSettings(TableSettings):
    stars: bool = False
    """Read labels as ratings out of 5: under 3 is negative, 3 neutral, over 3 positive."""
    rename: dict[str, str] = Field({})
    """New names for labels, such as `{1: positive, 0: negative}`. Two with one new name are merged."""


class LabelReader:
    """From a cell to a label, or to None if it has none."""

    def __init__(self, settings: LabelledSettings, like: LabelledSettings | None = None) -> None:
        chosen = like if like and not (settings.rename or settings.stars) else settings
        self._renamed, self._stars = {_key(old): new for old, new in chosen.rename.items()}, chosen.stars

    def __call__(self, cell: object, place: str) -> str | None:
        label = _tidy(as_text(cell))
        label = self._renamed.get(_key(label), label) if self._renamed else label
        if label.casefold() in MISSING:
            return None
        return _from_stars(label, place) if self._stars else label


def _tidy(label: str) -> str:
    label = " ".join(label.split())
    number = _WHOLE_NUMBER.fullmatch(unicodedata.normalize("NFKC", label).replace("\u2212", "-"))
    return number[1] if number else label


def _key(label: str) -> str:
    return unicodedata.normalize("NFKC", _tidy(label)).casefold().rstrip(".。")


def _from_stars(label: str, place: str) -> str:
    if label.casefold() in (NEGATIVE, NEUTRAL, POSITIVE):
        return label.casefold()
    stars = stars_in(label)
    if stars is None:
        raise UserError(f"{place}: '{label}' is not a rating from 1 to 5. For another scale, use --rename.")
    return NEGATIVE if stars < 3 else NEUTRAL if stars == 3 else POSITIVE


def spellings(path: Path | Table, labels: Iterable[str], known_labels: Sequence[str] | None) -> dict[str, str]:
    variants = defaultdict(list)
    for label, _ in sorted(Counter(labels).items(), key=lambda item: (-item[1], item[0])):
        variants[_key(label)].append(label)
    if len(variants) > MAX_CLASSES:
        raise UserError(
            f"{path} has {len(variants):,} different labels; the limit is {MAX_CLASSES}. "
            "If that is the wrong column, choose another with --label-column."
        )
    chosen = {_key(label): label for label in known_labels or (forms[0] for forms in variants.values())}
    if strangers := [forms[0] for key, forms in variants.items() if key not in chosen]:
        raise UserError(
            f"{path} has the labels {', '.join(map(repr, strangers))}, but the model's are "
            f"{', '.join(map(repr, chosen.values()))}. Match them with --rename OLD=NEW, or --stars for ratings."
        )
    return {label: chosen[key] for key, forms in variants.items() for label in forms}
