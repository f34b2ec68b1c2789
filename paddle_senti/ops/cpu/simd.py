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

# Six strips of sums and one of operands must fit in the registers: see matmul.py.
WIDTH = 64 if "+avx512f" in (get_host_cpu_features() if CPU_FEATURES is None else CPU_FEATURES) else 16

_INT = ir.IntType(32)
_FLOATS = ir.VectorType(ir.FloatType(), WIDTH)
_INTS = ir.VectorType(_INT, WIDTH)


class _StripType(types.Type):
    def __init__(self) -> None:
        super().__init__(name=f"Strip{WIDTH}")


_STRIP = _StripType()


@register_model(_StripType)
class _StripModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _FLOATS)


def _repeat(builder: Any, value: Any) -> Any:
    blank = ir.Constant(ir.VectorType(value.type, WIDTH), ir.Undefined)
    return builder.shuffle_vector(builder.insert_element(blank, value, _INT(0)), blank, _INTS(None))


def _as_strips(context: Any, builder: Any, values: Any, kinds: Any) -> list[Any]:
    return [
        value if kind == _STRIP else _repeat(builder, context.cast(builder, value, kind, types.float32))
        for value, kind in zip(values, kinds, strict=True)
    ]


def _locate(context: Any, builder: Any, signature: Any, args: Any) -> tuple[Any, Any]:
    """The address of `array[index]`, and how many floats are left in its row."""
    array_type, index_type = signature.args[:2]
    array = context.make_array(array_type)(context, builder, args[0])
    index = [
        context.cast(builder, value, kind, types.intp)
        for value, kind in zip(cgutils.unpack_tuple(builder, args[1]), index_type, strict=True)
    ]
    left = builder.sub(cgutils.unpack_tuple(builder, array.shape)[-1], index[-1])
    return cgutils.get_item_pointer(context, builder, array_type, array, index), left


def _masked(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(
        cgutils.get_or_insert_function(builder.module, kind, f"llvm.masked.{name}.v{WIDTH}f32.p0"), arguments
    )


def _first_lanes(builder: Any, count: Any) -> Any:
    return builder.icmp_signed("<", _INTS(list(map(_INT, range(WIDTH)))), _repeat(builder, builder.trunc(count, _INT)))


def _is_whole(builder: Any, left: Any) -> Any:
    """Masks cost time on most processors, so only the short strip at the end of a row gets one."""
    return builder.if_else(builder.icmp_signed(">=", left, left.type(WIDTH)), likely=True)


@intrinsic
def load(_: Any, array: Any, index: Any) -> Any:
    """The strip that starts at `array[index]`, with zeros past the end of the (contiguous) row."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address, left = _locate(context, builder, signature, args)
        result = cgutils.alloca_once(builder, _FLOATS)
        address = builder.bitcast(address, result.type)
        with _is_whole(builder, left) as (whole, short):
            with whole:
                builder.store(builder.load(address, align=4), result)
            with short:
                lanes = _first_lanes(builder, left)
                builder.store(_masked(builder, "load", _FLOATS, address, _INT(4), lanes, _FLOATS(None)), result)
        return builder.load(result)

    return _STRIP(array, index), emit


@intrinsic
def load_whole(_: Any, array: Any, index: Any) -> Any:
    """`load` for an array whose rows are known to be whole strips."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address, _ = _locate(context, builder, signature, args)
        return builder.load(builder.bitcast(address, _FLOATS.as_pointer()), align=4)

    return _STRIP(array, index), emit


@intrinsic
def store(_: Any, array: Any, index: Any, strip: Any) -> Any:
    """Write a strip at `array[index]`, stopping at the end of the (contiguous) row."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address, left = _locate(context, builder, signature, args)
        address = builder.bitcast(address, _FLOATS.as_pointer())
        with _is_whole(builder, left) as (whole, short):
            with whole:
                builder.store(args[2], address, align=4)
            with short:
                _masked(builder, "store", ir.VoidType(), args[2], address, _INT(4), _first_lanes(builder, left))
        return context.get_dummy_value()

    return types.none(array, index, strip), emit


@intrinsic
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Start bringing the strip at `array[index]` into cache. An address outside the array does no harm."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address, _ = _locate(context, builder, signature, args)
        kind = ir.FunctionType(ir.VoidType(), [address.type, _INT, _INT, _INT])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        for line in range(0, WIDTH, 16):
            builder.call(function, [builder.gep(address, [_INT(line)]), _INT(0), _INT(2), _INT(1)])
        return context.get_dummy_value()

    return types.none(array, index), emit


@intrinsic
def full(_: Any, number: Any) -> Any:
    """A strip with the number in every lane."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _as_strips(context, builder, args, signature.args)[0]

    return _STRIP(number), emit


@intrinsic
def total(_: Any, strip: Any) -> Any:
    """The sum of the lanes."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind = ir.FunctionType(ir.FloatType(), [ir.FloatType(), _FLOATS])
        function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.vector.reduce.fadd.v{WIDTH}f32")
        return builder.call(function, [ir.FloatType()(0), args[0]], fastmath=("reassoc",))

    return types.float32(strip), emit


@intrinsic
def if_greater(_: Any, left: Any, right: Any, then: Any, otherwise: Any) -> Any:
    """Lane by lane, `then if left > right else otherwise`. Any of the four may be a number."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        a, b, x, y = _as_strips(context, builder, args, signature.args)
        return builder.select(builder.fcmp_ordered(">", a, b), x, y)

    return _STRIP(left, right, then, otherwise), emit


def _define_operator(instruction: str, *spellings: Any) -> None:
    @intrinsic
    def apply(_: Any, left: Any, right: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            operands = _as_strips(context, builder, args, signature.args)
            return getattr(builder, instruction)(*operands, flags=["contract"])  # allows fused multiply-add

        return _STRIP(left, right), emit

    def choose(left: Any, right: Any) -> Any:
        def implementation(left: Any, right: Any) -> Any:
            return apply(left, right)

        return implementation if _STRIP in (left, right) else None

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
