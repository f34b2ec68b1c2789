"""Operations on the bits of a strip's lanes.

A lane is a 32-bit word. It holds one float32, two bfloat16s, or several small integers, and an array's
dtype says which: float32, uint32 or int32. This is the only module that names a processor's instructions.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from llvmlite import binding, ir
from numba import types
from numba.core.config import CPU_NAME
from numba.extending import intrinsic

from paddle_senti.core.jit import inlined
from paddle_senti.ops.cpu.simd import FEATURES, Strip, call, locate, maximum, repeat, vector

ROUNDER = 1.5 * 2**23
"""Adding this to a small float leaves the nearest integer in its lowest bits."""

_INT = ir.IntType(32)


class IntegerDot(NamedTuple):
    """An instruction that multiplies the small integers in two words and adds the products up."""

    name: str
    lanes: int
    per_word: int
    lowest: int
    """The least of the 256 values that its left operand takes."""


def integer_dot(features: frozenset[str]) -> IntegerDot | None:
    """The best one that a processor with these features has."""
    choices = {
        "+avx512vnni": IntegerDot("x86.avx512.vpdpbusd.512", 16, 4, 0),
        "+avxvnni": IntegerDot("x86.avx512.vpdpbusd.256", 8, 4, 0),
        "+avx512bw": IntegerDot("x86.avx512.pmaddw.d.512", 16, 2, 0),
        "+avx2": IntegerDot("x86.avx2.pmadd.wd", 8, 2, 0),  # its instruction for bytes overflows
        "+dotprod": IntegerDot("aarch64.neon.sdot.v4i32.v16i8", 4, 4, -128),
    }
    return next((choice for feature, choice in choices.items() if feature in features), None)


def pair_dot(features: frozenset[str]) -> IntegerDot | None:
    """The same for pairs of signed 16-bit integers, which only x86 has."""
    bytes_dot = integer_dot(features)
    if bytes_dot is None or not bytes_dot.name.startswith("x86"):
        return None
    return IntegerDot(bytes_dot.name.replace("vpdpbusd", "vpdpwssd"), bytes_dot.lanes, 2, 0)


def with_implied(features: frozenset[str], triple: str, processor: str) -> frozenset[str]:
    """LLVM leaves ARM's dot product out of the features, but uses it for a sum of products if the processor has it."""
    if not triple.startswith(("aarch64", "arm64")):
        return features
    module, small = ir.Module(), ir.VectorType(ir.IntType(8), 16)
    function = ir.Function(module, ir.FunctionType(_INT, [small, small]), "probe")
    builder = ir.IRBuilder(function.append_basic_block())
    terms = builder.mul(*(builder.sext(argument, vector(16).type) for argument in function.args))
    builder.ret(call(builder, "vector.reduce.add.v16i32", _INT, terms))
    machine = binding.Target.from_triple(triple).create_target_machine(processor, ",".join(sorted(features)))
    return features | {"+dotprod"} if "sdot" in machine.emit_assembly(binding.parse_assembly(str(module))) else features


binding.initialize_native_target()
binding.initialize_native_asmprinter()
_PROCESSOR = binding.get_host_cpu_name() if CPU_NAME is None else CPU_NAME
INTEGER_DOT = integer_dot(with_implied(FEATURES, binding.get_process_triple(), _PROCESSOR))
PAIR_DOT = pair_dot(FEATURES)
HAS_BFLOAT16 = "+avx512bf16" in FEATURES
PER_WORD = {"float32": 1, "uint32": 2, "int32": INTEGER_DOT.per_word if INTEGER_DOT else 4}


@intrinsic
def per_word(_: Any, array: Any) -> Any:
    """How many numbers each of an array's words holds. It is a constant, so branches on it cost nothing."""
    return types.intp(array), lambda context, *_: context.get_constant(types.intp, PER_WORD[array.dtype.name])


@intrinsic
def holds_integers(_: Any, array: Any) -> Any:
    return types.boolean(array), lambda context, *_: context.get_constant(types.boolean, array.dtype == types.int32)


def _by_register(builder: Any, lanes: int, work: Callable[..., Any], *vectors: Any) -> Any:
    """Apply `work` to each register's worth of the vectors, and join the results."""
    parts = []
    for first in range(0, vectors[0].type.count, lanes):
        chosen = vector(lanes, [_INT(first + lane) for lane in range(lanes)])
        parts.append(work(*(builder.shuffle_vector(whole, whole, chosen) for whole in vectors)))
    while len(parts) > 1:
        lanes *= 2
        both = vector(lanes, list(map(_INT, range(lanes))))
        parts = [builder.shuffle_vector(*pair, both) for pair in zip(parts[::2], parts[1::2], strict=True)]
    return parts[0]


