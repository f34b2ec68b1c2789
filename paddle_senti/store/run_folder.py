"""The folder of one training run. Nothing in it is ever overwritten by another run."""

import itertools
import json
import logging
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import filelock

from paddle_senti.core import files
from paddle_senti.core.errors import UserError
from paddle_senti.dataset.loading import DataSettings
from paddle_senti.store.model import json_bytes

logger = logging.getLogger(__name__)

_IN_VERSION_1 = {"data.min_texts": 1, "data.drop_overlap": False}
_OURS = re.compile(
    r"model|vdl|checkpoint|metrics\.json|held-out\.jsonl|training-data\.json|seed-\d+|split-\d+(-seed-\d+)?"
)


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.model, self.vdl, self.checkpoint = path / "model", path / "vdl", path / "checkpoint"
        self._metrics, self._recipe = path / "metrics.json", self.checkpoint / "recipe.json"
        self._data, self.held_out = path / "training-data.json", path / "held-out.jsonl"

    def part(self, split: int | None, seed: int | None) -> "RunFolder":
        """The folder for one of several runs, or this one if there is only one."""
        names = [f"{name}-{number}" for name, number in (("split", split), ("seed", seed)) if number is not None]
        return RunFolder(self.path / "-".join(names)) if names else self

    @property
    def finished(self) -> bool:
        return self._metrics.exists()

    def finish(self, metrics: Mapping[str, Any]) -> None:
        files.write(self._metrics, json_bytes(metrics))

    def metrics(self) -> dict[str, Any]:
        return dict(json.loads(self._metrics.read_bytes()))

    def remember_data(self, data: DataSettings) -> None:
        """Keep the whole paths of the data's files beside the model, so that `eval` finds them from any folder."""
        files.write(
            self._data, json_bytes({key: str(value.resolve()) for key, value in data if isinstance(value, Path)})
        )

    def data_paths(self) -> dict[str, str]:
        return dict(json.loads(self._data.read_bytes())) if self._data.exists() else {}

    def stopped_recipe(self) -> dict[str, Any]:
        """The recipe of a run that was stopped here. Empty if there is none."""
        return {} if self.finished or not self._recipe.exists() else dict(json.loads(self._recipe.read_bytes()))

    def settings_to_resume(self) -> dict[str, Any]:
        """Overrides that let a stopped run of format version 1 go on with the words and texts that it began with."""
        recipe = self.stopped_recipe()
        return {key: value for key, value in _IN_VERSION_1.items() if recipe and key not in recipe}

    def drop_checkpoints(self) -> None:
        """A finished run needs only its recipe, and an encoder's checkpoint is larger than its model."""
        for file in self.checkpoint.glob("*.safetensors"):
            file.unlink()

    @contextmanager
    def claimed(self, recipe: Mapping[str, Any], resume: bool) -> Iterator[None]:
        """Hold the folder for a run of `recipe`, which is all that decides the weights."""
        self.path.mkdir(parents=True, exist_ok=True)
        lock = filelock.FileLock(self.path / ".lock")
        try:
            lock.acquire(blocking=False)
        except filelock.Timeout:
            raise UserError(f"Another run is training into {self.path}. Choose another output_dir.") from None
        try:
            if not (resume and self._continues(recipe)):
                self._move_aside()
                files.write(self._recipe, json_bytes(recipe))
            yield
        finally:
            lock.release()

    def _continues(self, recipe: Mapping[str, Any]) -> bool:
        if not self._recipe.exists():
            return False
        earlier = json.loads(self._recipe.read_bytes())
        changed = [key for key in earlier if not _is_kept(earlier[key], recipe.get(key))]
        if changed and not self.finished:  # a finished one only means that this run was stopped before it began
            raise UserError(
                f"The run in {self.path} cannot be resumed, as these have changed: {', '.join(changed)}. "
                "Change them back, or leave out --resume."
            )
        return not changed

    def _move_aside(self) -> None:
        """Move an earlier run to NAME.1, NAME.2 and so on. The user's own files stay."""
        entries = sorted(entry for entry in self.path.iterdir() if _OURS.fullmatch(entry.name))
        if not entries:
            return
        here = self.path.resolve()
        aside = next(path for n in itertools.count(1) if not (path := here.with_name(f"{here.name}.{n}")).exists())
        aside.mkdir()
        for entry in entries:  # checkpoint/ goes first, so that what is left is never taken for a resumable run
            entry.rename(aside / entry.name)
        logger.info(f"The earlier run is kept in {aside}")


def _is_kept(earlier: Any, now: Any) -> bool:
    """Whether they are equal, but for keys that a later release has added."""
    if isinstance(earlier, dict) and isinstance(now, dict):
        return all(_is_kept(value, now.get(key)) for key, value in earlier.items())
    if isinstance(earlier, list) and isinstance(now, list):
        return len(earlier) == len(now) and all(map(_is_kept, earlier, now))
    return bool(earlier == now)
