"""Sets that the package can already read."""

from collections.abc import Callable

from corpora.source import SPLITS, Annotated, Splits


def built_in(name: str, respell: Callable[[str], str] = str.strip) -> Splits:
    """The package's corpus `name` with its own splits, and each text passed through `respell`."""
    from paddle_senti.dataset.catalog import CORPORA  # slow to import

    corpus = CORPORA[name]()
    return {split: [Annotated(respell(item.text), item.label) for item in getattr(corpus, split)] for split in SPLITS}
