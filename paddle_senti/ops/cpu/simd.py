"""A Numba type for WIDTH floats held in vector registers, with ordinary arithmetic.

Numba's auto-vectoriser keeps running sums in memory and gives up on gathers. Kernels written on
`Strip` values stay in registers, and LLVM lowers them to whatever the processor has.
"""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.codegen import get_host_cpu_features
from numba.core.config import CPU_FEATURES
from numba.extending import intrinsic, models, overload, register_model

from paddle_senti.core.jit import inlined

Strip = Any

FEATURES = frozenset((get_host_cpu_features() if CPU_FEATURES is None else CPU_FEATURES).split(","))
# Six strips of sums and one of operands must fit in the registers: see matmul.py.
WIDTH = 64 if "+avx512f" in FEATURES else 16
NARROW = min(WIDTH, 32)
"""The width of a second kind of strip, for rows as short as an attention head. The kinds do not mix."""
SQUARE = NARROW // 2
"""The side of the square that `transpose` turns."""

_INT = ir.IntType(32)


class StripType(types.Type):
    def __init__(self, width: int) -> None:
        super().__init__(name=f"Strip{width}")
        self.width, self.floats = width, ir.VectorType(ir.FloatType(), width)


@register_model(StripType)
class _StripModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, numba_type.floats)


def vector(width: int, values: Any = None) -> Any:
    """A constant of 32-bit integers: zeros, one number in every lane, or a list."""
    return ir.VectorType(_INT, width)(values)


def repeat(builder: Any, value: Any, width: int) -> Any:
    blank = ir.Constant(ir.VectorType(value.type, width), ir.Undefined)
    return builder.shuffle_vector(builder.insert_element(blank, value, _INT(0)), blank, vector(width))


def call(builder: Any, name: str, result: Any, *arguments: Any, **options: Any) -> Any:
    """Call one of LLVM's own functions."""
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}"), arguments, **options)


def _strip_among(*kinds: Any) -> Any:
    return next((kind for kind in kinds if isinstance(kind, StripType)), None)


def _as_strips(context: Any, builder: Any, signature: Any, values: Any) -> list[Any]:
    strip = signature.return_type
    return [
        value if kind == strip else repeat(builder, context.cast(builder, value, kind, types.float32), strip.width)
        for value, kind in zip(values, signature.args, strict=True)
    ]


def locate(context: Any, builder: Any, signature: Any, args: Any, first: int = 0) -> tuple[Any, Any]:
    """The address of `array[index]`, which are the arguments from `first`, and how much is left of its row."""
    array_type, index_type = signature.args[first : first + 2]
    array = context.make_array(array_type)(context, builder, args[first])
    index = [
        context.cast(builder, value, kind, types.intp)
        for value, kind in zip(cgutils.unpack_tuple(builder, args[first + 1]), index_type, strict=True)
    ]
    left = builder.sub(cgutils.unpack_tuple(builder, array.shape)[-1], index[-1])
    return cgutils.get_item_pointer(context, builder, array_type, array, index), left


def _first_lanes(builder: Any, count: Any, width: int) -> Any:
    lanes = vector(width, list(map(_INT, range(width))))
    return builder.icmp_signed("<", lanes, repeat(builder, builder.trunc(count, _INT), width))


def _is_whole(builder: Any, left: Any, width: int) -> Any:
    """Masks cost time on most processors, so only the short strip at the end of a row gets one."""
    return builder.if_else(builder.icmp_signed(">=", left, left.type(width)), likely=True)


