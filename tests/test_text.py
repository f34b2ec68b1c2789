import string
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from paddle_senti import UserError
from paddle_senti.dataset.corpus import Corpus
from paddle_senti.features.ngrams import NgramSettings
from paddle_senti.text.index import HashIndex
from paddle_senti.text.tokenizer import MAX_CHARACTERS, Tokenizer, fingerprints, hash_words
from paddle_senti.text.vocabulary import Vocabulary

awkward = st.text(st.sampled_from("ant' ’.A\n\u0085\u200d\ufeff\ufe0f好差ＵÉ👍🏻<br/>"), max_size=30)
texts = st.lists(awkward | st.text(max_size=30), max_size=6)
JIEBA = Tokenizer("jieba", "屏显超赞 1000\nUSB接口\n")


def words(text, tokenizer=None):
    return [word for word, _, _ in (tokenizer or Tokenizer()).split(text)]


def test_english_keeps_punctuation_and_splits_clitics():
    assert words("I don’t like it.<br />It's BAD!") == ["i", "do", "n't", "like", "it", ".", "it", "'s", "bad", "!"]


def test_spans_count_code_points_of_the_original():
    text = "👍🏻  ＵＳＢ接口太松"
    assert [text[start:end] for _, start, end in Tokenizer().split(text)] == ["👍🏻", "ＵＳＢ", *"接口太松"]
    assert words(text)[:2] == ["👍", "usb"]


def test_jieba_with_a_user_dictionary():
    assert words("屏显超赞，ＵＳＢ接口 not bad", JIEBA) == ["屏显超赞", ",", "usb接口", "not", "bad"]


@pytest.mark.parametrize("tokenizer", [Tokenizer(), JIEBA, Tokenizer("book")], ids=lambda tokenizer: tokenizer.style)
@given(texts=texts)
def test_tokens_are_ordered_spelt_as_hashed_and_independent_of_neighbours(tokenizer, texts):
    together = tokenizer.scan(texts).hashes
    for row, text in enumerate(texts):
        tokens = tokenizer.split(text)
        edges = [0, *(edge for _, start, end in tokens for edge in (start, end)), len(text)]
        assert edges == sorted(edges)
        assert all(word and start < end for word, start, end in tokens)
        assert hash_words([word for word, _, _ in tokens]).tolist() == together[row].tolist()


@given(awkward | st.text())
def test_book_tokens_are_paddles(text):
    paddles = text.encode().translate(None, string.punctuation.encode()).lower().split()
    assert words(text, Tokenizer("book")) == [word.decode() for word in paddles]


@given(texts, st.integers(1, 2))
def test_vocabulary_is_ordered_by_count_then_spelling(texts, min_count):
    counts = Counter(word for text in texts for word in words(text))
    expected = sorted((word for word in counts if counts[word] >= min_count), key=lambda word: (-counts[word], word))
    vocabulary = Vocabulary.of([scan for text in ["", *texts] for scan in Tokenizer().scans([text])], min_count)
    assert vocabulary.words == [*expected, "<unk>"]
    read_back = [vocabulary.words[index] for index in vocabulary.ids(Tokenizer().scan(texts)).values]
    assert read_back == [word if word in expected else "<unk>" for text in texts for word in words(text)]


@given(st.integers(0, 2000))
def test_index_finds_its_keys_and_no_others(count):
    keys = np.random.default_rng(count).integers(0, 2**64, 2 * count, np.uint64)
    assert HashIndex(keys[:count]).find(keys, -1).tolist() == [*range(count), *[-1] * count]


@given(st.lists(st.lists(st.sampled_from("abc"), max_size=8), min_size=1, max_size=5), st.integers(1, 4))
def test_ngram_ids_stand_for_sets_of_ngrams(rows, order):
    texts = [" ".join(row) for row in rows]
    ids = NgramSettings(order=order, stem=0).fit(texts, Corpus([], [], [])).encode(texts).arrays["ngrams"]
    sets = [{tuple(row[i : i + n]) for n in range(1, order + 1) for i in range(len(row) - n + 1)} for row in rows]
    for index, own in enumerate(sets):
        assert len(ids[index]) == len(own)
        assert len(set(ids[index]) & set(ids[0])) == len(own & sets[0])


def test_duplicates_ignore_case_and_punctuation_but_not_emoji():
    first, same, up, down = fingerprints(["Don't buy it!", "dont  BUY it", "👍", "👎"])
    assert first == same
    assert len({first, up, down}) == 3


def test_an_enormous_text_is_refused():
    with pytest.raises(UserError, match="the limit is 1,000,000"):
        Tokenizer().scan(["x" * (MAX_CHARACTERS + 1)])
