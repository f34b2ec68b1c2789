"""Decoders against the enumeration of every structure."""

from functools import cache
from itertools import pairwise, product

import numpy as np
import paddle
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import logsumexp

from paddle_senti.dataset.dependencies import is_projective, is_tree
from paddle_senti.models.layers.crf import Crf
from paddle_senti.ops.cpu.eisner import best_trees
from paddle_senti.ops.cpu.tags import SPLIT_COST, likeliest_tags


@cache
def projective_trees(length):
    return [heads for heads in product(range(length + 1), repeat=length) if is_tree(heads) and is_projective(heads)]


def test_the_enumeration_has_the_known_counts():
    assert [len(projective_trees(length)) for length in range(1, 7)] == [1, 2, 7, 30, 143, 728]


@given(st.lists(st.integers(1, 6), min_size=1, max_size=4), st.integers(0, 999), st.booleans())
def test_eisner(lengths, seed, with_cost):
    random = np.random.default_rng(seed)
    scores, gold = random.normal(size=(len(lengths), 6, 7)).astype("f"), random.integers(0, 7, (len(lengths), 6))
    found = best_trees(scores, np.array(lengths), gold if with_cost else None)
    for row, length in enumerate(lengths):
        trees = np.array(projective_trees(length))
        totals = scores[row, np.arange(length), trees].sum(1) + with_cost * (trees != gold[row, :length]).sum(1)
        assert found[row, :length].tolist() == trees[totals.argmax()].tolist()


@given(st.integers(1, 5), st.integers(0, 999))
def test_crf(length, seed):
    random, crf = np.random.default_rng(seed), Crf(3)
    transitions, emissions, tags = (
        random.normal(size=(3, 3)).astype("f"),
        random.normal(size=(5, 3)).astype("f"),
        random.integers(0, 3, 5),
    )
    crf.transitions.set_value(transitions)
    scores = {
        path: emissions[np.arange(length), path].sum() + sum(transitions[step] for step in pairwise(path))
        for path in product(range(3), repeat=length)
    }
    mask = (np.arange(5) < length).astype("f")[:, None]
    loss = crf.loss(*(paddle.to_tensor(array[None]) for array in (emissions, tags, mask))).item()
    assert np.isclose(loss, logsumexp(list(scores.values())) - scores[tuple(tags[:length])], atol=1e-4)
    assert tuple(crf.best_path(emissions[:length])) == max(scores, key=scores.get)


@given(st.lists(st.booleans(), max_size=5), st.integers(0, 999))
def test_the_likeliest_well_formed_tags(shares_piece, seed):
    chances = np.random.default_rng(seed).dirichlet([1, 1, 1], len(shares_piece)).astype(np.float32)

    def score(tags):
        steps = ["OBI"[earlier] + "OBI"[tag] for earlier, tag in pairwise([0, *tags])]
        splits = sum(
            shared and step not in ("OO", "BI", "II") for step, shared in zip(steps, shares_piece, strict=True)
        )
        likelihood = sum(np.log(own[tag]) for own, tag in zip(chances, tags, strict=True))
        return -np.inf if "OI" in steps else likelihood - SPLIT_COST * splits

    best = max(product(range(3), repeat=len(chances)), key=score)
    assert tuple(likeliest_tags(chances, np.array(shares_piece, bool))) == best
