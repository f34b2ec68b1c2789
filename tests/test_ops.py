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
from paddle_senti.models.layers.tokens import TokenLinear, tokens_of
from paddle_senti.ops import convolution, lstm
from paddle_senti.ops.bag import bag_sum
from paddle_senti.ops.convolution import conv_max_pool, conv_tanh_sqrt_pool
from paddle_senti.ops.cpu import bridge
from paddle_senti.ops.cpu.matmul import matmul
from paddle_senti.ops.lstm import StackLayer, lstm_directions, lstm_stack
from paddle_senti.ops.packed import Packing, dropout, window_linear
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
    for kernels in ("auto", "portable"):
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
        tokens = paddle.gather(vectors, packing.pack(rows))
        return packing.unpack(window_linear(tokens, packing.windows(width) if width > 1 else None, weight, bias))

    assert_forms_agree(operation, [(WORDS, size), (width * size, filters), (filters,)], lengths, threads)


@given(lengths_of_a_batch.filter(any), st.sampled_from([1, 6, 70]), st.integers(1, 2), slabs)
def test_lstm_directions(lengths, units, sides, chunk):
    def operation(rows, lengths, table, weights):
        packing = Packing(rows, lengths)
        return lstm_directions(paddle.gather(table, packing.pack(rows)), weights / units, packing)

    with patch.object(lstm, "_CHUNK_STEPS", chunk):
        assert_forms_agree(operation, [(WORDS, sides * 4 * units), (sides, units, 4 * units)], lengths, 2)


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

    gate_inputs = candidate_first(tokens @ lstm.weight_ih_l0.T + lstm.bias_ih_l0 + lstm.bias_hh_l0)
    ours = lstm_directions(gate_inputs, candidate_first(lstm.weight_hh_l0.T).unsqueeze(0), packing)
    np.testing.assert_allclose(ours, packing.pack(lstm(padded)[0]), atol=1e-5)


@given(lengths_of_a_batch.filter(any), st.integers(1, 5))
def test_a_convolution_over_distinct_words_equals_one_over_tokens(kernels, lengths, width):
    layer, table = TokenLinear(6, 7, width), paddle.randn([WORDS, 6])
    layer.bias.set_value(paddle.randn([7]))
    rows = paddle.randint(0, WORDS, [len(lengths), max(lengths)])
    packing = Packing(rows, paddle.to_tensor(lengths))
    expected = layer(tokens_of(table, rows, packing), packing).numpy()
    np.testing.assert_allclose(layer.over_words(table, rows, packing).numpy(), expected, atol=1e-5)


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
