"""Making a run folder from a model that the book's chapter saved."""

import re
from pathlib import Path

from paddle_senti import runtime
from paddle_senti.config import Overrides, load_config
from paddle_senti.core.errors import UserError
from paddle_senti.dataset import imdb
from paddle_senti.dataset.corpus import Corpus
from paddle_senti.store import fluid
from paddle_senti.store.model import Model, set_weights
from paddle_senti.store.run_folder import RunFolder
from paddle_senti.tables.decoding import read_text
from paddle_senti.training.experiment import save_and_export


def import_fluid(folder: Path, config: str | Path, overrides: Overrides = None, dictionary: Path | None = None) -> Path:
    """Convert Fluid's `folder` into a run of `config`, with its `overrides`. Returns the run folder.

    Fluid did not save the words. They are IMDB's, unless `dictionary` lists them, one a line and `<unk>` last.
    """
    settings = load_config(config, overrides)
    runtime.configure(settings)
    weights = fluid.read_weights(folder)
    words = re.findall(r"[^\r\n]+", read_text(dictionary)) if dictionary else list(imdb.word_dict())
    book = Corpus([], [], [], book_dictionary=words)
    model = Model(settings, book.labels, settings.features.fit([], book), None)
    set_weights(model.network, weights, str(folder))
    run = RunFolder(settings.output_dir.expanduser())
    if folder.resolve().is_relative_to(run.model.resolve()):
        raise UserError(f"{folder} is where the imported model would go. Choose another output_dir.")
    with run.claimed({"imported": str(folder)}, resume=False):
        save_and_export(model, run)
        run.finish({"test": None, "dev": None})
    return run.path
