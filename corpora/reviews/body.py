"""The encoder that `reviews` starts from: a multilingual MiniLM, with a third of its pieces and every emoji."""

import json
import unicodedata
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import jieba
import numpy as np
import safetensors.numpy
from tokenizers import Tokenizer

from paddle_senti.features.pretrained_files import locate
from paddle_senti.text.alphabets import is_chinese
from paddle_senti.text.markup import FILLER

CHECKPOINT = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_PIECES = 80_000
_TABLE = "embeddings.word_embeddings.weight"
_SCRIPTS = ("LATIN", "CJK", "CYRILLIC", "ARABIC", "DEVANAGARI", "HIRAGANA", "KATAKANA", "HANGUL", "THAI")
_PARTICLES = "的了是和很也都在太不"
_EMOJI = (*range(0x2600, 0x27C0), *range(0x1F300, 0x1FB00))


def write_body(texts: Sequence[str], folder: Path) -> None:
    """Write a checkpoint to `folder`. It keeps the pieces of `texts`, then the commonest of the large languages."""
    checkpoint = locate(CHECKPOINT)
    description = json.loads(checkpoint.vocabulary.read_bytes())
    # One case leaves room for more languages, and reads shouting as it reads the rest.
    steps = [
        {"type": "Replace", "pattern": {"String": FILLER}, "content": ""},
        description["normalizer"],
        {"type": "Lowercase"},
    ]
    description.update(normalizer={"type": "Sequence", "normalizers": steps}, padding=None, truncation=None)
    description["added_tokens"] = description["added_tokens"][:4]  # those that keep their ids
    whole = Tokenizer.from_str(json.dumps(description))
    vocabulary, weights = description["model"]["vocab"], safetensors.numpy.load_file(checkpoint.weights)

    kept = _chosen(vocabulary, Counter(piece for text in texts for piece in whole.encode(text).ids))
    table, lacking = weights[_TABLE], _lacking_emoji(whole)
    by_name = [table[whole.encode(unicodedata.name(emoji), add_special_tokens=False).ids].mean(0) for emoji in lacking]
    weights[_TABLE] = np.vstack([table[kept], *by_name])
    description["model"]["vocab"] = [*(vocabulary[piece] for piece in kept), *([emoji, -15.0] for emoji in lacking)]

    config = json.loads(checkpoint.weights.with_name("config.json").read_bytes())
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "config.json").write_text(json.dumps({**config, "vocab_size": len(weights[_TABLE])}))
    (folder / "tokenizer.json").write_text(json.dumps(description, ensure_ascii=False), "utf-8")
    safetensors.numpy.save_file(weights, folder / "model.safetensors")


def _chosen(vocabulary: Sequence[Any], uses: Counter[int]) -> list[int]:
    jieba_words = jieba.Tokenizer.gen_pfdict(jieba.Tokenizer().get_dict_file())[0]

    def is_wanted(spelling: str) -> bool:
        word = spelling.lstrip("▁")
        if len(word) > 1 and all(map(is_chinese, word)) and not jieba_words.get(word):
            return word[0] not in _PARTICLES and word[-1] not in _PARTICLES  # as 的服务, it would cross a term's border
        letters = [unicodedata.name(character, "") for character in word if character.isalpha()]
        return word == word.lower() and all(name.startswith(_SCRIPTS) for name in letters)

    def rank(piece: int) -> tuple[bool, float]:
        spelling, log_probability = vocabulary[piece]
        is_needed = piece < 4 or uses[piece] > 0 or len(spelling) == 1 or is_chinese(spelling[-1])
        return is_needed, log_probability

    wanted = [piece for piece, (spelling, _) in enumerate(vocabulary) if is_wanted(spelling)]
    return sorted(sorted(wanted, key=rank, reverse=True)[:_PIECES])


def _lacking_emoji(tokenizer: Tokenizer) -> list[str]:
    """Each will start as the mean of the pieces of its Unicode name."""
    emoji = [chr(code) for code in _EMOJI if unicodedata.category(chr(code)) == "So"]
    return [each for each in emoji if tokenizer.token_to_id(each) is None]
