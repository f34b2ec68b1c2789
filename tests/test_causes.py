import json
from pathlib import Path

import numpy as np
import paddle
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import cause_rows, json_lines, metrics_of, read_csv, write_csv

import paddle_senti
from paddle_senti import UserError, runtime
from paddle_senti.dataset.causes.formats import read_causes
from paddle_senti.dataset.causes.marked import with_emotion
from paddle_senti.dataset.loading import load_corpus
from paddle_senti.document import Document
from paddle_senti.ops.memory import memory_hops
from paddle_senti.ops.packed import Packing
from paddle_senti.tables.table import TableSettings
from paddle_senti.text.emotions import EmotionLexicon
from paddle_senti.text.sentences import clause_around, clauses, sentences
from paddle_senti.text.tokenizer import Tokenizer

STORY = "我的手机昨天丢了，我现在很难过。"
NTCIR = """<?xml version="1.0" encoding="UTF-8"?>\r
<emotionml xmlns="http://www.w3.org/2009/10/emotionml"><emotion id="0"><category name="sadness" value="3"/>\r
<clause cause="Y" id="1" keywords="N"><text>我的手机昨天丢了</text>
<cause begin="99" lenth="18">手机昨天丢了</cause></clause>
<clause cause="N" id="2" keywords="Y"><text>我现在很难过。</text><keywords keywords-begin="12">难过</keywords></clause>
</emotion></emotionml>"""
ARTICLE = """<instance id= “1”><clause id= “1” cause= “Y” keywords= “N”><text>我的手机昨天丢了，</text>
<cause id= “1” type= “v” begin= “2” length= “6”>手机昨天丢了</cause></clause>
<clause id= “2” cause= “N” keywords= “Y”><text>我现在很难过。</text>
<keywords emotion= “sadness”>难过</keywords></clause>
</instance>"""
EDITIONS = {
    "spans.csv": "7,3,我的[-1*1v]手机昨天丢了[/-1*1v]，我现在很[f]难过[/f]。\n",
    "short.csv": "语料\n\nid;code;text\n7;3;我的[1n]手机昨天丢了[/1n]，我现在很[f]难过[/f]。\r\n;;\n",
    "ntcir.xml": NTCIR,
    "article.xml": ARTICLE,
    "own.jsonl": json.dumps({"text": STORY, "emotion": "难过", "cause": "手机昨天丢了"}),
    "own.tsv": f"Text\tEmotion\tCause\n{STORY}\t难过\t手机昨天丢了\n还好\t\t\n",
    "out.jsonl": json.dumps({"text": STORY, "emotions": [{"text": "难过", "cause": {"start": 2, "end": 8}}]}),
}


def read(name, content, encoding="utf-8"):
    Path(name).write_bytes(content.encode(encoding))
    return read_causes(Path(name), TableSettings())


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gb18030", "utf-16"])
@pytest.mark.parametrize("name", EDITIONS)
def test_every_edition_gives_the_same_example(name, encoding):
    assert read(name, EDITIONS[name], encoding) == [with_emotion(STORY, (13, 15), [(2, 8)])]


def test_the_clause_edition_and_its_dummy_row():
    rows = "1,1,难过,-1,yes,我 的 手机 昨天 丢 了\n1,2,难过,0,no,我 现在 很 难过\n2,2,难过,4,no,晚饭 后\n"
    assert read("c.csv", rows) == [with_emotion(STORY[:-1], (13, 15), [(0, 8)])]


