"""The n-gram model beside fastText and scikit-learn, from raw text: accuracy and seconds.

    python benchmarks/classifiers.py [CORPUS ...]

Peers learn from train and dev together, and take Chinese a character at a time. Our training time
also covers reading the corpus, scoring dev and test, and the export.
"""

import json
import re
import sys
import tempfile
from pathlib import Path

import numpy as np
from harness import measure, show, timed

import paddle_senti
from paddle_senti.dataset.catalog import CORPORA
from paddle_senti.heads.metrics import calibration_error
from paddle_senti.text.tokenizer import fingerprints

TOKEN = re.compile(r"[\u4e00-\u9fff]|[^\W\u4e00-\u9fff]+|\S")
OURS = {"linear": ("default", ["model.cnns=0"]), "default": ("default", []), "imdb_best": ("imdb_best", [])}


def tokens(text):
    return TOKEN.findall(text.lower().replace("<br />", " "))


def fasttext_bigrams(texts, labels, folder):
    import fasttext

    order = np.random.default_rng(0).permutation(len(texts))
    lines = (f"__label__{labels[i]} {' '.join(tokens(texts[i]))}\n" for i in order)
    (folder / "train.txt").write_text("".join(lines), "utf-8")
    model = fasttext.train_supervised(
        str(folder / "train.txt"), wordNgrams=2, dim=50, epoch=10, lr=0.5, thread=2, verbose=0
    )
    return lambda texts: [best[0][9:] for best in model.predict([" ".join(tokens(text)) for text in texts])[0]]


def tfidf_svm(texts, labels, folder):
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline
    from sklearn.svm import LinearSVC

    vectorizer = TfidfVectorizer(tokenizer=tokens, token_pattern=None, ngram_range=(1, 2), sublinear_tf=True)
    return make_pipeline(vectorizer, LinearSVC()).fit(texts, labels).predict


def nb_logistic(texts, labels, folder):
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.linear_model import LogisticRegression

    vectorizer = CountVectorizer(tokenizer=tokens, token_pattern=None, ngram_range=(1, 3), binary=True)
    matrix, is_first = vectorizer.fit_transform(texts), np.array(labels) == labels[0]
    inside, outside = (1 + matrix.T @ side.astype(float) for side in (is_first, ~is_first))
    ratios = np.log(inside / inside.sum() / (outside / outside.sum()))
    model = LogisticRegression(solver="liblinear", dual=True).fit(matrix.multiply(ratios).tocsr(), labels)
    return lambda texts: model.predict(vectorizer.transform(texts).multiply(ratios).tocsr())


PEERS = {"fastText bigrams": fasttext_bigrams, "TF-IDF + SVM": tfidf_svm, "NB trigrams + LR": nb_logistic}


def contend(name, corpus_name, folder):
    corpus, results = CORPORA[corpus_name](), {}
    seen = [*corpus.train, *corpus.dev]
    seen_texts, seen_labels = [each.text for each in seen], [each.label for each in seen]
    texts, truth = [each.text for each in corpus.test], [each.label for each in corpus.test]
    if name in PEERS:
        import sklearn.linear_model  # noqa: F401 (imports are outside everyone's time)

        with timed(results, "train"):
            predict = PEERS[name](seen_texts, seen_labels, folder)
        with timed(results, "predict"):
            labels = predict(texts)
    else:
        config, overrides = (
            OURS[name][0],
            [*OURS[name][1], f"data.corpus={corpus_name}", f"output_dir={folder / 'run'}"],
        )
        paddle_senti.train(config, None, [*overrides, "data.limit=50"])  # imports and compiles
        with timed(results, "train"):
            run = paddle_senti.train(config, None, overrides)
        predictor = paddle_senti.load(run)
        with timed(results, "predict"):
            records = predictor.predict(texts)
        labels = [record["label"] for record in records]
        confidence = np.array([record["probabilities"][record["label"]] for record in records])
        results["calibration"] = f"{calibration_error(confidence, np.array(labels) == truth):.3f}"
    right, unseen = np.array(labels) == truth, ~np.isin(fingerprints(texts), fingerprints(seen_texts))
    return {**results, "accuracy": 100 * right.mean(), "unseen": 100 * right[unseen].mean()}


if __name__ == "__main__":
    if sys.argv[1:2] == ["--one"]:
        with tempfile.TemporaryDirectory() as scratch:
            print(json.dumps(contend(*sys.argv[2:], Path(scratch))))
    else:
        for corpus in sys.argv[1:] or ["imdb", "chnsenticorp", "rt_polarity", "sst2", "online_shopping"]:
            names = [*PEERS, "linear", "default", *["imdb_best"] * (corpus == "imdb")]
            results = {name: measure("classifiers.py", "--one", name, corpus) for name in names}
            keys = ("accuracy", "unseen", "calibration", "train", "predict")
            rows = [(name, *(result.get(key, "") for key in keys)) for name, result in results.items()]
            show(corpus, ("", "accuracy %", "on unseen texts", "calibration error", "train s", "predict s"), rows)
