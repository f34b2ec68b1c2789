"""Topics: found and named, counted, changed and written. Most records are made by hand, so no model runs."""

import json
import random
from collections import Counter
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import json_lines, write_csv

import paddle_senti
from paddle_senti.analysis.lexicon import lexicon
from paddle_senti.analysis.table_job import Analysis
from paddle_senti.analysis.topic_names import read_topics
from paddle_senti.analysis.topics import forget_the_rarest
from paddle_senti.core.errors import UserError
from paddle_senti.tables.table import Table

LABELS = {"+": "positive", "-": "negative", "0": "neutral"}


def review(*judgements, before=""):
    """From judgements such as "-waiter/rude", or "-/too expensive" for one that names nothing."""
    text, aspects, opinions = before, [], []
    for judgement in judgements:
        label, (term, words) = LABELS[judgement[0]], judgement[1:].split("/")
        if term:
            aspects.append({"text": term, "start": len(text), "end": len(text + term), "label": label})
            text += term + " "
        span = {"text": words, "start": len(text), "end": len(text + words), "label": label}
        opinions.append({**span, "aspect": len(aspects) - 1 if term else None})
        text += words + ". "
    return {"text": text, "label": "negative", "aspects": aspects, "opinions": opinions}


def terms_by_topic(judgements, topics=None):
    summary = paddle_senti.summarize(map(review, judgements), topics)
    return {topic["name"]: set(topic["terms"]) for topic in summary["topics"]}


def counts(analysis):
    return {topic.name: (topic.positive, topic.neutral, topic.negative) for topic in analysis.topics}


DINER = ["-server/rude", "-waiters/slow", "+waitress/kind", "-/too expensive", "+prices/fair", "+pizza/tasty"]


def test_synonyms_plurals_and_opinions_without_an_aspect_share_a_topic():
    found = terms_by_topic([*DINER, "+/loved it"])
    assert list(found.values()) == [
        {"server", "waiters", "waitress"},
        {"too expensive", "prices"},
        {"pizza"},
        {"loved it"},
    ]


def test_both_scripts_share_a_topic_and_the_product_stands_apart():
    judgements = ["+裤子/很好"] * 5 + ["-面料/差", "-布料/不好", "+料子/不错", "+質量/好", "+质量/好", "-褲子/太贵"]
    summary = paddle_senti.summarize(map(review, judgements))
    assert [set(topic["terms"]) for topic in summary["topics"]] == [
        {"面料", "布料", "料子"},
        {"質量", "质量"},
        {"太贵"},
        {"裤子"},
    ]
    assert summary["overall"] == summary["topics"][-1]["name"] == "整体"


def test_an_unfamiliar_product_is_known_by_the_word_this():
    records = [review("+trampoline/great", "-net/tore", before="This ")] * 4
    assert counts(Analysis(records)) == {"net": (0, 0, 4), "overall": (4, 0, 0)}


def test_counts_are_of_reviews_and_a_tie_is_a_complaint():
    records = [review(*["-waiter/rude"] * 9), review("+waiter/kind", "-waitress/rude"), review("+staff/kind")]
    assert list(counts(Analysis(records)).values()) == [(1, 0, 2)]


def test_the_order_of_the_rows_does_not_matter():
    chance = random.Random(0)
    words = [word for theme in lexicon().themes[2:] for word in theme.words[:3]]
    records = [review(f"-{chance.choice(words)}/bad", f"+/{chance.choice(words)}") for _ in range(300)]
    summary = paddle_senti.summarize(records)
    assert 20 < len(summary["topics"]) <= 37
    assert paddle_senti.summarize(json.loads(json.dumps(records[::-1]))) == summary


