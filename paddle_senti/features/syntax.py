"""The inputs of the tree-BiGRU and its baselines: a text's first tokens, with their tree or their dependency paths."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np
from pydantic import PositiveInt, TypeAdapter

from paddle_senti.arrays import Array, Ints, Ragged, offsets_of
from paddle_senti.core.errors import UserError
from paddle_senti.dataset.corpus import Corpus
from paddle_senti.document import Constituent, Layer
from paddle_senti.features.base import Input, Parser, cuts
from paddle_senti.features.vectors import TokenFeatures, VectorFeaturizer, VectorSettings
from paddle_senti.text.brackets import UNLABELLED, BracketError, looks_like_tree, read_brackets
from paddle_senti.text.tokenizer import check_length
from paddle_senti.text.vocabulary import UNKNOWN, Vocabulary

_FILE = "node_labels.json"
_PUNCTUATION = re.compile(r"<br ?/?>|(?!(?<=\w)['’]\w)[!-/:-@\[-`{-~\u2010-\u205e\u3001-\u301f，！？；：（）]")
_LOOSE_CLITIC = re.compile(r"(?<=\w) ('(?:s|m|d|re|ve|ll))\b")  # tokenised corpora have "it 's"
_PENN_LABELS = (
    "ADJP ADVP CONJP EDITED FRAG INTJ LST NAC NML NP NX PP PRN PRT QP RRC S SBAR SBARQ SINV SQ UCP VP WHADJP WHADVP "
    "WHNP WHPP CC CD DT EX FW HYPH IN JJ JJR JJS LS MD NFP NN NNP NNPS NNS PDT POS PRP PRP$ RB RBR RBS RP SYM TO UH "
    "VB VBD VBG VBN VBP VBZ WDT WP WP$ WRB , . : `` '' $ # -LRB- -RRB-"
)
_ROOT, _LONGEST_PATH = 1, 20


@dataclass(frozen=True)
class SyntaxFeatures(TokenFeatures):
    """May have `tree`, rows of `by_word` as `words` are, or `heads`, how many tokens on each token's head lies."""

    def _own(self, rows: Ints, *also: str) -> dict[str, Array]:
        if "tree" in self.arrays:
            return {**super()._own(rows, "tree"), "nodes": self.arrays["tree"].lengths[rows]}
        own = super()._own(rows)
        if "heads" in self.arrays:
            real = np.arange(own["rows"].shape[1]) < own["lengths"][:, None]
            own["paths"], own["depths"] = _paths(own["rows"][real], self.arrays["heads"].padded(rows)[real])
        return own


class SyntaxFeaturizer(VectorFeaturizer):
    """Its vocabulary is the training words that have no general vector. The node labels' ids follow theirs."""

    def __init__(
        self,
        vectors: VectorFeaturizer,
        settings: "SentenceSettings",
        node_labels: Sequence[str],
        parser: Parser | None = None,
    ) -> None:
        super().__init__(vectors, vectors.sources)
        self.parser = parser
        self.settings, self.node_labels = settings, list(node_labels)
        self._label_ids = {label: place for place, label in enumerate(node_labels)}
        self.inputs = {
            **self.inputs,
            "tree": Input("int64", ("batch", "nodes"), "the tree in pre-order, as rows among the distinct words"),
            "nodes": Input("int64", ("batch",), "the length of each tree"),
            "paths": Input("int64", ("all tokens", "steps"), "from each token up to its root, as such rows"),
            "depths": Input("int64", ("all tokens",), "the length of each path"),
        }

    def encode(self, texts: Sequence[str], *, presplit: bool = False) -> SyntaxFeatures:
        check_length(max(texts, key=len, default=""))
        given = {row: _given_tree(text) for row, text in enumerate(texts) if looks_like_tree(text)}
        texts = [given[row][0] if row in given else _LOOSE_CLITIC.sub(r"\1 ", text) for row, text in enumerate(texts)]
        if not self.settings.punctuation:
            texts = [_PUNCTUATION.sub(lambda mark: " " * len(mark[0]), text) for text in texts]
        spans = Ragged.join(self.tokenizer.map(lambda tokens: Ragged(tokens.spans, tokens.hashes.offsets), texts))
        cut_at = cuts(spans, spans.lengths.clip(max=self.settings.max_tokens))
        texts = [text if cut < 0 else text[:cut] for text, cut in zip(texts, cut_at.tolist(), strict=True)]
        tokens = super().encode(texts)
        features = SyntaxFeatures(
            tokens.arrays, tokens.known_words, tokens.spans, tokens.by_word, tokens.spellings, cut_at=cut_at
        )
        if self.settings.parses == "constituents":
            return self._with_trees(features, self._trees(texts, {row: tree[1] for row, tree in given.items()}))
        return _with_heads(features, self.parser.structures(texts)) if self.parser else features

    def _trees(self, texts: Sequence[str], given: Mapping[int, Sequence[Constituent]]) -> Ragged:
        raw = ["" if row in given else text for row, text in enumerate(texts)]
        if not self.parser and any(map(str.strip, raw)):
            raise UserError("This model has no parser, so each text must be a tree like (S (NP (PRP It)) (VP ...)).")
        trees = self.parser.structures(raw) if self.parser else Ragged.of([[]] * len(raw), 3)
        own_ids = np.array([self._label_ids.get(label, 0) for label in self.parser.labels] if self.parser else [0])
        trees = Ragged(np.column_stack([trees.values[:, :2], own_ids[trees.values[:, 2]]]), trees.offsets)
        if not given:
            return trees
        listed = {row: [(*node[:2], self._label_ids.get(node.label, 0)) for node in given[row]] for row in given}
        return Ragged.of([listed[row] if row in given else trees[row].tolist() for row in range(len(texts))], 3)

    def _with_trees(self, features: SyntaxFeatures, trees: Ragged) -> SyntaxFeatures:
        """Each text's nodes and words in pre-order, under an empty root."""
        words, starts = features.arrays["words"], _on_one_line(features.spans, 0)
        first, stop = (starts.searchsorted(_on_one_line(trees, edge)) for edge in (0, 1))
        kept, labels = first < stop, len(features.by_word["words"])  # a node that was cut off holds no token
        owners = np.concatenate([np.arange(len(words)), trees.owners[kept], words.owners])
        before = np.concatenate([words.offsets[:-1], first[kept], np.arange(len(starts))])
        items = np.concatenate([np.full(len(words), labels + _ROOT), labels + trees.values[kept, 2], words.values])
        tree = Ragged(items[np.argsort(before + owners, kind="stable")], offsets_of(np.bincount(owners)))
        by_word = {
            "vectors": np.pad(features.by_word["vectors"], ((0, len(self.node_labels)), (0, 0))),
            "words": np.concatenate(
                [features.by_word["words"], len(self.vocabulary) + np.arange(len(self.node_labels))]
            ),
        }
        return replace(features, arrays={**features.arrays, "tree": tree}, by_word=by_word)

    def files(self) -> dict[str, bytes]:
        return {**super().files(), _FILE: json.dumps(self.node_labels, ensure_ascii=False).encode()}

    def sample_texts(self) -> list[str]:
        texts = [" ".join(list(next(iter(self.sources.values())).rows)[:length]) for length in (0, 1, 2, 7, 20)]
        if self.parser or self.settings.parses != "constituents":
            return texts
        return [f"(S {' '.join(f'(NN {word})' for word in re.findall(r'[a-z]+', text + ' a'))})" for text in texts]