def test_the_english_set_has_its_emotion_words_inferred():
    lines = [rf"<happy>{who} was glad <cause>about <cause>the {what}<\cause> . <\happy>" for who, what in ("AB", "CD")]
    found = read("e.txt", "\n".join([*lines, r"<sad>He was glum <cause>to go<\cause><\sad>", r"<sad>So low<\sad>"]))
    words = [(d.text[e.start : e.end], d.text[slice(*e.causes[0][:2])], e.is_happy) for d in found for e in d.emotions]
    assert words == [("glad", "the B", True), ("glad", "the D", True), ("glum", "to go", False)]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "1,0,[1v]a[/1v][f]b[/f]\n2,0,[1v]a[f]b[/f]", "a.csv, line 2: the mark '1v' is never closed"),
        ("a.csv", "1,0,a[f]b[/f]", "line 1: expected one emotion"),
        ("a.csv", "1,1,a,0,yes,a b\nx,2,a,1,no,c", "line 2: expected a number"),
        ("a.xml", "<a><clause></a>", "not well-formed"),
        ("a.jsonl", '{"text": "abc", "emotion": "abc", "cause": "x"}', "row 1: 'x' is not in the text"),
        ("a.csv", "text,label\na,b", "needs the columns text, emotion and cause"),
    ],
)
def test_a_bad_file_names_the_place(name, content, message):
    with pytest.raises(UserError, match=message):
        read(name, content)


@given(st.text("ab 好，。.!3\n<br>”_", max_size=80), st.integers(1, 30))
def test_sentences_and_clauses_are_ordered_bounded_and_lose_no_word(unit, times):
    text = unit * times
    for split in (sentences, clauses):
        edges = [edge for span in split(text) for edge in span]
        assert edges == sorted(edges)
        assert all(0 < end - start <= 400 for start, end in split(text))
        assert sum(text[a:b].count("好") for a, b in split(text)) == text.count("好")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("很好，屏幕清晰但是声音小", "屏幕清晰"),
        ("不但屏幕好，而且快", "不但屏幕好，"),
        ("很好，老屏幕更亮", "老屏幕更亮"),
    ],
)
def test_what_is_said_about_an_aspect(text, expected):
    assert text[slice(*clause_around(text, text.index("屏幕"), text.index("屏幕") + 2))] == expected


def test_where_sentences_and_clauses_end():
    text = "Mr. Li paid 3.5 yuan... and left.<br /><br />ok! 他说：“好！”共1,000元，真贵"
    assert [text[a:b] for a, b in sentences(text)][:3] == ["Mr. Li paid 3.5 yuan... and left.", "ok!", "他说：“好！”"]
    assert [text[a:b] for a, b in clauses(text)][-4:] == ["他说", "好", "共1,000元", "真贵"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("我很难过，他也很开心", ["难过", "开心"]),
        ("我不难过，一点也不太难过，没有那么难过，别难过", []),
        ("我特别难过，好不难过，不得不难过", ["难过"] * 3),
        ("它没有让我难过，从不会令人难过，也谈不上难过", []),
        ("透气的鞋，客气地说，难过极了", ["难过"]),
        ("我不太开心", ["不太开心"]),
        ("天气很好，气", ["气"]),
        ("I am not sad, the saddle is Sad", ["Sad"]),
    ],
)
def test_the_lexicon_minds_negation_and_word_edges(text, expected):
    lexicon = EmotionLexicon({"难过": False, "开心": True, "气": False, "气的": False, "sad": False})
    assert [text[a:b] for a, b in lexicon.find(text, Tokenizer("jieba"))] == expected


@given(st.lists(st.integers(1, 9), min_size=1, max_size=5), st.sampled_from([1, 3, 4]), st.integers(1, 4))
def test_the_hops_kernel_equals_the_portable_form(lengths, width, hops):
    random, results = np.random.default_rng(0), []
    arrays = [
        random.normal(0, 0.3, shape).astype("float32") for shape in ((sum(lengths), 25), (len(lengths), 25 * width))
    ]
    for kernels in ("auto", "portable"):
        runtime.configure(runtime.RuntimeSettings(device="cpu", kernels=kernels))
        tokens, query = (paddle.to_tensor(array, stop_gradient=False) for array in arrays)
        packing = Packing(paddle.zeros([len(lengths), max(lengths)], "int64"), paddle.to_tensor(lengths))
        answer, weights = memory_hops(tokens, query, packing, width, hops)
        paddle.sin(answer).sum().backward()
        results.append([answer, weights, tokens.grad, query.grad])
    for kernel, portable in zip(*results, strict=True):
        np.testing.assert_allclose(kernel.numpy(), portable.numpy(), atol=2e-3, rtol=1e-3)


