"""Read 64 entries of a list into the bits of one word, and other steps on many values at once.

numba compiles the obvious loops to scalar code, so these few are written in LLVM's vector
operations. They always read a whole word of entries, and one more: lists are padded for it.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

from foldwise.tree.engine.jit import inline
from foldwise.tree.engine.layout import LABEL_SHIFT, MOST_LABELS, RANK_SHIFT, WORD

# An intrinsic is defined by its types and its code, and called with neither.
_intrinsic: Any = intrinsic

_BITS, _LANE = ir.IntType(WORD), ir.IntType(32)
_ENTRIES = ir.VectorType(ir.IntType(64), WORD)
_EIGHT_ENTRIES, _BYTES = ir.VectorType(ir.IntType(64), 8), ir.VectorType(ir.IntType(8), WORD)


class Vector(types.Type):
    """One of LLVM's vectors, as a value that a kernel can hold in registers."""

    def __init__(self, machine_type: Any) -> None:
        super().__init__(str(machine_type))
        self.machine_type = machine_type


register_model(Vector)(lambda known, kind: models.PrimitiveModel(known, kind, kind.machine_type))


def with_pointers(write: Callable[..., Any]) -> Any:
    """Hand ``write`` the builder and the arguments, with each array as a pointer to its data."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        values = [
            context.make_array(kind)(context, builder, value).data
            if isinstance(kind, types.Array)
            else value
            for kind, value in zip(signature.args, arguments, strict=True)
        ]
        return write(builder, *values)

    return generate


def pointer_to(builder: Any, data: Any, start: Any, vector: Any) -> Any:
    return builder.bitcast(builder.gep(data, [start]), vector.as_pointer())


def load_vector(builder: Any, data: Any, start: Any, vector: Any = _ENTRIES) -> Any:
    return builder.load(pointer_to(builder, data, start, vector), align=4, typ=vector)


def spread(builder: Any, value: Any, vector: Any) -> Any:
    first = builder.insert_element(vector(None), value, _LANE(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_LANE, vector.count)(None))


def _any_of(builder: Any, values: Any, mask: int) -> Any:
    """A word with a bit for each value that has some bit of the mask."""
    masked = builder.and_(values, values.type([mask] * WORD))
    return builder.bitcast(builder.icmp_unsigned("!=", masked, values.type(None)), _BITS)


@_intrinsic
def label_bits(typing: Any, entries: Any, start: Any) -> Any:
    """Bit k is the label of ``entries[start + k]``, among two classes."""

    def write(builder: Any, entries: Any, start: Any) -> Any:
        return _any_of(builder, load_vector(builder, entries, start), 1 << LABEL_SHIFT)

    return types.int64(entries, types.int64), with_pointers(write)


@_intrinsic
def read_labels(typing: Any, entries: Any, start: Any) -> Any:
    """The labels of the 64 entries from ``start``, for `bits_of`."""

    def write(builder: Any, entries: Any, start: Any) -> Any:
        these = builder.lshr(load_vector(builder, entries, start), _ENTRIES([LABEL_SHIFT] * WORD))
        return builder.and_(builder.trunc(these, _BYTES), _BYTES([MOST_LABELS - 1] * WORD))

    return Vector(_BYTES)(entries, types.int64), with_pointers(write)


@_intrinsic
def bits_of(typing: Any, labels: Any, label: Any) -> Any:
    """Bit k says whether label k is this one."""

    def write(builder: Any, labels: Any, label: Any) -> Any:
        same = builder.icmp_unsigned("==", labels, spread(builder, label, _BYTES))
        return builder.bitcast(same, _BITS)

    return types.int64(labels, types.uint8), with_pointers(write)


@_intrinsic
def rank_change_bits(typing: Any, entries: Any, start: Any) -> Any:
    """Bit k says whether ``entries[start + k]`` and the next entry differ in rank."""

    def write(builder: Any, entries: Any, start: Any) -> Any:
        these, following = (
            load_vector(builder, entries, at) for at in (start, builder.add(start, _BITS(1)))
        )
        return _any_of(builder, builder.xor(these, following), -1 << RANK_SHIFT)

    return types.int64(entries, types.int64), with_pointers(write)


@_intrinsic
def sifted_bits(typing: Any, entries: Any, start: Any, low: Any, high: Any) -> Any:
    """Bit k says whether, for that entry's row r, low has bit r % 64 and high bit r // 64 % 64."""

    def write(builder: Any, entries: Any, start: Any, low: Any, high: Any) -> Any:
        rows, last = load_vector(builder, entries, start), _ENTRIES([WORD - 1] * WORD)
        found = [
            builder.lshr(spread(builder, sieve, _ENTRIES), builder.and_(place, last))
            for sieve, place in ((low, rows), (high, builder.lshr(rows, _ENTRIES([6] * WORD))))
        ]
        return _any_of(builder, builder.and_(*found), 1)

    return types.int64(entries, types.int64, types.int64, types.int64), with_pointers(write)


