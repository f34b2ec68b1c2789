"""Tasks: targets, batches, losses, decoding and metrics. A network's settings name the task that it serves."""

from paddle_senti.tasks.base import Task
from paddle_senti.tasks.causes import Causes
from paddle_senti.tasks.classification import Classification
from paddle_senti.tasks.constituency import Constituency
from paddle_senti.tasks.extraction import Extraction
from paddle_senti.tasks.parsing import Parsing
from paddle_senti.tasks.polarity import Polarity

TASKS: dict[str, type[Task]] = {
    "classification": Classification,
    "extraction": Extraction,
    "polarity": Polarity,
    "parsing": Parsing,
    "constituency": Constituency,
    "causes": Causes,
}
