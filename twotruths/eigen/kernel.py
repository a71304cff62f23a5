"""The compiled product of a sparse matrix with a few vectors at once.

A row of 16 single-precision numbers fills one cache line, so multiplying 16 vectors
costs little more than multiplying one, provided that the running sum stays in vector
registers. Numba does not keep it there by itself, so the innermost loop is written
with Numba's extension interface. LLVM maps it to whatever registers the CPU has.
"""

from typing import Any

from llvmlite import ir
from numba import njit, types
from numba.core import cgutils
from numba.extending import intrinsic

from ..arrays import Floats, Ints

UNROLL = 4  # entries added to the running sum at a time, to hide its latency
AHEAD = 48  # entries from asking for a row of X to using it, when X outgrows the cache


def _prefetch(builder: Any, address: Any) -> None:
    """Ask for some data to be read into the nearest cache."""
    pointer, flag = ir.IntType(8).as_pointer(), ir.IntType(32)
    signature = ir.FunctionType(ir.VoidType(), [pointer, flag, flag, flag])
    prefetch = builder.module.declare_intrinsic("llvm.prefetch", [pointer], signature)
    builder.call(prefetch, [builder.bitcast(address, pointer), *map(flag, (0, 3, 1))])


@intrinsic
def _row_product(  # type: ignore[no-untyped-def]
    typing_context, indices, data, start, stop, X, out, row, lanes, ahead
):
    """``out[row] = data[start:stop] @ X[indices[start:stop]]``, len(lanes) wide."""
    signature = types.void(
        indices, data, types.intp, types.intp, X, out, types.intp, lanes, types.intp
    )

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        columns, weights, source, target = (
            context.make_array(signature.args[i])(context, builder, args[i]).data
            for i in (0, 1, 4, 5)
        )
        start, stop, row, ahead = args[2], args[3], args[6], args[8]
        number = start.type
        vector = ir.VectorType(context.get_value_type(X.dtype), len(lanes))
        zeros = ir.VectorType(ir.IntType(32), len(lanes))(None)
        align = X.dtype.bitwidth // 8

        def row_of(array: Any, i: Any) -> Any:
            first = builder.gep(array, [builder.mul(i, number(len(lanes)))])
            return builder.bitcast(first, vector.as_pointer())

        def operand(entry: Any) -> Any:
            column = builder.load(builder.gep(columns, [entry]))
            return row_of(
                source, context.cast(builder, column, indices.dtype, types.intp)
            )

        def term(entry: Any) -> Any:
            if align * len(lanes) >= 64:  # narrower blocks stay in the cache
                _prefetch(builder, operand(builder.add(entry, ahead)))
            weight = builder.load(builder.gep(weights, [entry]))
            weight = builder.insert_element(vector(None), weight, number(0))
            weight = builder.shuffle_vector(weight, weight, zeros)
            values = builder.load(operand(entry), align=align)
            return builder.fmul(weight, values, flags=["contract"])

        total = cgutils.alloca_once_value(builder, vector(None))
        middle = builder.sub(
            stop, builder.srem(builder.sub(stop, start), number(UNROLL))
        )
        for low, high, step in (start, middle, UNROLL), (middle, stop, 1):
            with cgutils.for_range_slice(builder, low, high, number(step)) as (
                entry,
                _,
            ):
                part = term(entry)
                for offset in range(1, step):
                    following = term(builder.add(entry, number(offset)))
                    part = builder.fadd(part, following, flags=["contract"])
                builder.store(builder.fadd(builder.load(total), part), total)
        builder.store(builder.load(total), row_of(target, row), align=align)

    return signature, generate


@njit(cache=True, nogil=True)
def recurrence(
    indptr: Ints,
    indices: Ints,
    data: Floats,
    X: Floats,
    Y: Floats,
    coefficients: Floats,
    out: Floats,
    first: int,
    last: int,
    lanes: tuple[int, ...],
) -> None:
    """Set the rows from first up to last of ``out`` to those of a A X + b X + c Y.

    X, Y and out are C-contiguous, of the type of data, and as wide as ``lanes`` is
    long: a tuple's length is part of its type, so each width is compiled apart.
    """
    a, b, c = coefficients[0], coefficients[1], coefficients[2]
    for i in range(first, last):
        start, stop = indptr[i], indptr[i + 1]
        ahead = min(AHEAD, len(indices) - stop)
        _row_product(indices, data, start, stop, X, out, i, lanes, ahead)  # type: ignore[call-arg]
    width = len(lanes)
    x = X.ravel()[first * width : last * width]
    y = Y.ravel()[first * width : last * width]
    z = out.ravel()[first * width : last * width]
    for i in range(len(z)):
        z[i] = a * z[i] + b * x[i] + c * y[i]
