"""Opinion phrases on many topics, model-written and model-labelled. They are only for training."""

from pathlib import Path

import yaml

from paddle_senti.dataset.examples import Corpus, Example

SEPARATORS = {"en": "|", "zh": " "}


def corpus(language: str) -> Corpus:
    topics = yaml.safe_load(Path(__file__).with_name(f"{language}.yaml").read_bytes())
    lists = [
        (label, phrases.split(SEPARATORS[language])) for topic in topics.values() for label, phrases in topic.items()
    ]
    return Corpus([Example(phrase.strip(), label) for label, phrases in lists for phrase in phrases], [], [])
