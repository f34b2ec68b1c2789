"""Finding the training texts that share their wording with held-out ones."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

_WORD = re.compile(r"[\u3400-\u9fff]|[^\W_\u3400-\u9fff]+")
_CHINESE = re.compile(r"[\u3400-\u9fff]")
# A shorter text turns up inside others by chance.
_DISTINCTIVE_WORDS = 6
_DISTINCTIVE_CHINESE_CHARACTERS = 10


def wording(text: str) -> str:
    """The words of `text`, whatever its case, punctuation and tokenising. A text without words stands for itself."""
    folded = text.casefold().replace("<br />", " ").replace(" n't", "n't")
    return " ".join(_WORD.findall(folded)) or folded.strip()


def leaking(training: Iterable[str], held_out: Iterable[str]) -> set[str]:
    """The `training` wordings that equal a `held_out` one, contain a distinctive one, or lie inside one."""
    training, held_out = set(training), set(held_out)
    containing = {outer for _, outer in _containments(held_out, training)}
    inside = {inner for inner, _ in _containments(training, held_out)}
    return (training & held_out) | containing | inside


def _containments(inners: Collection[str], outers: Collection[str]) -> Iterator[tuple[str, str]]:
    by_opening = defaultdict(list)
    for inner in inners:
        shortest = _DISTINCTIVE_CHINESE_CHARACTERS if _CHINESE.search(inner) else _DISTINCTIVE_WORDS
        words = inner.split(" ", shortest)
        if len(words) >= shortest:
            by_opening[tuple(words[:_DISTINCTIVE_WORDS])].append(inner)
    for outer in outers:
        words, padded = outer.split(" "), f" {outer} "
        runs = zip(*(words[skip:] for skip in range(_DISTINCTIVE_WORDS)), strict=False)
        for opening in by_opening.keys() & runs:
            yield from ((inner, outer) for inner in by_opening[opening] if f" {inner} " in padded)
