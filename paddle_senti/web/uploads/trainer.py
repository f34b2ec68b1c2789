"""Training in a process of its own, so that it cannot hold up the service or change its models, and can be stopped."""

import json
import logging
import multiprocessing
import os
import signal
import tempfile
from collections.abc import Mapping
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import paddle_senti
from paddle_senti.core import progress, threads
from paddle_senti.core.errors import UserError
from paddle_senti.store.model import Model
from paddle_senti.store.run_folder import RunFolder
from paddle_senti.store.saving import save

RECIPE: dict[str, Any] = {"data.test_fraction": 0}  # there are too few rows to hold any back for good
_LOOK_SECONDS = 0.2


def train(data: Path, packed: Path, settings: Mapping[str, Any], listener: progress.Listener) -> dict[str, str]:
    """Learn from a file of texts and labels. It ends with `AbandonedError` once nobody waits for it.

    Args:
        data: The file. The work is done in its folder.
        packed: The .zip that the model is written to.
        settings: Keys of the config, with the service's device and threads. It keeps one of those threads for itself.
        listener: Gets the training's progress.

    Returns:
        For each text that was held out in turn, the label from the model that did not learn it.
    """
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe(duplex=False)
    overrides = {**RECIPE, **settings, "threads": max(1, (settings.get("threads") or threads.count()) - 1)}
    child = context.Process(target=_train_and_tell, args=(data, packed, overrides, theirs), daemon=True)
    child.start()
    theirs.close()
    try:
        while isinstance(news := _next_news(ours), progress.Progress):
            listener(news)
    finally:
        child.kill()
        child.join()
        ours.close()
    if isinstance(news, UserError):
        raise news
    return dict(news)


def _next_news(connection: Connection) -> Any:
    threads.stop_if_abandoned()
    while not connection.poll(_LOOK_SECONDS):
        threads.stop_if_abandoned()
    try:
        return connection.recv()
    except EOFError:
        raise UserError("The training stopped before its end. The computer may be short of memory.") from None


def _train_and_tell(data: Path, packed: Path, overrides: dict[str, Any], parent: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the service too, which ends this process
    logging.disable(logging.WARNING)  # its notices quote the file, and the console may be somebody else's
    tempfile.tempdir = os.environ["PADDLE_SENTI_CACHE"] = str(data.parent)  # so all that it leaves is deleted
    try:
        parent.send(learn(data, packed, overrides, parent.send))
    except (UserError, OSError) as error:
        parent.send(UserError(str(error)))


def learn(data: Path, packed: Path, overrides: Mapping[str, Any], listener: progress.Listener) -> dict[str, str]:
    """What the other process does."""
    run = RunFolder(data.parent / "run")
    paddle_senti.train(data=data, overrides={**overrides, "output_dir": run.path}, on_progress=listener, export=False)
    save(Model.read(run.model), packed)
    lines = run.held_out.read_bytes().splitlines() if run.held_out.exists() else []
    return {record["text"]: record["predicted"] for record in map(json.loads, lines)}
