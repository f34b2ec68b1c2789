"""Finding emotion words, with a lexicon that is learnt from marked texts."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from paddle_senti.text.sentences import Span
from paddle_senti.text.tokenizer import Tokenizer

_MARKED_SHARE = 0.1  # of the texts that hold a word; below it, the word is mostly something else, as 气 is in 天气
_NEGATION = re.compile(
    r"(?:(?<![得能由禁免无])不|没有?|未|别|勿|毫无|无需|无须|(?:\b(?:not|never|no longer)|n['’]t) )"
    r"(?:再|太|很|是|会|用|必|要|曾|大|那么|这么|怎么|特别|十分|非常|感到|觉得|因此"
    r"|(?:so|very|too|at all|feel|be) ){0,3}\Z",
    re.IGNORECASE,
)
_NOT_NEGATION = re.compile(r"(?:[特分告离]别|好不)\Z")  # 特别难过 and 好不难过 are very sad
_NEGATION_REACH = 24


class EmotionLexicon:
    def __init__(self, words: Mapping[str, bool]) -> None:
        """Each word, and whether it is a happy one."""
        self.words = dict(words)
        longest_first = sorted(self.words, key=len, reverse=True)
        self._pattern = re.compile("|".join(map(re.escape, longest_first)) or "(?!)", re.IGNORECASE)

    @classmethod
    def of(cls, marked: Sequence[tuple[str, str, bool]]) -> "EmotionLexicon":
        """From (text, its emotion's word, whether that is happy)."""
        counts = Counter(word.lower() for _, word, _ in marked)
        happy = Counter(word.lower() for _, word, is_happy in marked if is_happy)
        every = cls(dict.fromkeys(counts, False))
        seen = Counter(word for text, _, _ in marked for word in set(every._pattern.findall(text.lower())))
        kept = (word for word in sorted(counts) if counts[word] >= _MARKED_SHARE * seen[word])
        return cls({word: 2 * happy[word] > counts[word] for word in kept})

    def find(self, text: str, tokenizer: Tokenizer) -> list[Span]:
        """A denied emotion (不难过) is none, but denied happiness (不开心) is one, and includes its denial."""
        matches = list(self._pattern.finditer(text))
        if not matches:
            return []
        starts, ends = map(set, tokenizer.scan([text]).spans.T.tolist())
        found = []
        for match in matches:
            start, end = match.span()
            is_phrase = end - start > 1 and not match[0].isascii()  # jieba may join it to a neighbour: 很难过
            if (start in starts) + (end in ends) < 2 - is_phrase:
                continue
            reach = (max(0, start - _NEGATION_REACH), start)
            denial = _NEGATION.search(text, *reach)
            if not denial or _NOT_NEGATION.search(text, reach[0], denial.start() + 1):
                found.append((start, end))
            elif self.words.get(match[0].lower()):
                found.append((denial.start(), end))
        return found
