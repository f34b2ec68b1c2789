"""Tasks: targets, batches, losses, decoding and metrics. A network's settings name the task that it serves."""

from paddle_senti.tasks.base import Task
from paddle_senti.tasks.classification import Classification

TASKS: dict[str, type[Task]] = {"classification": Classification}
