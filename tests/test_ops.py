"""Each kernel against its portable form."""

import gc
import weakref
from unittest.mock import patch

import numpy as np
import paddle
import pytest
from hypothesis import given
from hypothesis import strategies as st

from paddle_senti import runtime
from paddle_senti.ops import convolution, lstm
from paddle_senti.ops.arcs import arc_hinge
from paddle_senti.ops.attention import tanh_attention
from paddle_senti.ops.bag import bag_sum, span_mean
from paddle_senti.ops.convolution import conv_max_pool, conv_tanh_sqrt_pool
from paddle_senti.ops.convolution_stack import relu_convolutions
from paddle_senti.ops.cpu import bridge
from paddle_senti.ops.cpu.matmul import matmul
from paddle_senti.ops.embedding import embed
from paddle_senti.ops.lstm import LstmWeights, StackLayer, lstm_directions, lstm_stack
from paddle_senti.ops.packed import Packing, dropout, rows_of, window_linear, window_linear_over_words
from paddle_senti.ops.sequence import distinct

WORDS = 30
lengths_of_a_batch = st.lists(st.integers(0, 40), min_size=1, max_size=9)
sizes = st.sampled_from([1, 5, 16, 64, 70, 130])  # below, at and across the width of a strip
slabs = st.sampled_from([3, 16, 1024])


def assert_forms_agree(operation, shapes, lengths, threads):
    random = np.random.default_rng(sum(lengths))
    arrays = [(random.normal(size=shape) / np.sqrt(shape[0])).astype(np.float32) for shape in shapes]
    rows = paddle.to_tensor(random.integers(0, WORDS, (len(lengths), max(lengths) + 1)))
    results = []
    for kernels in ("float32", "portable"):
        runtime.configure(runtime.RuntimeSettings(device="cpu", kernels=kernels, threads=threads))
        tensors = [paddle.to_tensor(array, stop_gradient=False) for array in arrays]
        output = operation(rows, paddle.to_tensor(lengths), *tensors)
        (output * paddle.to_tensor(np.cos(np.arange(output.size, dtype="f")).reshape(output.shape))).sum().backward()
        with paddle.no_grad():
            predicted = operation(rows, paddle.to_tensor(lengths), *tensors)
        results.append([output.numpy(), predicted.numpy(), *(tensor.grad.numpy() for tensor in tensors)])
    for fast, portable in zip(*results, strict=True):
        np.testing.assert_allclose(fast, portable, atol=5e-5, rtol=1e-4)


@given(lengths_of_a_batch, sizes, sizes, st.integers(1, 5), st.integers(1, 3), slabs, slabs)
def test_sum_pooled_convolution(lengths, size, filters, width, threads, piece, block):
    def operation(rows, lengths, vectors, weight, bias):
        return conv_tanh_sqrt_pool(vectors, rows, lengths, weight, bias)

    with patch.multiple(convolution, _PIECE=piece, _DYNAMIC_BLOCK=block):
        assert_forms_agree(operation, [(WORDS, size), (width * size, filters), (filters,)], lengths, threads)


@given(lengths_of_a_batch, sizes, sizes, st.integers(1, 5), st.integers(1, 3), slabs)
def test_max_pooled_convolution(lengths, size, filters, width, threads, slab):
    def operation(rows, lengths, vectors, weight):
        return conv_max_pool(vectors, rows, lengths, weight)

    with patch.object(convolution, "_SLAB", slab):
        assert_forms_agree(operation, [(WORDS, size), (width * size, filters)], lengths, threads)


@given(lengths_of_a_batch, st.sampled_from([1, 6, 64, 70]), st.integers(1, 3), st.integers(1, 3), slabs)
def test_lstm_stack(lengths, units, depth, threads, chunk):
    def operation(rows, lengths, *tensors):
        layers = [StackLayer(*tensors[start : start + 4]) for start in range(0, len(tensors), 4)]
        return paddle.concat(lstm_stack(layers, rows, lengths), axis=1)

    layers = [[(WORDS, 4 * units), (k * units, 4 * units), (4 * units,), (3, units)] for k in range(1, depth + 1)]
    with patch.object(lstm, "_CHUNK_STEPS", chunk):
        assert_forms_agree(operation, [shape for layer in layers for shape in layer], lengths, threads)


