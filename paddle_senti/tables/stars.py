"""Ratings, in the forms that shops export."""

import re
import unicodedata
from functools import lru_cache

_FULL, _EMPTY = "★⭐🌟✭✮✯⋆*", "☆✩✰"
_HALF = re.compile(r"\s*(?:½|⯪|⯨|半|and a half)")
_NUMERALS = dict(zip("一二三四五两", "123452", strict=True), one="1", two="2", three="3", four="4", five="5")
_NUMERAL = re.compile(r"(?<![a-z])(?:one|two|three|four|five)(?![a-z])|[一二三四五两]")
_SCALE = r"(?:/|out of|of|von|sur|de|su|van|最多|满分)\s*{0}(?:[.,]0)?(?!\d)|{0}\s*つ星のうち"
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?(?:e\+\d+)?")
_WORDING = re.compile(
    rf"[\s{_FULL}{_EMPTY}:,.()\[\]_颗顆星级級分]|(?<=\S)-|stars?|rated|rating|points?|sterne?n?|étoiles?|estrellas?|stelle|[评評]"
)
_GLOSS = re.compile(r"(?<=\S)\s*(?:[-–—=:]\s*(?!star)[^\W\d][^\d]*|\([^\W\d][^\d]*\))$")  # as in "5 - Excellent"
_STYLE_NAME = re.compile(r"(?:allstar|sml-str|bubble_|a-star-|star-?)([1-5])[-_]?([05])?(?: rating)?")  # scraped pages
_NAMED = {"力荐": 5, "推荐": 4, "还行": 3, "较差": 2, "很差": 1, "好评": 5, "中评": 3, "差评": 1}


@lru_cache(maxsize=1024)
def stars_in(label: str, scale: int = 5) -> float | None:
    """The rating in `4.5★`, `★★★½`, `4,0 von 5 Sternen`, `Five stars` and the like; None for anything else.

    `scale` is the best rating. Out of 5, a 0 means that none was given.
    """
    text, halves = _HALF.subn("", label.casefold().replace("\ufe0f", ""))
    text = unicodedata.normalize("NFKC", text).strip()
    if text in _NAMED:
        return _NAMED[text]
    if style := _STYLE_NAME.fullmatch(text):
        text = f"{style[1]}.{style[2] or 0}"
    text = _NUMERAL.sub(lambda numeral: _NUMERALS[numeral[0]], text)
    text = re.sub(_SCALE.format(scale), " ", _GLOSS.sub("", text))
    numbers = _NUMBER.findall(text)
    full, empty = (sum(map(text.count, signs)) for signs in (_FULL, _EMPTY))
    if len(numbers) > 1 or full + empty > scale or _WORDING.sub("", _NUMBER.sub("_", text)):
        return None
    stars = (float(numbers[0].replace(",", ".")) if numbers else full) + halves / 2
    return stars if 0 < stars <= scale or (numbers and stars == 0 and scale > 5) else None
