"""An exported model under Paddle Inference, without paddle_senti: `reviews`, a fine-tuned encoder or the book's.

pip install paddlepaddle tokenizers
python examples/bare_inference.py MODEL_FOLDER "Great food, but the service was dreadful."
"""

import html
import json
import math
import re
import string
import sys
import zlib  # noqa: F401  Paddle 2.6 crashes it unless it comes first
from bisect import bisect_right
from pathlib import Path
from typing import Any

import numpy as np
from paddle import inference

Span = tuple[int, int]

NEEDS_FEATURIZER = (
    "This model needs paddle_senti's featurizer to turn a text into its inputs: use paddle_senti.load or "
    "`paddle-senti serve`. For a model that runs here, train with `paddle-senti train --data FILE --use encoder`."
)
NEVER_ASPECTS = "</?[a-zA-Z][^<>]{0,200}>|[\u2600-\u27bf\u2b50\U0001f000-\U0001faff]"  # tags and emoji


class Graph:
    def __init__(self, folder: Path, signature: dict[str, Any]) -> None:
        config = inference.Config(str(folder / signature["graph"]), str(folder / signature["parameters"]))
        config.disable_glog_info()
        config.disable_mkldnn()  # oneDNN keeps memory for every shape that it has seen
        self.predictor, self.signature = inference.create_predictor(config), signature

    def run(self, **inputs: Any) -> dict[str, np.ndarray]:
        """One text's outputs by name. Those inputs that the graph does not take are passed over."""
        for name in self.predictor.get_input_names():
            self.predictor.get_input_handle(name).copy_from_cpu(np.array([inputs[name]], np.int64))
        self.predictor.run()
        arrays = [self.predictor.get_output_handle(name).copy_to_cpu()[0] for name in self.predictor.get_output_names()]
        names = [output["name"] for output in self.signature.get("outputs", [{"name": "label.probabilities"}])]
        return dict(zip(names, arrays, strict=True))


class Encoder:
    def __init__(self, folder: Path, signature: dict[str, Any]) -> None:
        from tokenizers import Regex, Tokenizer, pre_tokenizers

        self.graph, self.rules = Graph(folder / "inference", signature), signature["reading"]
        self.labels = signature["labels_by_layer"]
        self.splitter = pre_tokenizers.Split(Regex(self.rules["token"]), "removed", invert=True)
        self.tokenizer = Tokenizer.from_str((folder / "tokenizer.json").read_text("utf-8"))
        self.tokenizer.encode_special_tokens = True  # "[SEP]" in a review is text

    def predict(self, text: str) -> dict[str, Any]:
        """The label, aspects and opinions, as far as the model has heads for them."""
        readable = without_markup(text, self.rules["markup"]) if self.rules["markup"] else text
        tokens, inputs = self.inputs(readable)
        outputs, record = self.graph.run(**inputs), {"text": text}
        if "label.probabilities" in outputs:
            has_words = tokens if "label.votes" in outputs else text.strip()
            found = verdict(self.labels["label"], outputs["label.probabilities"])
            record |= found if has_words else dict.fromkeys(found)
        for layer, judge in (("aspects", "polarity"), ("opinions", "opinions")):
            if f"{layer}.tags" not in outputs:
                continue
            chances, record[layer] = outputs[f"{layer}.tags"][: len(tokens)], []
            for barred in re.finditer(NEVER_ASPECTS, text) if layer == "aspects" else ():
                for place in range(bisect_right(tokens, barred.start(), key=lambda token: token[1]), len(tokens)):
                    if tokens[place][0] >= barred.end():
                        break
                    chances[place] = (1, 0, 0)
            is_plain = self.graph.signature["inputs"][-1]["name"] != "edges"  # as `pretrained_tagger` is
            tags = ["OBI"[tag] for tag in (chances.argmax(1) if is_plain else likeliest_tags(chances, inputs["edges"]))]
            for run in re.finditer("[BI]I*", "".join(tags)):
                start, end = tokens[run.start()][0], tokens[run.end() - 1][1]
                record[layer].append({"text": text[start:end], "start": start, "end": end})
                if f"{judge}.logits" in outputs:
                    logits = outputs[f"{judge}.logits"][run.start() : run.end()].mean(axis=0)
                    record[layer][-1] |= verdict(self.labels[judge], np.exp(logits - np.logaddexp.reduce(logits)))
        return record

    def inputs(self, text: str) -> tuple[list[Span], dict[str, Any]]:
        """The spans of the words and Chinese characters that get tags, and the inputs that signature.json describes."""
        plain = re.sub("<(?:br|BR) ?/?>", blanks, text)
        tokens = [span for _, span in self.splitter.pre_tokenize_str(re.sub("[\ud800-\udfff]", " ", plain))]
        cut = self.tokenizer.encode(re.sub("[\ud800-\udfff]", "\ufffd", plain), add_special_tokens=False)
        opener, closer = self.rules["opener"], self.rules["closer"]
        ids = [self.rules["unknown"] if piece in (opener, closer) else piece for piece in cut.ids]
        starts, pieces, places = [start for start, _ in cut.offsets], [], []
        while len(places) < len(ids) or not pieces:
            window = ids[len(places) : window_end(text, starts, len(places), self.rules["window"])]
            places += range(len(pieces) + 1, len(pieces) + 1 + len(window))
            pieces += [opener, *window, closer]
        firsts = [max(0, bisect_right(starts, start) - 1) for start, _ in tokens]
        lasts = [max(0, bisect_right(starts, end - 1) - 1) for _, end in tokens]
        shared = [False, *(bool(ids) and a == b for a, b in zip(lasts, firsts[1:], strict=False)), False]
        return tokens, {
            "pieces": pieces,
            "segments": [0] * len(pieces),
            "lengths": len(pieces),
            "words": [places[first] if ids else 1 for first in firsts] or [0],
            "edges": [(not shared[place]) + 2 * (not shared[place + 1]) for place in range(len(tokens))] or [0],
        }