@given(lengths_of_a_batch.filter(any), sizes, sizes, st.sampled_from([1, 3, 4, 5]), st.integers(1, 3))
def test_packed_convolution(lengths, size, filters, width, threads):
    def operation(rows, lengths, vectors, weight, bias):
        packing = Packing(rows, lengths)
        tokens = rows_of(vectors, packing.pack(rows))
        return packing.unpack(window_linear(tokens, packing.windows(width) if width > 1 else None, weight, bias))

    assert_forms_agree(operation, [(WORDS, size), (width * size, filters), (filters,)], lengths, threads)


@given(lengths_of_a_batch.filter(any), st.sampled_from([1, 6, 70]), st.integers(1, 2), st.integers(1, 5), slabs)
def test_lstm_directions(lengths, units, sides, threads, chunk):
    def operation(rows, lengths, table, *weights):
        packing = Packing(rows, lengths)
        words, weights = packing.pack(rows), LstmWeights(*weights[:2], weights[2] / units)
        over_words = lstm_directions(table, words, weights, packing)
        return over_words + lstm_directions(paddle.gather(table, words), None, weights, packing)

    shapes = [(WORDS, 9), (9, sides * 4 * units), (sides * 4 * units,), (sides, units, 4 * units)]
    with patch.object(lstm, "_CHUNK_STEPS", chunk):
        assert_forms_agree(operation, shapes, lengths, threads)


@given(
    lengths_of_a_batch.filter(any), sizes, sizes, st.lists(st.integers(1, 5), min_size=3, max_size=3), st.integers(1, 3)
)
def test_convolution_stack(lengths, size, filters, widths, threads):
    def operation(rows, lengths, vectors, *tensors):
        layers = [[tensors[0:2], tensors[2:4]], [tensors[4:6]]]
        return relu_convolutions(vectors, rows, Packing(rows, lengths), layers, 0)

    shapes = [(WORDS, size)]
    for width, inputs in zip(widths, (size, size, 2 * filters), strict=True):
        shapes += [(width * inputs, filters), (filters,)]
    assert_forms_agree(operation, shapes, lengths, threads)


@pytest.mark.parametrize("threads", [1, 3])
def test_the_gradient_of_a_convolution_stack_follows_its_dropout(threads):
    """With the masks held, the result is linear in each tensor between ReLU's corners, and has no constant term."""
    runtime.configure(runtime.RuntimeSettings(device="cpu", kernels="float32", threads=threads))
    runtime.seed(0)
    rows, lengths = paddle.randint(0, WORDS, [6, 40]), paddle.to_tensor([40, 3, 0, 25, 40, 17])
    tensors = vectors, first, second = [paddle.randn(shape) for shape in ([WORDS, 70], [210, 66], [330, 5])]
    for tensor in tensors:
        tensor.stop_gradient = False
    layers = [[(first, paddle.zeros([66]))], [(second, paddle.zeros([5]))]]
    total = relu_convolutions(vectors, rows, Packing(rows, lengths), layers, 0.5).sum()
    total.backward()
    assert [(tensor * tensor.grad).sum().item() for tensor in tensors] == pytest.approx([total.item()] * 3, rel=1e-4)


@pytest.mark.parametrize("by_word", [False, True])
def test_the_gradient_of_an_lstm_follows_its_dropout(by_word):
    runtime.configure(runtime.RuntimeSettings(device="cpu", kernels="float32", threads=4))
    runtime.seed(0)
    packing = Packing(paddle.zeros([4, 30], "int64"), paddle.to_tensor([30, 2, 19, 25]))
    words = paddle.randint(0, 76, [76]) if by_word else None
    tensors = [paddle.randn(shape) * 0.2 for shape in ([76, 70], [70, 320], [320], [2, 40, 160])]

    def outputs(vectors, *weights):
        runtime.seed(1)
        return lstm_directions(vectors, words, LstmWeights(*weights), packing, (0.3, 0.5))

    for tensor in tensors:
        tensor.stop_gradient = False
    out = outputs(*tensors)
    out.sum().backward()
    assert (out.numpy() == 0).mean() == pytest.approx(0.5, abs=0.03)
    for place, tensor in enumerate(tensors):
        step = tensor.grad / tensor.grad.norm() * 0.01
        above, below = (outputs(*tensors[:place], tensor + move, *tensors[place + 1 :]) for move in (step, -step))
        assert (above - below).sum().item() / 0.02 == pytest.approx(tensor.grad.norm().item(), rel=0.01)


