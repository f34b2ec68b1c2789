"""All that training needs to go on exactly where it stopped, in one file."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

import safetensors.numpy

from paddle_senti.arrays import Array
from paddle_senti.core import files
from paddle_senti.core.errors import UserError

_FILE = "state.safetensors"
_GROUPS = ("weights", "optimizer", "average", "best_weights")


@dataclass
class Progress:
    step: int = 0
    best_cost: float | None = None
    best_epoch: int = 0
    stopped: bool = False
    scalars: list[tuple[str, int, float]] = field(default_factory=list)
    """(tag, step, value) of all that was logged, so that a resumed run's curves are whole."""


@dataclass
class Checkpoint:
    progress: Progress = field(default_factory=Progress)
    weights: dict[str, Array] = field(default_factory=dict)
    optimizer: dict[str, Array] = field(default_factory=dict)
    average: dict[str, Array] = field(default_factory=dict)
    best_weights: dict[str, Array] = field(default_factory=dict)

    def write(self, folder: Path) -> None:
        arrays = {f"{group}/{name}": array for group in _GROUPS for name, array in getattr(self, group).items()}
        with files.replacing(folder / _FILE) as draft:
            try:
                safetensors.numpy.save_file(arrays, draft, {"progress": json.dumps(asdict(self.progress))})
            except safetensors.SafetensorError as error:  # as when the disk is full
                raise OSError(f"{folder / _FILE} cannot be written ({error}).") from None

    @classmethod
    def read(cls, folder: Path) -> "Checkpoint":
        """The folder's checkpoint, or the start of training if it has none."""
        if not (folder / _FILE).exists():
            return cls()
        try:
            with safetensors.safe_open(folder / _FILE, "numpy") as stored:
                checkpoint = cls(Progress(**json.loads(stored.metadata()["progress"])))
                for key in stored.keys():  # noqa: SIM118 (not a dict)
                    group, _, name = key.partition("/")
                    getattr(checkpoint, group)[name] = stored.get_tensor(key)
        except safetensors.SafetensorError as error:
            raise UserError(f"{folder / _FILE} is damaged ({error}). Train again without --resume.") from None
        return checkpoint
