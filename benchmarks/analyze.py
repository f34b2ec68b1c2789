"""`analyze` beside the transformers pipeline, which gives only a label, and beside the fast tier.

python benchmarks/analyze.py DOCUMENTS --peer-python PYTHON

DOCUMENTS is what `python -m corpora` wrote, and PYTHON has torch and transformers.
The texts are every third of DynaSent's first test round.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

from harness import TORCH_ENVIRONMENT, command, measure, show

parser = argparse.ArgumentParser()
parser.add_argument("documents", type=Path)
parser.add_argument("--peer-python", default=sys.executable)
options = parser.parse_args()

with (options.documents / "dynasent_r1/test.jsonl").open(encoding="utf-8") as lines:
    texts = [json.loads(line)["text"] for line in lines][::3]
with tempfile.TemporaryDirectory() as folder:
    file = Path(folder, "texts.json")
    file.write_text(json.dumps([{"text": text} for text in texts]))
    rates = measure("analyze_rates.py", "ours", file)
    rates |= measure("analyze_rates.py", "peer", file, python=options.peer_python, **TORCH_ENVIRONMENT)
    commands = {"one review": command("analyze", texts[0]), "the file": command("analyze", "--input", file)}

show("Reviews a second", ("", "rate", "analyze's ratio"), [(k, v, rates["analyze"] / v) for k, v in rates.items()])
show("The command", ("", "seconds", "peak MB"), [(name, *result.values()) for name, result in commands.items()])
