import json
import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import write_csv

from paddle_senti import UserError
from paddle_senti.dataset import catalog, dependencies
from paddle_senti.dataset.aspects.formats import read_aspects
from paddle_senti.document import Document
from paddle_senti.features import domain_vectors
from paddle_senti.features.vectors import VectorSettings
from paddle_senti.tables.labels import LabelledSettings
from paddle_senti.text.sentences import sentence_around
from paddle_senti.text.tokenizer import Tokenizer
from paddle_senti.text.vectors import WordVectors, read_vectors, subword_buckets

TEXT = "Great hot food but the service was dreadful"
MARKED = [TEXT.replace(term, "$T$") for term in ("hot food", "service")]
EXPECTED = [(TEXT, ((6, 14, "positive"), (23, 30, "negative")))]


def tagged(food, service):
    tags = {"hot": f"B-ASP {food}", "food": f"I-ASP {food}", "service": f"B-ASP {service}"}
    return "".join(f"{word} {tags.get(word, 'O -100')}\n" for word in TEXT.split()) + "\n"


FILES = {
    "2014.xml": f"""<sentences><sentence id="1"><text>{TEXT}</text><aspectTerms>
        <aspectTerm term="service" polarity="negative" from="23" to="30"/>
        <aspectTerm term="hot food" polarity="positive" from="6" to="14"/></aspectTerms></sentence></sentences>""",
    "2016.xml.gold": f"""<Reviews><Review><sentences><sentence id="1:0"><text>{TEXT}</text><Opinions>
        <Opinion target="NULL" polarity="negative" from="0" to="4"/>
        <Opinion target="hot food" polarity="positive" from="6" to="14"/>
        <Opinion target="hot food" polarity="positive" from="6" to="14"/>
        <Opinion target="service" polarity="negative" from="23" to="30"/>
        </Opinions></sentence></sentences></Review></Reviews>""",
    "t.seg": f"{MARKED[0]}\nhot food\n1\n\n{MARKED[1]}\nservice\n-1\n",
    "t.apc": f"{MARKED[0]}\nhot food\nPositive\n{MARKED[1]}\nservice\nNegative",
    "t.atepc": tagged("Positive", -100) + tagged(-999, "Negative"),
    "t.csv": f"Review;Aspect;Polarity\n{TEXT};Hot Food;positive\n{TEXT};service;negative\n{TEXT};soup;negative\n",
    "t.jsonl": json.dumps(
        {
            "text": TEXT,
            "aspects": [
                {"text": "hot food", "start": 6, "label": "positive"},
                {"text": "service", "label": "negative"},
            ],
        }
    ),
}


def read(name, content=None, encoding="utf-8"):
    if content is not None:
        Path(name).write_bytes(content.encode(encoding))
    documents = read_aspects(Path(name), LabelledSettings())
    return [(each.text, tuple((a.start, a.end, a.label) for a in each.aspects)) for each in documents]


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize(("encoding", "ending"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
def test_every_format_gives_the_same_aspects(name, encoding, ending):
    assert read(name, FILES[name].replace("\n", ending), encoding) == EXPECTED


def test_counts_of_conflicts_and_null_targets_are_printed(caplog):
    ((_, aspects),) = read("t.xml", FILES["2016.xml.gold"].replace("positive", "negative", 1))
    assert aspects[0][2] is None
    assert "1 have no single polarity; dropped 1 with no target, 1 repeating a span" in caplog.text


def test_chinese_loses_its_spaces_and_mentions_keep_their_order():
    assert read("t.apc", "新 $T$ 很 差 , USB ok\n电 池\nNegative\n", "gbk") == [
        ("新电池很差, USB ok", ((1, 3, "negative"),))
    ]
    text = "旧电池耐用，新电池很差"
    write_csv("t.csv", [("text", "aspect", "label"), (text, "电池", "好"), (text, "电池", "差")])
    assert read("t.csv") == [(text, ((1, 3, "好"), (7, 9, "差")))]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.xml", FILES["2014.xml"][:-5], "not well-formed"),
        ("t.xml", FILES["2014.xml"].replace('"23"', '"22"'), "sentence 1: 'service' is not at 22-30"),
        ("t.seg", "a $T$\nb\n1\nc $T$\nd\n", "line 4"),
        ("t.atepc", "a B-ASP Positive\nb\n", "line 2"),
        ("t.csv", "text,aspect,label,start\nab,b,x,0\n", "row 2: 'b' is not at character 0"),
        ("t.csv", "text,aspect,label\na a a,a,x\na a a,a,y\n", "Add a start column"),
        ("t.csv", "text,label\na,x\n", "--aspect-column"),
    ],
    ids=lambda value: value[:12],
)
def test_a_bad_file_gets_its_place_and_cause(name, content, message):
    with pytest.raises(UserError, match=message):
        read(name, content)