def emit_integer_dot(builder: Any, instruction: IntegerDot, sums: Any, left: Any, right: Any) -> Any:
    """`dot` for vectors of 32-bit integers."""

    def one_register(sums: Any, *operands: Any) -> Any:
        if "vpdp" not in instruction.name:  # those take their parts as words
            parts = ir.VectorType(ir.IntType(32 // instruction.per_word), instruction.lanes * instruction.per_word)
            operands = tuple(builder.bitcast(operand, parts) for operand in operands)
        if "pmadd" in instruction.name:
            return builder.add(sums, call(builder, instruction.name, sums.type, *operands))
        return call(builder, instruction.name, sums.type, sums, *operands)

    return _by_register(builder, instruction.lanes, one_register, sums, left, right)


def _float_dot(builder: Any, sums: Any, word: Any, strip: Any) -> Any:
    factor = repeat(builder, builder.bitcast(word, ir.FloatType()), strip.type.count)
    return builder.fadd(sums, builder.fmul(factor, strip, flags=["contract"]), flags=["contract"])


@intrinsic
def dot(_: Any, sums: Any, word: Any, strip: Any) -> Any:
    """Add to each lane of `sums` the dot product of the numbers in `word` and in that lane of `strip`."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        if word == types.float32:
            return _float_dot(builder, *args)
        left, words = repeat(builder, args[1], strip.width), vector(strip.width).type
        right = builder.bitcast(args[2], words)
        if word == types.uint32:

            def pairs(*operands: Any) -> Any:
                return call(builder, "x86.avx512bf16.dpbf16ps.512", operands[0].type, *operands)

            return _by_register(builder, 16, pairs, args[0], right, left)
        assert INTEGER_DOT
        integers = emit_integer_dot(builder, INTEGER_DOT, builder.bitcast(args[0], words), left, right)
        return builder.bitcast(integers, strip.floats)

    return strip(sums, word, strip), emit


@intrinsic
def dot_short(_: Any, sums: Any, word: Any, strip: Any) -> Any:
    """`dot`, but a uint32 word holds two 16-bit integers, with integer `sums`. That needs a `PAIR_DOT`."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        if word == types.float32 or PAIR_DOT is None:
            return _float_dot(builder, *args)
        total, right = (builder.bitcast(value, vector(strip.width).type) for value in (args[0], args[2]))
        integers = emit_integer_dot(builder, PAIR_DOT, total, repeat(builder, args[1], strip.width), right)
        return builder.bitcast(integers, strip.floats)

    return strip(sums, word, strip), emit


@intrinsic
def store_parts(_: Any, array: Any, index: Any, strip: Any) -> Any:
    """Write the lanes' lowest bits end to end from `array[index]`, `per_word(array)` to a word."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        parts = ir.VectorType(ir.IntType(32 // PER_WORD[array.dtype.name]), strip.width)
        address = builder.bitcast(locate(context, builder, signature, args)[0], parts.as_pointer())
        builder.store(builder.trunc(builder.bitcast(args[2], vector(strip.width).type), parts), address, align=4)
        return context.get_dummy_value()

    return types.none(array, index, strip), emit


def _on_words(work: Callable[[Any, Any, Any], Any]) -> Any:
    """An operation on the 32-bit integers of a strip and of another strip or a number."""

    @intrinsic
    def apply(_: Any, strip: Any, other: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            words, second = vector(strip.width).type, args[1]
            if other != strip:
                second = repeat(builder, context.cast(builder, second, other, types.uint32), strip.width)
            result = work(builder, builder.bitcast(args[0], words), builder.bitcast(second, words))
            return builder.bitcast(result, strip.floats)

        return strip(strip, other), emit

    return apply


def _count(builder: Any, like: Any, first: Any) -> Any:
    return builder.add(first, like.type(list(map(_INT, range(like.type.count)))))


plus, times, both, differing, shifted_up, shifted_down = (
    _on_words(getattr(ir.IRBuilder, name)) for name in ("add", "mul", "and_", "xor", "shl", "lshr")
)
_counting = _on_words(_count)


@intrinsic
def as_floats(_: Any, strip: Any) -> Any:
    """The values of lanes that hold 32-bit integers."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.sitofp(builder.bitcast(args[0], vector(strip.width).type), strip.floats)

    return strip(strip), emit


@inlined
def bfloat16(x: Strip) -> Strip:
    """The nearest bfloat16, in each lane's lower half."""
    return shifted_down(plus(x, 0x8000), 16)


@inlined
def exp2(x: Strip) -> Strip:
    """2 ** x within 3e-7 of itself, for x up to 100. It stops at 2 ** -60: tinier numbers slow products down."""
    x = maximum(x, -60)
    whole = x + ROUNDER
    rest = x - (whole - ROUNDER)
    power = rest * 1.32764720e-3 + 9.67554133e-3
    power = power * rest + 5.55071327e-2
    power = power * rest + 2.40221197e-1
    power = power * rest + 6.93146967e-1
    power = power * rest + 1.00000007
    return power * shifted_up(plus(whole, 127), 23)


@inlined
def uniform(like: Strip, counter: int) -> Strip:
    """Random numbers from -2 ** 31 to 2 ** 31, each a hash of `counter` plus its lane. `like` gives the width."""
    state = times(_counting(like, counter), 0x9E3779B1)
    state = times(differing(state, shifted_down(state, 16)), 0x21F0AAAD)
    return as_floats(times(differing(state, shifted_down(state, 15)), 0x735A2D97))
