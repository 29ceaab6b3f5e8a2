"""The tree of a `pyarrow.compute` expression.

pyarrow shows the tree only in an expression's pickled form. That is an Arrow file: the metadata of its
schema lists the nodes in prefix order, and its columns hold the literals and the functions' options.
"""

from __future__ import annotations

import ctypes
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import pyarrow as pa
import pyarrow.compute as pc


@dataclass
class FieldReference:
    path: list[str]


@dataclass
class Constant:
    scalar: pa.Scalar


@dataclass
class Call:
    function: str
    arguments: list[Node] = field(default_factory=list)
    options: Any = None


Node: TypeAlias = FieldReference | Constant | Call


class ArrowSchemaStart(ctypes.Structure):
    """The first members of `ArrowSchema` in Arrow's C data interface."""

    _fields_ = [("format", ctypes.c_char_p), ("name", ctypes.c_char_p), ("metadata", ctypes.c_void_p)]


capsule_pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


def parse(expression: pc.Expression) -> Node | None:
    """The root of the tree, or None if pyarrow cannot serialise it, as when a field is given by number."""
    try:
        _, (serialised,) = expression.__reduce__()
    except pa.ArrowException:
        return None
    file = pa.ipc.open_file(serialised)
    constants = file.get_batch(0)

    open_calls = [Call("root")]
    entries = iter(metadata_entries(file.schema))
    for key, value in entries:
        arguments = open_calls[-1].arguments
        match key:
            case "field_ref":
                arguments.append(FieldReference([value]))
            case "nested_field_ref":
                arguments.append(FieldReference([next(entries)[1] for _ in range(int(value))]))
            case "literal":
                arguments.append(Constant(constants.column(int(value))[0]))
            case "call":
                open_calls.append(Call(value))
                arguments.append(open_calls[-1])
            case "options":
                open_calls[-1].options = constants.column(int(value))[0]
            case "end":
                open_calls.pop()
            case _:
                return None
    return open_calls[0].arguments[0]


def metadata_entries(schema: pa.Schema) -> list[tuple[str, str]]:
    """Every key and value, in order. `Schema.metadata` would keep only one value for each key."""
    capsule = schema.__arrow_c_schema__()
    # The C form is a 32-bit count, and then each key and each value after its 32-bit length.
    address = ArrowSchemaStart.from_address(capsule_pointer(capsule, b"arrow_schema")).metadata
    count = ctypes.c_int32.from_address(address).value
    address += 4
    texts = []
    for _ in range(2 * count):
        length = ctypes.c_int32.from_address(address).value
        texts.append(ctypes.string_at(address + 4, length).decode())
        address += 4 + length
    return list(zip(texts[::2], texts[1::2]))


def operands(node: Node, function: str) -> Iterator[Node]:
    """The operands of a chain of calls to `function`, such as the parts of `a & b & c`."""
    pending = [node]
    while pending:
        node = pending.pop()
        if isinstance(node, Call) and node.function == function:
            pending.extend(reversed(node.arguments))
        else:
            yield node


def field_references(node: Node) -> Iterator[FieldReference]:
    pending = [node]
    while pending:
        node = pending.pop()
        if isinstance(node, FieldReference):
            yield node
        elif isinstance(node, Call):
            pending.extend(reversed(node.arguments))
