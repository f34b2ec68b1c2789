"""What in a review is not its author's words: markup, links, handles and a shop's placeholders."""

import html
import re

FILLER = "\u2060"
"""A character that tokenizers delete. It keeps offsets true where an entity shrinks inside a word."""

_NOISE = re.compile(
    r"<!--[^<>]{0,500}-->|</?[a-zA-Z][a-zA-Z0-9]{0,9}(?:\s+[\w:-]+=[^<>]{0,500})?\s*/?>"
    r"|(?:https?://|www\.)[!-;=?-~]{0,2000}[\w/](?<![^\x00-\x7f])"
    r"|\[\[(?:VIDEO|ASIN)[^\]]{0,100}\]\]"
    r"|(?<![\w.+-])[A-Za-z0-9_.+-]{1,64}@[A-Za-z0-9-]{1,63}(?:\.[A-Za-z]{2,20}){1,3}"
    r"|(?<![A-Za-z0-9_])@(?:[A-Za-z_][A-Za-z0-9_]{0,29}(?!\w)|[\w-]{1,20}(?=[\s:：])|[A-Za-z_][A-Za-z0-9_]{0,29})"
)
_ENTITY = re.compile(r"&(?:amp;)?(?:[a-zA-Z]{2,10}|#\d{1,7}|#[xX][0-9a-fA-F]{1,6});")
_PLACEHOLDER = re.compile(
    r"#?n\W?a|nan|nil|none|null|undefined|empty|blank|tbd|deleted|removed|not (?:applicable|available|provided)"
    r"|no (?:further |other |additional |written )?"
    r"(?:comments?|reviews?|text|feedback|answer|response|remarks?|opinion)"
    r"(?: (?:given|provided|available|left))?|no (?:positive|negative)|nothing (?:else )?to (?:add|say)"
    r"|(?:the|this) (?:user|guest|customer|reviewer|buyer) "
    r"(?:did ?n.?o?t|has ?n.?o?t) (?:write|leave|written|left)\b.{0,70}"
    r"|there are no comments\b.{0,40}"
    r"|[暂暫]?[无無](?:[内內]容|[评評][价價论論语語]|意[见見])?|[没沒]有[评評][价價论論]|空|略"
    r"|(?:[此该該]?(?:用[户戶]|[买買]家|[顾顧]客|[评評][价價]方)|您)[^，,。]{0,4}(?:未|[没沒])[^，,。]{0,8}[评評][价價论論][^，,。]{0,2}"
    r"(?:[，,]\s?(?:系[统統])?(?:默[认認]|自[动動])[^，,。]{0,6})?"
    r"|(?:系[统統])?(?:默[认認]|自[动動])(?:好[评評]|[评評][价價])",
    re.IGNORECASE,
)
_SMILEY = re.compile(r"[:;]['-]?[()/]|[()]-?:")
_LONGEST_PLACEHOLDER = 120
_AROUND = " \t\r\n.,;:!?*_-~/\\'\"()[]<>。，！？、（）【】…—"


def is_placeholder(text: str) -> bool:
    """Whether a cell is only punctuation, or only says that there is no review, as "N/A" does."""
    if len(text) > _LONGEST_PLACEHOLDER:
        return False
    words = text.strip(_AROUND)
    if not words:
        return not _SMILEY.search(text)  # a smiley is an opinion
    return _PLACEHOLDER.fullmatch(words) is not None


def readable(text: str) -> str:
    """`text` with spaces for all that its author did not say, and entities spelt out. Every offset stays as it was."""
    if "&" in text:
        text = _ENTITY.sub(_spelt_out, text)
    text = _NOISE.sub(lambda noise: " " * len(noise[0]), text)
    return " " * len(text) if is_placeholder(text.replace(FILLER, "")) else text


def patterns() -> dict[str, str]:
    """`readable`'s three steps as regular expressions, for a model's export. The last must match a whole text."""
    around, is_short = f"[{re.escape(_AROUND)}]*", rf"(?![\s\S]{{{_LONGEST_PLACEHOLDER + 1}}})"
    words = f"{around}(?i:{_PLACEHOLDER.pattern}){around}"
    bare = rf"(?![\s\S]*(?:{_SMILEY.pattern})){around}"
    return {"entity": _ENTITY.pattern, "noise": _NOISE.pattern, "placeholder": f"{is_short}(?:{words}|{bare})"}


def _spelt_out(entity: re.Match[str]) -> str:
    character = html.unescape(html.unescape(entity[0]))  # exports often escape twice
    return character.ljust(len(entity[0]), FILLER)
