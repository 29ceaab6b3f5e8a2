"""String and binary views, which pyarrow cannot filter."""

from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import types


def has_views(schema: pa.Schema) -> bool:
    return any(without_views(field.type) != field.type for field in schema)


def filtered(rows: Any, expression: pc.Expression) -> Any:
    """The rows of a table or a batch for which `expression` is true."""
    if not has_views(rows.schema):
        return rows.filter(expression)
    with_offsets = pa.schema([field_without_views(field) for field in rows.schema])
    return rows.cast(with_offsets).filter(expression).cast(rows.schema)


def field_without_views(field: pa.Field) -> pa.Field:
    return field.with_type(without_views(field.type))


def without_views(data_type: pa.DataType) -> pa.DataType:
    if types.is_string_view(data_type):
        return pa.large_string()
    if types.is_binary_view(data_type):
        return pa.large_binary()
    if types.is_struct(data_type):
        return pa.struct([field_without_views(field) for field in data_type])
    if types.is_map(data_type):
        key = field_without_views(data_type.key_field)
        return pa.map_(key, field_without_views(data_type.item_field), data_type.keys_sorted)
    if types.is_list(data_type):
        return pa.list_(field_without_views(data_type.value_field))
    if types.is_large_list(data_type):
        return pa.large_list(field_without_views(data_type.value_field))
    if types.is_fixed_size_list(data_type):
        return pa.list_(field_without_views(data_type.value_field), data_type.list_size)
    return data_type