def _makers(strip: StripType) -> tuple[Any, Any, Any]:
    floats, width = strip.floats, strip.width

    @intrinsic
    def load(_: Any, array: Any, index: Any) -> Any:
        """The strip that starts at `array[index]`, with zeros past the end of the (contiguous) row."""

        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            address, left = locate(context, builder, signature, args)
            result = cgutils.alloca_once(builder, floats)
            address = builder.bitcast(address, result.type)
            with _is_whole(builder, left, width) as (whole, short):
                with whole:
                    builder.store(builder.load(address, align=4), result)
                with short:
                    name, lanes = f"masked.load.v{width}f32.p0", _first_lanes(builder, left, width)
                    builder.store(call(builder, name, floats, address, _INT(4), lanes, floats(None)), result)
            return builder.load(result)

        return strip(array, index), emit

    @intrinsic
    def load_whole(_: Any, array: Any, index: Any) -> Any:
        """`load` for an array whose rows are known to be whole strips."""

        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            address, _ = locate(context, builder, signature, args)
            return builder.load(builder.bitcast(address, floats.as_pointer()), align=4)

        return strip(array, index), emit

    @intrinsic
    def full(_: Any, number: Any) -> Any:
        """A strip with the number in every lane."""

        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return _as_strips(context, builder, signature, args)[0]

        return strip(number), emit

    return load, load_whole, full


load, load_whole, full = _makers(StripType(WIDTH))
load_narrow, load_whole_narrow, full_narrow = _makers(StripType(NARROW))


@intrinsic
def store(_: Any, array: Any, index: Any, strip: Any) -> Any:
    """Write a strip at `array[index]`, stopping at the end of the (contiguous) row."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address, left = locate(context, builder, signature, args)
        address = builder.bitcast(address, strip.floats.as_pointer())
        with _is_whole(builder, left, strip.width) as (whole, short):
            with whole:
                builder.store(args[2], address, align=4)
            with short:
                lanes = _first_lanes(builder, left, strip.width)
                call(builder, f"masked.store.v{strip.width}f32.p0", ir.VoidType(), args[2], address, _INT(4), lanes)
        return context.get_dummy_value()

    return types.none(array, index, strip), emit


@intrinsic
def store_whole(_: Any, array: Any, index: Any, strip: Any) -> Any:
    """`store` for an array whose rows are known to be whole strips."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address, _ = locate(context, builder, signature, args)
        builder.store(args[2], builder.bitcast(address, strip.floats.as_pointer()), align=4)
        return context.get_dummy_value()

    return types.none(array, index, strip), emit


def _prefetcher(floats: int) -> Any:
    @intrinsic
    def prefetch(_: Any, array: Any, index: Any) -> Any:
        """Start bringing what is at `array[index]` into cache. An address outside the array does no harm."""

        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            address = builder.bitcast(locate(context, builder, signature, args)[0], ir.FloatType().as_pointer())
            for line in range(0, floats, 16):
                start = builder.gep(address, [_INT(line)])
                call(builder, "prefetch.p0", ir.VoidType(), start, _INT(0), _INT(2), _INT(1))
            return context.get_dummy_value()

        return types.none(array, index), emit

    return prefetch


prefetch, prefetch_line = _prefetcher(WIDTH), _prefetcher(16)


