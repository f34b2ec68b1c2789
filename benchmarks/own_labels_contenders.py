"""The contenders of own_labels.py. Each learns from a job's rows, and returns a function from texts to answers."""

import csv
import json
import re
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np
from sklearn.metrics import f1_score

TOKEN = re.compile(r"[\u4e00-\u9fff]|[^\W\u4e00-\u9fff]+|\S")


def paddle_senti_model(job, folder, **options):
    import paddle_senti

    with (folder / "train.csv").open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream).writerows([("text", "label"), *job["train"]])
    keys = {"output_dir": folder / "run", "threads": 1}
    run = paddle_senti.train(data=folder / "train.csv", overrides=keys, **options)

    def answer(texts):
        records = paddle_senti.load(run, threads=1).predict(texts)
        sureness = [max((record["probabilities"] or {"": 0}).values()) for record in records]
        return [record["label"] or "" for record in records], sureness

    return answer


def ours(job, settings, folder):
    return paddle_senti_model(job, folder, minutes=settings["minutes"], export=False)


def released(job, settings, folder):
    return paddle_senti_model(job, folder)


def tfidf(job, settings, folder):
    """Words and pairs of them, with Chinese a character at a time, and classes weighted as macro-F1 wants."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline
    from sklearn.svm import LinearSVC

    vectorizer = TfidfVectorizer(tokenizer=TOKEN.findall, token_pattern=None, ngram_range=(1, 2), sublinear_tf=True)
    model = make_pipeline(vectorizer, LinearSVC(class_weight="balanced")).fit(*zip(*job["train"], strict=True))
    return lambda texts: (model.predict(texts).tolist(), None)


def setfit(job, settings, folder):
    """The settings of its paper: 20 pairs of each kind for each text, and one epoch."""
    import torch
    from datasets import Dataset
    from setfit import SetFitModel, Trainer, TrainingArguments

    torch.set_num_threads(1)
    texts, labels = map(list, zip(*job["train"], strict=True))
    model = SetFitModel.from_pretrained(settings["encoder"])
    arguments = TrainingArguments(
        str(folder), num_iterations=20, seed=job["seed"], save_strategy="no", report_to="none"
    )
    Trainer(model, arguments, train_dataset=Dataset.from_dict({"text": texts, "label": labels})).train()
    return lambda texts: (list(map(str, model.predict(texts))), None)


CONTENDERS = {"ours": ours, "0.3.0": released, "TF-IDF": tfidf, "SetFit": setfit}


def scored(contender, job, settings):
    texts, truth = map(list, zip(*job["test"], strict=True))
    with tempfile.TemporaryDirectory() as scratch:
        start = time.process_time()
        answer = CONTENDERS[contender](job, settings, Path(scratch))
        result = {"seconds": time.process_time() - start}
        labels, sureness = answer(texts)
        if contender == "ours":
            result["choice"] = json.loads(Path(scratch, "run/metrics.json").read_bytes())["choice"]
    right = np.array(labels) == truth
    if sureness:
        gaps = np.bincount(np.minimum(np.multiply(sureness, 15), 14).astype(int), np.array(sureness) - right)
        result["calibration_error"] = np.abs(gaps).sum() / len(right)
    return {
        "contender": contender,
        **{key: job[key] for key in ("set", "size", "seed")},
        "macro_f1": f1_score(truth, labels, labels=sorted(set(truth)), average="macro"),
        "accuracy": right.mean(),
        "rarest_recall": right[np.array(truth) == Counter(truth).most_common()[-1][0]].mean(),
        **result,
    }


def main(contender, jobs_file, results):
    settings = json.loads(Path(jobs_file).read_bytes())
    for job in settings["jobs"]:
        line = json.dumps(scored(contender, job, settings))
        with Path(results).open("a", encoding="utf-8") as stream:
            stream.write(line + "\n")
    print(len(settings["jobs"]))


if __name__ == "__main__":
    main(*sys.argv[1:])
