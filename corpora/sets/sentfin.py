"""SEntFiN: financial headlines, with the polarity of every entity that they mention."""

import re

from corpora.judgements import judged
from corpora.quoted import ABSENT, located
from corpora.source import Annotated, Origin, Source, Splits
from corpora.splits import divided

ORIGIN = Origin(
    folder="sentfin",
    terms="P*",
    licence="MIT License (repository)",
    credit="Sinha et al. 2021",
    repository="https://github.com/pyRis/SEntFiN",
)
_DECISION = re.compile(r"""[{ ](['"])(.+?)\1: ['"](positive|negative|neutral)['"]""")


def read() -> Splits:
    return divided(_document(row) for row in ORIGIN.rows("SEntFiN.csv"))


def _document(row: dict[str, str]) -> Annotated:
    quoted = [(entity, ABSENT, label) for _, entity, label in _DECISION.findall(row["Decisions"])]
    judgements, _ = located(row["Title"], quoted)
    return judged(row["Title"], judgements, complete=False)


SOURCES = [Source("sentfin", "en", ORIGIN, read)]