@intrinsic
def keep_rolled(_: Any) -> Any:
    """Stop LLVM from unrolling the loop that this is in. One that fills the registers would spill them."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        call(builder, "sideeffect", ir.VoidType(), attrs=("convergent",))
        return context.get_dummy_value()

    return types.none(), emit


@intrinsic
def transpose(_: Any, source: Any, corner: Any, target: Any, target_corner: Any) -> Any:
    """Copy the whole SQUARE at `source[corner]` to `target[target_corner]`, with its rows as columns."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        def row_addresses(first: int) -> list[Any]:
            array = context.make_array(signature.args[first])(context, builder, args[first])
            stride = cgutils.unpack_tuple(builder, array.strides)[-2]
            start = builder.bitcast(locate(context, builder, signature, args, first)[0], cgutils.voidptr_t)
            starts = [builder.gep(start, [builder.mul(stride, stride.type(row))]) for row in range(SQUARE)]
            return [builder.bitcast(start, vector(SQUARE).type.as_pointer()) for start in starts]

        half = SQUARE // 2
        zips = [[_INT(start + lane // 2 + lane % 2 * SQUARE) for lane in range(SQUARE)] for start in (0, half)]
        rows = [builder.load(address, align=4) for address in row_addresses(0)]
        for _ in range(half.bit_length()):  # so many perfect shuffles make a transposition
            pairs = zip(rows[:half], rows[half:], strict=True)
            rows = [builder.shuffle_vector(*pair, vector(SQUARE, lanes)) for pair in pairs for lanes in zips]
        for row, address in zip(rows, row_addresses(2), strict=True):
            builder.store(row, address, align=4)
        return context.get_dummy_value()

    return types.none(source, corner, target, target_corner), emit


@intrinsic
def total(_: Any, strip: Any) -> Any:
    """The sum of the lanes."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        name, zero = f"vector.reduce.fadd.v{strip.width}f32", ir.FloatType()(0)
        return call(builder, name, zero.type, zero, args[0], fastmath=("reassoc",))

    return types.float32(strip), emit


@intrinsic
def largest(_: Any, strip: Any) -> Any:
    """The greatest of the lanes, none of which may be NaN."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return call(builder, f"vector.reduce.fmax.v{strip.width}f32", ir.FloatType(), args[0], fastmath=("nnan",))

    return types.float32(strip), emit


@intrinsic
def sqrt(_: Any, strip: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return call(builder, f"sqrt.v{strip.width}f32", strip.floats, args[0])

    return strip(strip), emit


@intrinsic
def if_greater(_: Any, left: Any, right: Any, then: Any, otherwise: Any) -> Any:
    """Lane by lane, `then if left > right else otherwise`. Any of the four may be a number."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        a, b, x, y = _as_strips(context, builder, signature, args)
        return builder.select(builder.fcmp_ordered(">", a, b), x, y)

    return _strip_among(left, right, then, otherwise)(left, right, then, otherwise), emit


def _define_operator(instruction: str, *spellings: Any) -> None:
    @intrinsic
    def apply(_: Any, left: Any, right: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            operands = _as_strips(context, builder, signature, args)
            return getattr(builder, instruction)(*operands, flags=["contract"])  # allows fused multiply-add

        return _strip_among(left, right)(left, right), emit

    def choose(left: Any, right: Any) -> Any:
        def implementation(left: Any, right: Any) -> Any:
            return apply(left, right)

        return implementation if _strip_among(left, right) else None

    for spelling in spellings:
        overload(spelling, jit_options={"forceinline": True})(choose)


_define_operator("fadd", operator.add, operator.iadd)
_define_operator("fsub", operator.sub, operator.isub)
_define_operator("fmul", operator.mul, operator.imul)
_define_operator("fdiv", operator.truediv)


@inlined
def add_to(array: Any, index: Any, strip: Strip) -> None:
    store(array, index, load(array, index) + strip)


@inlined
def tanh(x: Strip) -> Strip:
    """A rational approximation, within 4e-7 of the true value. NaN stays NaN."""
    x = if_greater(x, 7.9988117, 7.9988117, x)
    x = if_greater(-7.9988117, x, -7.9988117, x)
    square = x * x
    above = square * -2.76076847742355e-16 + 2.00018790482477e-13
    above = above * square - 8.60467152213735e-11
    above = above * square + 5.12229709037114e-08
    above = above * square + 1.48572235717979e-05
    above = above * square + 6.37261928875436e-04
    above = above * square + 4.89352455891786e-03
    below = square * 1.19825839466702e-06 + 1.18534705686654e-04
    below = below * square + 2.26843463243900e-03
    below = below * square + 4.89352518554385e-03
    return x * above / below


@inlined
def sigmoid(x: Strip) -> Strip:
    return tanh(x * 0.5) * 0.5 + 0.5


@inlined
def maximum(x: Strip, floor: Strip) -> Strip:
    """Either may be a number. Where one is NaN the result is `x`."""
    return if_greater(floor, x, floor, x)


@inlined
def minimum(x: Strip, ceiling: Strip) -> Strip:
    return if_greater(x, ceiling, ceiling, x)
