"""How an encoder reads a text, written into its export for programs that do not have this package."""

from typing import Any

from paddle_senti.features.piece_cutters import Cutter
from paddle_senti.features.pieces import PieceFeaturizer, PieceSettings
from paddle_senti.store.model import Model
from paddle_senti.text import markup

_CHINESE = r"\x{3400}-\x{4dbf}\x{4e00}-\x{9fff}\x{f900}-\x{faff}\x{20000}-\x{3ffff}"
_MODIFIERS = r"\x{1f3fb}-\x{1f3ff}\x{fe00}-\x{fe0f}\p{Me}"
_LETTER = rf"[\p{{L}}\p{{M}}\p{{N}}&&[^{_CHINESE}{_MODIFIERS}]]"
_VISIBLE = rf"[^\p{{Z}}\p{{Cc}}\p{{Cf}}{_MODIFIERS}]"
_UNSEEN = rf"[\p{{Cf}}{_MODIFIERS}]*"
_APOSTROPHE = "['‘’´＇]"
_NOT = f"[nNｎＮ]{_APOSTROPHE}[tTｔＴ]"
_WORD = f"(?:{_NOT}|(?<={_LETTER}){_APOSTROPHE}{_LETTER}|{_LETTER})(?:{_UNSEEN}(?!{_NOT}){_LETTER})*"
_JOINED_EMOJI = rf"(?>{_UNSEEN}\x{{200d}}{_UNSEEN})(?!{_LETTER}|[\x00-\x{{2100}}！-～]){_VISIBLE}"
TOKEN = rf"(?:{_WORD}|{_VISIBLE}(?:{_JOINED_EMOJI})*)(?:\p{{Cf}}*[{_MODIFIERS}])*"
"""The standard tokens of text/scanner.py, as a `tokenizers.Regex`. A test holds the two together."""


def reading_rules(model: Model) -> dict[str, Any] | None:
    """What examples/bare_inference.py needs beside tokenizer.json, or None if only this package can make the inputs."""
    featurizer, settings = model.featurizer, model.config.features
    if type(featurizer) is not PieceFeaturizer or type(featurizer.cutter) is not Cutter:
        return None
    reads_sentences = any(getattr(head.network, "by_sentence", False) for head in model.heads.values())
    if reads_sentences or "aspect" in model.network.inputs or not isinstance(settings, PieceSettings):
        return None
    return {
        "markup": markup.patterns() if settings.skip_markup else None,
        "token": TOKEN,
        "window": settings.room(featurizer.blueprint),
        "opener": featurizer.cutter.opener,
        "closer": featurizer.cutter.closer,
        "unknown": featurizer.cutter.unknown,
    }