def test_names_alone_gather_their_opinions_and_the_rest_is_left_out():
    judgements = [*DINER, "-lasagna/overpriced", "-parking/hard", "+/loved it", "-服务员/态度差"]
    assert terms_by_topic(judgements, "Food, service,price , music") == {
        "Food": {"pizza"},
        "service": {"server", "waiters", "waitress", "服务员"},
        "price": {"too expensive", "prices", "overpriced"},
        "music": set(),
    }


def test_summarize_leaves_the_records_alone():
    records = [review("-/costly")]
    paddle_senti.summarize(records, "price")
    assert records == [review("-/costly")]


def test_the_closest_name_wins_and_example_words_widen_a_topic():
    judgements = ["+wine/good", "+steak/good", "-zorblax/bad"]
    assert terms_by_topic(judgements, ["food"]) == {"food": {"wine", "steak"}}
    found = terms_by_topic(judgements, {"food": [], "drinks": None, "team 7": ["Zorblax"]})
    assert found == {"food": {"steak"}, "drinks": {"wine"}, "team 7": {"zorblax"}}


def test_a_topic_named_in_passing_is_neutral_unless_nothing_else_is_said():
    records = [
        review(before="The delivery took three weeks."),
        review("-screen/dim", before="After delivery, a "),
    ]
    assert counts(Analysis(records, topics="shipping")) == {"shipping": (0, 1, 1)}


def test_topics_are_renamed_merged_and_added_and_labels_corrected():
    analysis = Analysis(map(review, [*DINER, "-toilet/dirty"]), topics="service, price, food")
    analysis.rename("price", "money")
    analysis.merge(["service", "food"], "meal")
    analysis.add("restrooms")
    assert counts(analysis) == {"meal": (2, 0, 2), "money": (1, 0, 1), "restrooms": (0, 0, 1)}
    analysis.relabel(1, "neutral")
    assert [each.record["label"] for each in analysis.reviews()][:3] == ["negative", "neutral", "negative"]
    with pytest.raises(UserError, match="meal, money, restrooms"):
        analysis.rename("price", "x")
    analysis.add("topics")
    assert counts(analysis)["topics"] == (0, 0, 0)
    analysis.regroup(None)
    assert "pizza" in counts(analysis)


@pytest.mark.parametrize(
    ("name", "content", "encoding"),
    [
        ("t.txt", "# ours\n\nDelivery: courier, late\r\n价格：贵、便宜\nno\n", "utf-8-sig"),
        ("t.txt", "- Delivery = courier; late\n价格\t贵\t便宜\nno", "utf-16"),
        ("t.csv", 'Our topics,\nTopic,Examples\nDelivery,"courier, late"\n,\n价格,贵,便宜\nno,\n', "gb18030"),
        ("t.csv", "Delivery;courier\ndelivery;late\n价格;贵,便宜\nno;\n", "utf-8"),
        ("t.csv", 'sep=,\nMade: today\ntopic,words\nDelivery,"courier, late"\n价格,贵,便宜\nno\n', "utf-8"),
        ("t.csv", 'Topic,Owner,Keywords\nDelivery,Ann,"courier, late"\n价格,Bo,贵、便宜\nno,Cy,\n', "utf-8"),
        ("t.tsv", "Words\tTopic\ncourier, late\tDelivery\n贵、便宜\t价格\n\tno\n", "utf-8"),
        ("t.yaml", "Delivery: [courier, late]\n价格: 贵, 便宜\nno:\n", "utf-8"),
        ("t.json", '{"Delivery": ["courier", "late"],\n\t"价格": ["贵", "便宜"], "no": []}', "utf-8"),
        ("t.json", '{"Delivery": "courier, late", "\\u4ef7\\u683c": ["贵", "便宜"], "no": null}', "utf-8"),
    ],
)
def test_a_file_of_topics_as_people_write_it(tmp_path, name, content, encoding):
    (tmp_path / name).write_bytes(content.encode(encoding))
    assert read_topics(tmp_path / name) == {"Delivery": ["courier", "late"], "价格": ["贵", "便宜"], "no": []}