@pytest.mark.parametrize("keep_memory", [False, True])
def test_an_embeddings_gradients_add_up_until_they_are_cleared(kernels, keep_memory):
    table = paddle.nn.Embedding(4, 1)
    for _ in range(2):
        first, second = embed(table, paddle.to_tensor([1, 3, 1])), embed(table, paddle.to_tensor([3]))
        (first.sum() + (first * 2).sum() + 10 * second.sum()).backward()
        assert table.weight.grad.flatten().tolist() == [0, 6, 0, 13]
        table.weight.clear_gradient(keep_memory)


def test_a_convolution_stack_drops_the_input_of_each_layer(kernels):
    runtime.seed(0)
    rows, copy = paddle.zeros([20, 50], "int64"), [(paddle.eye(70), paddle.zeros([70]))]
    out = relu_convolutions(paddle.ones([1, 70]), rows, Packing(rows, paddle.full([20], 50, "int64")), [copy] * 2, 0.5)
    assert np.unique(out.numpy().round(3)).tolist() == [0, 4]
    assert out.mean().item() == pytest.approx(1, abs=0.03)


@given(st.lists(st.integers(1, 40), min_size=1, max_size=9), sizes)
def test_tanh_attention(lengths, size):
    def operation(rows, lengths, table, queries):
        packing = Packing(rows, lengths)
        return paddle.concat(tanh_attention(paddle.gather(table, packing.pack(rows)), queries, packing), axis=1)

    assert_forms_agree(operation, [(WORDS, size), (len(lengths), size)], lengths, 2)


def test_span_mean(kernels):
    table, rows = paddle.to_tensor([[1.0], [2.0], [6.0]]), paddle.to_tensor([[0, 1, 2], [2, 1, 0], [1, 1, 1]])
    table.stop_gradient = False
    means = span_mean(table, rows, paddle.to_tensor([[0, 3], [2, 3], [3, 3]]))
    means.sum().backward()
    np.testing.assert_allclose(means.numpy(), [[3], [1], [0]], atol=1e-6)
    np.testing.assert_allclose(table.grad.numpy(), [[4 / 3], [1 / 3], [1 / 3]], atol=1e-6)


@given(st.lists(st.integers(1, 40), min_size=1, max_size=9), st.sampled_from([5, 16, 70]), st.integers(1, 3))
def test_arc_hinge(lengths, size, threads):
    def operation(rows, lengths, roles, root, vector):
        gold = paddle.arange(rows.shape[1]).tile([len(rows), 1]) * (rows % 2)  # the root, or the word before
        return arc_hinge(roles * 3, root, vector, gold, Packing(rows, lengths)).reshape([1])

    assert_forms_agree(operation, [(sum(lengths), 2 * size), (1, size), (size,)], lengths, threads)


def test_packed_layers_equal_paddles_own(kernels):
    tokens, packing = paddle.randn([7, 5]), Packing(paddle.zeros([2, 4], "int64"), paddle.to_tensor([3, 4]))
    padded = packing.unpack(tokens)
    convolution, lstm = paddle.nn.Conv1D(5, 6, 3, padding=1), paddle.nn.LSTM(5, 6)
    ours = window_linear(
        tokens, packing.windows(3), convolution.weight.transpose([2, 1, 0]).flatten(0, 1), convolution.bias
    )
    np.testing.assert_allclose(
        ours, packing.pack(convolution(padded.transpose([0, 2, 1])).transpose([0, 2, 1])), atol=1e-5
    )

    def candidate_first(gates):
        admit, keep, candidate, emit = gates.split(4, axis=1)
        return paddle.concat([candidate, admit, keep, emit], axis=1)

    bias = candidate_first((lstm.bias_ih_l0 + lstm.bias_hh_l0).unsqueeze(0)).flatten()
    weights = LstmWeights(candidate_first(lstm.weight_ih_l0.T), bias, candidate_first(lstm.weight_hh_l0.T).unsqueeze(0))
    ours = lstm_directions(tokens, None, weights, packing)
    np.testing.assert_allclose(ours, packing.pack(lstm(padded)[0]), atol=1e-5)


