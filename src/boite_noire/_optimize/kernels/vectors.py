"""Single instructions for kernels, most of them on 32 bytes at once.

They are plain LLVM, so they run on any processor and use AVX2 or NEON if it has them. A vector is
32 lanes of one byte or, for the functions that say so, 8 words of 32 bits.
"""

from collections.abc import Callable
from typing import Any, cast

from llvmlite import ir
from numba.core import cgutils

from boite_noire._optimize.kernels.intrinsics import (
    BYTE,
    INT,
    LONG,
    VECTOR,
    Bytes,
    Ints,
    Longs,
    Vector,
    instruction,
)

LANES, WORDS = VECTOR.count, VECTOR.count // 4
AS_WORDS, AS_FLOATS = ir.VectorType(INT, WORDS), ir.VectorType(ir.FloatType(), WORDS)
ONE_AS_FLOAT, MANTISSA = 0x3F800000, 1 << 23


def call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)


def lanewise(emit: Callable[..., Any]) -> Callable[[Vector, Vector], Vector]:
    return cast(Callable[..., Vector], instruction(Vector, Vector, Vector, emit=emit))


def builtin(name: str) -> Callable[..., Any]:
    return lambda builder, x, y: call(builder, f"llvm.{name}.v32i8", VECTOR, x, y)


def across(name: str) -> Callable[[Vector], int]:
    def emit(builder: Any, x: Any) -> Any:
        return builder.zext(call(builder, f"llvm.vector.reduce.{name}.v32i8", BYTE, x), LONG)

    return cast(Callable[..., int], instruction(int, Vector, emit=emit))


def wordwise(emit: Callable[..., Any]) -> Callable[[Vector, Vector], Vector]:
    return lanewise(
        lambda b, x, y: b.bitcast(emit(b, b.bitcast(x, AS_WORDS), b.bitcast(y, AS_WORDS)), VECTOR)
    )


def across_words(name: str) -> Callable[[Vector], int]:
    def emit(builder: Any, x: Any) -> Any:
        words = builder.bitcast(x, AS_WORDS)
        return builder.zext(call(builder, f"llvm.vector.reduce.{name}.v8i32", INT, words), LONG)

    return cast(Callable[..., int], instruction(int, Vector, emit=emit))


def repeated(builder: Any, value: Any, kind: Any) -> Any:
    blank = ir.Constant(kind, None)
    one = builder.insert_element(blank, value, INT(0))
    return builder.shuffle_vector(one, blank, ir.Constant(ir.VectorType(INT, kind.count), None))


def emit_n_log_n(builder: Any, vector: Any, extra: Any, scale: Any) -> Any:
    def floats(value: Any) -> Any:
        return repeated(builder, builder.fptrunc(value, AS_FLOATS.element), AS_FLOATS)

    n = builder.sitofp(builder.bitcast(vector, AS_WORDS), AS_FLOATS)
    # The bits of a float, read as an integer, are nearly its logarithm.
    bits = builder.sub(builder.bitcast(n, AS_WORDS), AS_WORDS([ONE_AS_FLOAT] * WORDS))
    log = builder.fmul(builder.sitofp(bits, AS_FLOATS), AS_FLOATS([1 / MANTISSA] * WORDS))
    cost = builder.fmul(builder.fmul(n, floats(scale)), builder.fadd(log, floats(extra)))
    return builder.bitcast(builder.fptosi(cost, AS_WORDS), VECTOR)


def as_vector(builder: Any, data: Any, at: Any) -> Any:
    return builder.bitcast(builder.gep(data, [at]), VECTOR.as_pointer())


def emit_mask(builder: Any, vector: Any) -> Any:
    signs = builder.icmp_signed("<", vector, ir.Constant(VECTOR, None))
    return builder.zext(builder.bitcast(signs, INT), LONG)


def emit_load(builder: Any, data: Any, at: Any) -> Any:
    return builder.load(as_vector(builder, data, at), align=1)


def emit_store(builder: Any, data: Any, at: Any, vector: Any) -> None:
    builder.store(vector, as_vector(builder, data, at), align=1)


def emit_widen(builder: Any, data: Any, at: Any, vector: Any) -> None:
    kind = ir.VectorType(INT, LANES)
    place = builder.bitcast(builder.gep(data, [at]), kind.as_pointer())
    builder.store(builder.zext(vector, kind), place, align=4)


def emit_accumulate(builder: Any, data: Any, at: Any, vector: Any) -> None:
    kind = ir.VectorType(INT, LANES)
    place = builder.bitcast(builder.gep(data, [at]), kind.as_pointer())
    builder.store(
        builder.add(builder.load(place, align=4), builder.zext(vector, kind)), place, align=4
    )