class SentenceSettings(VectorSettings):
    max_tokens: PositiveInt = 128
    """The rest of a text is not read, and its result says `truncated`."""
    punctuation: bool = True
    """False strips it, before parsing too."""
    min_count: PositiveInt = 2
    """A word that has no general vector gets a trainable one if it is this common."""

    def fit(self, texts: Sequence[str], corpus: Corpus) -> SyntaxFeaturizer:
        trees = [_given_tree(text) for text in texts if looks_like_tree(text)]
        plain = [*(text for text, _ in trees), *(text for text in texts if not looks_like_tree(text))]
        vectors = VectorSettings.fit(self.model_copy(update={"max_words": 2**30}), plain, corpus)
        lacking = [w for w in vectors.vocabulary.words[:-1] if not any(w in s.rows for s in vectors.sources.values())]
        vectors.vocabulary = Vocabulary([*lacking[: self.max_words], UNKNOWN])
        others = sorted({node.label for _, nodes in trees for node in nodes})
        labels = dict.fromkeys(
            [UNLABELLED, "ROOT", *_PENN_LABELS.split(), *others] if self.parses == "constituents" else []
        )
        return SyntaxFeaturizer(vectors, self, list(labels))

    def restore(self, files: Mapping[str, bytes]) -> SyntaxFeaturizer:
        return SyntaxFeaturizer(super().restore(files), self, TypeAdapter(list[str]).validate_json(files[_FILE]))

    def with_parser(self, featurizer: SyntaxFeaturizer, parser: Parser) -> SyntaxFeaturizer:
        return SyntaxFeaturizer(featurizer, self, featurizer.node_labels, parser)


class TreeSettings(SentenceSettings):
    parses: ClassVar[Layer | None] = "constituents"

    parser: str | None = "parser-en"
    """A constituency parser, which the model keeps a copy of. With null, every text must be a bracketed tree."""

    def parser_source(self) -> str | None:
        return self.parser


class PathSettings(SentenceSettings):
    parses: ClassVar[Layer | None] = "dependencies"

    parser: str = "ewt_parser"
    """A dependency parser, which the model keeps a copy of: a model, or a config to train if it has not been."""

    def parser_source(self) -> str:
        return self.parser


def _given_tree(text: str) -> tuple[str, list[Constituent]]:
    """The words and the nodes of a text that is itself one tree or several."""
    words, nodes, size = [], [], 0
    try:
        for tree in read_brackets(text):
            nodes += [node._replace(start=node.start + size, end=node.end + size) for node in tree.nodes]
            words.append(tree.text)
            size += len(tree.text) + 1
    except BracketError as error:
        raise UserError(f"The text that starts {text[:40]!r} looks like a tree, but at its {error}.") from None
    return " ".join(words), nodes


def _on_one_line(rows: Ragged, column: int) -> Ints:
    """Places in each text, as rising numbers over all the texts."""
    return rows.owners.astype(np.int64) << 32 | rows.values[:, column]  # type: ignore[no-any-return]


def _with_heads(features: SyntaxFeatures, arcs: Ragged) -> SyntaxFeatures:
    starts, places = _on_one_line(features.spans, 0), _on_one_line(arcs, 0)
    dependents, heads = (starts.searchsorted(at, "right") - 1 for at in (places, places + arcs.values[:, 2]))
    steps = np.zeros(len(starts), np.int64)
    steps[dependents] = heads - dependents
    return replace(features, arrays={**features.arrays, "heads": Ragged(steps, features.spans.offsets)})


def _paths(words: Ints, steps: Ints) -> tuple[Ints, Ints]:
    places, depths = [np.arange(len(words))], np.ones(len(words), np.int64)
    while steps[places[-1]].any() and len(places) < _LONGEST_PATH:
        depths += steps[places[-1]] != 0
        places.append(places[-1] + steps[places[-1]])
    return words[np.stack(places, axis=1)], depths
