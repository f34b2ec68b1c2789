"""Tasks: targets, batches, losses, decoding and metrics. A network's settings name the task that it serves."""

from paddle_senti.heads.base import Task
from paddle_senti.heads.causes import Causes
from paddle_senti.heads.classification import Classification
from paddle_senti.heads.constituency import Constituency
from paddle_senti.heads.extraction import Extraction
from paddle_senti.heads.parsing import Parsing
from paddle_senti.heads.polarity import Polarity

TASKS: dict[str, type[Task]] = {
    "label": Classification,
    "aspects": Extraction,
    "polarity": Polarity,
    "dependencies": Parsing,
    "constituents": Constituency,
    "emotions": Causes,
}
