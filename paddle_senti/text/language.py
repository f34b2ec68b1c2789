"""Whether a review is in English, in Chinese or in another language."""

import re
from functools import cache
from typing import Any

from paddle_senti.text.markup import readable

LANGUAGES = ("en", "zh", "other")

_CHINESE, _LATIN_WORD = re.compile(r"[\u3400-\u9fff\uf900-\ufaff]"), re.compile(r"[A-Za-z\u00c0-\u024f]+")
_KANA = re.compile(r"[\u3041-\u3096\u30a1-\u30fa]")
_OTHER_LETTER = re.compile(r"[\u0370-\u1cff\uac00-\ud7af]")
_ONLY_ENGLISH = re.compile(
    r"\b(?:the|and|this|with|you|but|not|it|very|that|were|have|they|great|good|love)\b", re.IGNORECASE
)
_LEAD = 10  # in log-likelihood over English, as a few words say little
_READ = 400


def language_of(text: str) -> str | None:
    """One of `LANGUAGES`, or None if there is nothing to read. A text with no letters counts as English."""
    text = readable(text).strip()[:_READ]
    if not text:
        return None
    if not text.isascii():
        words, chinese, kana = (len(kind.findall(text)) for kind in (_LATIN_WORD, _CHINESE, _KANA))
        if kana > max(1, chinese / 5) or len(_OTHER_LETTER.findall(text)) > 2 * max(1, words + chinese):
            return "other"
        if chinese:
            return "zh" if chinese >= words else "en"
    if _ONLY_ENGLISH.search(text) or not _LATIN_WORD.search(text):
        return "en"
    likelihoods = dict(_identifier().rank(text.lower()))
    return "other" if max(likelihoods.values()) - likelihoods["en"] > _LEAD else "en"


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier  # slow to load

    return LanguageIdentifier.from_model_file(MODEL_FILE)
