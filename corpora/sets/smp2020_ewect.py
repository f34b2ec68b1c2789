"""SMP2020-EWECT: Weibo posts, general and on the epidemic. Surprise has no side and is left out."""

from corpora.source import Annotated, Origin, Source, Splits
from paddle_senti.document import NEGATIVE, NEUTRAL, POSITIVE

ORIGIN = Origin(
    folder="smp2020_ewect",
    terms="N",
    licence="None stated (competition)",
    credit="HIT-SCIR, SMP 2020",
    repository="https://github.com/BrownSweater/BERT_SMP2020-EWECT and https://github.com/DUT-Tjy/smp2020-weibo",
)
_EMOTIONS = ("happy", "angry", "neutral", "sad", "surprise", "fear")
_LABELS = {"happy": POSITIVE, "neutral": NEUTRAL, "angry": NEGATIVE, "sad": NEGATIVE, "fear": NEGATIVE}
_GENERAL_ROWS = 27_768


def read_general() -> Splits:
    rows = [*ORIGIN.rows("alltrain_fold0_train.csv"), *ORIGIN.rows("alltrain_fold0_dev.csv")]
    train = [_document(row["content"], _EMOTIONS[int(row["label"])]) for row in rows if int(row[""]) < _GENERAL_ROWS]
    return {"train": train, "dev": _documents("usual_eval_labeled"), "test": _documents("usual_test_labeled")}


def read_virus() -> Splits:
    files = {"train": "virus_train", "dev": "virus_eval_labeled", "test": "virus_test_labeled"}
    return {split: _documents(file) for split, file in files.items()}


def _documents(file: str) -> list[Annotated]:
    return [_document(item["content"], item["label"]) for item in ORIGIN.json(f"{file}.txt")]


def _document(text: str, emotion: str) -> Annotated:
    return Annotated(text.strip(), _LABELS.get(emotion))


SOURCES = [Source("smp2020_general", "zh", ORIGIN, read_general), Source("smp2020_virus", "zh", ORIGIN, read_virus)]
