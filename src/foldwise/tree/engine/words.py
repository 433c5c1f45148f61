"""Read 64 entries of a list into the bits of one word.

numba compiles the obvious loops to scalar code, so these few are written in LLVM's portable
vector operations. They always read a whole word of entries, and one more: lists are padded for it.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from foldwise.tree.engine.jit import inline
from foldwise.tree.engine.layout import RANK_SHIFT, WORD

# An intrinsic is defined by its types and its code, and called with neither.
_intrinsic: Any = intrinsic

_BITS = ir.IntType(WORD)
_ENTRIES = ir.VectorType(ir.IntType(64), WORD)


def _load(context: Any, builder: Any, signature: Any, arguments: Any, ahead: int) -> Any:
    entries, start = arguments
    data = context.make_array(signature.args[0])(context, builder, entries).data
    first = builder.gep(data, [builder.add(start, start.type(ahead))])
    return builder.load(builder.bitcast(first, _ENTRIES.as_pointer()), align=8, typ=_ENTRIES)


@_intrinsic
def label_bits(typing: Any, entries: Any, start: Any) -> Any:
    """Bit k is the lowest bit of ``entries[start + k]``."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        these = _load(context, builder, signature, arguments, 0)
        return builder.bitcast(builder.trunc(these, ir.VectorType(ir.IntType(1), WORD)), _BITS)

    return types.int64(entries, types.int64), generate


@_intrinsic
def rank_change_bits(typing: Any, entries: Any, start: Any) -> Any:
    """Bit k says whether ``entries[start + k]`` and the next entry differ in rank."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        these, following = (_load(context, builder, signature, arguments, by) for by in (0, 1))
        ranks = builder.lshr(builder.xor(these, following), _ENTRIES([RANK_SHIFT] * WORD))
        return builder.bitcast(builder.icmp_unsigned("!=", ranks, _ENTRIES(None)), _BITS)

    return types.int64(entries, types.int64), generate


@_intrinsic
def count_bits(typing: Any, word: Any) -> Any:
    return word(word), lambda context, builder, signature, arguments: builder.ctpop(*arguments)


@inline
def lowest_bits(count: int) -> int:
    return 0 if count <= 0 else -1 if count >= WORD else ~(-1 << count)
