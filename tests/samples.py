"""Made-up reviews, and small helpers for files."""

import csv
import json
import random
from pathlib import Path

ROOT = Path(__file__).parents[1]

_SUBJECTS = ["the acting", "the plot", "this phone", "the battery", "our room", "the ending", "the soup", "delivery"]
_PRAISE = ["wonderful", "good", "superb", "lovely", "great"]
_BLAME = ["dreadful", "bad", "awful", "dull", "poor"]
_FILLER = ["today", "again", "for me", "at first", "in the end", "overall", "this week", "as usual", "I think"]
_THINGS = ["屏幕", "电池", "房间", "服务", "物流", "这本书", "早餐", "键盘"]
_TIMES = ["今天", "这次", "总的来说", "我觉得", "果然", "老实说"]


def reviews(count, seed=0):
    """(text, label), alternately positive and negative; one in three is Chinese."""
    choose = random.Random(seed).choice
    rows = []
    for index in range(count):
        positive = index % 2 == 0
        if index % 3 == 2:
            verdict = choose(["满意", "很满意", "很好", "漂亮"] if positive else ["不满意", "不太满意", "太差", "很差"])
            text = f"{choose(_TIMES)}，{choose(_THINGS)}和{choose(_THINGS)}{verdict}。"
        else:
            verdict = choose(_PRAISE if positive else [*_BLAME, "not good", "not great"])
            text = f"{choose(_FILLER)}, {choose(_SUBJECTS)} was {verdict} {choose(_FILLER)}{choose('.!')}"
        rows.append((text, "positive" if positive else "negative"))
    return rows


def write_csv(path, rows, encoding="utf-8", **dialect):
    with Path(path).open("w", encoding=encoding, newline="") as stream:
        csv.writer(stream, **dialect).writerows(rows)
    return Path(path)


def read_csv(path, **dialect):
    with Path(path).open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.reader(stream, **dialect))


def json_lines(text):
    return [json.loads(line) for line in text.split("\n") if line]


def weights_file(run):
    return (Path(run) / "model" / "weights.safetensors").read_bytes()


def metrics_of(run):
    return json.loads((Path(run) / "metrics.json").read_bytes())
