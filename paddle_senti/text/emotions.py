"""Finding emotion words, with a lexicon that is learnt from marked texts."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Mapping, Sequence

from paddle_senti.text.sentences import Span
from paddle_senti.text.tokenizer import Tokenizer

_MARKED_SHARE = 0.1  # of the texts that hold a word; below it, the word is mostly something else, as 气 is in 天气
_DEGREE = (
    "再|太|很|挺|好|真的?|最|更|超级?|特别?|十分|非常|有点儿?|有些|比较|相当|极其|实在|那么|这么|怎么|一点儿?|丝毫|半点"
)
_PERSON = "[我你您他她]们?|咱们?|大家|自己|人"
_FEELING = "感到|感觉|觉得|表示|心里|现在|还是|真是|就|也|都|还|是|会"
_NEGATION = re.compile(
    r"(?:(?<![得能由禁免无])不|没有?|未|别|勿|毫无|无需|无须|[谈算说]不上|(?:\b(?:not|never|no longer)|n['’]t) )"
    rf"(?:{_DEGREE}|{_FEELING}|用|必|要|曾|大|因此|至于|什么|任何|[让令使叫](?:{_PERSON}|顾客|客户)?"
    r"|(?:so|very|too|at all|feel|be) ){0,4}\Z",
    re.IGNORECASE,
)
# What jieba may join to an emotion without making another word of it: 很难过, 难过极了.
_PREFIX, _SUFFIX = (
    re.compile(rf"(?:{_DEGREE}|不|没|[让令使]人|深感|倍感|感到)*"),
    re.compile("[的地得了着啊呀极死透坏]*"),
)
_LEAD_IN = re.compile(
    rf"(?:{_DEGREE}|{_FEELING}|(?P<marked>[让令使叫]|{_PERSON})|\W"
    r"|\b(?:i|we|he|she|they|m|am|is|are|was|were|feel|felt|so|very|really|(?P<made>ma[dk]es? \w+))\b){0,12}\Z",
    re.IGNORECASE,
)
_TAIL, _INTERJECTION = (
    re.compile(r"(?:的是|[的地得了着啊呀哦呢啦吧极死透坏]|\W)*"),
    re.compile(r"[唉哎啊呀哦嗯哈呜哼呵嘿\W]*"),
)
_SHORTEST_UNMARKED_CAUSE = 6  # characters; fewer before an emotion are mostly the name of whoever feels it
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
        starts, ends = tokenizer.scan([text]).spans.T.tolist()
        found = []
        for match in matches:
            start, end = match.span()
            word_start, word_end = (
                starts[bisect_right(starts, start) - 1],
                ends[min(bisect_left(ends, end), len(ends) - 1)],
            )
            if not (_PREFIX.fullmatch(text, word_start, start) and _SUFFIX.fullmatch(text, end, word_end)):
                continue  # it lies inside another word, as 气的 does in 透气的
            reach = (max(0, start - _NEGATION_REACH), start)
            denial = _NEGATION.search(text, *reach)
            if not denial or _NOT_NEGATION.search(text, reach[0], denial.start() + 1):
                found.append((start, end))
            elif self.words.get(match[0].lower()):
                found.append((denial.start(), end))
        return found


def stated_cause(text: str, clause: Span, emotions: Sequence[Span]) -> Span | None:
    """The part of a `clause` that can be a cause: not the `emotions` in it, nor "I feel so" before them."""
    first, last = clause
    if not emotions:
        says_nothing = _INTERJECTION.fullmatch(text, first, last) or _LEAD_IN.match(text, first, last)
        return None if says_nothing else clause
    parts = []
    for start, end in emotions:
        if first < start and (lead_in := _LEAD_IN.search(text, first, start)):
            is_marked = lead_in["marked"] or lead_in["made"] or text[first] in "对为因"
            if is_marked or lead_in.start() - first >= _SHORTEST_UNMARKED_CAUSE:
                parts.append((first, lead_in.start()))
        tail = _TAIL.match(text, max(first, end), last)
        first = max(end, tail.end() if tail else end)
    start, end = max([*parts, (first, last)], key=lambda part: part[1] - part[0])
    return (start, end) if end - start > 1 and not _LEAD_IN.match(text, start, end) else None
