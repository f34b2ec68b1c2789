"""Feeds damaged files to the parsers, under a cap on memory and time: python tests/fuzz.py MODEL_FOLDER ROUNDS

A parser may accept a file or raise a UserError that names it. Anything else ends the run.
"""

import json
import random
import resource
import shutil
import signal
import struct
import sys
from pathlib import Path

from samples import bracket_text, conllu_text
from test_causes import EDITIONS

import paddle_senti
from paddle_senti.cli.console import console
from paddle_senti.dataset.files import read_documents
from paddle_senti.heads.passes import Pass
from paddle_senti.store import fluid
from paddle_senti.store.model import Model
from paddle_senti.tables.labels import LabelledSettings

SPLINTERS = [
    b"(",
    b")",
    b"<",
    b"[f]",
    b'"',
    b"\n",
    b"\0",
    b"\xff",
    b"-1",
    b"9" * 12,
    b"null",
    b"[]",
    b"{}",
    b"$T$",
    b"\t",
]
SEMEVAL = (
    '<s><sentence><text>good soup</text><aspectTerm term="soup" polarity="positive" from="5" to="9"/></sentence></s>'
)
CORPORA = [
    ("label", "b.csv", 'Shop\n\nid,review,stars\n1,"good,\nsoup",5\n2,差,1\n'),
    ("label", "b.tsv", 'good "soup"\t1\nbad\t0\nfine\t1\n'),
    ("label", "b.json", '{"reviews": [{"text": "good", "label": 1},\n{"text": "bad", "label": 0}]}'),
    ("constituents", "a.mrg", bracket_text(2)),
    ("dependencies", "a.conllu", conllu_text(2)),
    ("polarity", "a.xml", SEMEVAL),
    ("polarity", "a.seg", "good $T$ here\nsoup\n1\nbad $T$\ntea\n-1\n"),
    ("polarity", "a.atepc", "good O -100\nhot B-ASP Positive\nsoup I-ASP Positive\n\n"),
    ("emotions", "a.txt", r"<sad>He was glum <cause>to go<\cause><\sad>"),
    ("emotions", "a.csv", "1,1,难过,-1,yes,手机 丢 了\n1,2,难过,0,no,很 难过\n"),
    *(("emotions", name, content) for name, content in EDITIONS.items()),
]


def damaged(content, chance):
    for _ in range(chance.randint(1, 3)):
        at = chance.randrange(min(len(content), chance.choice([300, 10**9])) + 1)
        splinter = chance.choice([*SPLINTERS, b"", content[at : at + 20]]) * chance.choice([1, 1, 1, 3000])
        content = content[:at] + splinter + content[at + chance.choice([0, 1, 5, 10**9]) :]
    return content


def with_one_value_changed(tree, chance):
    if not (tree and isinstance(tree, dict | list)) or chance.random() < 0.1:
        return chance.choice([None, -1, 0, 10**9, "", "x", [], {}, [None], 0.5])
    key = chance.choice(list(tree) if isinstance(tree, dict) else range(len(tree)))
    tree[key] = with_one_value_changed(tree[key], chance)
    return tree


def attempt(read, path, content):
    path.write_bytes(content)
    signal.alarm(30)
    try:
        read(path)
    except paddle_senti.UserError as error:
        assert path.parts[0] in str(error), (error, content[:2000])
    except BaseException:
        print(path, content[:300], file=sys.stderr)
        raise


def main(model, rounds):
    console.quiet, chance = True, random.Random(0)
    paddle_senti.load(model, threads=1).predict("good")
    resource.setrlimit(resource.RLIMIT_DATA, (4 << 30, 4 << 30))
    files = [file for file in Path(shutil.copytree(model, "copy")).iterdir() if file.is_file()]
    for _ in range(rounds):
        for kind, name, content in CORPORA:
            attempt(
                lambda path, kind=kind: read_documents(path, [kind], LabelledSettings(), {}),
                Path(name),
                damaged(content.encode(), chance),
            )
        tensor = struct.pack("<IQII", 0, 0, 0, 6) + bytes([8, 5, 16, 2, 16, 3]) + bytes(24)
        attempt(fluid.read_tensor, Path("fc_0.w_0"), damaged(tensor, chance))
        for file in files:
            whole = file.read_bytes()
            changed = file.suffix == ".json" and json.dumps(with_one_value_changed(json.loads(whole), chance)).encode()
            for content in filter(None, (damaged(whole, chance), changed)):
                attempt(lambda path: use(path.parent), file, content)
            file.write_bytes(whole)
    print("survived")


def use(folder):
    model = Model.read(folder)
    model.heads.passes[0].fill(model.heads.first.sample(), Pass.run)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