@given(lengths_of_a_batch.filter(any), st.integers(1, 5))
def test_a_convolution_over_distinct_words_equals_one_over_tokens(kernels, lengths, width):
    table, weight, bias = paddle.randn([WORDS, 6]), paddle.randn([width * 6, 7]), paddle.randn([7])
    rows = paddle.randint(0, WORDS, [len(lengths), max(lengths)])
    packing = Packing(rows, paddle.to_tensor(lengths))
    words, windows = packing.pack(rows), packing.windows(width)
    expected = window_linear(paddle.gather(table, words), windows, weight, bias)
    np.testing.assert_allclose(window_linear_over_words(table, words, windows, weight, bias), expected, atol=1e-5)


def test_dropout_keeps_the_mean_and_follows_the_seed(kernels):
    draws = []
    for seed in (1, 1, 2):
        runtime.seed(seed)
        draws.append(dropout(paddle.ones([301, 99]), 0.55, training=True).numpy())
    assert abs(draws[0].mean() - 1) < 0.03
    assert abs((draws[0] == 0).mean() - 0.55) < 0.01
    assert (draws[0] == draws[1]).all() != (draws[0] == draws[2]).all()


@given(st.integers(1, 110), st.integers(1, 300), st.integers(1, 140), st.booleans(), st.booleans())
def test_matmul_stays_inside_its_output(height, depth, width, transposed, add):
    random = np.random.default_rng(0)
    left = random.random((depth, height), "f").T if transposed else random.random((height, depth), "f")
    right, frame = random.random((depth, width), "f"), np.ones((height + 2, width + 2), "f")
    expected = frame.copy()
    expected[1:-1, 1:-1] = left @ right + add
    matmul(left, right, frame[1:-1, 1:-1], add)
    np.testing.assert_allclose(frame, expected, rtol=1e-5)


def test_tanh_over_its_whole_range():
    values = np.concatenate([np.linspace(-12, 12, 20_001), [1e-20, 1e30, -1e30, np.nan]]).astype("f")
    rows, ones = paddle.arange(len(values)).unsqueeze(1), paddle.ones([len(values)], "int64")
    ours = conv_tanh_sqrt_pool(paddle.to_tensor(values[:, None]), rows, ones, paddle.ones([1, 1]), paddle.zeros([1]))
    np.testing.assert_allclose(ours.numpy()[:, 0], np.tanh(values.astype("d")), atol=4e-7, rtol=0)


def test_bag_sum_and_distinct(kernels):
    random = np.random.default_rng(0)
    table, ids = random.random((50, 3), "f"), random.integers(3, 50, (300, 100))
    np.testing.assert_allclose(bag_sum(paddle.to_tensor(table), paddle.to_tensor(ids)), table[ids].sum(1), rtol=1e-5)
    values, rows = (tensor.numpy() for tensor in distinct(paddle.to_tensor(ids)))
    assert values.tolist() == sorted(set(ids.ravel()))
    assert (values[rows] == ids).all()


def test_a_length_past_the_batch_is_refused():
    with pytest.raises(ValueError, match="lengths must be"):
        conv_max_pool(paddle.ones([2, 2]), paddle.zeros([1, 3], "int64"), paddle.to_tensor([4]), paddle.ones([2, 2]))


def test_bridge_reads_strided_tensors_and_frees_what_it_saved():
    matrix = paddle.arange(6, dtype="float32").reshape([2, 3])
    assert bridge.view(matrix.T).tolist() == [[0, 3], [1, 4], [2, 5]]

    def forward(inputs, training):
        saved = inputs[0] * 2
        forward.saved = weakref.ref(saved)
        return saved.copy(), lambda gradient: [gradient * saved]

    matrix.stop_gradient = False
    bridge.apply(forward, matrix).sum().backward()
    gc.collect()
    assert forward.saved() is None
    assert matrix.grad.tolist() == [[0, 2, 4], [6, 8, 10]]
