"""What Numba lacks: pointers, records, stack arrays, and instructions of our own.

The classes below exist for annotations; `compiled` turns those into a fixed signature.
"""

import inspect
from collections.abc import Callable
from typing import Any, Protocol, TypeVar

from llvmlite import ir
from numba import types
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    infer_getattr,
    intrinsic,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    register_model,
)

from boite_noire._table.jit import cached

F = TypeVar("F", bound=Callable[..., Any])

LOCAL_ITEMS, LOCAL_VECTORS = 160, 64
"""The lengths of stack arrays. Kernels check no index, so `Engine` checks these once."""
BYTE, INT, LONG = ir.IntType(8), ir.IntType(32), ir.IntType(64)
VECTOR = ir.VectorType(BYTE, 32)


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
    float: types.float64,
    tuple[int, int]: types.UniTuple(types.int64, 2),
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
    return cached(function, signature_of(function), _nrt=False, no_cfunc_wrapper=True, **options)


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


class RecordType(types.Type): ...


register_model(RecordType)(models.OpaqueModel)


def record(fields: type) -> Any:
    """Let kernels use the annotated fields of a class, laid out as 8 bytes each.

    Numba's own records hold no pointers, and it copies a tuple at every call. Returns the function
    that views an address as such a record.
    """
    kind = NUMBA_TYPES[fields] = RecordType(fields.__name__)
    field_types = {name: NUMBA_TYPES[hint] for name, hint in fields.__annotations__.items()}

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


def stack_array(kind: object, item: Any, length: int) -> Any:
    """A function that gives a kernel an uninitialised array for the length of its call."""

    def emit(builder: Any) -> Any:
        with builder.goto_entry_block():
            array = builder.alloca(item, size=length)
            array.align = VECTOR.count
        return array

    return instruction(kind, emit=emit)


local_bytes: Callable[[], Bytes] = stack_array(Bytes, BYTE, LOCAL_VECTORS * VECTOR.count)
local_ints: Callable[[], Ints] = stack_array(Ints, INT, LOCAL_ITEMS)
local_longs: Callable[[], Longs] = stack_array(Longs, LONG, LOCAL_ITEMS)
