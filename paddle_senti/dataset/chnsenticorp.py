"""ChnSentiCorp: Chinese hotel, laptop and book reviews (Tan Songbo), for non-commercial use only."""

import zipfile

from paddle_senti.core import resources
from paddle_senti.dataset.corpus import Corpus
from paddle_senti.dataset.splits import hold_out
from paddle_senti.document import NEGATIVE, POSITIVE, Document

ARCHIVE = resources.Resource(
    "chnsenticorp/ChnSentiCorp.zip",
    urls=("https://bj.bcebos.com/paddlenlp/datasets/ChnSentiCorp.zip",),
    checksum="md5:7ef61b08ad10fbddf2ba97613f071561",
)


def corpus() -> Corpus:
    """PaddleNLP's edition hides the test labels. Without `test_labelled.tsv`, its dev set is the test set."""
    train, dev = _read("train.tsv"), _read("dev.tsv")
    if resources.find("chnsenticorp/test_labelled.tsv"):
        return Corpus(train, dev, _read("test_labelled.tsv"))
    train, held = hold_out(train, 0.1)
    return Corpus(train, held, dev)


def _read(name: str) -> list[Document]:
    if found := resources.find(f"chnsenticorp/{name}"):
        content = found.read_bytes()
    else:
        with zipfile.ZipFile(ARCHIVE.path()) as archive:
            content = archive.read(f"ChnSentiCorp/ChnSentiCorp/{name}")
    header, *rows = (line.rstrip("\r").split("\t") for line in content.decode("utf-8-sig").split("\n") if line)
    text, label = header.index("text_a"), header.index("label")
    return [Document(row[text], POSITIVE if row[label] == "1" else NEGATIVE) for row in rows]