def emit_prefetch(builder: Any, data: Any, at: Any) -> Any:
    address = builder.bitcast(builder.gep(data, [at]), BYTE.as_pointer())
    return call(builder, "llvm.prefetch.p0", ir.VoidType(), address, INT(0), INT(3), INT(1))


load: Callable[[Bytes, int], Vector] = instruction(Vector, Bytes, int, emit=emit_load)
store: Callable[[Bytes, int, Vector], None] = instruction(None, Bytes, int, Vector, emit=emit_store)
store_longs: Callable[[Longs, Vector], None] = instruction(
    None, Longs, Vector, emit=lambda b, data, x: emit_store(b, data, LONG(0), x)
)
accumulate: Callable[[Ints, int, Vector], None] = instruction(
    None, Ints, int, Vector, emit=emit_accumulate
)
widen: Callable[[Ints, int, Vector], None] = instruction(None, Ints, int, Vector, emit=emit_widen)
broadcast: Callable[[int], Vector] = instruction(
    Vector, int, emit=lambda b, x: repeated(b, b.trunc(x, BYTE), VECTOR)
)
mask: Callable[[Vector], int] = instruction(int, Vector, emit=emit_mask)
"""The top bit of each lane."""

equal = lanewise(lambda b, x, y: b.sext(b.icmp_unsigned("==", x, y), VECTOR))
"""All ones, which is -1, where the lanes are equal; elsewhere 0."""
minus = lanewise(lambda b, x, y: b.sub(x, y))
both = lanewise(lambda b, x, y: b.and_(x, y))
either = lanewise(lambda b, x, y: b.or_(x, y))
unless = lanewise(lambda b, x, y: b.select(b.icmp_unsigned("==", y, VECTOR(None)), x, VECTOR(None)))
larger, smaller = lanewise(builtin("umax")), lanewise(builtin("umin"))
add_capped, subtract_capped = lanewise(builtin("uadd.sat")), lanewise(builtin("usub.sat"))
largest_lane, smallest_lane = across("umax"), across("umin")

load_words: Callable[[Ints, int], Vector] = instruction(Vector, Ints, int, emit=emit_load)
store_words: Callable[[Ints, int, Vector], None] = instruction(
    None, Ints, int, Vector, emit=emit_store
)
words_of: Callable[[int], Vector] = instruction(
    Vector, int, emit=lambda b, x: b.bitcast(repeated(b, b.trunc(x, INT), AS_WORDS), VECTOR)
)
words_plus = wordwise(lambda b, x, y: b.add(x, y))
words_minus = wordwise(lambda b, x, y: b.sub(x, y))
words_above = wordwise(lambda b, x, y: b.sext(b.icmp_signed(">", x, y), AS_WORDS))
words_larger = wordwise(lambda b, x, y: b.select(b.icmp_signed(">", x, y), x, y))
words_smaller = wordwise(lambda b, x, y: b.select(b.icmp_signed("<", x, y), x, y))
largest_word, smallest_word = across_words("umax"), across_words("umin")
sum_of_words, xor_of_words = across_words("add"), across_words("xor")
n_log_n: Callable[[Vector, float, float], Vector] = instruction(
    Vector, Vector, float, float, emit=emit_n_log_n
)
"""Roughly `n * (log2(n) + extra) * scale` for each word n."""

bit_length: Callable[[int], int] = instruction(
    int, int, emit=lambda b, x: b.sub(LONG(64), b.ctlz(x, ir.IntType(1)(0)))
)
lowest_bit: Callable[[int], int] = instruction(
    int, int, emit=lambda b, x: b.cttz(x, ir.IntType(1)(1))
)
as_int64: Callable[[int], int] = instruction(int, int, emit=lambda b, x: x)
"""As 64 bits. A cached recursive call that passes a narrower type, or a constant, will not load."""
bit_count: Callable[[int], int] = instruction(int, int, emit=lambda b, x: b.ctpop(x))
prefetch: Callable[[Longs, int], None] = instruction(None, Longs, int, emit=emit_prefetch)
shifted: Callable[[Ints, int], Ints] = instruction(
    Ints, Ints, int, emit=lambda b, p, n: b.gep(p, [n])
)

distance: Callable[[Ints, Ints], int] = instruction(
    int,
    Ints,
    Ints,
    emit=lambda b, p, q: b.ashr(b.sub(b.ptrtoint(q, LONG), b.ptrtoint(p, LONG)), LONG(2)),
)
shifted_longs: Callable[[Longs, int], Longs] = instruction(
    Longs, Longs, int, emit=lambda b, p, n: b.gep(p, [n])
)
as_bytes: Callable[[Ints, int], Bytes] = instruction(
    Bytes, Ints, int, emit=lambda b, p, n: b.bitcast(b.gep(p, [n]), BYTE.as_pointer())
)
