"""Made-up reviews, and small helpers for files."""

import csv
import json
import random
import re
from pathlib import Path

import numpy as np
import safetensors.numpy

ROOT = Path(__file__).parents[1]

MARKUP = """<img src=x onerror="document.title='x'"></p>{{7*7}}"""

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


def aspect_rows(count, seed=0):
    """(text, aspect, label, start) for texts of two clauses. In Chinese both may be about one thing."""
    choose, rows = random.Random(seed).choice, []
    for index in range(count):
        text, found = "", []
        for joint in ("", "，" if index % 3 == 0 else " but "):
            positive = choose([True, False])
            if index % 3 == 0:
                before, term, after = (
                    choose("新旧"),
                    choose(_THINGS[:3]),
                    choose(["耐用", "漂亮"] if positive else ["很差", "太差"]),
                )
            else:
                term, verdict = (
                    choose(["food", "service", "hot soup", "battery life"]),
                    choose(_PRAISE if positive else _BLAME),
                )
                before, after = choose([("the ", f" was {verdict}"), (f"{verdict} ", "")])
            found.append((term, "positive" if positive else "negative", len(text + joint + before)))
            text += joint + before + term + after
        rows += [(text, *aspect) for aspect in found]
    return rows


def conllu_text(count):
    choose, sentences = random.Random(0).choice, []
    for _ in range(count):
        noun, verdict, tail = (
            choose(["food", "service", "soup"]),
            choose(_PRAISE + _BLAME),
            choose(["today", "again", "overall"]),
        )
        words = choose(
            [[("the", 2), (noun, 4), ("was", 4), (verdict, 0), (tail, 4)], [(verdict, 2), (noun, 0), (tail, 2)]]
        )
        sentences.append(
            "".join(f"{n}\t{word}\t_\t_\t_\t_\t{head}\t_\t_\t_\n" for n, (word, head) in enumerate(words, 1))
        )
    return "\n".join(sentences)


def vectors_text():
    """Random vectors for the words above. `pizza` is in no sample, and shares the vector of `food`."""
    english = re.findall(r"\S+", "the was but food service hot soup battery life today again overall ,")
    lines = []
    for word in [*english, *_PRAISE, *_BLAME, *"新旧屏幕电池房间耐用漂亮很差太不满意好", "not", *_CAUSE_WORDS, "pizza"]:
        numbers = random.Random("food" if word == "pizza" else word)
        lines.append(" ".join([word, *(f"{numbers.gauss(0, 1):.3f}" for _ in range(24))]) + "\n")
    return "".join(lines)


_EVENTS = ["我的手机昨天丢了", "他的钱包不见了", "考试没有通过", "小狗生病了", "朋友搬走了"]
_CAUSE_WORDS = ["手机", "钱包", "考试", "小狗", "朋友"]
_ASIDES = ["今天天气不错", "我在家里", "据记者介绍", "外面有很多人", "那是星期三", "他住在北京"]


def cause_rows(count, seed=0):
    """(text, emotion, cause). The cause is a clause before or after the emotion's, so position does not tell."""
    chance, rows = random.Random(seed), []
    for _ in range(count):
        cause, emotion = chance.choice(_EVENTS), chance.choice(["难过", "伤心", "害怕"])
        clauses = [cause, f"我现在很{emotion}", *chance.sample(_ASIDES, 2)]
        rows.append(("，".join(chance.sample(clauses, 4)) + "。", emotion, cause))
    return rows


def bracket_text(count):
    choose, trees = random.Random(0).choice, []
    for _ in range(count):
        noun, verdict = choose(["food", "service", "soup", "life"]), choose(_PRAISE + _BLAME)
        subject = choose([f"(NP (DT the) (NN {noun}))", f"(NP (JJ hot) (NN {noun}))", f"(NP (NN {noun}))"])
        tail = choose(["", *(f" (ADVP (RB {word}))" for word in ("today", "again", "overall"))])
        trees.append(f"( (S {subject}\n  (VP (VBD was) (ADJP (JJ {verdict})){tail})))\n")
    return "".join(trees)


def write_encoder(folder, family="bert", layers=1):
    """A tiny random encoder, saved as Hugging Face's old BERT checkpoints are."""
    texts = [row[0] for row in (*reviews(600), *aspect_rows(100))]
    words = sorted({word for text in texts for word in re.findall(r"[a-z]+|\S", text.lower())} - {"dreadful"})
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *words, "dread", "##ful", "don", "'", "t"]
    shapes = {
        "embeddings.word_embeddings.weight": (len(pieces), 32),
        "embeddings.position_embeddings.weight": (512, 32),
    }
    segments = 1 if "roberta" in family else 2
    shapes["embeddings.token_type_embeddings.weight"] = (segments, 32)
    shapes["embeddings.task_type_embeddings.weight"] = (3, 32)
    layer = {f"attention.{name}": (32, 32) for name in ("self.query", "self.key", "self.value", "output.dense")}
    layer |= {"intermediate.dense": (48, 32), "output.dense": (32, 48)}
    norms = ["embeddings"]
    for prefix in (f"encoder.layer.{depth}" for depth in range(layers)):
        norms += [f"{prefix}.attention.output", f"{prefix}.output"]
        for name, shape in layer.items():
            shapes |= {f"{prefix}.{name}.weight": shape, f"{prefix}.{name}.bias": shape[:1]}
    draw = np.random.default_rng(0).normal
    weights = {name: draw(0, 0.02 if "position" in name else 0.1, shape) for name, shape in shapes.items()}
    for name in norms:
        weights |= {f"{name}.LayerNorm.gamma": draw(1, 0.1, 32), f"{name}.LayerNorm.beta": draw(0, 0.1, 32)}
    folder.mkdir()
    stored = {f"{family.removeprefix('xlm-')}.{name}": array.astype(np.float32) for name, array in weights.items()}
    safetensors.numpy.save_file(stored, folder / "model.safetensors")
    sizes = {"vocab_size": len(pieces), "hidden_size": 32, "intermediate_size": 48, "type_vocab_size": segments}
    config = {
        "model_type": family,
        "num_hidden_layers": layers,
        "num_attention_heads": 2,
        "use_task_id": family == "ernie",
        **sizes,
    }
    (folder / "config.json").write_text(json.dumps(config))
    (folder / "vocab.txt").write_text("\n".join(pieces), "utf-8")
    return folder


def leaves(value):
    if isinstance(value, dict | list):
        return [leaf for item in (value.values() if isinstance(value, dict) else value) for leaf in leaves(item)]
    return [value]


def review_records(count):
    """JSON Lines with a label, aspects and opinions: texts of one or two clauses, whose first gives the label."""
    chance, lines = random.Random(0), []
    for _ in range(count):
        text, aspects, opinions = "", [], []
        for term in chance.sample(["food", "service", "hot soup"], chance.randint(1, 2)):
            label = aspects[0]["label"] if aspects else chance.choice(["positive", "negative"])
            verdict = chance.choice(_PRAISE if label == "positive" else _BLAME)
            clause = f"the {term} was {verdict} {chance.choice(_FILLER)}. "
            starts = [len(text) + clause.index(words) for words in (term, verdict)]
            opinions.append(
                {"start": starts[1], "end": starts[1] + len(verdict), "label": label, "aspect": len(aspects)}
            )
            aspects.append({"start": starts[0], "end": starts[0] + len(term), "label": label})
            text += clause
        lines.append(json.dumps({"text": text, "label": label, "aspects": aspects, "opinions": opinions}) + "\n")
    return "".join(lines)