class BookModel:
    def __init__(self, folder: Path, signature: dict[str, Any]) -> None:
        self.graph, self.labels = Graph(folder / "inference", signature), signature["labels"]
        self.ids = {word.encode(): place for place, word in enumerate(read(folder / "vocabulary.json")["words"])}

    def predict(self, text: str) -> dict[str, float]:
        """Each label's probability. The book deletes ASCII punctuation, lowers the case and splits at white space."""
        tokens = text.encode().translate(None, string.punctuation.encode()).lower().split()
        words = [self.ids.get(token, self.ids[b"<unk>"]) for token in tokens]
        chances, *_ = self.graph.run(words=words or [0], lengths=len(words)).values()
        return verdict(self.labels, chances)["probabilities"]


def without_markup(text: str, patterns: dict[str, str]) -> str:
    """Entities are spelt out, and HTML, links, handles and "N/A" are blanked. Every offset stays as it was."""
    text = re.sub(patterns["entity"], lambda x: html.unescape(html.unescape(x[0])).ljust(len(x[0]), "\u2060"), text)
    text = re.sub(patterns["noise"], blanks, text)
    return " " * len(text) if re.fullmatch(patterns["placeholder"], text.replace("\u2060", "")) else text


def window_end(text: str, starts: list[int], first: int, room: int) -> int:
    """A long text is read in about even windows. One ends with a sentence if it can, and otherwise with a word."""
    if (left := len(starts) - first) <= room:
        return len(starts)
    even = left // math.ceil(left / room)

    def merit(stop: int) -> int:
        earlier, before, own = (text[max(0, starts[stop] - back)] for back in (2, 1, 0))
        is_spaced, mark = min(before, own) <= " ", earlier if before <= " " else before
        ends_sentence = mark in "。！？" or (is_spaced and mark in ".!?")
        return room * (2 if ends_sentence else is_spaced) - abs(stop - first - even)

    return max(range(first + max(1, even // 2), first + room + 1), key=merit)


def likeliest_tags(chances: np.ndarray, edges: list[int]) -> list[int]:
    """Viterbi's algorithm over O, B and I. An I never follows an O, and a border inside a piece costs 3."""
    allowed, borders = np.array([[0, 0, -np.inf], [0, 0, 0], [0, 0, 0]]), np.array([[0, 1, 0], [1, 1, 0], [1, 1, 0]])
    best, came_from = np.array([0, -np.inf, -np.inf]), []
    for own, edge in zip(chances, edges, strict=False):
        scores = best[:, None] + allowed - 3 * borders * (edge % 2 == 0)
        best = scores.max(axis=0) + np.log(own + 1e-9)
        came_from.append(scores.argmax(axis=0))
    tags = [best.argmax()]
    for earlier in reversed(came_from):
        tags.append(earlier[tags[-1]])
    return tags[-2::-1]


def verdict(labels: list[str], chances: np.ndarray) -> dict[str, Any]:
    return {"label": labels[chances.argmax()], "probabilities": dict(zip(labels, chances.tolist(), strict=True))}


def blanks(found: re.Match[str]) -> str:
    return " " * len(found[0])


def read(file: Path) -> dict[str, Any]:
    return json.loads(file.read_bytes()) if file.is_file() else {}


def load(folder: Path) -> Encoder | BookModel:
    """`folder` is a run, its model/ folder, or what `paddle-senti export --output` wrote."""
    folder = folder / "model" if (folder / "model").is_dir() else folder
    if not (signature := read(folder / "inference" / "signature.json")):
        raise ValueError(f"There is no export in {folder}. Write one with `paddle-senti export -m MODEL --output DIR`.")
    if signature.get("reading"):
        return Encoder(folder, signature)
    inputs = [entry["name"] for entry in signature["inputs"]]
    if inputs == ["words", "lengths"] and read(folder / "vocabulary.json").get("tokenizer") == "book":
        return BookModel(folder, signature)
    raise ValueError(NEEDS_FEATURIZER)


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    try:
        model = load(Path(sys.argv[1]))
    except ValueError as error:
        sys.exit(str(error))
    for review in sys.argv[2:]:
        print(json.dumps(model.predict(review)))
