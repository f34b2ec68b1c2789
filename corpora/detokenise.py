"""From tokenised text to natural spelling. Only spaces go, so every span keeps its letters."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator

_CHINESE = "[\u3001-\u303f\u3400-\u9fff\uff01-\uff5e]"
_ENDING = r"(?:s|t|m|d|re|ve|ll)\b"
_NEEDLESS_SPACE = re.compile(
    rf"""[ ](?:
        (?=[.,!?%)\]}}]+(?:[\s"']|$)) | (?=[:;](?:\s|$))
      | (?<=[(\[{{][ ])(?<![:;]\([ ])(?<!:-\([ ]) | (?<=[$£\#][ ])(?=\d)
      | (?=n['’]t\b) | (?=['’][ ]?{_ENDING}) | (?<=['’][ ])(?={_ENDING})
      | (?<=\d[ ][.:][ ])(?=\d) | (?<=\d[ ],[ ])(?=\d{{3}}\b)
      | (?<=\w[ ])(?=[-/]\w)(?!-\d) | (?=/[ ]) | (?<=[ ]/[ ]) | (?<=\b(?:gon|wan)[ ])(?=na\b)
      | (?<=\.\.[ ])(?=\.) | (?<=[ ]-[ ])(?=-) | (?<=`[ ])(?=`)
      | (?={_CHINESE}) | (?<={_CHINESE}[ ])
    )""",
    re.VERBOSE | re.IGNORECASE,
)
_QUOTE = re.compile(rf"""\"|(?<!\w)'(?![ ]?{_ENDING})|'(?!\w|[ ]{_ENDING})""", re.IGNORECASE)
# Before a word that opens a clause, the mark is more likely a dash than a hyphen.
_CLAUSE_OPENER = (
    "a|also|although|an|and|as|because|but|even|especially|he|however|i|if|it|its|just|my|no|not|or|she|so|that|the"
    "|there|these|they|this|very|we|what|when|which|you"
)
_HYPHEN = re.compile(rf" - (?<=\w - )(?=\w)(?!(?i:{_CLAUSE_OPENER})\b(?! - ))(?!(?<=[a-z] - )[A-Z])")


def detokenise(text: str, split_hyphens: bool = False) -> tuple[str, Callable[[int], int]]:
    """Return the natural spelling, and a function that moves an offset of `text` into it.

    Args:
        text: Tokens with one space between them.
        split_hyphens: Whether the tokeniser wrote "well-made" as three tokens.
    """
    spaces = {match.start() for match in _NEEDLESS_SPACE.finditer(text)}
    spaces.update(_inside_quotes(text))
    if split_hyphens:
        for match in _HYPHEN.finditer(text):
            spaces.update((match.start(), match.end() - 1))
    dropped = sorted(spaces)
    pieces = (text[after + 1 : before] for after, before in zip([-1, *dropped], [*dropped, len(text)], strict=True))
    return "".join(pieces), lambda offset: offset - bisect_left(dropped, offset)


def natural(text: str, split_hyphens: bool = False) -> str:
    """Like `detokenise`, for a text without spans."""
    return detokenise(text, split_hyphens)[0]


def _inside_quotes(text: str) -> Iterator[int]:
    """The spaces after opening quotes, and before closing ones, inches and plural possessives."""
    is_open = {'"': False, "'": False}
    for match in _QUOTE.finditer(text):
        mark, at = match[0], match.start()
        before, after = text[max(at - 2, 0) : at], text[at + 1 : at + 2]
        is_suffix = before[:1].isdigit() or (mark == "'" and before == "s ")
        touches_left = before[-1:].strip() not in ("", "(")
        opens = after.isalnum() or not (is_open[mark] or is_suffix or touches_left)
        is_open[mark] = opens
        if opens and after == " ":
            yield at + 1
        elif not opens and before.endswith(" "):
            yield at - 1
