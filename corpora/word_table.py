"""The command that writes paddle_senti/ready/words.npz, the word vectors by which opinions are grouped into topics.

A fine-tuned encoder forgets what words are about, and a second one would be slow, so each word is embedded here, once.
"""

import json
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import click
import jieba
import numpy as np
import opencc
import wordfreq
from scipy.linalg import orthogonal_procrustes

from corpora.reviews.body import CHECKPOINT as MULTILINGUAL
from paddle_senti.arrays import Floats
from paddle_senti.features.pieces import PieceSettings
from paddle_senti.models.encoder.body import Encoder, EncoderSettings
from paddle_senti.text.plurals import term_key

ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"  # it knows rare English words much better
SIZE = 160
_GENERAL = {"en": 16_000, "zh": 11_000, "es": 2000, "fr": 2000, "de": 2000, "pt": 1500, "it": 1500}
_FROM_REVIEWS = {"en": 18_000, "zh": 13_000}
_WORD = {
    "en": re.compile("[a-z]{2,20}"),
    "zh": re.compile("[\u4e00-\u9fff]{1,4}"),
    "other": re.compile(r"[^\W\d_]{4,}"),
}
_TEXTS_OF_A_SET = 8000
_BRIDGE = 2000
_LEVELS_PER_DEVIATION = 5


@click.command()
@click.option("--documents", type=click.Path(path_type=Path), required=True, help="What `python -m corpora` wrote.")
@click.option("--output", type=click.Path(path_type=Path), required=True)
def main(documents: Path, output: Path) -> None:
    """Embed the common words of a few languages, and those of English and Chinese reviews."""
    english, chinese, others = vocabulary(documents)
    bridge = english[:_BRIDGE]
    vectors = joined(embedded(english, ENGLISH), *(embedded(each, MULTILINGUAL) for each in (bridge, chinese, others)))
    write(output, [*english, *chinese, *others], vectors)


def vocabulary(documents: Path) -> tuple[list[str], list[str], list[str]]:
    """English words, Chinese words and those of other languages. A word stands for its plural too."""
    general = {language: wordfreq.top_n_list(language, count) for language, count in _GENERAL.items()}
    english, chinese = (
        [
            word
            for word in (*general.pop(language), *_in_reviews(documents, language))
            if _WORD[language].fullmatch(word)
        ]
        for language in ("en", "zh")
    )
    chinese = list(map(opencc.OpenCC("t2s").convert, chinese))
    chinese += [character for word in chinese for character in word]
    others = [word for words in general.values() for word in words if _WORD["other"].fullmatch(word)]
    first_spellings: dict[str, str] = {}
    for word in (*english, *chinese, *others):
        first_spellings.setdefault(term_key(word), word)
    kept = set(first_spellings.values())
    english, chinese = ([word for word in dict.fromkeys(words) if word in kept] for words in (english, chinese))
    return english, chinese, sorted(kept.difference(english, chinese))


def embedded(words: Sequence[str], checkpoint: str) -> Floats:
    featurizer = PieceSettings(encoder=checkpoint).featurizer()
    encoder = Encoder(featurizer, EncoderSettings(name="encoder", frozen=True))
    encoder.initialize()
    encoder.eval()
    return _unit(np.asarray(encoder.rows_of(featurizer.encode(words), lambda *inputs: encoder(*inputs)[0])))


def joined(english: Floats, bridge: Floats, chinese: Floats, others: Floats) -> Floats:
    """All in one space. `bridge` has the first English words from the multilingual encoder, to turn the rest by."""
    english, bridge, chinese, others = (_unit(each - each.mean(axis=0)) for each in (english, bridge, chinese, others))
    turn = orthogonal_procrustes(english[: len(bridge)], bridge)[0]
    vectors = np.vstack([english @ turn, chinese, others])
    variances, directions = np.linalg.eigh(vectors.T @ vectors)
    # Partly evened out, or a few directions such as praise against blame would outweigh what a word is about.
    return _unit(vectors @ directions[:, -SIZE:] * variances[-SIZE:] ** -0.25)


def write(output: Path, words: Sequence[str], vectors: Floats) -> None:
    simplified = opencc.OpenCC("t2s").convert
    pairs = [each + simplified(each) for each in map(chr, range(0x4E00, 0xA000)) if simplified(each) != each]
    np.savez_compressed(
        output,
        words=np.frombuffer("\n".join(map(term_key, words)).encode(), np.uint8),
        vectors=np.round(vectors / vectors.std() * _LEVELS_PER_DEVIATION).astype(np.int8),
        simplified=np.array(pairs),
    )


def _in_reviews(documents: Path, language: str) -> list[str]:
    """From the splits that ready models may learn from. A word of many sets comes before one set's favourite."""
    merits = Counter[str]()
    for file in sorted(documents.glob("*/train.jsonl")):
        stated = json.loads(file.with_name("terms.json").read_bytes())
        if stated["evaluation_only"] or stated["terms"] == "NC" or stated["language"] != language:
            continue
        lines = file.read_bytes().splitlines()
        text = "\n".join(json.loads(line)["text"][:200] for line in lines[:: len(lines) // _TEXTS_OF_A_SET + 1]).lower()
        words = Counter(jieba.cut(text, HMM=False) if language == "zh" else re.findall(r"\w+", text))
        merits.update({word: round(10 * count**0.5) for word, count in words.items()})
    return [word for word, _ in merits.most_common(_FROM_REVIEWS[language])]


def _unit(vectors: Floats) -> Floats:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)  # type: ignore[no-any-return]


if __name__ == "__main__":
    main()
