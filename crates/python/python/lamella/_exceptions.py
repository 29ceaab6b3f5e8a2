"""Builds the exceptions of the native module, so that handlers written for pyarrow catch them too."""

import sys
from functools import cache
from typing import Any

from lamella import errors

PYARROW_CLASSES = {
    "ArgumentError": "ArrowInvalid",
    "InvalidFileError": "ArrowInvalid",
    "OutOfMemoryError": "ArrowMemoryError",
    "UnsupportedError": "ArrowNotImplementedError",
}


def build(name: str, message: str, is_os_error: bool, place: dict[str, Any]) -> errors.Error:
    """An exception of the class `name` in `lamella.errors`. `is_os_error` if pyarrow would raise an `OSError`."""
    # A program that has not imported pyarrow has no handlers for its classes.
    if name in PYARROW_CLASSES and sys.modules.get("pyarrow") is not None:
        error = with_pyarrow_bases(name, is_os_error)(message)
    else:
        error = getattr(errors, name)(message)
    vars(error).update(place)
    return error


@cache
def with_pyarrow_bases(name: str, is_os_error: bool) -> type[errors.Error]:
    bases = [getattr(errors, name), getattr(sys.modules["pyarrow"], PYARROW_CLASSES[name])]
    if is_os_error:
        bases.append(OSError)

    # Pickle finds a class by its name, and under this name it would find the base class.
    def reduce(error: errors.Error) -> tuple[Any, ...]:
        return build, (name, str(error), is_os_error, vars(error))

    return type(name, tuple(bases), {"__module__": errors.__name__, "__reduce__": reduce})