@pytest.mark.parametrize("network", ["conv_memnet", "clause_context"])
def test_from_raw_text_to_causes(train_small, cli, network):
    run, two = train_small(network), "小狗生病了，我现在很害怕。" + "那是星期三，" * 30 + STORY
    story, several, none = json_lines(cli("predict", "-m", run, STORY, two, "我现在不难过").stdout)
    (emotion,) = story["emotions"]
    assert (emotion["text"], emotion["start"], emotion["cause"]["text"]) == ("难过", 13, "我的手机昨天丢了")
    assert emotion["cause"]["keyword"] in emotion["cause"]["text"]
    assert [two[e["cause"]["start"] : e["cause"]["end"]] for e in several["emotions"]] == ["小狗生病了", STORY[:8]]
    assert none["emotions"] == []
    cli("predict", "-m", run, "我很郁闷，小狗生病了", "😭", "--emotion", "郁闷", "--emotion", "😭", "--output", "o.csv")
    assert [row[1] for row in read_csv("o.csv")] == ["pred_causes", "郁闷: 小狗生病了", "😭"]


def test_scores_count_every_cause(train_small):
    right, both = with_emotion(STORY, (13, 15), [(0, 8)]), with_emotion(STORY, (13, 15), [(0, 8), (9, 12)])
    metrics = paddle_senti.load(train_small("clause_context")).evaluate([right, both])
    assert (metrics["precision"], metrics["recall"], metrics["position_baseline"]) == (1, 2 / 3, 0.8)
    assert (metrics["keyword"]["f1"], metrics["distant"]["gold"]) == (0.8, 0)


def test_repeated_splits(cli):
    write_csv("c.csv", [("text", "emotion", "cause"), *cause_rows(100) * 2])
    result = cli("train", "-c", "ece_conv_memnet", "--data", "c.csv", "-o", "data.splits=3", "training.epochs=1")
    metrics = metrics_of("output/ece_conv_memnet")
    assert metrics["test"]["f1"] == pytest.approx(np.mean([run["test"]["f1"] for run in metrics["runs"]]))
    assert (len(metrics["runs"]), result.stderr.count("position alone")) == (3, 3)
    tests = set()
    for split in range(3):
        predictor = paddle_senti.load(f"output/ece_conv_memnet/split-{split}")
        corpus = load_corpus(predictor.model.config.data, ["emotions"], {})
        assert not {example.text for example in corpus.test} & {example.text for example in corpus.train}
        assert predictor.evaluate(corpus.test) == metrics["runs"][split]["test"]
        tests.add(repr(corpus.test))
    assert len(tests) == 3


def test_the_real_corpora(shared):
    folder = shared / "data"
    names = (
        "emotion_cause_zh/datacsv_2105.csv",
        "emotion_cause_zh/clause_keywords.csv",
        "emotion_stimulus_en/data.txt",
    )
    found = [read_causes(folder / name, TableSettings()) for name in names]
    counts = [(len(examples), sum(len(example.emotions[0].causes) for example in examples)) for examples in found]
    assert counts == [(2105, 2169), (2105, 2167), (820, 820)]


def test_a_text_of_nothing_but_emotions_is_read_in_linear_size(train_small):
    head = paddle_senti.load(train_small("clause_context")).model.heads["emotions"]
    document = Document("伤心难过" * 2000)
    features = head.encode(head.examples([document]))
    assert len(document.emotions) == 4000
    assert features.lengths.sum() < 10 * len(document.text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("我现在很难过。", None),
        ("唉，王先生十分伤心", None),
        ("又伤心又害怕，太难过了", None),
        ("小狗生病了让我很难过", "小狗生病了"),
        ("我很害怕考试没有通过", "考试没有通过"),
    ],
)
def test_a_cause_is_never_the_emotions_own_words(train_small, text, cause):
    emotions = paddle_senti.load(train_small("clause_context")).predict(text)[0]["emotions"]
    assert {emotion["cause"] and emotion["cause"]["text"] for emotion in emotions} == {cause}
