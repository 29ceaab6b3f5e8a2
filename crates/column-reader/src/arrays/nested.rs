//! Structs, lists and maps around their leaves. Each takes its shape from its first leaf's levels.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{
    ArrayRef, LargeListArray, LargeListViewArray, ListArray, ListViewArray, MapArray, StructArray,
};
use arrow_buffer::{NullBuffer, OffsetBuffer};
use arrow_schema::{ArrowError, DataType, FieldRef};
use lamella_arrow_mapping::{Node, Shape};
use lamella_levels::{Levels, Scope, Slots};

use super::fixed_size;
use crate::batch::LeafBatch;
use crate::error::Result;
use crate::{ErrorKind, ensure_room};

/// The array of the top-level field `node`, which takes its leaves from the front of `leaves`.
pub(crate) fn assemble(
    node: &Node,
    leaves: &mut std::vec::IntoIter<Box<LeafBatch>>,
) -> Result<ArrayRef> {
    build(node, leaves, Parent { scope: Scope::RECORDS, definition: 0 }, None)
}

/// What a field lies in.
#[derive(Clone, Copy)]
struct Parent {
    scope: Scope,
    /// The level from which the parent is there to hold the field.
    definition: u8,
}

/// `known` are the slots of the parent's scope, if the parent has them from the same first leaf.
fn build(
    node: &Node,
    leaves: &mut std::vec::IntoIter<Box<LeafBatch>>,
    parent: Parent,
    known: Option<(Levels<'_>, &Slots<'_>)>,
) -> Result<ArrayRef> {
    let scope = parent.scope;
    if let Shape::Leaf { column } = node.shape {
        return next_leaf(node, leaves, parent).map_err(|error| error.in_column(column));
    }

    let stored = leaves.as_slice().first().ok_or_else(|| no_leaf(node))?.levels.clone();
    // At most four bitmaps over the entries are made here.
    ensure_room(stored.len() / 2)?;
    let computed;
    let (levels, slots) = match known {
        Some(known) => known,
        None => {
            let Some(levels) = stored.get()? else {
                return structure(node, leaves, parent, None, None);
            };
            computed = levels.slots(scope);
            (levels, &computed)
        }
    };
    let nulls = slots.validity(node.definition).map(|validity| NullBuffer::new(validity.into()));
    let &Shape::List { ref element, element_definition, repetition } = &node.shape else {
        return structure(node, leaves, parent, Some((levels, slots)), nulls);
    };
    let nulls = own_nulls(node, parent, nulls)?;

    let repetition = if matches!(element.shape, Shape::Leaf { .. }) { u8::MAX } else { repetition };
    let inner = Scope { repetition, definition: element_definition };
    let elements = levels.slots(inner);
    ensure_room(slots.len() * size_of::<i32>())?;
    #[expect(unsafe_code)]
    // SAFETY: the offsets are running counts of bits, followed by their total.
    let offsets = unsafe { OffsetBuffer::new_unchecked(slots.offsets(&elements).into()) };
    let values = build(
        element,
        leaves,
        Parent { scope: inner, definition: element_definition },
        Some((levels, &elements)),
    )?;
    list(node, element.field.clone(), offsets, values, nulls)
}

// This is apart from `build` to keep that function's stack frame small, since it recurses.
#[inline]
fn next_leaf(
    node: &Node,
    leaves: &mut std::vec::IntoIter<Box<LeafBatch>>,
    parent: Parent,
) -> Result<ArrayRef> {
    let mut values = leaves.next().ok_or_else(|| no_leaf(node))?.values;
    values.nulls = own_nulls(node, parent, values.nulls)?;
    values.into_array(node.field.data_type())
}

fn list(
    node: &Node,
    field: FieldRef,
    offsets: OffsetBuffer<i32>,
    values: ArrayRef,
    nulls: Option<NullBuffer>,
) -> Result<ArrayRef> {
    if !matches!(node.field.data_type(), DataType::List(_) | DataType::Map(..)) {
        // Wider offsets, and sizes.
        ensure_room(offsets.len() * 2 * size_of::<i64>())?;
    }
    Ok(match node.field.data_type() {
        DataType::FixedSizeList(_, size) => {
            fixed_size::list(field, *size, &offsets, values, nulls)?
        }
        DataType::Map(_, sorted) => {
            let entries = values.as_struct_opt().ok_or_else(|| no_leaf(node))?.clone();
            Arc::new(MapArray::try_new(field, offsets, entries, nulls, *sorted)?)
        }
        DataType::LargeList(_) => {
            Arc::new(LargeListArray::try_new(field, widen(&offsets), values, nulls)?)
        }
        DataType::LargeListView(_) => Arc::new(LargeListViewArray::from(LargeListArray::try_new(
            field,
            widen(&offsets),
            values,
            nulls,
        )?)),
        DataType::ListView(_) => {
            Arc::new(ListViewArray::from(ListArray::try_new(field, offsets, values, nulls)?))
        }
        _ => Arc::new(ListArray::try_new(field, offsets, values, nulls)?),
    })
}

fn structure(
    node: &Node,
    leaves: &mut std::vec::IntoIter<Box<LeafBatch>>,
    parent: Parent,
    mut known: Option<(Levels<'_>, &Slots<'_>)>,
    nulls: Option<NullBuffer>,
) -> Result<ArrayRef> {
    let (Shape::Struct(children), DataType::Struct(fields)) = (&node.shape, node.field.data_type())
    else {
        return Err(
            ArrowError::SchemaError(format!("`{}` is not a struct", node.field.name())).into()
        );
    };
    let mut own = own_nulls(node, parent, nulls.clone())?;
    let inner = Parent { scope: parent.scope, definition: node.definition };
    let mut arrays = Vec::with_capacity(children.len());
    for child in children {
        let array = build(child, leaves, inner, known.take())?;
        if !child.field.is_nullable() && array.null_count() > 0 {
            // Arrow lets a required field have nulls only where its own struct has them.
            own.clone_from(&nulls);
        }
        arrays.push(array);
    }
    Ok(Arc::new(StructArray::try_new(fields.clone(), arrays, own)?))
}

/// The nulls that the array of `node` should have, given all slots in which it is not defined.
fn own_nulls(node: &Node, parent: Parent, nulls: Option<NullBuffer>) -> Result<Option<NullBuffer>> {
    match nulls {
        Some(nulls) if nulls.null_count() == 0 => Ok(None),
        _ if node.field.is_nullable() => Ok(nulls),
        // Only a map's key can be optional in the file and yet not nullable in Arrow.
        Some(_) if node.definition > parent.definition => Err(ErrorKind::NullKey.into()),
        // A required field drops its parents' nulls, unless its type has no filler for their slots.
        _ => Ok(nulls.filter(|_| {
            matches!(node.field.data_type(), DataType::Dictionary(..) | DataType::FixedSizeList(..))
        })),
    }
}

fn no_leaf(node: &Node) -> ArrowError {
    ArrowError::SchemaError(format!("`{}` has no column", node.field.name()))
}

fn widen(offsets: &OffsetBuffer<i32>) -> OffsetBuffer<i64> {
    OffsetBuffer::new(offsets.iter().map(|&offset| i64::from(offset)).collect())
}