def test_a_string_is_never_opened_as_a_file_unless_the_caller_is_local(tmp_path):
    (file := tmp_path / "t.txt").write_text("price")
    assert "price" not in read_topics(str(file))
    assert terms_by_topic(["-/costly"], str(file)) == {"price": {"costly"}}


@pytest.mark.parametrize("wanted", ["", " , ", [], [3], 3, "x" * 101, list(map(str, range(201))), "missing.txt"])
def test_mistaken_topics_are_refused(wanted):
    with pytest.raises(UserError):
        paddle_senti.summarize([], wanted)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.text("ab 贵價$1é😀\ud800-", max_size=8), max_size=6))
def test_any_words_can_be_grouped(phrases):
    records = [review(f"-{term}/{words}") for term, words in zip(phrases, phrases[::-1], strict=True)]
    for topics in (None, ["price", "😀"]):
        analysis = Analysis(records, topics=topics)
        assert sum(topic.reviews for topic in analysis.topics) == sum(
            len(each["topics"]) for each in analysis.records()
        )


def test_rare_phrases_are_forgotten_and_common_ones_kept():
    counted = Counter()
    for number in range(5000):
        counted.update([f"rare {number}", f"common {number % 5}"])
        forget_the_rarest(counted, 10)
    assert len(counted) <= 50
    assert [counted[f"common {number}"] for number in range(5)] == [1000] * 5


def test_the_themes_refer_to_each_other_and_have_names_in_both_languages():
    for theme in lexicon().themes:
        assert set(theme.part_of) <= set(lexicon().places)
        assert theme.name_in("en") != theme.name_in("zh")


def test_rows_that_were_sorted_meanwhile_do_not_get_each_others_records(tmp_path):
    records = [review("-/costly"), review("+/tasty")]
    rows = [(number, [record["text"]]) for number, record in enumerate(records, 2)]
    analysis = Analysis(records, Table(tmp_path, ["review"], lambda: iter(rows)))
    assert [each.row for each in analysis.reviews()] == [2, 3]
    rows.reverse()
    with pytest.raises(UserError, match="was changed"):
        list(analysis.reviews())


def test_the_command_and_python_agree(cli):
    texts = ["The pizza was delicious.", "The waiter was rude.", ""]
    file, flags = write_csv("in.csv", [("id", "review"), *enumerate(texts)]), ["--topics", "food,service,parking"]
    records = json_lines(cli("analyze", "--input", file, *flags).stdout)
    assert [record["topics"] for record in records] == [
        [{"name": "food", "label": "positive"}],
        [{"name": "service", "label": "negative"}],
        [],
    ]
    assert records == paddle_senti.analyze(texts, ["food", "service", "parking"])
    cli("analyze", "--input", file, *flags, "--summary", "s.json", "--output", "out.xlsx")
    assert json.loads(Path("s.json").read_bytes())["topics"][:2] == paddle_senti.summarize(records)["topics"]
    workbook = openpyxl.load_workbook("out.xlsx")
    assert [row[-1] for row in workbook["rows"].values] == ["pred_topics", "food: positive", "service: negative", None]
    assert list(workbook["topics"].values)[2:] == [("service", 1, 0, 0, 1, "waiter"), ("parking", 0, 0, 0, 0, None)]
    assert "ends in .json" in cli("analyze", "x", "--summary", "s.txt", fails=True).stderr
    with pytest.raises(UserError, match="Give the records"):
        paddle_senti.summarize(texts)


def test_a_file_whose_aliases_multiply_its_words_is_refused_by_name():
    words, copies = ", ".join(["late"] * 4000), "".join(f"- delivery{number}: *a\n" for number in range(3000))
    Path("many.yaml").write_text(f"- delivery: &a [{words}]\n{copies}")
    with pytest.raises(UserError, match=r"many\.yaml: The limit is 200 topics"):
        read_topics(Path("many.yaml"))
