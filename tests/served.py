"""The service in a thread of the test's process, with a list of words in place of the ready model."""

import re
import socket
import threading
from contextlib import contextmanager

import uvicorn

import paddle_senti
from paddle_senti.core import threads
from paddle_senti.web.server import create_app

PATIENCE = 120  # seconds, which only a failing test uses up
OPINIONS = {"great": "positive", "好": "positive", "dreadful": "negative", "rude": "negative", "差": "negative"}
ROWS = [
    ("date", "branch", "stars", "review"),
    ("2024-01-15", "North", 5, "The pizza was great."),
    ("2024-02-20", "North", 1, "The waiter was rude."),
    ("2024-03-25", "South", 2, "The battery was dreadful."),
    ("2024-04-30", "South", 3, "Perhaps the pizza was dreadful."),
    ("2024-05-31", "South", 3, "We came on a Sunday."),
    ("2024-06-30", "North", 5, "The waiter was great."),
]


class WordList:
    """Stops at a text that starts with "wait" until it is released. It is unsure of one that starts with "Perhaps"."""

    def __init__(self, sentiment=None, **_):
        self.classifier = sentiment and paddle_senti.load(sentiment)
        self.texts_read = 0
        self.waiting, self.released = threading.Event(), threading.Event()

    def analyze(self, texts, explain=False, topics=None):
        if any(text.startswith("wait") for text in texts):
            self.waiting.set()
            while not self.released.wait(0.02):
                threads.stop_if_abandoned()
        self.texts_read += len(texts)
        records = list(map(record_of, texts))
        for record, own in zip(records, self.classifier.predict(texts) if self.classifier else (), strict=False):
            record.update(label=own["label"], probabilities=own["probabilities"])
        return records

    sentiment = analyze


def record_of(text):
    def span(found, group):
        return {"text": found[group], "start": found.start(group), "end": found.end(group)}

    def chances(label):
        sureness = 0.5 if text.startswith("Perhaps") else 0.9
        return {**dict.fromkeys(("negative", "neutral", "positive"), (1 - sureness) / 2), label: sureness}

    aspects, opinions = [], []
    for found in re.finditer(rf"([a-z]+|屏幕|电池)(?: was |很)({'|'.join(OPINIONS)})", text):
        label = OPINIONS[found[2]]
        opinions.append({**span(found, 2), "label": label, "aspect": len(aspects)})
        aspects.append({**span(found, 1), "label": label, "probabilities": chances(label)})
    emotions = [
        {**span(found, 2), "cause": {**span(found, 1), "probability": 0.9, "keyword": None}}
        for found in re.finditer(r"([^，]+)，我很(失望)", text)
    ]
    label = opinions[-1]["label"] if opinions else "neutral"
    return {
        "text": text,
        "language": "en" if text.isascii() else "zh",
        "label": label,
        "probabilities": chances(label),
        "score": chances(label)["positive"] - chances(label)["negative"],
        "known_words": 1,
        "truncated": False,
        "mixed": len({opinion["label"] for opinion in opinions}) > 1,
        "aspects": aspects,
        "opinions": opinions,
        "emotions": None if text.isascii() else emotions,
    }


@contextmanager
def served(analyzer, port=0):
    """Yields the address."""
    with socket.create_server(("127.0.0.1", port)) as listener:
        app = create_app(analyzer, choices={"device": "cpu", "threads": 1})
        server = uvicorn.Server(uvicorn.Config(app, log_config=None, timeout_graceful_shutdown=1))
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()
