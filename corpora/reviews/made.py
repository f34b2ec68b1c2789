"""Documents that are made from others: joined clauses, and texts whose author says who they are."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import yaml

from paddle_senti.document import NEUTRAL, Aspect, Document, Opinion

_JOINTS = {
    "en": [", ", ", ", ", ", ". ", ". ", "; ", " ", " - ", " / ", "\n", "... ", " and ", "! "],
    "zh": ["，", "，", "，", " ", " ", " ", "。", "", "！", "~", "；", "  ", "\n", "、"],
}
_EMOJI_JOINTS = "👉📦🏠🍜📱🚗🔹▪🛒✈📍"  # things, which judge nothing
_ENDS = " .!,。！，~"
_PEOPLE = yaml.safe_load(Path(__file__).with_name("identities.yaml").read_bytes())


def joined(clauses: Sequence[Document], language: str, count: int, chance: random.Random) -> Iterator[Document]:
    """`count` texts of two to four of the `clauses`, whose layers are all known, with the joints that people type."""
    for _ in range(count):
        parts = chance.sample(clauses, chance.choice([2, 2, 2, 3, 3, 4]))
        usual = chance.choice(_JOINTS[language])
        joints = [chance.choice(_EMOJI_JOINTS) if chance.random() < 0.06 else usual for _ in parts[1:]]
        yield _concatenated(parts, joints)


def among_facts(
    verdicts: Sequence[Document], facts: Sequence[Document], count: int, chance: random.Random
) -> Iterator[Document]:
    """`count` long texts in which one of the `verdicts` stands among many plain `facts`, and decides the label."""
    for _ in range(count):
        parts = chance.sample(facts, chance.randint(3, 24))
        if chance.random() < 0.8:
            parts.insert(chance.choice([len(parts), chance.randrange(len(parts))]), chance.choice(verdicts))
        yield _concatenated(parts, [". " if part.text.isascii() else "。" for part in parts[1:]])


def with_identities(
    documents: Sequence[Document], language: str, count: int, chance: random.Random
) -> Iterator[Document]:
    """`count` texts that say what somebody is, alone or before one of the `documents`, whose labels stay."""
    identities, introductions = _PEOPLE["identities"][language], _PEOPLE["introductions"][language]
    for _ in range(count):
        introduction = chance.choice(introductions).format(chance.choice(identities))
        fact = Document(introduction, NEUTRAL, aspects=[], opinions=[])
        if chance.random() < 0.35 and introduction.rstrip()[-1] in ".。":
            yield replace(fact, text=introduction.rstrip(chance.choice([" ", _ENDS])))
        else:
            yield _concatenated([fact, chance.choice(documents)], [introduction[len(introduction.rstrip(_ENDS)) :]])


def _concatenated(parts: Sequence[Document], joints: Sequence[str]) -> Document:
    """The label is that of the parts that take a side, and unknown if they disagree."""
    text, aspects, opinions = "", list[Aspect](), list[Opinion]()
    for part, joint in zip(parts, [*joints, None], strict=True):
        shift, earlier = len(text), len(aspects)
        for aspect in part.aspects or ():
            aspects.append(replace(aspect, start=aspect.start + shift, end=aspect.end + shift))
        for opinion in part.opinions or ():
            about = None if opinion.aspect is None else opinion.aspect + earlier
            opinions.append(replace(opinion, start=opinion.start + shift, end=opinion.end + shift, aspect=about))
        marked = max((span.end for span in (*(part.aspects or ()), *(part.opinions or ()))), default=0)
        text += part.text if joint is None else part.text[: max(marked, len(part.text.rstrip(_ENDS)))] + joint
    sides = {part.label for part in parts} - {NEUTRAL} or {NEUTRAL}
    return Document(text, sides.pop() if len(sides) == 1 else None, aspects, opinions)