@_intrinsic
def can_compress(typing: Any) -> Any:
    """Whether the CPU has an instruction for `pack_eight`. Others are faster without it."""
    return types.boolean(), lambda context, *_: ir.IntType(1)(_has_avx512(context))


def _has_avx512(context: Any) -> bool:
    return "+avx512f" in context.codegen().magic_tuple()[2]


@_intrinsic
def pack_eight(typing: Any, entries: Any, at: Any, bits: Any, left: Any, rest: Any) -> Any:
    """Of eight entries from ``at``, copy those with a bit to ``left``, others to rest[at − left].

    Eight places are overwritten at each target.
    """

    def write(builder: Any, entries: Any, at: Any, bits: Any, left: Any, rest: Any) -> Any:
        vector, these = _EIGHT_ENTRIES, load_vector(builder, entries, at, _EIGHT_ENTRIES)
        mask = builder.bitcast(builder.trunc(bits, ir.IntType(8)), ir.VectorType(ir.IntType(1), 8))
        kind, name = ir.FunctionType(vector, [vector, vector, mask.type]), "avx512.mask.compress"
        compress = cgutils.get_or_insert_function(builder.module, kind, f"llvm.x86.{name}.v8i64")
        for target, start, chosen in (
            (entries, left, mask),
            (rest, builder.sub(at, left), builder.not_(mask)),
        ):
            packed = builder.call(compress, [these, these, chosen])
            builder.store(packed, pointer_to(builder, target, start, vector), align=8)

    def generate(context: Any, *others: Any) -> None:
        if _has_avx512(context):
            with_pointers(write)(context, *others)

    return types.void(entries, types.int64, types.int64, types.int64, rest), generate


@_intrinsic
def move(typing: Any, target: Any, to: Any, source: Any, start: Any, count: Any) -> Any:
    """``target[to : to + count] = source[start : start + count]``, which may overlap."""

    def write(builder: Any, target: Any, to: Any, source: Any, start: Any, count: Any) -> None:
        places = builder.gep(target, [to]), builder.gep(source, [start])
        cgutils.raw_memmove(builder, *places, count, 8)

    return types.void(target, types.int64, source, types.int64, types.int64), with_pointers(write)


@_intrinsic
def count_bits(typing: Any, word: Any) -> Any:
    return types.int64(types.int64), with_pointers(lambda builder, word: builder.ctpop(word))


@inline
def lowest_bits(count: int) -> int:
    return 0 if count <= 0 else -1 if count >= WORD else ~(-1 << count)


@_intrinsic
def lowest_place(typing: Any, word: Any) -> Any:
    """Where the lowest bit of a word lies, which has one."""

    def write(builder: Any, word: Any) -> Any:
        return builder.cttz(word, ir.IntType(1)(1))

    return types.int64(types.int64), with_pointers(write)


@_intrinsic
def highest_place(typing: Any, word: Any) -> Any:
    """Where the highest bit of a word lies, which has one."""

    def write(builder: Any, word: Any) -> Any:
        return builder.sub(_BITS(WORD - 1), builder.ctlz(word, ir.IntType(1)(1)))

    return types.int64(types.int64), with_pointers(write)
