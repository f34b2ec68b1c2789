"""Word vectors from the company that words keep: the SVD of positive PMI (Levy and Goldberg, NeurIPS 2014)."""

import numpy as np

from paddle_senti.arrays import Floats, Ints

_WINDOW = 4
_MAX_TOKENS = 6_000_000
_POWER_STEPS = 3


def cooccurrence_vectors(stream: Ints, words: int, size: int) -> Floats:
    """[words, size]: a unit vector for each word id of the stream. Words that it cannot tell apart may share one."""
    from scipy import sparse  # only training needs it

    stream = stream[:_MAX_TOKENS]
    counts = sparse.csr_array((words, words), dtype=np.float32)
    for gap in range(1, _WINDOW + 1):
        nearness = np.full(len(stream[gap:]), gap**-0.5, np.float32)
        counts += sparse.csr_array((nearness, (stream[:-gap], stream[gap:])), shape=(words, words))
    pairs = (counts + counts.T).tocoo()
    totals = pairs.sum(axis=1)
    contexts = totals**0.75  # or rare neighbours would dominate
    pairs.data = np.log(pairs.data * contexts.sum() / (totals[pairs.row] * contexts[pairs.col])).clip(0)
    pmi = pairs.tocsr()
    pmi.eliminate_zeros()

    basis = np.random.default_rng(0).standard_normal((words, size + 10), np.float32)  # a randomised SVD
    for _ in range(_POWER_STEPS):
        basis = np.linalg.qr(pmi.T @ (pmi @ basis))[0]
    left, strengths, _ = np.linalg.svd(pmi @ basis, full_matrices=False)
    vectors = np.zeros((words, size), np.float32)
    vectors[:, : min(size, words)] = (left * np.sqrt(strengths))[:, :size]
    vectors -= vectors.mean(axis=0)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-6)
    return vectors
