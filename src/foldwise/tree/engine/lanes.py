"""32 single-precision numbers as one value, on which +, −, * and / work lane by lane.

numba would keep such a vector in memory, and leave short loops over it to scalar code. Rounding
depends on the CPU, so lanes only ever choose the cuts that are then scored exactly.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, type_callable

from foldwise.tree.engine.words import Vector, load_vector, pointer_to, spread, with_pointers

LANES = 32

_intrinsic: Any = intrinsic
_FLOATS, _WHOLES = ir.VectorType(ir.FloatType(), LANES), ir.VectorType(ir.IntType(32), LANES)
_lanes: Any = Vector(_FLOATS)


def _with_lanes(write: Callable[..., Any]) -> Any:
    """Hand ``write`` the builder and the arguments, with a plain number in every lane."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        values = [
            value
            if kind == _lanes
            else spread(builder, context.cast(builder, value, kind, types.float32), _FLOATS)
            for kind, value in zip(signature.args, arguments, strict=True)
        ]
        return write(builder, *values)

    return generate


def _define(operation: Any, instruction: str, liberty: str = "contract") -> None:
    def typer(first: Any, second: Any) -> Any:
        return _lanes if _lanes in (first, second) else None

    def write(builder: Any, first: Any, second: Any) -> Any:
        return getattr(builder, instruction)(first, second, flags=[liberty])

    type_callable(operation)(lambda context: typer)
    for kinds in ((Vector, Vector), (Vector, types.Number), (types.Number, Vector)):
        lower_builtin(operation, *kinds)(_with_lanes(write))


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv", "fast")  # It may refine an estimate of the reciprocal.


def _call(builder: Any, name: str, result: Any, value: Any, **options: Any) -> Any:
    kind = ir.FunctionType(result, [value.type])
    function = cgutils.get_or_insert_function(builder.module, kind, name)
    return builder.call(function, [value], **options)


def _as_word(builder: Any, truths: Any) -> Any:
    return builder.zext(builder.bitcast(truths, ir.IntType(LANES)), ir.IntType(64))


def _bits_in(builder: Any, words: Any) -> Any:
    return builder.sitofp(_call(builder, f"llvm.ctpop.v{LANES}i32", _WHOLES, words), _FLOATS)


@_intrinsic
def filled(typing: Any, value: Any) -> Any:
    """The value in every lane."""
    return _lanes(value), _with_lanes(lambda builder, lanes: lanes)


@_intrinsic
def bits_so_far(typing: Any, word: Any) -> Any:
    """Lane k counts the word's bits from 0 to k."""

    def write(builder: Any, word: Any) -> Any:
        words = spread(builder, builder.trunc(word, _WHOLES.element), _WHOLES)
        masks = _WHOLES([(2 << lane) - 1 for lane in range(LANES)])
        return _bits_in(builder, builder.and_(words, masks))

    return _lanes(types.int64), with_pointers(write)


@_intrinsic
def common_bits(typing: Any, first: Any, at: Any, second: Any, second_at: Any) -> Any:
    """Lane k counts the bits of ``first[at + k] & second[second_at + k]``, which have 32."""

    def write(builder: Any, first: Any, at: Any, second: Any, second_at: Any) -> Any:
        words = load_vector(builder, first, at, _WHOLES)
        others = load_vector(builder, second, second_at, _WHOLES)
        return _bits_in(builder, builder.and_(words, others))

    return _lanes(first, types.int64, second, types.int64), with_pointers(write)


@_intrinsic
def matching(typing: Any, words: Any, at: Any, mask: Any, value: Any) -> Any:
    """A word whose bit k says whether ``words[at + k] & mask == value``. These have 32 bits."""

    def write(builder: Any, words: Any, at: Any, *numbers: Any) -> Any:
        mask, value = (spread(builder, builder.trunc(n, _WHOLES.element), _WHOLES) for n in numbers)
        masked = builder.and_(load_vector(builder, words, at, _WHOLES), mask)
        return _as_word(builder, builder.icmp_unsigned("==", masked, value))

    return types.int64(words, types.int64, types.int64, types.int64), with_pointers(write)


@_intrinsic
def sums_so_far(typing: Any, lanes: Any) -> Any:
    """Lane k adds up the lanes from 0 to k."""

    def write(builder: Any, lanes: Any) -> Any:
        for step in (1, 2, 4, 8, 16):
            earlier = _WHOLES(list(range(LANES - step, 2 * LANES - step)))
            lanes = builder.fadd(lanes, builder.shuffle_vector(_FLOATS(None), lanes, earlier))
        return lanes

    return _lanes(lanes), _with_lanes(write)


@_intrinsic
def larger(typing: Any, first: Any, second: Any) -> Any:
    def write(builder: Any, first: Any, second: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", first, second), first, second)

    return _lanes(first, second), _with_lanes(write)


@_intrinsic
def largest(typing: Any, lanes: Any) -> Any:
    """The largest of the lanes, none of which is NaN."""

    def write(builder: Any, lanes: Any) -> Any:
        name = f"llvm.vector.reduce.fmax.v{LANES}f32"
        return _call(builder, name, _FLOATS.element, lanes, fastmath=["nnan", "nsz"])

    return types.float32(lanes), _with_lanes(write)


@_intrinsic
def last(typing: Any, lanes: Any) -> Any:
    def write(builder: Any, lanes: Any) -> Any:
        return builder.extract_element(lanes, _WHOLES.element(LANES - 1))

    return types.float32(lanes), _with_lanes(write)


@_intrinsic
def only(typing: Any, word: Any, lanes: Any) -> Any:
    """The lanes whose bit the word has, and −1 in the others."""

    def write(builder: Any, word: Any, lanes: Any) -> Any:
        bits = builder.trunc(word, _WHOLES.element)
        chosen = builder.bitcast(bits, ir.VectorType(ir.IntType(1), LANES))
        return builder.select(chosen, lanes, _FLOATS([-1.0] * LANES))

    return _lanes(types.int64, lanes), with_pointers(write)


@_intrinsic
def at_least(typing: Any, first: Any, second: Any) -> Any:
    """A word whose bit k says whether first ≥ second in lane k."""

    def write(builder: Any, first: Any, second: Any) -> Any:
        return _as_word(builder, builder.fcmp_ordered(">=", first, second))

    return types.int64(first, second), _with_lanes(write)


@_intrinsic
def load(typing: Any, values: Any, at: Any) -> Any:
    """``values[at : at + LANES]``."""

    def write(builder: Any, values: Any, at: Any) -> Any:
        return load_vector(builder, values, at, _FLOATS)

    return _lanes(values, types.int64), with_pointers(write)


@_intrinsic
def store(typing: Any, values: Any, at: Any, lanes: Any) -> Any:
    """``values[at : at + LANES] = lanes``."""

    def write(builder: Any, values: Any, at: Any, lanes: Any) -> None:
        builder.store(lanes, pointer_to(builder, values, at, _FLOATS), align=4)

    return types.void(values, types.int64, lanes), with_pointers(write)