@given(st.sampled_from(sorted(FILES)), st.integers(0, 300), st.integers(0, 9), st.text('$T<>"\n 1B-AS,{', max_size=4))
def test_a_garbled_file_gives_true_spans_or_a_message(name, at, cut, pasted):
    try:
        examples = read(name, FILES[name][:at] + pasted + FILES[name][at + cut :])
    except UserError as error:
        assert name in str(error)
    else:
        assert all(0 <= start < end <= len(text) for text, aspects in examples for start, end, _ in aspects)


def test_conllu():
    rows = [
        "# text = x",
        "1-2\tdon't" + "\t_" * 8,
        "1\tdo\t_\t_\t_\t_\t0\t_\t_\t_",
        "1.1\tgap" + "\t_" * 8,
        "2\tNew York\t_\t_\t_\t_\t1\t_\t_\t_",
    ]
    Path("t.conllu").write_bytes("\r\n".join(rows).encode())
    assert dependencies.read_dependencies(Path("t.conllu")) == [
        Document("do New_York", dependencies=[(0, 2, 0), (3, 11, 1)])
    ]
    Path("t.conllu").write_text("\n".join(rows).replace("\t0\t", "\t2\t"))
    with pytest.raises(UserError, match="sentence 1: its heads do not form one tree"):
        dependencies.read_dependencies(Path("t.conllu"))


@pytest.mark.parametrize("header", ["", "6 3\n"])
def test_vector_files(header):
    Path("v.txt").write_text(
        header + "The 1 1 1\n. . . 9 9 9\nthe 2 2 2 \r\nrare 3 3 3\nParis 4 4 4\n好 5 5 5\n", "utf-8"
    )
    with zipfile.ZipFile("v.zip", "w") as archive:
        archive.write("v.txt")
    for name in ("v.txt", "v.zip"):
        vectors = WordVectors.from_bytes(read_vectors(Path(name), {"paris", "好"}, commonest=1).to_bytes())
        assert vectors.look_up(["the", "rare", "paris", "好", "."])[:, 0].tolist() == [2, 0, 4, 5, 0]
    Path("v.txt").write_text(header + "a 1 1 1\nb 1 x 1\n")
    with pytest.raises(UserError, match="expected a word and 3 numbers"):
        read_vectors(Path("v.txt"), set(), 9)


def test_glove_is_not_downloaded_unasked():
    with pytest.raises(UserError, match=r"It is 2,100 MB, at https://nlp\.stanford\.edu"):
        VectorSettings().fit([], None)


@given(st.text(st.characters(codec="utf-8"), min_size=1, max_size=12))
def test_subwords_are_gensims(word):
    from gensim.models.fasttext import ft_ngram_hashes

    assert sorted(subword_buckets(word, 50_000)) == sorted(ft_ngram_hashes(word, 3, 6, 50_000))


def test_domain_vectors_skip_held_out_texts_and_are_cached(monkeypatch, cli):
    texts = [f"the battery of model {n} lasts" for n in range(30)]
    secret = "Zebra zebra zebra zebra zebra zebra!"
    vectors = domain_vectors.domain_vectors(
        [*texts, f"so {secret} ok", "Yak, yak yak yak yak"], Tokenizer(), [secret.upper(), "yak " * 5], 8, 1
    )
    assert set(vectors.rows) == {"the", "battery", "of", "model", "lasts"}
    assert np.any(vectors.look_up(["batteries"]))
    long = [" ".join(texts)] * 99  # training skips most mentions of common words
    narrow, wide = (domain_vectors.domain_vectors(long, Tokenizer(), (), 8, 5, window) for window in (1, 5))
    assert not np.allclose(narrow.look_up(["battery"]), wide.look_up(["battery"]))
    monkeypatch.setattr(domain_vectors, "_train", None)
    write_csv("r.csv", [("review",), *zip(texts)])
    cli("vectors", "r.csv", "--output", "v.safetensors", "--size", 8, "--epochs", 1)
    assert Path("v.safetensors").read_bytes() == vectors.to_bytes()


def test_the_sentence_around_an_aspect():
    text = "It was fine. Mr. Lee's soup was cold! Never again。电池很差。好"
    around = [text[slice(*sentence_around(text, text.index(term), text.index(term) + 2))] for term in ("soup", "电池")]
    assert around == ["Mr. Lee's soup was cold!", "电池很差。"]


@pytest.mark.parametrize(
    ("name", "spans", "judged"), [("laptop14", 654, 638), ("rest14", 1134, 1120), ("rest16", 612, None)]
)
def test_real_test_sets(shared, name, spans, judged):
    test = catalog.CORPORA[name]().test
    assert sum(len(example.aspects) for example in test) == spans
    assert judged is None or sum(len(example.labels("polarity")) for example in test) == judged


def test_real_treebank_and_chinese_pairs(shared):
    assert sum(len(tree.dependencies) for tree in dependencies.ewt().test) == 25_094
    plain, joined = catalog.CORPORA["chinese_absa"](), catalog.CORPORA["chinese_absa_joined"]()
    pairs = [document for document in joined.test if document not in plain.test]
    assert len(pairs) > 500
    assert all(set(pair.labels("polarity")) == {"positive", "negative"} for pair in pairs)
