"""The scripts in corpora/, on made-up samples."""

import json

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
    assert [(a["text"], a["label"]) for a in written["aspects"]] == [("lid", None), ("cup", "positive")]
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
