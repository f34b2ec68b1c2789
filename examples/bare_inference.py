"""One of the book's exported networks under Paddle Inference, without paddle_senti.

python examples/bare_inference.py output/imdb_cnn/model "this is a great movie"
"""

import json
import string
import sys
from pathlib import Path

import numpy as np
from paddle import inference

folder, reviews = Path(sys.argv[1]), sys.argv[2:]
graph = folder / "inference"
signature = json.loads((graph / "signature.json").read_bytes())
words = json.loads((folder / "vocabulary.json").read_bytes())["words"]
ids = {word.encode(): index for index, word in enumerate(words)}

# The book's tokeniser: delete ASCII punctuation, lower the case, split at white space.
tokens = [review.encode().translate(None, string.punctuation.encode()).lower().split() for review in reviews]
batch = np.zeros((len(reviews), max(1, *map(len, tokens))), np.int64)
for row, review in zip(batch, tokens, strict=True):
    row[: len(review)] = [ids.get(token, ids[b"<unk>"]) for token in review]

config = inference.Config(str(graph / signature["graph"]), str(graph / signature["parameters"]))
config.disable_mkldnn()  # oneDNN keeps memory for every shape that it has seen
predictor = inference.create_predictor(config)
predictor.get_input_handle("words").copy_from_cpu(batch)
predictor.get_input_handle("lengths").copy_from_cpu(np.array(list(map(len, tokens)), np.int64))
predictor.run()
for probabilities in predictor.get_output_handle(predictor.get_output_names()[0]).copy_to_cpu().tolist():
    print(json.dumps(dict(zip(signature["labels"], probabilities, strict=True))))
