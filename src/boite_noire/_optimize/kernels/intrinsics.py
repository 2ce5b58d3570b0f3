"""What Numba lacks: pointers, stack arrays, and 32 bytes handled at once.

The vector operations are plain LLVM, so they run on any processor and use AVX2 or NEON if it has
them. The classes below exist for annotations; `compiled` turns those into a fixed signature.
"""

import inspect
from collections.abc import Callable
from typing import Any, Protocol, TypeVar, cast

import numba
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    infer_getattr,
    intrinsic,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    register_model,
)

F = TypeVar("F", bound=Callable[..., Any])

LANES = 32
BYTE, INT, LONG = ir.IntType(8), ir.IntType(32), ir.IntType(64)
VECTOR = ir.VectorType(BYTE, LANES)


class Pointer(Protocol):
    def __getitem__(self, index: int, /) -> int: ...

    def __setitem__(self, index: int, value: int, /) -> None: ...


class Bytes(Pointer, Protocol): ...


class Ints(Pointer, Protocol): ...


class Longs(Pointer, Protocol): ...


class Vector:
    """One byte a port."""


class VectorType(types.Type):
    def __init__(self) -> None:
        super().__init__("Vector")


@register_model(VectorType)
class VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, VECTOR)


NUMBA_TYPES: dict[object, Any] = {
    None: types.void,
    int: types.int64,
    bool: types.boolean,
    Bytes: types.CPointer(types.uint8),
    Ints: types.CPointer(types.int32),
    Longs: types.CPointer(types.int64),
    Vector: VectorType(),
}


def signature_of(function: Callable[..., Any]) -> Any:
    declared = inspect.signature(function)
    arguments = (NUMBA_TYPES[parameter.annotation] for parameter in declared.parameters.values())
    return NUMBA_TYPES[declared.return_annotation](*arguments)


def compile_as(function: F, **options: Any) -> F:
    # One fixed signature is what makes a recursive function safe to cache.
    options |= {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
    try:
        return cast(F, numba.njit(signature_of(function), cache=True, **options)(function))
    except RuntimeError:
        # No folder can hold the cache, so each process compiles afresh.
        return cast(F, numba.njit(signature_of(function), **options)(function))


def compiled(function: F) -> F:
    """A function that only other kernels call."""
    return compile_as(function, no_cpython_wrapper=True)


def entry(function: F) -> F:
    """A function that Python calls."""
    return compile_as(function, nogil=True)


def instruction(result: object, *arguments: object, emit: Callable[..., Any]) -> Any:
    """A function for kernels whose body is the LLVM that `emit(builder, *arguments)` writes."""
    signature = NUMBA_TYPES[result](*(NUMBA_TYPES[argument] for argument in arguments))

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        value = emit(builder, *values)
        return context.get_dummy_value() if result is None else value

    typers: list[Callable[..., Any]] = [
        lambda _: (signature, generate),
        lambda _, a: (signature, generate),
        lambda _, a, b: (signature, generate),
        lambda _, a, b, c: (signature, generate),
    ]
    return intrinsic(typers[len(arguments)])


class RecordType(types.Type):
    def __init__(self) -> None:
        super().__init__("Record")


def record(fields: type) -> Any:
    """Let kernels use the annotated fields of a class, laid out as 8 bytes each.

    Numba's own records hold no pointers, and it copies a tuple at every call. Returns the function
    that views an address as such a record.
    """
    kind = NUMBA_TYPES[fields] = RecordType()
    field_types = {name: NUMBA_TYPES[hint] for name, hint in fields.__annotations__.items()}
    register_model(RecordType)(models.OpaqueModel)

    @infer_getattr
    class Fields(AttributeTemplate):
        key = kind

        def generic_resolve(self, _: Any, name: str) -> Any:
            return field_types[name]

    def field(context: Any, builder: Any, address: Any, name: str) -> Any:
        place = builder.gep(address, [LONG(8 * list(field_types).index(name))])
        return builder.bitcast(place, context.get_value_type(field_types[name]).as_pointer())

    @lower_getattr_generic(kind)
    def read(context: Any, builder: Any, _: Any, address: Any, name: str) -> Any:
        return builder.load(field(context, builder, address, name))

    @lower_setattr_generic(kind)
    def write(context: Any, builder: Any, signature: Any, values: Any, name: str) -> None:
        value = context.cast(builder, values[1], signature.args[1], field_types[name])
        builder.store(value, field(context, builder, values[0], name))

    return instruction(fields, int, emit=lambda b, address: b.inttoptr(address, BYTE.as_pointer()))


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


def stack_array(kind: object, item: Any, length: int) -> Any:
    """A function that gives a kernel an uninitialised array for the length of its call."""

    def emit(builder: Any) -> Any:
        with builder.goto_entry_block():
            array = builder.alloca(item, size=length)
            array.align = LANES
        return array

    return instruction(kind, emit=emit)


def as_vector(builder: Any, data: Any, at: Any) -> Any:
    return builder.bitcast(builder.gep(data, [at]), VECTOR.as_pointer())


def emit_broadcast(builder: Any, value: Any) -> Any:
    blank = ir.Constant(VECTOR, None)
    one = builder.insert_element(blank, builder.trunc(value, BYTE), INT(0))
    return builder.shuffle_vector(one, blank, ir.Constant(ir.VectorType(INT, LANES), None))


def emit_mask(builder: Any, vector: Any) -> Any:
    signs = builder.icmp_signed("<", vector, ir.Constant(VECTOR, None))
    return builder.zext(builder.bitcast(signs, INT), LONG)


def emit_accumulate(builder: Any, data: Any, at: Any, vector: Any) -> None:
    kind = ir.VectorType(INT, LANES)
    place = builder.bitcast(builder.gep(data, [at]), kind.as_pointer())
    builder.store(
        builder.add(builder.load(place, align=4), builder.zext(vector, kind)), place, align=4
    )


def emit_prefetch(builder: Any, data: Any, at: Any) -> Any:
    address = builder.bitcast(builder.gep(data, [at]), BYTE.as_pointer())
    return call(builder, "llvm.prefetch.p0", ir.VoidType(), address, INT(0), INT(3), INT(1))


load: Callable[[Bytes, int], Vector] = instruction(
    Vector, Bytes, int, emit=lambda b, data, at: b.load(as_vector(b, data, at), align=1)
)
store: Callable[[Bytes, int, Vector], None] = instruction(
    None,
    Bytes,
    int,
    Vector,
    emit=lambda b, data, at, x: b.store(x, as_vector(b, data, at), align=1),
)
accumulate: Callable[[Ints, int, Vector], None] = instruction(
    None, Ints, int, Vector, emit=emit_accumulate
)
broadcast: Callable[[int], Vector] = instruction(Vector, int, emit=emit_broadcast)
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

local_bytes: Callable[[], Bytes] = stack_array(Bytes, BYTE, 2 * LANES * LANES)
local_ints: Callable[[], Ints] = stack_array(Ints, INT, 5 * LANES)
local_longs: Callable[[], Longs] = stack_array(Longs, LONG, 10 * LANES)
