"""Records that wait on disk, so that a file of any size can be gone through again."""

import json
import tempfile
import threading
import weakref
from collections.abc import Iterable, Iterator

from paddle_senti.document import Record


class Spool:
    """Its file has no name, so nobody else can open it and nothing is left behind. Threads may read it at once."""

    def __init__(self, batches: Iterable[list[Record]]) -> None:
        self._file, self._reading = tempfile.TemporaryFile(), threading.Lock()  # noqa: SIM115 (it lives as long as this)
        self.close = weakref.finalize(self, self._file.close)
        self._length = 0
        for batch in batches:
            self._file.write(json.dumps(batch, default=str).encode() + b"\n")
            self._length += len(batch)

    def __len__(self) -> int:
        return self._length

    def batches(self) -> Iterator[list[Record]]:
        """Fresh copies of the records, in order."""
        position = 0
        while True:
            with self._reading:
                self._file.seek(position)
                line = self._file.readline()
            if not line:
                return
            position += len(line)
            yield json.loads(line)
