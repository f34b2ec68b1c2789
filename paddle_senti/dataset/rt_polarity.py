"""Rotten Tomatoes snippets (Pang and Lee, ACL 2005)."""

from paddle_senti.core.resources import Resource
from paddle_senti.dataset.corpus import Corpus
from paddle_senti.dataset.splits import hold_out
from paddle_senti.document import NEGATIVE, POSITIVE, Document

_HOME = "https://raw.githubusercontent.com/yoonkim/CNN_sentence/4abc8df1de694999ff54826854d3ebc53e3e9c20"
_FILES = (
    (POSITIVE, "rt-polarity.pos", "2da124ec187a9d5a29c9f04e91c540e02baed5af8868f550a26bd6fd4dbf8bf0"),
    (NEGATIVE, "rt-polarity.neg", "4ace77d558c3714723843f1d65b60c01e3417b208180f0728808d76ad0eeeaca"),
)


def corpus() -> Corpus:
    examples = []
    for label, name, checksum in _FILES:
        content = Resource(f"rt_polarity/{name}", (f"{_HOME}/{name}",), checksum).path().read_text("cp1252")
        examples += [Document(line.strip(), label) for line in content.split("\n") if line]
    train, dev, test = hold_out(examples, 0.1, 0.1)
    return Corpus(train, dev, test)
