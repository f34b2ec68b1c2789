"""The models that come with the package. Each has a packed file and a card in this folder."""

from pathlib import Path
from typing import NamedTuple

_RESEARCH = "research only"


class Ready(NamedTuple):
    name: str
    job: str
    terms: str
    """What its training data allows, in brief."""

    @property
    def file(self) -> Path:
        return Path(__file__).with_name(f"{self.name}.zip")

    @property
    def card(self) -> Path:
        return self.file.with_suffix(".md")


READY = {
    model.name: model
    for model in (
        Ready("sentiment-en", "Overall sentiment, English", _RESEARCH),
        Ready("sentiment-zh", "Overall sentiment, Chinese", "no licence stated for its data"),
        Ready("aspects-en", "Aspect extraction, English", _RESEARCH),
        Ready("aspects-zh", "Aspect extraction, Chinese", _RESEARCH),
        Ready("polarity-en", "Aspect polarity, English", _RESEARCH),
        Ready("polarity-zh", "Aspect polarity, Chinese", _RESEARCH),
        Ready("causes-zh", "Emotion causes, Chinese", _RESEARCH),
        Ready("parser-en", "Constituency trees, English", "CC BY-SA 4.0"),
    )
}
