"""The low-precision products, against NumPy on operands that are rounded the same way."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from llvmlite import binding, ir

from paddle_senti import runtime
from paddle_senti.ops.cpu import bits, products, simd
from paddle_senti.ops.cpu.products import BFLOAT16, FLOAT32, INT8, NO_BIAS

FLOATS = [FLOAT32, *([BFLOAT16] if bits.HAS_BFLOAT16 else [])]
KINDS = [*FLOATS, *([INT8] if bits.INTEGER_DOT else [])]
sizes = st.integers(1, 150) | st.sampled_from([64, 384, 1100])


def matrices(*shapes):
    random = np.random.default_rng(shapes[0])
    return [random.standard_normal(shape, np.float32) for shape in shapes]


def rounded(matrix, kind):
    return ((matrix.view(np.uint32) + 0x8000) & 0xFFFF0000).view(np.float32) if kind == BFLOAT16 else matrix


@pytest.mark.parametrize("kind", FLOATS, ids=str)
@given(rows=sizes, depth=sizes, columns=sizes, add=st.booleans())
def test_a_layer_and_its_gradients(kind, rows, depth, columns, add):
    x, w, d_y, bias = matrices((rows, depth), (depth, columns), (rows, columns), (columns,))
    y, d_x, d_w = (np.ones_like(matrix) for matrix in (d_y, x, w))
    products.multiply(x, products.pack(w, kind), bias, y, add)
    products.multiply(d_y, products.pack_transposed(w, kind), NO_BIAS, d_x, add)
    products.outer(products.pack(x, kind), products.pack(d_y, kind), d_w, add)
    x, w, d_y = (rounded(matrix, kind) for matrix in (x, w, d_y))
    for found, expected in ((y, x @ w + bias), (d_x, d_y @ w.T), (d_w, x.T @ d_y)):
        np.testing.assert_allclose(found, expected + add, atol=1e-3)


@pytest.mark.skipif(INT8 not in KINDS, reason="needs integer dot products")
@given(rows=sizes, depth=sizes, columns=sizes)
def test_int8_is_exact_on_whole_numbers_and_close_on_others(rows, depth, columns):
    x, w, bias = matrices((rows, depth + 2), (depth + 2, columns), (columns,))
    out = np.empty((rows, columns), np.float32)
    products.multiply(x, products.pack(w, INT8), bias, out, False)
    assert np.abs(out - (x @ w + bias)).max() < 0.1 * (depth + 2) ** 0.5
    x, w = (x * 40).round().clip(-100, 155), (w * 60).round().clip(-127, 127)
    x[:, :2], w[0] = [-100, 155], 127
    products.multiply(x, products.pack(w, INT8), NO_BIAS, out, False)
    np.testing.assert_allclose(out, x.astype(float) @ w, atol=1)


@pytest.mark.parametrize("kind", KINDS, ids=str)
def test_a_row_does_not_depend_on_the_others(kind):
    x, w = matrices((23, 70), (70, 90))
    x[3], x[4] = 0, x[4] * 1e4
    panels, together, alone = products.pack(w, kind), *np.empty((2, 23, 90), np.float32)
    products.multiply(x, panels, NO_BIAS, together, False)
    for row in range(len(x)):
        products.multiply(x[row : row + 1], panels, NO_BIAS, alone[row : row + 1], False)
    np.testing.assert_array_equal(together, alone)
    assert not together[3].any()


def test_float32_can_be_asked_for():
    with runtime.in_float32():
        assert products.for_training() == products.for_prediction() == FLOAT32
    assert (products.for_training(), products.for_prediction()) == (FLOATS[-1], KINDS[-1])


@pytest.mark.parametrize(
    ("triple", "processor", "features", "instruction"),
    [
        ("arm64-apple-darwin", "apple-m1", "", "sdot"),
        ("aarch64-unknown-linux-gnu", "neoverse-n1", "+neon", "sdot"),
        ("aarch64-unknown-linux-gnu", "cortex-a72", "+neon", None),
        ("x86_64-unknown-linux-gnu", "haswell", "+avx2", "vpmaddwd"),
        ("x86_64-unknown-linux-gnu", "alderlake", "+avx2,+avxvnni", "vpdpbusd"),
        ("x86_64-unknown-linux-gnu", "skylake-avx512", "+avx512f,+avx512bw", "vpmaddwd"),
        ("x86_64-unknown-linux-gnu", "nehalem", "+sse4.2", None),
    ],
)
def test_each_processor_gets_an_integer_product_that_it_has(triple, processor, features, instruction):
    binding.initialize_all_targets()
    binding.initialize_all_asmprinters()
    try:
        machine = binding.Target.from_triple(triple).create_target_machine(processor, features)
    except RuntimeError:
        pytest.skip(f"this LLVM has no {triple}")
    chosen = bits.integer_dot(bits.with_implied(frozenset(features.split(",")), triple, processor))
    if instruction is None:
        assert chosen is None
        return
    module, words = ir.Module(), ir.VectorType(ir.IntType(32), 16)
    function = ir.Function(module, ir.FunctionType(words, [words] * 3), "dot")
    builder = ir.IRBuilder(function.append_basic_block())
    builder.ret(bits.emit_integer_dot(builder, chosen, *function.args))
    assert instruction in machine.emit_assembly(binding.parse_assembly(str(module)))


@pytest.mark.skipif(not {"+avx2", "+avx512f"} <= simd.FEATURES, reason="needs a processor with more than AVX2")
def test_the_products_hold_on_plain_avx2(python):
    held = {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": "+avx,+avx2,+fma"}
    result = python("-m", "pytest", "-p", "no:cacheprovider", __file__, "-k", "layer or int8 or others", **held)
    assert result.returncode == 0, result.stdout
