"""Chinese opinion phrases on many topics, model-written and model-labelled. They are only for training."""

from pathlib import Path

import yaml

from paddle_senti.dataset.corpus import Corpus
from paddle_senti.document import Document


def corpus() -> Corpus:
    topics = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_bytes())
    lists = [(label, phrases) for topic in topics.values() for label, phrases in topic.items()]
    return Corpus([Document(phrase, label) for label, phrases in lists for phrase in phrases.split()], [], [])
