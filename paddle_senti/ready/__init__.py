"""The models that come with the package. Each has a packed file and a card in this folder."""

from pathlib import Path
from typing import NamedTuple

from paddle_senti.document import Layer

_OPEN = "no non-commercial data; some of it states no licence"


class Ready(NamedTuple):
    name: str
    job: str
    terms: str
    """What its training data allows, in brief."""
    head_of: str | None = None
    """For a name that stands for one head: the model that has it."""
    layer: Layer | None = None

    @property
    def file(self) -> Path:
        return Path(__file__).with_name(f"{self.head_of or self.name}.zip")

    @property
    def card(self) -> Path:
        return self.file.with_suffix(".md")


READY = {
    model.name: model
    for model in (
        Ready("reviews", "Label, aspects and opinions", _OPEN),
        Ready("sentiment-en", "The label alone, fast, English", _OPEN),
        Ready("sentiment-zh", "The label alone, fast, Chinese", _OPEN),
        Ready("aspects-en", "Finding aspects", _OPEN, "reviews", "aspects"),
        Ready("aspects-zh", "Finding aspects", _OPEN, "reviews", "aspects"),
        Ready("polarity-en", "Judging aspects", _OPEN, "reviews", "polarity"),
        Ready("polarity-zh", "Judging aspects", _OPEN, "reviews", "polarity"),
        Ready("causes-zh", "Emotion causes, Chinese", "research only"),
        Ready("parser-en", "Constituency trees, English", "CC BY-SA 4.0"),
    )
}


def terms_of(file: Path) -> list[str]:
    """What a ready model's `file` passes on to its copies and to the models that learn from it."""
    found = (ready for ready in READY.values() if ready.file == file and not ready.head_of)
    return [
        f"From the ready model {ready.name}: {ready.terms}. See `paddle-senti models {ready.name}`." for ready in found
    ]
