"""The scripts in corpora/, on made-up samples."""

import json
import random

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from corpora import __main__ as command
from corpora.detokenise import detokenise, natural
from corpora.judgements import Judgement, bare, judged, token_span
from corpora.leaks import leaking, wording
from corpora.output import record
from corpora.quoted import ABSENT, located, tuples
from corpora.reviews import labelled, made
from corpora.sets import written
from corpora.source import Annotated, Origin, Source, starred
from corpora.triplets import read_triplets

TOKENS = ["do", "n't", "'t", "'", "s", '"', "(", ")", ".", ",", "-", "/", "$", "3", "500", "lid", "好", "😡", ":"]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(TOKENS), min_size=1, max_size=12), st.booleans())
def test_detokenising_keeps_every_token_in_its_span(tokens, split_hyphens):
    text, move = detokenise(" ".join(tokens), split_hyphens)
    assert text.replace(" ", "") == "".join(tokens)
    for place, token in enumerate(tokens):
        start, end = map(move, token_span(tokens, place, place))
        assert text[start:end] == token


@pytest.mark.parametrize(
    ("tokenised", "expected"),
    [
        ("I don 't , we do n't , he doesn ' t .", "I don't, we don't, he doesn't."),
        ('The " new " lid ( $ 3 . 50 ) fits the kids \' cups :)', 'The "new" lid ($3.50) fits the kids\' cups :)'),
        ("A well - made lid - it fits !", "A well-made lid - it fits!"),
        ("这 个 lid 不 错", "这个lid不错"),
    ],
)
def test_natural_spelling(tokenised, expected):
    assert natural(tokenised, split_hyphens=True) == expected


def test_triplets_become_linked_spans_of_whole_words():
    line = "Nice lid and cup , but the lid does n't fit .####"
    line += "[([1], [0], 'POS'), ([3], [0], 'POS'), ([1], [9, 10], 'NEG')]"
    written = record(read_triplets(line, tokenised=False))
    assert "label" not in written
    assert [(a["text"], a.get("label")) for a in written["aspects"]] == [("lid", None), ("cup", "positive")]
    assert [(o["text"], o["aspect"]) for o in written["opinions"]] == [("Nice", 0), ("Nice", 1), ("doesn't fit", 0)]


def test_only_known_layers_are_written():
    assert record(judged("It broke.", [])) == {"text": "It broke."}
    unnamed = bare("It broke.", [Judgement((0, 2), None, "negative")])
    assert record(judged("It broke.", unnamed)) == {"text": "It broke.", "label": "negative", "aspects": []}
    twice = "Good tea, tea for two"
    assert set(record(judged(twice, *located(twice, [("tea", ABSENT, "positive")])))) == {
        "text",
        "label",
        "given_aspects",
    }


def test_quoted_terms_may_hold_apostrophes():
    assert tuples("""[['Jo's tea', 'positive'], ["it's", 'neutral']]""", 2) == [
        ["Jo's tea", "positive"],
        ["it's", "neutral"],
    ]


def test_leaks_are_found_in_both_directions_but_not_in_stock_phrases():
    held_out = ["Nice lid!", "The cup did n't last a single week .", "We left early. The soup was far too cold for us."]
    leaks = ["nice lid", "Sad: the cup didn't last a single week!", "The soup was far too cold"]
    others = ["Nice lid and cup", "We left early.", "😡"]
    assert leaking(map(wording, leaks + others), map(wording, held_out)) == set(map(wording, leaks))


def test_the_command_keeps_other_sets_and_listed_texts_out_of_training(tmp_path, monkeypatch):
    origin = Origin("cups", "P", "CC0", "Nobody", "nowhere")
    train = [starred(text, 5) for text in ("Fine cup", "fine cup", "Held out", "Listed", "Torn", " ")]
    sources = {
        "cups": Source("cups", "en", origin, lambda: {"train": [*train, starred("Torn", 1)]}),
        "lids": Source("lids", "en", origin, lambda: {"test": [Annotated("Held out!", "neutral")]}),
    }
    monkeypatch.setattr(command, "all_sources", lambda: sources)
    listed = tmp_path / "cases.tsv"
    listed.write_text("kind\ttext\nshort\tListed.\n")
    result = CliRunner().invoke(command.main, ["cups", "--output", str(tmp_path), "--hold-out", str(listed)])
    assert result.exit_code == 0, result.output
    assert json.loads((tmp_path / "cups/train.jsonl").read_text()) == {
        "text": "Fine cup",
        "label": "positive",
        "stars": 5,
    }
    assert json.loads((tmp_path / "cups/terms.json").read_text())["terms"] == "P"


def test_a_written_line_gives_its_spans():
    document = written.parsed("? {+1 Spotless} [1 cabin], {-12 damp} [2 towels], {- never again}")
    assert (document.text, document.label) == ("Spotless cabin, damp towels, never again", None)
    assert [(aspect.start, aspect.end, aspect.label) for aspect in document.aspects] == [
        (9, 14, None),
        (21, 27, "negative"),
    ]
    assert sorted((each.start, each.aspect or 0, each.label[:3]) for each in document.opinions) == [
        (0, 0, "pos"),
        (16, 0, "neg"),
        (16, 1, "neg"),
        (29, 0, "neg"),
    ]


@given(st.integers(0, 999))
def test_joined_clauses_keep_their_spans_links_and_labels(seed):
    lines = ["+ {+1 Warm} [1 bread]!", "- [1 Wifi] {-1 kept dropping}.", "0 We left at noon.", "+ {+ Loved it !}"]
    for document in made.joined(list(map(written.parsed, lines)), "en", 5, random.Random(seed)):
        words = [document.text[each.start : each.end] for each in document.opinions]
        terms = [None if each.aspect is None else document.aspects[each.aspect] for each in document.opinions]
        pairs = {
            (opinion, term and document.text[term.start : term.end]) for opinion, term in zip(words, terms, strict=True)
        }
        assert pairs <= {("Warm", "bread"), ("kept dropping", "Wifi"), ("Loved it !", None)}
        sides = set(document.labels("opinions"))
        assert document.label == (sides.pop() if len(sides) == 1 else None)


def test_labels_find_their_sentences_by_digest(tmp_path, monkeypatch):
    monkeypatch.setattr(labelled, "FOLDER", tmp_path)
    (tmp_path / "en.txt").write_text(f"{labelled.digest('It broke.')} -\n{labelled.digest('In no set.')} 0\n")
    (tmp_path / "zh.txt").write_text(f"{labelled.digest('屏幕很好，太贵。')} ? 0:2,+,2:4 ,-,5:7\n")
    sets = labelled.labelled_sentences(["I bought one. It broke.", "昨天到的。屏幕很好，太贵。"])
    assert [(each.text, each.label, each.aspects) for each in sets["labelled_en"]] == [("It broke.", "negative", None)]
    assert sets["labelled_zh"] == [written.parsed("? [1 屏幕]{+1 很好}，{- 太贵}。")]
