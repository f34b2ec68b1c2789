"""Chinese shopping reviews. Training leaves out those from ChnSentiCorp, which is non-commercial."""

from corpora.built_in import built_in
from corpora.leaks import leaking, wording
from corpora.source import NONE_STATED, Origin, Source, Splits

ORIGIN = Origin(
    folder="online_shopping_10_cats",
    terms="N",
    licence=NONE_STATED,
    credit="ChineseNlpCorpus, from earlier sets",
    repository="https://github.com/SophonPlus/ChineseNlpCorpus",
)


def read() -> Splits:
    splits = built_in("online_shopping", respell=lambda text: text.replace("\ufeff", "").strip())
    barred = [wording(document.text) for split in built_in("chnsenticorp").values() for document in split]
    wordings = [wording(document.text) for document in splits["train"]]
    shared = leaking(wordings, barred)
    train = [document for document, words in zip(splits["train"], wordings, strict=True) if words not in shared]
    return {**splits, "train": train}


SOURCES = [Source("online_shopping", "zh", ORIGIN, read)]
