"""The networks that learn in bfloat16 and predict in int8, against themselves in float32."""

from types import SimpleNamespace

import numpy as np
import paddle
import pytest

from paddle_senti import runtime
from paddle_senti.models.papers.de_cnn import DeCnn
from paddle_senti.models.papers.dependency_attention import DependencyAttentionSettings
from paddle_senti.ops import close_calls
from paddle_senti.ops.cpu import products

WORDS, SIZE, TEXTS, STEPS = 200, 40, 400, 40


@pytest.fixture(params=["de_cnn", "dependency_attention"])
def case(request):
    """A network with random weights, a batch for it, and where its logits are not padding."""
    random = runtime.seed(0)
    vectors = paddle.randn([WORDS, SIZE]) * 20  # so that the logits lie well apart
    rows, lengths = paddle.randint(0, WORDS, [TEXTS, STEPS]), random.integers(1, STEPS + 1, TEXTS)
    if request.param == "de_cnn":
        network = DeCnn(SIZE, filters=64, max_pool=True)
        inputs = [vectors * 5, rows, paddle.to_tensor(lengths)]
        inside = np.arange(STEPS) < lengths[:, None]
    else:
        featurizer = SimpleNamespace(size=SIZE, vocabulary=range(WORDS))
        network = DependencyAttentionSettings(name=request.param, hidden=64).build(featurizer, 3)
        aspects = paddle.to_tensor(np.column_stack([lengths - 1, lengths]))
        inputs = [vectors / 20, paddle.arange(WORDS), rows, paddle.to_tensor(lengths), aspects]
        network.output.weight.set_value(network.output.weight * 10)
        inside = np.ones(TEXTS, bool)
    network.eval()
    return network, inputs, inside


def logits_of(network, inputs, inside):
    with paddle.no_grad():
        return network(*inputs).numpy()[inside]


def test_int8_changes_no_label_since_close_calls_are_run_again(case, monkeypatch):
    if products.for_prediction() != products.INT8:
        pytest.skip("needs integer dot products")
    rounded = logits_of(*case)
    with runtime.in_float32():
        exact = logits_of(*case)
    assert 1e-4 < np.abs(rounded - exact).max() < 0.1
    assert (rounded.argmax(axis=1) == exact.argmax(axis=1)).all()
    is_close = np.diff(np.sort(exact)[:, -2:]).ravel() < 0.03
    assert is_close.any()
    np.testing.assert_allclose(rounded[is_close], exact[is_close], atol=1e-4)
    monkeypatch.setattr(close_calls, "_MARGIN", 0)
    assert np.abs(logits_of(*case) - exact)[is_close].max() > 1e-3


def test_bfloat16_gradients_point_the_same_way(case):
    network, inputs, _ = case
    network.train()
    gradients = []
    for kernels in ("auto", "float32"):
        runtime.configure(runtime.RuntimeSettings(device="cpu", kernels=kernels, threads=2))
        runtime.seed(1)
        (network(*inputs) ** 2).mean().backward()
        gradients.append([weight.grad.numpy() for weight in network.parameters() if weight.grad is not None])
        network.clear_gradients()
    assert len(gradients[0]) > 8
    for rounded, exact in zip(*gradients, strict=True):
        assert np.linalg.norm(rounded - exact) < 0.1 * np.linalg.norm(exact)  # most of it from ReLUs that switch
